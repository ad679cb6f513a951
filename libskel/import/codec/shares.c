/* Independent errors s_i of the numbers give probe j the variance V_j = sum of s_i^2 J_ij, where J_ij is the mean
 * square of how far number i moves its corners. Each halving of an s_i costs a bit, so the aim is the largest sum of
 * log s_i at which no V_j is above 1. With a multiplier m_j for each probe, that is s_i^2 = 1 / (sum of m_j J_ij), and
 * multiplying each m_j by its V_j, again and again, converges on the right ones.
 *
 * Both sums take one walk over the joints. A set of weighted points is its 4x4 matrix of second moments, and a sum of
 * squared errors is a 4x4 quadratic form of a point; either goes from joint to joint by the local matrix. */
#include "codec/shares.h"

#include "codec/constants.h"

enum { POSES = 4, ROUNDS = 10 };

/* A turn about a straight limb hardly moves it, but would if a mask or a blend bent the limb. So every number is
 * taken to move points in any direction by this share of the square of the most that it moves any. */
static const float any_direction = 0.17f;

/* A change of a number that is small, yet well above the rounding of floats. */
static const float nudge = 1.0f / 256;

typedef struct form {
    float at[4][4];
} form;

static inline float form_dot(const form *a, const form *b) {
    vec4 sums = {0};
    for (int row = 0; row < 4; row++) glm_vec4_muladd(in(a->at[row]), in(b->at[row]), sums);
    return glm_vec4_hadd(sums);
}

static inline void form_add(form *to, const form *other, float factor) {
    for (int row = 0; row < 4; row++) glm_vec4_muladds(in(other->at[row]), factor, to->at[row]);
}

static inline form form_product(const form *a, const form *b) {
    form result = {0};
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 4; i++) glm_vec4_muladds(in(b->at[i]), a->at[row][i], result.at[row]);
    return result;
}

/* A probe in one pose. */
typedef struct posed_probe {
    form local, transposed;
    skel_matrix model;
    form work; /* the moments of all that it carries, or the variance of a point in its space */
} posed_probe;

/* A number that moves, with the squared distance that a unit of it moves a point of its joint, in each pose. */
typedef struct mover {
    uint32_t probe, number;
    form effects[POSES];
    float variance;
} mover;

typedef struct sharing {
    const probe_list *probes;
    posed_probe (*posed)[POSES];
    form *corners; /* the moments of each probe's own */
    float *multipliers, *variances;
    LIST(mover) movers;
} sharing;

static form moments_of(const box *of) {
    vec4 middle = {0, 0, 0, 1};
    glm_vec3_center(in(of->corners[0]), in(of->corners[1]), middle);
    form result;
    for (int row = 0; row < 4; row++) glm_vec4_scale(middle, middle[row], result.at[row]);
    for (int i = 0; i < 3; i++) result.at[i][i] += glm_pow2(of->corners[1][i] - middle[i]);
    return result;
}

static skel_matrix matrix_of(const spline *of, const float numbers[NUMBERS]) {
    const skel_transform transform = transform_of_numbers(of->rest.rotation, numbers);
    return skel_matrix_from_transform(&transform);
}

static form effect_of(const spline *of, const float keys[NUMBERS], uint32_t number, const skel_matrix *above,
                      const skel_matrix *local) {
    form change = {0}, turned = {0}, effect = {0};
    if (stream_of_plane(number) == STREAM_TRANSLATION) {
        change.at[number - PLANE_TRANSLATION][3] = 1;
    } else {
        float nudged[NUMBERS];
        memcpy(nudged, keys, sizeof nudged);
        const float by = nudge * glm_max(1, fabsf(keys[number]));
        nudged[number] -= by;
        const skel_matrix moved = matrix_of(of, nudged);
        for (int row = 0; row < 3; row++)
            for (int i = 0; i < 3; i++) change.at[row][i] = (moved.rows[row][i] - local->rows[row][i]) / by;
    }
    memcpy(&turned, above, sizeof *above);
    turned = form_product(&turned, &change);
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++) glm_vec4_muladds(turned.at[row], turned.at[row][i], effect.at[i]);
    const float most = (effect.at[0][0] + effect.at[1][1] + effect.at[2][2]) / 2;
    for (int i = 0; i < 3; i++) effect.at[i][i] += any_direction * most;
    return effect;
}

static void pose_probe(load *ld, sharing *work, uint32_t index) {
    const probe *own = &work->probes->items[index];
    const size_t first = work->movers.count;
    float value;
    for (uint32_t number = 0; own->spline && number < NUMBERS; number++)
        if (!spline_settles(own->spline, number, &value))
            LIST_ADD(ld, work->movers, (mover){.probe = index, .number = number});
    for (size_t pose = 0; pose < POSES; pose++) {
        posed_probe *posed = &work->posed[index][pose];
        const skel_matrix *above = own->parent == SKEL_NONE ? &own->above : &work->posed[own->parent][pose].model;
        const float *keys =
            own->spline ? own->spline->frames.items[own->spline->frames.count * (2 * pose + 1) / POSES / 2].keys : NULL;
        const skel_matrix local = keys ? matrix_of(own->spline, keys) : own->local;
        posed->model = skel_matrix_multiply(above, &local);
        memcpy(&posed->local, &local, sizeof local);
        glm_vec4_copy((vec4){0, 0, 0, 1}, posed->local.at[3]);
        glm_mat4_transpose_to(posed->local.at, posed->transposed.at);
        for (size_t i = first; i < work->movers.count; i++)
            work->movers.items[i].effects[pose] =
                effect_of(own->spline, keys, work->movers.items[i].number, above, &local);
    }
    work->corners[index] = moments_of(&own->carried);
    work->multipliers[index] = 1;
}

static void find_variances_of_numbers(sharing *work) {
    const probe *probes = work->probes->items;
    for (size_t i = 0; i < work->probes->count; i++)
        for (int pose = 0; pose < POSES; pose++) work->posed[i][pose].work = (form){0};
    for (size_t i = work->probes->count; i-- > 0;) {
        for (int pose = 0; pose < POSES; pose++) {
            posed_probe *own = &work->posed[i][pose];
            form_add(&own->work, &work->corners[i], work->multipliers[i]);
            if (probes[i].parent == SKEL_NONE) continue;
            const form half = form_product(&own->local, &own->work), carried = form_product(&half, &own->transposed);
            form_add(&work->posed[probes[i].parent][pose].work, &carried, 1);
        }
    }
    FOR_LIST (mover, each, work->movers) {
        float sum = 0;
        for (int pose = 0; pose < POSES; pose++)
            sum += form_dot(&each->effects[pose], &work->posed[each->probe][pose].work);
        each->variance = sum > 1e-30f ? POSES / sum : 0;
    }
}

/* Returns the largest. */
static float find_variances_of_probes(sharing *work) {
    const probe *probes = work->probes->items;
    float largest = 0;
    for (size_t i = 0, first = 0, end = 0; i < work->probes->count; i++, first = end) {
        while (end < work->movers.count && work->movers.items[end].probe == i) end++;
        work->variances[i] = 0;
        for (int pose = 0; pose < POSES; pose++) {
            posed_probe *own = &work->posed[i][pose];
            own->work = (form){0};
            if (probes[i].parent != SKEL_NONE) {
                const form half = form_product(&work->posed[probes[i].parent][pose].work, &own->local);
                own->work = form_product(&own->transposed, &half);
            }
            for (size_t k = first; k < end; k++)
                form_add(&own->work, &work->movers.items[k].effects[pose], work->movers.items[k].variance);
            work->variances[i] += form_dot(&own->work, &work->corners[i]) / POSES;
        }
        largest = glm_max(largest, work->variances[i]);
    }
    return largest;
}

number_shares *shares_of(load *ld, const probe_list *probes) {
    const size_t count = probes->count;
    number_shares *shares = NEW(ld, number_shares, count);
    const scratch_mark begun = load_begin_scratch(ld);
    sharing work = {.probes = probes,
                    .posed = load_alloc_raw(ld, count, sizeof *work.posed),
                    .corners = NEW_RAW(ld, form, count),
                    .multipliers = NEW_RAW(ld, float, count),
                    .variances = NEW_RAW(ld, float, count)};
    for (uint32_t i = 0; i < count; i++) pose_probe(ld, &work, i);
    float largest = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; round > 0 && i < count; i++)
            work.multipliers[i] = glm_max(work.multipliers[i] * work.variances[i] / largest, 1e-9f);
        find_variances_of_numbers(&work);
        largest = find_variances_of_probes(&work);
        load_tick(ld, 1000 * count);
        if (!(largest > 0 && isfinite(largest))) break;
    }
    FOR_LIST (const mover, each, work.movers)
        if (largest > 0 && isfinite(each->variance / largest))
            shares[each->probe][each->number] = sqrtf(each->variance / largest);
    load_end_scratch(ld, begun, NULL, 0);
    return shares;
}
