#include "codec/measure.h"

/* A joint that carries nothing is measured 3 cm away, unless that is less or more than these shares of the clip's size.
 */
static const float usual_radius = 0.03f, least_radius = 0.017f, most_radius = 0.2f;

/* Every sample poses every probe, so the poses of joints are held to a multiple of the frames that splines have, beyond
 * a number that is always quick. That is passed when hundreds of joints each move at times of their own. */
enum { SAMPLES_PER_INTERVAL = 4, FEWEST_SAMPLES = 48, MOST_POSES_PER_FRAME = 32, QUICK_POSES = 1 << 18 };

/* ---- Probes ---- */

static box box_to_probe(const lane_set *set, uint32_t joint) {
    const rig *joints = set->joints;
    const skel_matrix *at_rest = &joints->doc->nodes.items[joints->sources[joint]].model_from_rest;
    const float scale = glm_vec3_norm(in(at_rest->rows[0])),
                radius = glm_clamp(usual_radius, least_radius * set->size, most_radius * set->size);
    const float half =
        radius / sqrtf(3) / (scale > 1e-9f ? scale : 1) + (set->subtrees ? set->subtrees[joint].reach : 0);
    box result = {{{-half, -half, -half}, {half, half, half}}};
    box_merge(&result, &joints->payloads[joint].around);
    return result;
}

probe_list probes_of(load *ld, const lane_set *set, spline *splines, size_t spline_count) {
    probe_list probes = {0};
    int32_t *numbers = NEW_RAW(ld, int32_t, set->joint_count);
    skel_matrix *still = NEW_RAW(ld, skel_matrix, set->joint_count);
    const skel_matrix identity = skel_matrix_identity();
    for (uint32_t at = 0, next = 0; at < set->joint_count; at++) {
        const uint32_t joint = set->lanes[at].index;
        const int32_t parent = set->lanes[at].parent;
        probe own = {.joint = joint,
                     .parent = parent == SKEL_NONE ? SKEL_NONE : numbers[parent],
                     .spline = next < spline_count && splines[next].index == joint ? &splines[next++] : NULL,
                     .local = skel_matrix_from_transform(&set->constants[at])};
        if (own.parent == SKEL_NONE) own.above = parent == SKEL_NONE ? identity : still[parent];
        numbers[at] = own.spline || own.parent != SKEL_NONE ? (int32_t)probes.count : SKEL_NONE;
        if (numbers[at] == SKEL_NONE) {
            still[at] = skel_matrix_multiply(&own.above, &own.local);
            continue;
        }
        own.carried = box_to_probe(set, joint);
        own.radius = box_add_moved(&(box){0}, &own.carried, &identity);
        LIST_ADD(ld, probes, own);
    }
    RELEASE(ld, numbers, set->joint_count);
    RELEASE(ld, still, set->joint_count);
    return probes;
}

/* `model` has the probes before this one. */
static inline void place_probe(const probe *probes, size_t index, const skel_transform *local, skel_matrix *model) {
    const probe *own = &probes[index];
    const skel_matrix matrix = local ? skel_matrix_from_transform(local) : own->local;
    model[index] = skel_matrix_multiply(own->parent == SKEL_NONE ? &own->above : &model[own->parent], &matrix);
}

/* ---- Times ---- */

/* Fills in times at and between all frames of joints. Those at frames come first, since errors mostly peak there. */
static void find_times(gauge *self, const sheet_list *sheets, float start, float end) {
    break_list frames = {0}, own = {0};
    size_t allowed = QUICK_POSES;
    FOR_LIST (const sheet, each, *sheets)
        if (!each->of_tracks) allowed += MOST_POSES_PER_FRAME * each->count * sheet_frame_count(each);
    const size_t most_frames = allowed / SAMPLES_PER_INTERVAL / (self->probes->count + 1);
    breaks_append(self->ld, &frames, (break_point){start, false});
    breaks_append(self->ld, &frames, (break_point){end, false});
    FOR_LIST (const sheet, each, *sheets) {
        own.count = 0;
        for (size_t i = 0; !each->of_tracks && i < sheet_frame_count(each); i++)
            breaks_append(self->ld, &own,
                          (break_point){sheet_time(each, i), i && sheet_time(each, i - 1) == sheet_time(each, i)});
        breaks_merge(self->ld, &frames, &own);
        if (frames.count > most_frames) return;
    }
    /* Rounding must not put a sample before the jump that it is meant to follow. */
    FOR_LIST (const break_point, each, frames) {
        if (each->jumps && each->time > start) LIST_ADD(self->ld, self->times, nextafterf(each->time, -INFINITY));
        LIST_ADD(self->ld, self->times, each->time < end ? nextafterf(each->time, INFINITY) : end);
    }
    for (size_t i = 0; i + 1 < frames.count; i++) {
        const double from = frames.items[i].time, length = frames.items[i + 1].time - from;
        const int count = (int)fmax(SAMPLES_PER_INTERVAL, ceil(FEWEST_SAMPLES * length / ((double)end - start)));
        for (int k = 1; k < count; k++) LIST_ADD(self->ld, self->times, (float)(from + length * k / count));
    }
}

gauge gauge_of(load *ld, const probe_list *probes, const sheet_list *sheets, float clip_start, float start, float end,
               double lead) {
    gauge made = {.ld = ld, .probes = probes, .clip_start = clip_start};
    find_times(&made, sheets, start, end);
    made.exact = load_alloc_raw(ld, made.times.count, probes->count * sizeof(skel_matrix));
    made.played = NEW_RAW(ld, skel_matrix, probes->count);
    for (size_t sample = 0; sample < made.times.count; sample++) {
        const moment when = {made.times.items[sample] + lead, false};
        for (size_t i = 0; i < probes->count; i++) {
            const spline *moving = probes->items[i].spline;
            skel_transform local;
            if (moving) motion_write(moving->lane->motion, when, &local);
            place_probe(probes->items, i, moving ? &local : NULL, made.exact + sample * probes->count);
        }
        load_tick(ld, 200 * probes->count);
    }
    return made;
}

/* ---- Errors ---- */

/* The larger of `worst` and how far a corner is off. Most samples fall short by a bound that needs no corners. */
static inline float worse_of(const probe *own, const skel_matrix *played, const skel_matrix *exact, float worst) {
    skel_matrix difference;
    float turned = 0, moved = 0;
    for (int row = 0; row < 3; row++) {
        glm_vec4_sub(in(played->rows[row]), in(exact->rows[row]), difference.rows[row]);
        turned += glm_vec3_norm2(difference.rows[row]);
        moved += glm_pow2(difference.rows[row][3]);
    }
    if (sqrtf(turned) * own->radius + sqrtf(moved) <= worst) return worst;
    float squares[8] = {0}, farthest = 0;
    for (int row = 0; row < 3; row++) {
        const float *by = difference.rows[row], (*at)[3] = own->carried.corners;
        for (int i = 0; i < 8; i++)
            squares[i] += glm_pow2(by[0] * at[i & 1][0] + by[1] * at[i >> 1 & 1][1] + by[2] * at[i >> 2][2] + by[3]);
    }
    for (int i = 0; i < 8; i++) farthest = glm_max(farthest, squares[i]);
    return isfinite(turned + moved) ? glm_max(worst, sqrtf(farthest)) : INFINITY;
}

float gauge_error(gauge *self, pose_reader *page, float enough) {
    const probe *probes = self->probes->items;
    const size_t count = self->probes->count, first = self->worst_time;
    float worst = 0;
    for (size_t done = 0; done <= self->times.count && worst <= enough; done++) {
        const size_t sample = done ? done - 1 : first;
        const float before = worst;
        read_page(page, self->times.items[sample] - self->clip_start);
        for (size_t i = 0; i < count; i++) {
            skel_transform local;
            if (probes[i].spline) local = read_joint(page, probes[i].joint);
            place_probe(probes, i, probes[i].spline ? &local : NULL, self->played);
            worst = worse_of(&probes[i], &self->played[i], &self->exact[sample * count + i], worst);
        }
        if (worst > before) self->worst_time = sample;
        load_tick(self->ld, 100 * count);
    }
    return worst;
}
