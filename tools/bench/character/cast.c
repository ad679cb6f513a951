#include "cast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const state_names[MOST_STATES] = {"a", "b", "c", "d", "e"};
static const char *const conditions[MOST_STATES] = {"state == 0", "state == 1", "state == 2", "state == 3",
                                                    "state == 4"};

static skel_graph *graph_of(const skel_asset *asset, const skel_graph_layer *layers, int layer_count) {
    const skel_parameter parameters[] = {{.name = "x"}, {.name = "y"}, {.name = "state"}};
    skel_error error;
    skel_graph *graph = skel_graph_create(
        asset, &(skel_graph_plan){.parameters = parameters, 3, .layers = layers, layer_count}, NULL, &error);
    if (!graph) FAIL("%s", error.message);
    return graph;
}

/* Gives the peers a clip as a graph shows it, in place, and its root motion as a path, as their own tools would. */
static void take_out_root(cast *self, int index) {
    const peer_rig *data = &self->source.data;
    const peer_clip *clip = &data->clips[index];
    const skel_graph_layer alone = {.node = {.clip = skel_clip_name(clip->baked), .repeat = SKEL_REPEAT_ONCE}};
    skel_graph *graph = graph_of(data->asset, &alone, 1);
    skel_player *player =
        checked(skel_player_create(data->asset, &(skel_player_options){.graph = graph, .is_unmodified = true}));
    float(*path)[4] = self->paths[index] = allocate((size_t)clip->frame_count + 1, sizeof *path);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        skel_player_update(player, frame ? peer_frame_time(clip, 1) : 0);
        for (int i = 0; i < 3; i++)
            path[frame][i] = (frame ? path[frame - 1][i] : 0) + skel_player_root_motion(player).translation[i];
        for (int joint = 0; joint < data->joint_count; joint++) {
            skel_transform *key = (skel_transform *)&clip->frames[frame * data->joint_count + joint];
            memcpy(key->translation, skel_pose_joint(skel_player_pose(player), joint).translation,
                   sizeof key->translation);
        }
    }
    skel_player_free(player);
    skel_graph_free(graph);
}

static bool is_gait(const skel_clip *clip, const skel_clip *first) {
    if (skel_clip_mark_count(clip, SKEL_MARK_SYNC) != 2 || skel_clip_mark_count(clip, SKEL_MARK_CONTACT) != 2)
        return false;
    const char *names[] = {skel_clip_mark(clip, SKEL_MARK_SYNC, 0).name, skel_clip_mark(clip, SKEL_MARK_SYNC, 1).name};
    return strcmp(names[0], names[1]) != 0 &&
           (!first || strcmp(names[0], skel_clip_mark(first, SKEL_MARK_SYNC, 0).name) == 0);
}

/* Moves the gaits to the front, and the model's last clip after them. */
static bool choose_clips(cast *self) {
    peer_clip *clips = (peer_clip *)self->source.data.clips;
    const int last = self->source.data.clip_count - 1;
    int count = 0;
    for (int i = 0; i <= last; i++) {
        if (i == last)
            count -= count % GAITS;
        else if (count == GAITS * MOST_STATES || !is_gait(clips[i].baked, count ? clips[0].baked : NULL))
            continue;
        const peer_clip displaced = clips[count];
        skel_transform *halfway = self->source.halfway[count];
        clips[count] = clips[i], self->source.halfway[count] = self->source.halfway[i];
        clips[i] = displaced, self->source.halfway[i] = halfway;
        count++;
    }
    self->state_count = count / GAITS;
    return self->state_count > 0;
}

/* The joint whose branch comes nearest to half of the skeleton, and not below. */
static int upper_body(const peer_rig *data) {
    int *sizes = NEW(int, data->joint_count), best = 0;
    for (int joint = data->joint_count - 1; joint >= 0; joint--) {
        sizes[joint]++;
        if (data->parents[joint] != SKEL_NONE) sizes[data->parents[joint]] += sizes[joint];
    }
    for (int joint = 0; joint < data->joint_count; joint++)
        if (2 * sizes[joint] >= data->joint_count && sizes[joint] <= sizes[best]) best = joint;
    free(sizes);
    return best;
}

static void make_graph(cast *self) {
    const peer_rig *data = &self->source.data;
    skel_graph_node gaits[MOST_STATES][GAITS], states[MOST_STATES];
    skel_transition transitions[MOST_STATES];
    for (int i = 0; i < self->state_count; i++) {
        for (int k = 0; k < GAITS; k++)
            gaits[i][k] = (skel_graph_node){.clip = skel_clip_name(data->clips[GAITS * i + k].baked),
                                            .at = {(float)(k == 1), (float)(k == 2)}};
        states[i] = (skel_graph_node){SKEL_GRAPH_BLEND, .name = state_names[i], .children = gaits[i],
                                      .child_count = GAITS, .axes = {"x", "y"}};
        transitions[i] =
            (skel_transition){.from = state_names[0], .to = state_names[i], .when = conditions[i], .is_unsynced = true};
    }
    const int top = upper_body(data);
    self->mask = NEW(float, data->joint_count);
    for (int joint = top; joint < data->joint_count; joint++)
        self->mask[joint] = joint == top ? 1 : data->parents[joint] == SKEL_NONE ? 0 : self->mask[data->parents[joint]];
    const skel_graph_layer layers[] = {
        {.node = {SKEL_GRAPH_MACHINE, .children = states, .child_count = self->state_count,
                  .transitions = transitions + 1, .transition_count = self->state_count - 1}},
        {.node.clip = skel_clip_name(data->clips[GAITS * self->state_count].baked),
         .mask = &(skel_branch){skel_skeleton_node(skel_asset_skeleton(data->asset), top).name, 1},
         .branch_count = 1}};
    self->graph = graph_of(data->asset, layers, 2);
}

bool cast_create(const model *subject, int character_count, cast *out) {
    static const char *const recipe = SOURCE_FOLDER "/tools/bench/character/character.json";
    const model travelling = {subject->name, &recipe, .path_count = 1};
    *out =
        (cast){.source = rig_create(strcmp(subject->name, "character") == 0 ? &travelling : subject, character_count)};
    if (!choose_clips(out)) return false;
    for (int i = 0; i <= GAITS * out->state_count; i++) {
        const peer_clip *clip = &out->source.data.clips[i];
        take_out_root(out, i);
        for (int k = 0; k < 2; k++) {
            if (i < GAITS * out->state_count)
                out->markers[i][k] = skel_clip_mark(clip->baked, SKEL_MARK_SYNC, k).from_seconds / clip->duration;
            const bool has_event = k < skel_clip_mark_count(clip->baked, SKEL_MARK_EVENT);
            out->events[i][k] = has_event ? skel_clip_mark(clip->baked, SKEL_MARK_EVENT, k).from_seconds : NAN;
        }
    }
    make_graph(out);
    return true;
}

void cast_destroy(cast *self) {
    skel_graph_free(self->graph);
    skel_modifiers_free(self->modifiers);
    for (int i = 0; i < MOST_CLIPS; i++) free(self->paths[i]);
    free(self->mask);
    rig_destroy(&self->source);
}
