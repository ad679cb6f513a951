#include "gltf/write/shear.h"

#include "evaluate/stack.h"

/* Less shear than this moves nothing by the default tolerance's share of its size. */
static const float negligible_shear = 1e-4f;

/* Of the tolerance: how far dropping a joint's shear may move things. Of a lane's budget: what a split may spend. */
static const float dropped_share = 0.5f, splitting_share = 0.6f;

/* Splitting and joining again leaves a matrix this far off, so no number of keys gets closer. */
static const float rounding_noise = 2e-6f;

enum { MOST_SWEEPS = 12, MOST_HALVINGS = 10 };

/* Turns two columns of both matrices so that those of the first become perpendicular. Returns false if they were. */
static bool square_columns(skel_matrix matrices[2], int a, int b) {
    double aa = 0, bb = 0, ab = 0;
    for (int row = 0; row < 3; row++) {
        const double x = matrices[0].rows[row][a], y = matrices[0].rows[row][b];
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    if (!(fabs(ab) > 3e-7 * sqrt(aa * bb))) return false;
    const double ratio = (bb - aa) / (2 * ab), tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
    const double cosine = 1 / sqrt(1 + tangent * tangent), sine = cosine * tangent;
    for (int i = 0; i < 6; i++) {
        float *row = matrices[i / 3].rows[i % 3];
        const double x = row[a], y = row[b];
        row[a] = (float)(cosine * x - sine * y);
        row[b] = (float)(sine * x + cosine * y);
    }
    return true;
}

/* The singular value decomposition M = (U S) V', by Jacobi's method: it finds the V that makes the columns of M V
 * perpendicular. Each step takes the smaller of two turns, so the result stays near where it starts. */
split split_transform(const skel_transform *whole, const split *close_to) {
    skel_transform turn = skel_transform_identity();
    if (close_to) glm_quat_conjugate(in(close_to->inner.rotation), turn.rotation);
    skel_matrix matrices[2] = {skel_matrix_from_transform(whole), skel_matrix_from_transform(&turn)};
    matrices[0] = skel_matrix_multiply(&matrices[0], &matrices[1]);
    bool has_turned = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && has_turned; sweep++) {
        has_turned = false;
        for (int axis = 0; axis < 3; axis++) has_turned |= square_columns(matrices, axis, (axis + 1) % 3);
    }
    split result = {skel_transform_from_matrix(&matrices[0], close_to ? &close_to->outer : whole),
                    skel_transform_identity()};
    glm_vec3_zero(result.outer.shear);
    turn = skel_transform_from_matrix(&matrices[1], NULL);
    glm_quat_conjugate(turn.rotation, result.inner.rotation);
    return result;
}

/* ---- Choosing ---- */

bool needs_split(const load *ld, const skel_transform *local) {
    const float tolerance = ld->options.tolerance;
    return glm_vec3_norm(in(local->shear)) > (tolerance > 0 ? fminf(tolerance, negligible_shear) : negligible_shear);
}

static float most_shear(load *ld, const lane *of, const skel_transform *constant, const doc_clip *clip) {
    float most = glm_vec3_norm(in(constant->shear));
    if (!of->motion) return most;
    const break_list *breaks = motion_breaks(of->motion);
    double last = clip->start;
    for (size_t i = 0; i < breaks->count && last < clip->end; i++) {
        const double time = fminf(breaks->items[i].time, clip->end);
        for (int third = motion_is_straight(of->motion) ? 3 : 1; third <= 4 && time > last; third++) {
            const moment when =
                third < 3 ? (moment){last + (time - last) * third / 3, false} : (moment){time, third == 3};
            skel_transform local = motion_at(of->motion, when);
            most = fmaxf(most, glm_vec3_norm(local.shear));
        }
        last = fmax(last, time);
    }
    load_tick(ld, 200 * breaks->count);
    return most;
}

void choose_splits(gltf_writer *w) {
    const document *doc = w->doc;
    w->is_split = NEW_RAW(w->ld, bool, doc->nodes.count);
    for (size_t i = 0; i < doc->nodes.count; i++) w->is_split[i] = needs_split(w->ld, &doc->nodes.items[i].rest);
    for (size_t clip = 0; clip < doc->clips.count; clip++) {
        const scratch_mark begun = load_begin_scratch(w->ld);
        const lane_set set = lanes_of_clip(w->ld, &w->finder, clip, &doc->clips.items[clip]);
        for (uint32_t at = 0; at < set.joint_count; at++) {
            const float shear = most_shear(w->ld, &set.lanes[at], &set.constants[at], &doc->clips.items[clip]);
            w->is_split[w->joints.sources[set.lanes[at].index]] |=
                shear * set.lanes[at].levers[STREAM_SHEAR] > dropped_share * set.tolerance;
        }
        load_end_scratch(w->ld, begun, NULL, 0);
    }
}

/* ---- Motion ---- */

typedef struct split_key {
    float time;
    split parts;
} split_key;

typedef struct splitting {
    load *ld;
    const lane *lane;
    LIST(split_key) keys;
} splitting;

/* Half a turn about one axis undoes negating the other two. Where a scale passes through zero, this picks the signs
 * with which the rotation goes on as it was, and does not spin between two keys. */
static void continue_signs(const skel_transform *last, skel_transform *next) {
    bool has_same_signs = true;
    for (int i = 0; i < 3; i++) has_same_signs &= (last->scale[i] < 0) == (next->scale[i] < 0);
    if (has_same_signs) return;
    versor undone, back, half_turn = {0};
    glm_quat_conjugate(next->rotation, undone);
    glm_quat_mul(undone, in(last->rotation), back);
    int axis = 3; /* for no turn */
    for (int i = 0; i < 3; i++)
        if (fabsf(back[i]) > fabsf(back[axis])) axis = i;
    if (axis == 3) return;
    half_turn[axis] = 1;
    versor turned;
    glm_quat_mul(next->rotation, half_turn, turned);
    glm_vec4_copy(turned, next->rotation);
    for (int i = 0; i < 3; i++) next->scale[i] *= i == axis ? 1.0f : -1.0f;
}

static split_key key_at(splitting *work, moment when) {
    const skel_transform whole = motion_at(work->lane->motion, when);
    load_tick(work->ld, 1000);
    const split *last = &work->keys.items[work->keys.count - 1].parts;
    split parts = split_transform(&whole, last);
    continue_signs(&last->outer, &parts.outer);
    return (split_key){(float)when.time, parts};
}

static bool is_close_enough(const splitting *work, const split_key *a, const split_key *b, float fraction) {
    const skel_transform exact =
        motion_at(work->lane->motion, (moment){a->time + ((double)b->time - a->time) * fraction, false});
    const skel_transform outer = transform_between(&a->parts.outer, &b->parts.outer, fraction);
    const skel_transform inner = transform_between(&a->parts.inner, &b->parts.inner, fraction);
    skel_matrix wanted = skel_matrix_from_transform(&exact), played = skel_matrix_from_transform(&outer);
    const skel_matrix turn = skel_matrix_from_transform(&inner);
    played = skel_matrix_multiply(&played, &turn);
    const lane *of = work->lane;
    return matrix_error(of, &played, &wanted) <=
           fmaxf(splitting_share * of->budget, rounding_noise * of->levers[STREAM_SHEAR]);
}

static void add_keys_up_to(splitting *work, moment end, int halvings) {
    const split_key last = work->keys.items[work->keys.count - 1], next = key_at(work, end);
    const float middle = last.time + (next.time - last.time) / 2;
    if (halvings == MOST_HALVINGS || middle <= last.time || middle >= next.time ||
        (is_close_enough(work, &last, &next, 0.3f) && is_close_enough(work, &last, &next, 0.7f))) {
        LIST_ADD(work->ld, work->keys, next);
        return;
    }
    add_keys_up_to(work, (moment){middle, false}, halvings + 1);
    add_keys_up_to(work, end, halvings + 1);
}

static curve curve_of(const splitting *work, size_t offset, uint32_t size) {
    curve made = curve_create(work->ld, (uint32_t)work->keys.count, size, false);
    for (size_t i = 0; i < work->keys.count; i++) {
        made.times[i] = work->keys.items[i].time;
        memcpy(made.values + i * size, (const char *)&work->keys.items[i].parts + offset, size * sizeof(float));
    }
    return made;
}

split_curves split_motion(load *ld, const lane *of, const break_list *frames, const skel_transform *constant,
                          const split *rest) {
    splitting work = {ld, of, {0}};
    LIST_ADD(ld, work.keys, (split_key){frames->items[0].time, split_transform(constant, rest)});
    for (size_t i = 1; i < frames->count; i++) {
        const break_point next = frames->items[i];
        add_keys_up_to(&work, (moment){next.time, next.jumps}, 0);
        if (next.jumps) add_keys_up_to(&work, (moment){next.time, false}, 0);
    }
    const split_curves result = {curve_of(&work, offsetof(split, outer.rotation), 4),
                                 curve_of(&work, offsetof(split, outer.scale), 3),
                                 curve_of(&work, offsetof(split, inner.rotation), 4)};
    LIST_RELEASE(ld, work.keys);
    return result;
}
