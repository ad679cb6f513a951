/* Reads the written file back, and plays it beside the source. Both are evaluated exactly, with no baking. */
#include "gltf/write/writer.h"

#include "gltf/gltf.h"

/* In a large model, the vertices take turns, and so do the nodes that a clip leaves alone. */
enum { MOST_SAMPLES = 256, FEWEST_SAMPLES = 4, NODE_WORK = 2000000, VERTEX_WORK = 1000000 };

/* A node or a track, which is worked out when it is asked for. */
typedef struct player {
    size_t clip_number, pose_number; /* for which `motion` and the rest hold */
    motion *motion;
    skel_transform local;
    skel_matrix model_from_node;
} player;

/* One of the two documents, playing a clip. */
typedef struct side {
    const document *doc;
    rig joints;
    playback play; /* with no clip at rest */
    moment now;
    size_t clip_number, pose_number; /* from 1 */
    player *players;                 /* for each node and then each track */
    int32_t *waiting;                /* room for a chain of nodes */
} side;

typedef struct comparison {
    gltf_writer *w;
    side sides[2]; /* the source, and what was read */
    const int32_t *node_numbers;
    const doc_instance **instance_at; /* for each node that was read */
    size_t first_clip;                /* the source's index of the first that was read */
    size_t sample_count, node_step, corner_step;
    joint_list touched; /* by the clip, if it leaves most joints alone */
    bool is_partial;
} comparison;

static side side_of(load *ld, const document *doc, rig joints) {
    return (side){doc, joints, .players = NEW(ld, player, doc->nodes.count + doc->tracks.count),
                  .waiting = NEW_RAW(ld, int32_t, doc->nodes.count)};
}

static void choose_clip(load *ld, side *of, const doc_clip *clip) {
    of->play = clip ? playback_of(ld, of->doc, clip) : (playback){.ld = ld};
    of->clip_number++;
}

static void choose_time(side *of, double fraction, double lead) {
    const doc_clip *clip = of->play.clip;
    of->now = (moment){clip ? (1 - fraction) * clip->start + fraction * clip->end + lead : 0, false};
    of->pose_number++;
}

static void find_motion(side *of, size_t index, player *out) {
    const document *doc = of->doc;
    const doc_clip *clip = of->play.clip;
    if (index < doc->nodes.count) {
        const bool is_posed = clip && (uint32_t)of->joints.numbers[index] < of->joints.joint_count;
        out->motion = is_posed ? motion_of_node(&of->play, index) : NULL;
        out->local = is_posed ? rest_in_clip(doc, clip, index) : doc->nodes.items[index].rest;
    } else {
        const size_t track = index - doc->nodes.count;
        out->motion = clip ? motion_of_track(&of->play, track) : NULL;
        out->local.translation[0] = (clip ? clip_track(doc, clip, track) : &doc->tracks.items[track])->track.rest;
    }
    out->clip_number = of->clip_number;
}

static const skel_transform *local_of(side *of, size_t index) {
    player *own = &of->players[index];
    if (own->pose_number == of->pose_number) return &own->local;
    if (own->clip_number != of->clip_number) find_motion(of, index, own);
    if (own->motion) own->local = motion_at(own->motion, of->now);
    own->pose_number = of->pose_number;
    load_tick(of->play.ld, 100);
    return &own->local;
}

static const skel_matrix *model_from_node(side *of, int32_t node) {
    const doc_node *nodes = of->doc->nodes.items;
    size_t count = 0;
    for (int32_t at = node; at != SKEL_NONE && of->players[at].pose_number != of->pose_number; at = nodes[at].parent)
        of->waiting[count++] = at;
    while (count) {
        const int32_t at = of->waiting[--count], parent = nodes[at].parent;
        skel_matrix *own = &of->players[at].model_from_node;
        *own = skel_matrix_from_transform(local_of(of, (size_t)at));
        if (parent != SKEL_NONE) *own = skel_matrix_multiply(&of->players[parent].model_from_node, own);
    }
    return &of->players[node].model_from_node;
}

static void apply_entry(side *of, const doc_entry *entry, const float *point, float *out) {
    skel_matrix_apply(&entry->node_from_mesh, point, out);
    if (entry->node != SKEL_NONE) skel_matrix_apply(model_from_node(of, entry->node), out, out);
}

static void place_corner(side *of, const doc_instance *instance, size_t corner, vec3 out) {
    const doc_mesh *mesh = of->doc->meshes.items[instance->mesh];
    const uint32_t point = mesh->vertex_points.items[mesh->indices.items[corner]], *first = mesh->first_influence;
    vec3 morphed, moved;
    glm_vec3_copy(mesh->points[point], morphed);
    FOR_SHIFTS (shift, mesh, point) {
        const size_t track = (size_t)instance->first_morph_track + shift->target;
        glm_vec3_muladds(in(shift->position), local_of(of, of->doc->nodes.count + track)->translation[0], morphed);
    }
    glm_vec3_zero(out);
    for (uint32_t i = first ? first[point] : 0; i < (first ? first[point + 1] : 1); i++) {
        const skel_influence influence = first ? mesh->influences[i] : (skel_influence){0, 1};
        apply_entry(of, &instance->entries[influence.entry], morphed, moved);
        glm_vec3_muladds(moved, influence.weight, out);
    }
    if (instance->placement) apply_entry(of, instance->placement, out, out);
}

static float compare_node(comparison *work, size_t node) {
    vec3 a, b;
    skel_matrix_apply(model_from_node(&work->sides[0], (int32_t)node), GLM_VEC3_ZERO, a);
    skel_matrix_apply(model_from_node(&work->sides[1], work->node_numbers[work->w->followers.items[node].node]),
                      GLM_VEC3_ZERO, b);
    return glm_vec3_distance(a, b);
}

/* Triangles and lines are written in order, so their corners pair up. */
static float compare_pose(comparison *work, size_t turn) {
    const gltf_writer *w = work->w;
    side *ours = &work->sides[0], *theirs = &work->sides[1];
    const size_t step = work->is_partial ? work->node_step : 1;
    float worst = 0;
    vec3 a, b;
    for (size_t node = ours->pose_number % step; node < w->doc->nodes.count; node += step)
        worst = fmaxf(worst, compare_node(work, node));
    FOR_LIST (const uint32_t, joint, work->touched) worst = fmaxf(worst, compare_node(work, w->joints.sources[*joint]));
    for (size_t i = 0; i < w->doc->instances.count; i++) {
        if (w->instance_nodes[i] == SKEL_NONE) continue;
        const doc_instance *instance = &w->doc->instances.items[i];
        const doc_instance *read = work->instance_at[work->node_numbers[w->instance_nodes[i]]];
        const size_t count = w->doc->meshes.items[instance->mesh]->indices.count;
        for (size_t corner = turn % work->corner_step % count; corner < count; corner += work->corner_step) {
            place_corner(ours, instance, corner, a);
            place_corner(theirs, read, corner, b);
            worst = fmaxf(worst, glm_vec3_distance(a, b));
            load_tick(w->ld, 200);
        }
    }
    return worst;
}

/* Steps of the golden ratio spread evenly, and keep clear of a clip's own grid of frames. */
static float compare_clip(comparison *work, size_t index) {
    gltf_writer *w = work->w;
    const bool is_rest = index == SIZE_MAX;
    const scratch_mark begun = load_begin_scratch(w->ld);
    side *ours = &work->sides[0], *theirs = &work->sides[1];
    choose_clip(w->ld, ours, is_rest ? NULL : &ours->doc->clips.items[index]);
    choose_clip(w->ld, theirs, is_rest ? NULL : &theirs->doc->clips.items[index - work->first_clip]);
    work->touched = (joint_list){0};
    work->is_partial = !is_rest && find_touched_joints(w->ld, &w->finder, index, ours->play.clip, &work->touched);
    /* The source's keys were rounded to floats, so its file may have each pose this much sooner or later. */
    const double lead = is_rest ? 0 : clip_time_rounding(w->ld, ours->play.clip);
    float worst = 0;
    for (size_t sample = 0; sample < (is_rest ? 1 : work->sample_count); sample++) {
        const double fraction = sample == 1 ? 1 : fmod((double)sample * 0.6180339887498949, 1);
        choose_time(ours, fraction, lead);
        choose_time(theirs, fraction, 0);
        worst = fmaxf(worst, compare_pose(work, sample));
    }
    load_end_scratch(w->ld, begun, NULL, 0);
    if (!is_rest && worst > w->tolerances[index])
        load_warn(w->ld, SKEL_WARNING_PRECISION, ours->play.clip->place,
                  "clip \"%s\" is off by up to %.0f times the tolerance in glTF", ours->play.clip->name,
                  ceil((double)worst / w->tolerances[index]));
    return worst;
}

/* The corrections of the load have been applied already, and are no part of the file. */
static const document *read_back(comparison *work, byte_range file) {
    load *ld = work->w->ld;
    const skel_import_options asked = ld->options;
    ld->options.unit = 0;
    ld->options.up = ld->options.facing = SKEL_AXIS_DEFAULT;
    ld->options.compensate_scale = ld->options.all_tangents = false;
    ld->is_conversion = false;
    ld->is_rereading = true;
    const char *name = load_format(ld, "%s as glTF", work->w->doc->path);
    const document *read = gltf_read(input_from_memory(ld, name, file.bytes, file.size), false, &work->node_numbers);
    ld->options = asked;
    ld->is_conversion = true;
    ld->is_rereading = false;
    return read;
}

static void share_out_work(comparison *work) {
    const document *doc = work->w->doc;
    const size_t samples = NODE_WORK / (1 + (work->w->nodes.count + doc->tracks.count) * doc->clips.count);
    work->sample_count = samples > MOST_SAMPLES ? MOST_SAMPLES : samples < FEWEST_SAMPLES ? FEWEST_SAMPLES : samples;
    work->node_step = 1 + doc->nodes.count * doc->clips.count * work->sample_count / NODE_WORK;
    double corners = 0;
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const doc_mesh *mesh = doc->meshes.items[instance->mesh];
        corners += (double)mesh->indices.count * (1 + (double)mesh->shifts.count / (double)mesh->point_count / 16);
    }
    work->corner_step = 1 + (size_t)(corners * (double)(1 + doc->clips.count * work->sample_count) / VERTEX_WORK);
}

float compare_with_source(gltf_writer *w, byte_range file, size_t first_clip) {
    load *ld = w->ld;
    comparison work = {.w = w, .first_clip = first_clip};
    const document *read = read_back(&work, file);
    if (read->instances.count != w->instance_count)
        load_fail(ld, SKEL_ERROR_DATA, w->file, "only %zu of its %zu meshes come back from glTF", read->instances.count,
                  w->instance_count);
    work.sides[0] = side_of(ld, w->doc, w->joints);
    work.sides[1] = side_of(ld, read, rig_of(ld, read));
    work.instance_at = NEW(ld, const doc_instance *, read->nodes.count);
    FOR_LIST (const doc_instance, instance, read->instances) work.instance_at[instance->node] = instance;
    share_out_work(&work);

    float worst = compare_clip(&work, SIZE_MAX);
    for (size_t i = 0; i < read->clips.count; i++) worst = fmaxf(worst, compare_clip(&work, first_clip + i));
    return worst;
}
