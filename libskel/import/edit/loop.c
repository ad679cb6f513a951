/* Closes a loop. What each joint and track lacks at the end is added evenly over the whole clip, where it shows least,
 * so the first pose stays as it is. */
#include "edit/travel.h"

#include "maths.h"

#include <skel/graph.h>

/* A root that ends less far from its start has only drifted: as a share of the rig's height, and in radians. */
static const float least_travel = 0.1f, least_turn = 0.35f;

/* Ends that differ by less than this, in proportion, meet already. */
static const float rounding = 1e-6f;

static float rig_height(const document *doc) {
    float low = INFINITY, high = -INFINITY;
    FOR_LIST (const doc_node, node, doc->nodes) {
        low = fminf(low, node->model_from_rest.rows[1][3]);
        high = fmaxf(high, node->model_from_rest.rows[1][3]);
    }
    return high - low;
}

/* The move from one lap to the next, which is no gap. */
static skel_matrix lap_of(rework *work, const travel *way) {
    rework_seek(work, 0);
    const root_place start = travel_place(work, way);
    rework_seek(work, 1);
    root_place end = travel_place(work, way);
    const float distance = hypotf(end.position[0] - start.position[0], end.position[2] - start.position[2]);
    if (!(way->parts & SKEL_ROOT_GROUND) && distance <= least_travel * rig_height(work->from.doc))
        for (int i = 0; i < 3; i += 2) end.position[i] = start.position[i];
    if (!(way->parts & SKEL_ROOT_HEIGHT)) end.position[1] = start.position[1];
    if (!(way->parts & SKEL_ROOT_YAW) && fabsf(end.yaw) < least_turn) end.yaw = start.yaw;
    return move_between(start, end);
}

/* The motion's own breaks, and more if it is curved. */
static moment_list moments_for(const rework *work, const motion *of) {
    break_list breaks = {0};
    breaks_merge(work->ld, &breaks, motion_breaks(of));
    return moments_of(work->ld, work->from.clip, breaks, motion_is_straight(of) ? 0 : KEYS_PER_SECOND);
}

/* ---- Joints ---- */

typedef struct closing {
    const rework *work;
    int32_t node;
    skel_transform last, wanted;
} closing;

static bool meet(const skel_transform *a, const skel_transform *b) {
    const skel_matrix first = skel_matrix_from_transform(a), second = skel_matrix_from_transform(b);
    for (int i = 0; i < 12; i++) {
        const float own = first.rows[i / 4][i % 4];
        if (fabsf(own - second.rows[i / 4][i % 4]) > rounding * (1 + fabsf(own))) return false;
    }
    return true;
}

/* With L the last rotation and W the wanted one, the gap is L^-1 * W. It is in the joint's own space, so that it
 * turns with the joint. */
static skel_transform closed_local(const void *context) {
    const closing *self = context;
    const float share = rework_share(self->work);
    const skel_transform part = transform_between(&self->last, &self->wanted, share);
    skel_transform local = rework_local(self->work, self->node);
    versor back, gap, own;
    glm_quat_conjugate(in(self->last.rotation), back);
    glm_quat_mul(back, in(part.rotation), gap);
    glm_quat_copy(local.rotation, own);
    glm_quat_mul(own, gap, local.rotation);
    for (int i = 0; i < 3; i++) {
        local.translation[i] += part.translation[i] - self->last.translation[i];
        local.shear[i] += part.shear[i] - self->last.shear[i];
        /* What shrinks to nothing must not come out as a mirror image. */
        const float scale = local.scale[i] + part.scale[i] - self->last.scale[i];
        local.scale[i] = share < 1 && scale * self->wanted.scale[i] <= 0 ? 0 : scale;
    }
    return local;
}

static void close_node(rework *work, int32_t node, const skel_matrix *lap) {
    closing self = {.work = work, .node = node};
    rework_seek(work, 0);
    self.wanted = lap ? moved_local(work, node, lap) : rework_local(work, node);
    rework_seek(work, 1);
    self.last = rework_local(work, node);
    if (!meet(&self.last, &self.wanted))
        rework_node(work, node, moments_for(work, work->from.motions[node]), closed_local, &self);
}

/* ---- Tracks ---- */

/* A track stays within the values that it has, so that no morph weight goes below 0. */
static void close_track(rework *work, size_t track, motion *of) {
    const moment_list moments = moments_for(work, of);
    const curve keys = curve_create(work->ld, (uint32_t)moments.count, 1, false);
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < moments.count; i++) {
        keys.times[i] = (float)moments.items[i].time;
        keys.values[i] = motion_at(of, moments.items[i]).translation[0];
        least = fminf(least, keys.values[i]);
        most = fmaxf(most, keys.values[i]);
    }
    const float gap = keys.values[0] - keys.values[moments.count - 1];
    for (size_t i = 0; i < moments.count; i++) {
        work->from.now = moments.items[i];
        keys.values[i] = glm_clamp(keys.values[i] + rework_share(work) * gap, least, most);
    }
    if (gap != 0) rework_track(work, track, keys);
}

void rework_close_loop(rework *work) {
    const document *doc = work->from.doc;
    const travel way = travel_of(work);
    const skel_matrix lap = lap_of(work, &way);
    for (int32_t i = 0; i < (int32_t)doc->nodes.count; i++)
        if (work->from.motions[i]) close_node(work, i, way.carries[i] ? &lap : NULL);
    playback play = playback_of(work->ld, doc, work->from.clip);
    for (size_t i = 0; i < doc->tracks.count; i++) {
        motion *of = doc->tracks.items[i].track.kind == SKEL_TRACK_VISIBILITY ? NULL : motion_of_track(&play, i);
        if (of) close_track(work, i, of);
    }
}
