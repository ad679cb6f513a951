/* Makes a clip play in place.
 *
 * Hips that are held still over the ground make planted feet wobble by as much as the hips should sway. So a root that
 * keeps close to a straight line at an even pace loses only that line. Any other is held still. */
#include "edit/travel.h"

#include <skel/graph.h>

#include <math.h>

enum { PROBES = 64 };

/* As a share of the root's height. So a root on the ground, which stands for the character's place, never sways. */
static const float most_sway = 0.15f;

typedef struct holding {
    rework *work;
    travel way;
    root_place start, end, home;
    bool keeps_sway;
    int32_t node;
} holding;

static root_place on_line(const holding *self, root_place now) {
    const float share = rework_share(self->work);
    for (int i = 0; i < 3; i += 2)
        now.position[i] = (1 - share) * self->start.position[i] + share * self->end.position[i];
    return now;
}

static float ground_distance(root_place a, root_place b) {
    return hypotf(a.position[0] - b.position[0], a.position[2] - b.position[2]);
}

static void plan(holding *self) {
    rework *work = self->work;
    rework_seek(work, 1);
    self->end = travel_place(work, &self->way);
    rework_seek(work, 0);
    self->start = self->home = travel_place(work, &self->way);
    const float limit = most_sway * fabsf(self->start.position[1]);

    self->keeps_sway = !(self->way.parts & SKEL_ROOT_YAW);
    for (int probe = 1; probe < PROBES; probe++) {
        rework_seek(work, (double)probe / PROBES);
        const root_place now = travel_place(work, &self->way);
        self->keeps_sway &= ground_distance(now, on_line(self, now)) <= limit;
    }
    /* A part of a long take may start far from where the character rests. */
    root_place at_rest = self->start;
    for (int i = 0; i < 3; i += 2)
        at_rest.position[i] = work->from.doc->nodes.items[self->way.root].model_from_rest.rows[i][3];
    if (ground_distance(self->start, at_rest) > limit) self->home = at_rest;
}

static skel_transform held_local(const void *context) {
    const holding *self = context;
    root_place now = travel_place(self->work, &self->way);
    if (self->keeps_sway) now = on_line(self, now);
    if (!(self->way.parts & SKEL_ROOT_HEIGHT)) now.position[1] = self->home.position[1];
    if (!(self->way.parts & SKEL_ROOT_YAW)) now.yaw = self->home.yaw;
    const skel_matrix move = move_between(now, self->home);
    return moved_local(self->work, self->node, &move);
}

/* Adds the breaks of a node and its ancestors. Returns whether it is straight between them. */
static bool add_breaks(const rework *work, int32_t node, break_list *breaks) {
    bool is_straight = true;
    for (; node != SKEL_NONE; node = work->from.doc->nodes.items[node].parent) {
        if (!work->from.motions[node]) continue;
        is_straight &= motion_is_straight(work->from.motions[node]);
        breaks_merge(work->ld, breaks, motion_breaks(work->from.motions[node]));
    }
    return is_straight;
}

void rework_in_place(rework *work) {
    holding self = {work, travel_of(work), .node = 0};
    if (self.way.root == SKEL_NONE) return;
    plan(&self);
    for (; self.node < (int32_t)work->from.doc->nodes.count; self.node++) {
        if (!self.way.carries[self.node]) continue;
        break_list breaks = {0};
        bool is_straight = add_breaks(work, self.way.root, &breaks) && !(self.way.parts & SKEL_ROOT_YAW);
        is_straight &= add_breaks(work, self.node, &breaks);
        rework_node(work, self.node, moments_of(work->ld, work->from.clip, breaks, is_straight ? 0 : KEYS_PER_SECOND),
                    held_local, &self);
    }
}
