/* Plays the clips of a further file on the model, by matching names. */
#include "document/match.h"

#include "document/stack.h"
#include "load/path.h"
#include "maths.h"
#include "names.h"

/* Names are compared ever more loosely, and each pass pairs only what is still free. */
typedef enum looseness { NAME_EXACT, NAME_PLAIN, NAME_WITHOUT_PREFIX, LOOSENESS_COUNT } looseness;

/* One of the two hierarchies. */
typedef struct side {
    const document *doc;
    int32_t *match;     /* for each node, one of the other side or SKEL_NONE */
    const char *prefix; /* what most of its bones' names start with, or "" */
} side;

/* The first word of a name, with its separator, or "" if the name is all one word. */
static const char *first_word(load *ld, const char *name) {
    const size_t length = strcspn(name, NAME_SEPARATORS);
    return name[length] && name[length + 1] ? load_string(ld, name, length + 1) : "";
}

static bool counts_for_prefix(const doc_node *node) {
    return node->is_bone || stack_is_driven(node->stack);
}

/* The first word that more than two in three of the bones share, such as "mixamorig_" or "Bip01 ". */
static const char *common_prefix(load *ld, const document *doc) {
    const char *leader = "";
    size_t lead = 0, votes = 0, voters = 0;
    FOR_LIST (const doc_node, node, doc->nodes) {
        if (!counts_for_prefix(node)) continue;
        const char *word = first_word(ld, node->name);
        if (!lead) leader = word;
        lead = strcmp(word, leader) == 0 ? lead + 1 : lead - 1;
    }
    FOR_LIST (const doc_node, node, doc->nodes) {
        if (!counts_for_prefix(node)) continue;
        voters++;
        votes += strncmp(node->name, leader, strlen(leader)) == 0;
    }
    return 3 * votes > 2 * voters ? leader : "";
}

static const char *without_prefix(const char *name, const char *prefix) {
    if (*prefix && strncmp(name, prefix, strlen(prefix)) == 0) name += strlen(prefix);
    return without_namespace(name);
}

static const char *key_of(load *ld, const char *name, const char *prefix, looseness how) {
    if (how == NAME_EXACT) return name;
    char *key = lower_case(ld, how == NAME_WITHOUT_PREFIX ? without_prefix(name, prefix) : name), *next = key;
    for (const char *c = key; *c; c++)
        if (!strchr(NAME_SEPARATORS, *c)) *next++ = *c;
    *next = '\0';
    return key;
}

/* Nodes of one name are paired in the order in which they come. */
static void match_names(load *ld, side *model, side *source, looseness how) {
    map first_free = {0};
    const doc_node *nodes = source->doc->nodes.items, **next_free = NEW(ld, const doc_node *, source->doc->nodes.count);
    for (size_t i = source->doc->nodes.count; i-- > 0;) {
        if (source->match[i] != SKEL_NONE) continue;
        void **slot = map_slot(ld, &first_free, NULL, key_of(ld, nodes[i].name, source->prefix, how));
        next_free[i] = *slot;
        *slot = (void *)&nodes[i];
    }
    for (size_t i = 0; i < model->doc->nodes.count; i++) {
        if (model->match[i] != SKEL_NONE) continue;
        void **slot = map_slot(ld, &first_free, NULL, key_of(ld, model->doc->nodes.items[i].name, model->prefix, how));
        if (!*slot) continue;
        const int32_t found = (int32_t)((const doc_node *)*slot - nodes);
        *slot = (void *)next_free[found];
        model->match[i] = found;
        source->match[found] = (int32_t)i;
    }
}

/* Parents of matched nodes are the same node under two names, such as "Armature" and "Armature.001". */
static void match_parents(side *model, side *source) {
    for (size_t i = model->doc->nodes.count; i-- > 0;) {
        if (model->match[i] == SKEL_NONE) continue;
        const int32_t ours = model->doc->nodes.items[i].parent,
                      theirs = source->doc->nodes.items[model->match[i]].parent;
        if (ours == SKEL_NONE || theirs == SKEL_NONE) continue;
        if (model->match[ours] != SKEL_NONE || source->match[theirs] != SKEL_NONE) continue;
        model->match[ours] = theirs;
        source->match[theirs] = ours;
    }
}

static side side_of(load *ld, const document *doc) {
    side made = {doc, NEW_RAW(ld, int32_t, doc->nodes.count), common_prefix(ld, doc)};
    for (size_t i = 0; i < doc->nodes.count; i++) made.match[i] = SKEL_NONE;
    return made;
}

/* Adds a node's distance from its parent, in the parent's space and in the model's. */
static void add_length(const document *doc, int32_t node, double lengths[2]) {
    const doc_node *own = &doc->nodes.items[node];
    vec3 offset;
    for (int i = 0; i < 3; i++)
        offset[i] = glm_vec3_dot(in(doc->nodes.items[own->parent].model_from_rest.rows[i]), in(own->rest.translation));
    lengths[0] += glm_vec3_norm(in(own->rest.translation));
    lengths[1] += glm_vec3_norm(offset);
}

/* The scale that the model's bones have over the source's, where one side writes a unit as a scale above them, as
 * Blender does with Mixamo's centimetres. That shows as bones of about the same size whose numbers differ. Else 1. */
static float scale_of_bones(const side *model, const side *source) {
    double ours[2] = {0}, theirs[2] = {0};
    for (size_t i = 0; i < model->doc->nodes.count; i++) {
        const doc_node *node = &model->doc->nodes.items[i];
        const int32_t match = model->match[i];
        if (match == SKEL_NONE || node->parent == SKEL_NONE || !node->is_bone) continue;
        if (model->match[node->parent] == SKEL_NONE ||
            source->doc->nodes.items[match].parent != model->match[node->parent])
            continue;
        add_length(model->doc, (int32_t)i, ours);
        add_length(source->doc, match, theirs);
    }
    const double written = ours[0] / theirs[0], real = ours[1] / theirs[1], scale = real / written;
    const bool is_unit = fabs(log(real)) < fabs(log(written)) && isfinite(log(scale)) && (scale < 0.5 || scale > 2);
    return is_unit ? (float)scale : 1;
}

/* The stack that puts a model's node where the source has it. Nodes that only one side has, between it and the nearest
 * matched ancestor, are undone if they are the model's, and taken in if they are the source's. A bone also keeps
 * `bone_scale`, which the vertices that it moves expect. */
static const doc_stack *stand_in(load *ld, const side *model, const side *source, int32_t node, float bone_scale,
                                 bool *is_used) {
    const doc_node *ours = model->doc->nodes.items, *theirs = source->doc->nodes.items;
    const doc_node *own = &theirs[model->match[node]];
    is_used[model->match[node]] = true;

    skel_matrix undo = skel_matrix_identity();
    int32_t up = ours[node].parent;
    for (; up != SKEL_NONE && model->match[up] == SKEL_NONE; up = ours[up].parent) {
        skel_matrix local = skel_matrix_from_transform(&ours[up].rest);
        undo = skel_matrix_multiply(&local, &undo);
        load_tick(ld, 20);
    }
    size_t count = own->stack->count + 1;
    int32_t top = own->parent;
    for (; top != SKEL_NONE && source->match[top] == SKEL_NONE; top = theirs[top].parent)
        count += theirs[top].stack->count;
    if (up == ours[node].parent && top == own->parent && bone_scale == 1) return own->stack;

    const doc_value **values = NEW(ld, const doc_value *, count + 1);
    for (int row = 0; row < 3 && up != SKEL_NONE && ours[up].is_bone; row++)
        glm_vec4_scale(undo.rows[row], bone_scale, undo.rows[row]);
    skel_matrix_invert(&undo, &undo);
    values[0] = document_new_value(ld, VALUE_MATRIX, load_copy(ld, &undo, 1, sizeof undo), 12);
    size_t first = count;
    for (int32_t taken = model->match[node]; taken != top; taken = theirs[taken].parent) {
        const doc_stack *stack = theirs[taken].stack;
        first -= stack->count;
        for (size_t i = 0; i < stack->count; i++) values[first + i] = stack->values[i];
        is_used[taken] = true;
    }
    if (ours[node].is_bone && bone_scale != 1) {
        const vec3 scale = {bone_scale, bone_scale, bone_scale};
        values[count++] = document_new_value(ld, VALUE_SCALE, load_copy(ld, scale, 1, sizeof scale), 3);
    }
    const doc_stack made = {values, count, top == own->parent ? own->stack->cancel_scale_of : NULL};
    return load_copy(ld, &made, 1, sizeof made);
}

static void match_all(load *ld, side *model, side *source) {
    for (int how = 0; how < LOOSENESS_COUNT; how++) match_names(ld, model, source, (looseness)how);
    match_parents(model, source);
}

const int32_t *match_by_names(load *ld, const document *wanted, const document *offered) {
    side ours = side_of(ld, wanted), theirs = side_of(ld, offered);
    match_all(ld, &ours, &theirs);
    return ours.match;
}

static int32_t find_node(load *ld, const document *doc, const char *name) {
    load_tick(ld, doc->nodes.count);
    for (size_t i = 0; i < doc->nodes.count; i++)
        if (strcmp(doc->nodes.items[i].name, name) == 0) return (int32_t)i;
    return SKEL_NONE;
}

/* The pairs are for every further file, and those may be of several rigs. */
static void match_pairs(load *ld, side *model, side *source) {
    const skel_import_retargeting *settings = &ld->options.retarget;
    for (int i = 0; i < settings->pair_count; i++) {
        const skel_joint_pair pair = settings->pairs[i];
        const int32_t ours = find_node(ld, model->doc, pair.target), theirs = find_node(ld, source->doc, pair.source);
        if (ours == SKEL_NONE)
            load_fail(ld, SKEL_ERROR_DATA, (place){model->doc->path, 0}, "there is no joint \"%s\" to pair",
                      pair.target);
        if (theirs == SKEL_NONE) {
            load_warn(ld, SKEL_WARNING_JOINT, (place){source->doc->path, 0}, "there is no joint \"%s\" to pair",
                      pair.source);
            continue;
        }
        model->match[ours] = theirs;
        source->match[theirs] = ours;
    }
}

/* Returns how many animated nodes of the source found a place. */
static size_t stand_in_nodes(load *ld, side ours, side theirs, float bone_scale, const doc_stack **stacks) {
    const document *model = ours.doc, *source = theirs.doc;
    bool *is_used = NEW(ld, bool, source->nodes.count);
    for (size_t i = 0; i < model->nodes.count; i++)
        if (ours.match[i] != SKEL_NONE) stacks[i] = stand_in(ld, &ours, &theirs, (int32_t)i, bone_scale, is_used);
    size_t matched = 0;
    for (size_t i = 0; i < source->nodes.count; i++) {
        const doc_node *node = &source->nodes.items[i];
        if (!stack_is_driven(node->stack)) continue;
        matched += is_used[i];
        if (!is_used[i])
            load_warn(ld, SKEL_WARNING_JOINT, node->place, "<node> \"%s\" is animated, but the model has no such node",
                      node->name);
    }
    return matched;
}

static const char *key_of_track(load *ld, const doc_track *track) {
    return key_of(ld, track->track.name, "", NAME_PLAIN);
}

const doc_track **match_tracks(load *ld, const document *wanted, const document *offered) {
    map by_name = {0};
    FOR_LIST (const doc_track, track, offered->tracks) map_add(ld, &by_name, NULL, key_of_track(ld, track), track);
    const doc_track **tracks = NEW(ld, const doc_track *, wanted->tracks.count);
    for (size_t i = 0; i < wanted->tracks.count; i++)
        tracks[i] = map_get(&by_name, NULL, key_of_track(ld, &wanted->tracks.items[i]));
    return tracks;
}

/* Returns how many animated tracks of the source found a place. */
static size_t count_played_tracks(load *ld, const document *model, const document *source) {
    const doc_track **namesakes = match_tracks(ld, source, model);
    size_t matched = 0;
    for (size_t i = 0; i < source->tracks.count; i++) {
        if (!source->tracks.items[i].value->is_driven) continue;
        matched += namesakes[i] != NULL;
        if (!namesakes[i])
            load_warn(ld, SKEL_WARNING_CHANNEL, (place){source->path, 0},
                      "\"%s\" is animated, but the model has no such track", source->tracks.items[i].track.name);
    }
    return matched;
}

void document_add_clips(load *ld, document *model, const further_file *file) {
    const document *source = file->doc;
    const place whole = {source->path, 0};
    if (!source->clips.count) {
        load_warn(ld, SKEL_WARNING_SKIPPED, whole, "the file has no animation to add");
        return;
    }
    side ours = side_of(ld, model), theirs = side_of(ld, source);
    match_pairs(ld, &ours, &theirs);
    match_all(ld, &ours, &theirs);
    doc_stand_ins *stand_ins = NEW(ld, doc_stand_ins, 1);
    stand_ins->stacks = NEW(ld, const doc_stack *, model->nodes.count);
    stand_ins->tracks = match_tracks(ld, model, source);
    const size_t played_tracks = count_played_tracks(ld, model, source);
    if (ld->options.retarget.enabled && retarget_clips(ld, model, file, ours.match, stand_ins)) return;

    const float bone_scale = scale_of_bones(&ours, &theirs);
    const size_t matched = stand_in_nodes(ld, ours, theirs, bone_scale, stand_ins->stacks) + played_tracks;
    if (!matched)
        load_fail(ld, SKEL_ERROR_DATA, whole, "none of the nodes that it animates has a namesake in %s", model->path);
    FOR_LIST (const doc_clip, clip, source->clips) {
        doc_clip added = *clip;
        added.stand_ins = stand_ins;
        if (bone_scale != 1 || ld->options.retarget.pair_count) added.baked = NULL;
        LIST_ADD(ld, model->clips, added);
    }
}
