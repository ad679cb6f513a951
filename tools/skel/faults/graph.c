#include "graph.h"

#include "base/text.h"
#include "runtime/graph/stored.h"

#include <stdlib.h>
#include <string.h>

typedef struct review {
    scene *subject;
    unsigned *uses;
    void **blocks; /* of the plan */
    size_t block_count;
} review;

/* How a node is played, by what is above it. */
typedef struct context {
    const char *place;
    bool plays_once;
    bool can_be_left; /* a machine above it can go on to another state */
} context;

static int clip_named(const review *self, const char *name) {
    for (int i = 0; name && i < skel_asset_clip_count(self->subject->asset); i++)
        if (strcmp(scene_clip_name(self->subject, i), name) == 0) return i;
    return SKEL_NONE;
}

/* ---- States ---- */

static int state_named(const skel_graph_node *machine, const char *name) {
    int state = 0;
    while (name && strcmp(machine->children[state].name, name) != 0) state++;
    return state;
}

static bool starts_from(const skel_transition *way, const char *state) {
    return way->from ? strcmp(way->from, state) == 0 : strcmp(way->to, state) != 0;
}

/* Whether the first can start whenever the second can. */
static bool covers(const skel_transition *first, const skel_transition *second) {
    return first->exit <= second->exit && (!first->when || (second->when && strcmp(first->when, second->when) == 0));
}

/* Marks the states that one goes on to. A transition is never taken if one before it always is. */
static void mark_next_states(const skel_graph_node *machine, int state, bool *is_next) {
    const skel_graph_node *from = &machine->children[state];
    if (from->then) is_next[state_named(machine, from->then)] = true;
    for (int i = 0; i < machine->transition_count; i++) {
        const skel_transition *way = &machine->transitions[i];
        bool is_taken = starts_from(way, from->name);
        for (const skel_transition *earlier = machine->transitions; is_taken && earlier < way; earlier++)
            is_taken = !(starts_from(earlier, from->name) && covers(earlier, way));
        if (is_taken) is_next[state_named(machine, way->to)] = true;
    }
}

/* Writes, for each state, whether the machine can come to it, and whether it can then go on to another. */
static void explore(const skel_graph_node *machine, bool *is_reached, bool *can_go_on) {
    int *queue = NEW(int, machine->child_count), count = 1;
    is_reached[queue[0] = state_named(machine, machine->start)] = true;
    for (int i = 0; i < count; i++) {
        bool *is_next = NEW(bool, machine->child_count);
        mark_next_states(machine, queue[i], is_next);
        for (int next = 0; next < machine->child_count; next++) {
            can_go_on[queue[i]] |= is_next[next] && next != queue[i];
            if (is_next[next] && !is_reached[next]) is_reached[queue[count++] = next] = true;
        }
        free(is_next);
    }
    free(queue);
}

static bool has_own_transition(const skel_graph_node *machine, const char *state) {
    for (int i = 0; i < machine->transition_count; i++)
        if (machine->transitions[i].from && starts_from(&machine->transitions[i], state)) return true;
    return false;
}

static void review_node(review *self, const skel_graph_node *node, context above);

static void review_machine(review *self, const skel_graph_node *machine, context above) {
    bool *is_reached = NEW(bool, machine->child_count), *can_go_on = NEW(bool, machine->child_count);
    explore(machine, is_reached, can_go_on);
    for (int i = 0; i < machine->child_count; i++) {
        const skel_graph_node *state = &machine->children[i];
        char *place = text_format("%s.states.%s", above.place, state->name);
        const bool can_be_left = can_go_on[i] || above.can_be_left;
        if (!is_reached[i])
            scene_warn(self->subject, "state",
                       text_format("%s: the state cannot be reached from \"%s\"", place,
                                   machine->children[state_named(machine, machine->start)].name));
        else if (!can_be_left && machine->child_count > 1)
            scene_warn(self->subject, "state",
                       text_format("%s: the state cannot be left; give it a transition or \"then\"", place));
        const bool plays_once = state->then || (above.plays_once && !has_own_transition(machine, state->name));
        review_node(self, state, (context){place, plays_once, can_be_left});
        free(place);
    }
    free(is_reached);
    free(can_go_on);
}

/* ---- Sync ---- */

static int count_markers(const skel_clip *clip, const char *name) {
    int count = 0;
    for (int i = 0; i < skel_clip_mark_count(clip, SKEL_MARK_SYNC); i++)
        count += strcmp(skel_clip_mark(clip, SKEL_MARK_SYNC, i).name, name) == 0;
    return count;
}

/* Why a clip is not in step with another that has markers, for the caller to free; or NULL. */
static char *cause_of_drift(const skel_clip *clip, const skel_clip *leader, bool is_gait) {
    if (!skel_clip_mark_count(clip, SKEL_MARK_SYNC))
        return is_gait ? text_format("it has no sync markers, as \"%s\" has", skel_clip_name(leader)) : NULL;
    const char *shared = NULL;
    for (int i = 0; i < skel_clip_mark_count(leader, SKEL_MARK_SYNC); i++) {
        const char *name = skel_clip_mark(leader, SKEL_MARK_SYNC, i).name;
        const int count = count_markers(clip, name);
        if (count && !shared) shared = name;
        if (count && count != count_markers(clip, shared))
            return text_format("it has %d of \"%s\" among its markers, but %d of \"%s\"", count_markers(clip, shared),
                               shared, count, name);
    }
    return shared ? NULL : text_format("it has no sync marker in common with \"%s\"", skel_clip_name(leader));
}

/* Whether it goes anywhere, as far as its feet tell or its top joints do. */
static bool is_gait(const scene *subject, const skel_clip *clip) {
    scene copy = scene_borrow(subject);
    float treadmill[2];
    skel_clip_treadmill(clip, treadmill);
    box places[2] = {box_empty(), box_empty()};
    for (int end = 0; end < 2; end++) {
        skel_clip_sample(clip, (float)end * skel_clip_duration(clip), copy.pose);
        skel_pose_to_model(copy.pose, copy.skeleton, copy.model_from_joint);
        for (int joint = 0; joint < skel_skeleton_joint_count(copy.skeleton); joint++)
            if (skel_skeleton_node(copy.skeleton, joint).is_bone)
                box_add(&places[end], scene_node_origin(&copy, joint));
    }
    scene_return(&copy);
    const vec3s way = glms_vec3_sub(box_center(places[1]), box_center(places[0]));
    return treadmill[0] != 0 || treadmill[1] != 0 || hypotf(way.x, way.z) > box_radius(places[0]) / 4;
}

static void review_sync(review *self, const skel_graph_node *blend, const char *place) {
    const skel_asset *asset = self->subject->asset;
    const skel_clip *leader = NULL;
    for (int i = blend->child_count; i-- > 0;) {
        const skel_clip *clip = skel_asset_find_clip(asset, blend->children[i].clip);
        if (skel_clip_mark_count(clip, SKEL_MARK_SYNC)) leader = clip;
    }
    for (int i = 0; leader && blend->child_count > 1 && i < blend->child_count; i++) {
        const skel_clip *clip = skel_asset_find_clip(asset, blend->children[i].clip);
        char *cause = cause_of_drift(clip, leader, is_gait(self->subject, clip));
        if (!cause) continue;
        json_t *warning =
            scene_warn(self->subject, "sync",
                       text_format("%s: clip \"%s\" does not sync: %s", place, skel_clip_name(clip), cause));
        json_object_set_new(warning, "clip", json_integer(clip_named(self, skel_clip_name(clip))));
        free(cause);
    }
}

/* ---- The walk ---- */

static void note_use(review *self, const char *name, bool loops) {
    const int clip = clip_named(self, name);
    if (clip != SKEL_NONE) self->uses[clip] |= loops ? PLAYED_AS_LOOP : PLAYED_ONCE;
}

static void review_node(review *self, const skel_graph_node *node, context above) {
    const bool loops = !above.plays_once && node->repeat == SKEL_REPEAT_LOOP;
    if (node->kind == SKEL_GRAPH_CLIP) note_use(self, node->clip, loops);
    if (node->kind == SKEL_GRAPH_MACHINE) review_machine(self, node, above);
    for (int i = 0; node->kind == SKEL_GRAPH_MIX && i < node->child_count; i++) {
        char *place = text_format("%s.mix[%d]", above.place, i);
        review_node(self, &node->children[i], (context){place, above.plays_once, above.can_be_left});
        free(place);
    }
    if (node->kind != SKEL_GRAPH_BLEND && node->kind != SKEL_GRAPH_VELOCITY) return;
    for (int i = 0; i < node->child_count; i++) note_use(self, node->children[i].clip, loops);
    if (loops) review_sync(self, node, above.place);
}

static void *allocate_block(void *user, int count, size_t size) {
    review *self = user;
    self->blocks = (void **)with_room((void *)self->blocks, self->block_count, sizeof *self->blocks);
    return self->blocks[self->block_count++] = allocate((size_t)count, size);
}

/* The asset has prepared its graph from these very bytes, so every name in them is sound. */
unsigned *find_graph_faults(scene *subject) {
    review self = {subject, .uses = NEW(unsigned, skel_asset_clip_count(subject->asset))};
    size_t size;
    const void *bytes = skel_asset_section(subject->asset, "GRPH", &size);
    skel_graph_plan plan = {0};
    if (bytes) skel_graph_read_plan(bytes, size, NULL, (plan_memory){allocate_block, &self}, &plan, NULL);
    for (int i = 0; i < plan.layer_count; i++) {
        char *place = text_format("graph.layers[%d]", i);
        review_node(&self, &plan.layers[i].node, (context){.place = place});
        free(place);
    }
    for (size_t i = 0; i < self.block_count; i++) free(self.blocks[i]);
    free((void *)self.blocks);
    return self.uses;
}
