#include "gltf/write/keys.h"

#include "evaluate/stack.h"

/* Of a lane's budget: how far the source's own keys may be off in each part, which is room for rounding. */
static const float own_keys_share = 0.1f;
static const float rounding_noise = 1e-6f;

/* Between rotations whose quaternions are this near to perpendicular, engines may differ on which arc is the short one.
 */
static const float least_cosine = 1e-3f;

/* In seconds. Keys that are closer are frames already. */
static const float shortest_piece = 0.05f;

/* ---- Sampling ---- */

static void trace_at(const trace *of, moment when, float *out) {
    const bool of_weights = of->driven == PROPERTY_WEIGHTS;
    for (uint32_t i = 0; i < (of_weights ? of->size : 1); i++) {
        const skel_transform value = of->lanes[i].motion ? motion_at(of->lanes[i].motion, when) : of->constants[i];
        memcpy(out + i, part_of(&value, stream_of(of->driven)), (of_weights ? 1 : of->size) * sizeof *out);
    }
    load_tick(of->play->ld, 50 * (size_t)of->size);
}

/* A key at each break, and for a linear curve one more before each jump. */
static curve sample(const trace *of, const break_list *breaks, segment shape) {
    size_t room = breaks->count;
    FOR_LIST (const break_point, each, *breaks) room += each->jumps && shape == SEGMENT_LINEAR;
    curve keys = curve_create(of->play->ld, (uint32_t)room, of->size, shape == SEGMENT_BEZIER);
    memset(keys.segments, (int)shape, room);
    size_t key = 0;
    FOR_LIST (const break_point, each, *breaks) {
        for (int is_before = each->jumps && shape == SEGMENT_LINEAR; is_before >= 0; is_before--, key++) {
            keys.times[key] = each->time;
            trace_at(of, (moment){each->time, is_before}, keys.values + key * of->size);
        }
    }
    return keys;
}

/* ---- The source's own keys ---- */

/* A number of a trace that one of the source's channels drives. */
typedef struct drive {
    const doc_channel *channel;
    uint32_t from, to; /* its index in the channel's curve, and in the value or among the weights */
} drive;

typedef struct drives {
    LIST(drive) all;
    size_t value_count, position; /* how many values of a stack they drive, and where the last of those is */
    bool has_matrix;
} drives;

static void add_drive(const trace *of, const doc_value *value, uint32_t index, uint32_t to, drives *found) {
    const doc_channel *channel = playback_channel(of->play, value, index);
    if (channel) LIST_ADD(of->play->ld, found->all, (drive){channel, index - channel->first, to});
}

static drives drives_of(const trace *of) {
    static const value_kind kinds[][2] = {[PROPERTY_TRANSLATION] = {VALUE_TRANSLATE, VALUE_TRANSLATE},
                                          [PROPERTY_ROTATION] = {VALUE_ROTATE, VALUE_QUATERNION},
                                          [PROPERTY_SCALE] = {VALUE_SCALE, VALUE_SCALE}};
    const playback *play = of->play;
    drives found = {0};
    if (of->driven == PROPERTY_WEIGHTS) {
        for (uint32_t i = 0; i < of->size; i++) {
            const doc_track *track = clip_track(play->doc, play->clip, of->source + i);
            add_drive(of, track->value, track->index, i, &found);
        }
        return found;
    }
    const doc_stack *stack = clip_stack(play->doc, play->clip, of->source);
    for (size_t i = 0; of->lanes->motion && i < stack->count; i++) {
        const doc_value *value = stack->values[i];
        if (value->kind != VALUE_MATRIX && value->kind != kinds[of->driven][0] && value->kind != kinds[of->driven][1])
            continue;
        const size_t before = found.all.count;
        for (uint32_t index = 0; index < value->count; index++) add_drive(of, value, index, index, &found);
        if (found.all.count == before) continue;
        found.value_count++;
        found.position = i;
        found.has_matrix |= value->kind == VALUE_MATRIX;
    }
    return found;
}

/* The times of all their keys, with those outside the clip moved to its ends. Writes the kind that all segments have,
 * or SEGMENT_LINEAR if they differ. */
static break_list own_times(const trace *of, const drives *found, segment *shape) {
    load *ld = of->play->ld;
    const doc_clip *clip = of->play->clip;
    break_list all = {0}, inside = {0};
    *shape = (segment)found->all.items[0].channel->curve.segments[0];
    for (size_t i = 0; i < found->all.count; i++) {
        if (i > 0 && found->all.items[i].channel == found->all.items[i - 1].channel) continue;
        const curve keys = curve_unroll(ld, &found->all.items[i].channel->curve, clip->start, clip->end);
        breaks_add_keys(ld, &all, &keys, clip->start, clip->end);
        for (uint32_t key = 0; key + 1 < keys.key_count; key++)
            if (keys.segments[key] != *shape) *shape = SEGMENT_LINEAR;
    }
    FOR_LIST (const break_point, each, all) {
        const bool is_inside = each->time > clip->start && each->time <= clip->end;
        breaks_append(ld, &inside,
                      (break_point){glm_clamp(each->time, clip->start, clip->end), each->jumps && is_inside});
    }
    LIST_RELEASE(ld, all);
    return inside;
}

/* Takes a change of a stack's value to the change of the whole stack, which has `before` in front of that value. */
static void through_stack(property driven, const skel_transform *before, float *change) {
    skel_matrix matrix = skel_matrix_from_transform(before);
    for (int row = 0; row < 3; row++) matrix.rows[row][3] = 0;
    if (driven == PROPERTY_TRANSLATION) skel_matrix_apply(&matrix, change, change);
    if (driven == PROPERTY_ROTATION)
        glm_quat_mul(in(before->rotation), (versor){change[0], change[1], change[2], change[3]}, change);
    if (driven == PROPERTY_SCALE) glm_vec3_mul(in(before->scale), change, change);
}

/* Gives sampled keys the handles of the source's curves. Returns false unless those all have the same keys. */
static bool copy_handles(const trace *of, const drives *found, curve *keys) {
    const playback *play = of->play;
    FOR_LIST (const drive, each, found->all) {
        const curve *own = &each->channel->curve;
        const value_kind kind = each->channel->target->kind;
        if (found->value_count > 1 || kind == VALUE_MATRIX || kind == VALUE_ROTATE || !own->handles ||
            own->key_count != keys->key_count)
            return false;
        for (uint32_t key = 0; key < own->key_count; key++)
            if (own->times[key] != keys->times[key]) return false;
    }
    skel_transform before = skel_transform_identity();
    if (found->position)
        before =
            stack_at_rest(&(doc_stack){clip_stack(play->doc, play->clip, of->source)->values, found->position, NULL});

    const size_t size = of->size;
    float *outs = NEW_RAW(play->ld, float, 2 * size), *ins = outs + size;
    for (size_t key = 0; key + 1 < keys->key_count; key++) {
        memset(outs, 0, 2 * size * sizeof *outs);
        FOR_LIST (const drive, each, found->all) {
            const curve *own = &each->channel->curve;
            const size_t at = key * own->size + each->from;
            outs[each->to] = own->handles[at].out_value - own->values[at];
            ins[each->to] = own->handles[at].in_value - own->values[at + own->size];
        }
        through_stack(of->driven, &before, outs);
        through_stack(of->driven, &before, ins);
        for (size_t i = 0, at = key * size; i < size; i++, at++)
            keys->handles[at] =
                (handles){1.0f / 3, keys->values[at] + outs[i], 2.0f / 3, keys->values[at + size] + ins[i]};
    }
    return true;
}

/* Blender blends the four numbers of a rotation, which leaves a quaternion a^3 / 62 from slerp where two are the angle
 * a apart. Matrix keys have to be rewritten anyway, so long turns between them get enough keys to play alike there. */
static curve with_short_turns(const trace *of, const curve *keys) {
    load *ld = of->play->ld;
    break_list times = {0};
    for (size_t key = 0; key < keys->key_count; key++) {
        const float time = keys->times[key], last = key ? keys->times[key - 1] : time;
        const float cosine = key ? fabsf(glm_vec4_dot(keys->values + 4 * key, keys->values + 4 * (key - 1))) : 1;
        const float needed =
            acosf(fminf(cosine, 1)) * cbrtf(of->lanes->levers[STREAM_ROTATION] / (62 * of->lanes->budget));
        const int pieces = (int)ceilf(fminf(needed, (time - last) / shortest_piece));
        for (int i = 1; i < pieces; i++)
            breaks_append(ld, &times, (break_point){glm_lerp(last, time, (float)i / (float)pieces), false});
        breaks_append(ld, &times, (break_point){time, key && last == time});
    }
    return sample(of, &times, SEGMENT_LINEAR);
}

/* ---- Checking ---- */

/* As glTF plays them. */
static void play_keys(const curve *keys, property driven, moment when, float *out) {
    const int32_t key = find_key(keys->times, keys->key_count, when, 0);
    for (uint32_t i = 0; i < keys->size; i++) out[i] = (float)curve_value(keys, key, when.time, i);
    if (driven != PROPERTY_ROTATION) return;
    if (key >= 0 && (uint32_t)key + 1 < keys->key_count && keys->segments[key] == SEGMENT_LINEAR) {
        skel_transform ends[2] = {0};
        for (int i = 0; i < 2; i++) glm_vec4_copy(keys->values + 4 * (size_t)(key + i), ends[i].rotation);
        const double fraction = (when.time - keys->times[key]) / ((double)keys->times[key + 1] - keys->times[key]);
        skel_transform between = transform_between(&ends[0], &ends[1], (float)fraction);
        glm_vec4_copy(between.rotation, out);
    }
    glm_quat_normalize(out);
}

static bool agrees_at(const trace *of, const curve *keys, moment when, float *exact, float *played) {
    trace_at(of, when, exact);
    play_keys(keys, of->driven, when, played);
    if (of->driven == PROPERTY_ROTATION && glm_vec4_dot(exact, played) < 0) glm_vec4_negate(played);
    for (uint32_t i = 0; i < of->size; i++) {
        const lane *own = &of->lanes[of->driven == PROPERTY_WEIGHTS ? i : 0];
        const float gap = fabsf(exact[i] - played[i]);
        const float noise = rounding_noise * (of->driven == PROPERTY_ROTATION ? 1 : fabsf(exact[i]));
        if (!(gap <= noise || gap * own->levers[stream_of(of->driven)] <= own_keys_share * own->budget)) return false;
    }
    return true;
}

static bool plays_the_same(const trace *of, const curve *keys, const break_list *fine) {
    for (size_t key = 1;
         of->driven == PROPERTY_ROTATION && keys->segments[0] == SEGMENT_LINEAR && key < keys->key_count; key++)
        if (fabsf(glm_vec4_dot(keys->values + 4 * key, keys->values + 4 * (key - 1))) < least_cosine) return false;
    float *exact = NEW_RAW(of->play->ld, float, 2 * (size_t)of->size), *played = exact + of->size;
    for (size_t i = 1; i < fine->count; i++) {
        const double from = fine->items[i - 1].time, to = fine->items[i].time;
        if (!agrees_at(of, keys, (moment){from + (to - from) * 0.3, false}, exact, played) ||
            !agrees_at(of, keys, (moment){to, false}, exact, played))
            return false;
    }
    return true;
}

curve keys_for(const trace *of, const lane_frames *found, const float *rest) {
    const drives own = drives_of(of);
    const bool moves = found->moves[stream_of(of->driven)];
    /* A matrix has keys for all its parts, whether or not they change. */
    if (own.all.count && (moves || !own.has_matrix)) {
        segment shape;
        const break_list times = own_times(of, &own, &shape);
        if (shape == SEGMENT_BEZIER && times.count > 1) {
            curve spline = sample(of, &times, shape);
            if (copy_handles(of, &own, &spline) && plays_the_same(of, &spline, &found->fine)) return spline;
        }
        const curve keys = sample(of, &times, shape == SEGMENT_STEP ? shape : SEGMENT_LINEAR);
        const bool slerps_matrices = own.has_matrix && of->driven == PROPERTY_ROTATION && shape != SEGMENT_STEP;
        if (plays_the_same(of, &keys, &found->fine)) return slerps_matrices ? with_short_turns(of, &keys) : keys;
    }
    const break_list first = {found->thin.items, 1, 1};
    curve keys = sample(of, moves ? &found->thin : &first, SEGMENT_LINEAR);
    bool is_at_rest = !moves && !own.all.count;
    for (uint32_t i = 0; is_at_rest && i < of->size; i++) is_at_rest = keys.values[i] == rest[i];
    if (is_at_rest) keys.key_count = 0;
    return keys;
}
