#include "evaluate/factor.h"

#include "evaluate/stack.h"
#include "maths.h"

#include <assert.h>

/* Keys closer than this many seconds are samples of one motion, whatever their angles seem to say. */
static const double sample_gap = 0.06;

/* An angle that changes this much between two keys was meant to turn that far. */
static const double meant_turn_degrees = 180;

/* Breaks are added so that no angle turns further between two of them, and no whole turn can hide there. */
static const double longest_turn_degrees = 90;

enum { ANGLE = 3, MOST_TURNS = 250000 };

static double value_in_new_piece(live_channel *channel, moment when, uint32_t index) {
    const curve *keys = &channel->curve;
    const int32_t key = channel->key = find_key(keys->times, keys->key_count, when, channel->key);
    if (key >= 0 && keys->times[key] == when.time) return keys->values[(size_t)key * keys->size + index];
    if (keys->size > 1 || key < 0 || (uint32_t)key + 1 == keys->key_count || when.time == keys->times[key + 1])
        return curve_value(keys, key, when.time, index);
    curve_find_piece(keys, (uint32_t)key, 0, &channel->piece);
    return piece_value(&channel->piece, when.time);
}

double channel_value(live_channel *channel, moment when, uint32_t index) {
    const curve_piece *last = &channel->piece;
    return when.time > last->start && when.time < last->end ? piece_value(last, when.time)
                                                            : value_in_new_piece(channel, when, index);
}

static void numbers_at(live_value *of, moment when, double *numbers) {
    for (uint32_t i = 0; i < of->value->count; i++) numbers[i] = of->value->numbers[i];
    for (live_channel *channel = of->channels; channel < of->channels + of->channel_count; channel++) {
        const curve *keys = &channel->curve;
        const int32_t key = channel->key = find_key(keys->times, keys->key_count, when, channel->key);
        double *driven = numbers + channel->first;
        if (key >= 0 && keys->times[key] == when.time)
            for (uint32_t i = 0; i < keys->size; i++) driven[i] = keys->values[(size_t)key * keys->size + i];
        else
            for (uint32_t i = 0; i < keys->size; i++) driven[i] = curve_value(keys, key, when.time, i);
    }
}

/* The value's numbers where one channel has a key for all of them, as it has at most moments asked for; or else NULL.
 */
static inline const float *whole_key_at(live_value *of, moment when) {
    live_channel *channel = of->channels;
    if (of->channel_count != 1 || channel->curve.size != of->value->count) return NULL;
    const curve *keys = &channel->curve;
    const int32_t key = channel->key = find_key(keys->times, keys->key_count, when, channel->key);
    if (key < 0 || keys->times[key] != when.time) return NULL;
    assert(keys->values);
    return &keys->values[(size_t)key * keys->size];
}

/* Of a translation or a scale. */
static inline void vector_at(live_value *of, moment when, float out[3]) {
    const float *key = whole_key_at(of, when);
    memcpy(out, key ? key : of->value->numbers, sizeof(vec3));
    for (live_channel *channel = of->channels; !key && channel < of->channels + of->channel_count; channel++)
        for (uint32_t i = 0; i < channel->curve.size; i++)
            out[channel->first + i] = (float)channel_value(channel, when, i);
}

/* Of angles, or of a quaternion. */
static void written_rotation(factor *of, moment when, versor out) {
    if (of->values[0].value->kind == VALUE_QUATERNION) {
        const float *key = whole_key_at(of->values, when);
        double numbers[4] = {0};
        for (int i = 0; key && i < 4; i++) numbers[i] = key[i];
        if (!key) numbers_at(of->values, when, numbers);
        unit_quaternion(numbers, out);
        return;
    }
    glm_quat_identity(out);
    for (live_value *each = of->values; each < of->values + of->value_count; each++) {
        if (each->is_hinge) {
            rotate_about(out, each->rotation, channel_value(each->channels, when, 0));
        } else if (each->is_fixed_rotation) {
            versor before;
            glm_quat_copy(out, before);
            glm_quat_mul(before, each->rotation, out);
        } else {
            double numbers[MOST_TRANSFORM_NUMBERS];
            numbers_at(each, when, numbers);
            rotate_by(out, numbers);
        }
    }
}

static bool is_rotation(const factor *of) {
    return of->values[0].value->kind == VALUE_ROTATE || of->values[0].value->kind == VALUE_QUATERNION;
}

static skel_transform written_at(factor *of, moment when, const skel_transform *close_to) {
    if (is_rotation(of)) {
        skel_transform result = skel_transform_identity();
        written_rotation(of, when, result.rotation);
        return result;
    }
    const float *key = of->values[0].value->kind == VALUE_MATRIX ? whole_key_at(of->values, when) : NULL;
    if (key) return matrix_transform(key, close_to);
    double numbers[MOST_TRANSFORM_NUMBERS];
    numbers_at(&of->values[0], when, numbers);
    return value_transform(of->values[0].value->kind, numbers, close_to);
}

/* Where a moment is among a factor's keys: at `key` if `fraction` is 0, and else on the way to the next. */
typedef struct key_position {
    int32_t key;
    double fraction;
} key_position;

static inline key_position position_at(factor *of, moment when) {
    const int32_t key = of->key = find_key(of->times, of->key_count, when, of->key);
    if (key < 0) return (key_position){0, 0};
    if ((uint32_t)key + 1 == of->key_count || when.time == of->times[key]) return (key_position){key, 0};
    if (when.time == of->times[key + 1]) return (key_position){key + 1, 0};
    return (key_position){key, (when.time - of->times[key]) / ((double)of->times[key + 1] - of->times[key])};
}

static void rotation_at(factor *of, moment when, versor out) {
    const key_position at = position_at(of, when);
    if (at.fraction == 0)
        glm_quat_copy(of->rotations[at.key], out);
    else if (of->as_written[at.key])
        written_rotation(of, when, out);
    else
        rotation_between(of->rotations[at.key], of->rotations[at.key + 1], (float)at.fraction, out);
}

static inline skel_transform matrix_at(factor *of, moment when) {
    const key_position at = position_at(of, when);
    const skel_transform *from = &of->keys[at.key];
    if (at.fraction == 0) return *from;
    if (of->as_written[at.key]) return written_at(of, when, from);

    skel_transform result = transform_between(from, from + 1, (float)at.fraction);
    if (of->has_curved_translation) {
        double numbers[MOST_TRANSFORM_NUMBERS];
        numbers_at(&of->values[0], when, numbers);
        for (int row = 0; row < 3; row++) result.translation[row] = (float)numbers[4 * row + 3];
    }
    return result;
}

unsigned factor_parts(const factor *of) {
    const skel_transform *fixed = &of->fixed;
    if (!of->value_count)
        return (glm_vec3_eq(in(fixed->translation), 0) ? 0U : PART_TRANSLATION) |
               (glm_vec3_eq(in(fixed->rotation), 0) ? 0U : PART_ROTATION) |
               (glm_vec3_eq(in(fixed->shear), 0) ? 0U : PART_SHEAR) |
               (glm_vec3_eq(in(fixed->scale), 1) ? 0U : PART_SCALE);
    if (is_rotation(of)) return PART_ROTATION;
    const value_kind kind = of->values[0].value->kind;
    return kind == VALUE_TRANSLATE ? PART_TRANSLATION : kind == VALUE_SCALE ? PART_SCALE : ALL_PARTS;
}

void factor_write_part(factor *of, moment when, skel_transform *out) {
    if (of->rotations)
        rotation_at(of, when, out->rotation);
    else
        vector_at(of->values, when, of->values[0].value->kind == VALUE_SCALE ? out->scale : out->translation);
}

skel_transform factor_at(factor *of, moment when) {
    if (!of->value_count) return of->fixed;
    if (of->keys) return matrix_at(of, when);
    if (factor_parts(of) == ALL_PARTS) return written_at(of, when, NULL);
    skel_transform result = skel_transform_identity();
    factor_write_part(of, when, &result);
    return result;
}

/* ---- Choosing how to play each stretch ---- */

/* What the channels do in the stretch that starts at some time. */
typedef struct stretch {
    bool steps, curves;
    double turn;      /* the most that an angle changes between two keys of its own, in degrees */
    place place;      /* of the channel that turns most */
    double turn_rate; /* the sum of the angles' mean speeds, in degrees a second */
    int basis_count;  /* how many numbers of a matrix's 3x3 part change */
    int glide_count;  /* how many numbers change without a step; an axis counts double */
} stretch;

static void survey_channel(factor *of, value_kind kind, live_channel *channel, float time, stretch *found) {
    const curve *keys = &channel->curve;
    channel->key = find_key(keys->times, keys->key_count, (moment){time, false}, channel->key);
    if (channel->key < 0 || (uint32_t)channel->key + 1 == keys->key_count) return;
    const uint32_t key = (uint32_t)channel->key;
    const segment shape = keys->segments[key];
    if (kind != VALUE_ROTATE && shape == SEGMENT_LINEAR) return;

    for (uint32_t i = 0; i < keys->size; i++) {
        const uint32_t index = channel->first + i;
        if (kind == VALUE_MATRIX && (index % 4 == 3 || index >= 12)) {
            of->has_curved_translation |= shape == SEGMENT_BEZIER;
            continue;
        }
        found->steps |= shape == SEGMENT_STEP;
        found->curves |= shape == SEGMENT_BEZIER;
        const double travel = curve_travel(keys, key, i);
        found->basis_count += travel > 0;
        if (travel > 0 && shape != SEGMENT_STEP) found->glide_count += kind == VALUE_ROTATE && index == ANGLE ? 1 : 2;
        if (kind == VALUE_ROTATE && index == ANGLE && shape != SEGMENT_STEP) {
            if (travel >= found->turn) found->place = channel->place;
            found->turn = fmax(found->turn, travel);
            found->turn_rate += travel / ((double)keys->times[key + 1] - keys->times[key]);
        }
    }
}

static stretch survey(factor *of, float time) {
    stretch found = {0};
    for (live_value *value = of->values; value < of->values + of->value_count; value++)
        for (size_t i = 0; i < value->channel_count; i++)
            survey_channel(of, value->value->kind, &value->channels[i], time, &found);
    return found;
}

static bool plays_as_written(const load *ld, const doc_value *first, stretch found, double seconds) {
    const value_kind kind = first->kind;
    if (found.steps) return true;
    if (kind == VALUE_QUATERNION) return found.curves;
    /* A rotation takes at least four of a matrix's numbers, so a curve on fewer is a scale or shear with easing. */
    if (kind == VALUE_MATRIX) return found.curves && found.basis_count < 4;
    return ld->options.angles_as_written ||
           (seconds >= sample_gap && (first->is_keyed_alone || found.curves || found.turn >= meant_turn_degrees));
}

/* Stretches shorter than this are all slerped, so that they need no survey. */
static double longest_slerp(const load *ld, const factor *of) {
    const bool has_angles = of->values[0].value->kind == VALUE_ROTATE;
    if (has_angles && ld->options.angles_as_written) return 0;
    for (const live_value *value = of->values; value < of->values + of->value_count; value++)
        for (const live_channel *each = value->channels; each < value->channels + value->channel_count; each++)
            if ((!has_angles && each->curve.handles) ||
                memchr(each->curve.segments, SEGMENT_STEP, each->curve.key_count - 1))
                return 0;
    return has_angles ? sample_gap : INFINITY;
}

static void add_turn_breaks(load *ld, break_list *breaks, float start, float end, double degrees) {
    const double pieces = ceil(degrees / longest_turn_degrees);
    if (pieces < 2) return;
    LIST_RESERVE(ld, *breaks, (size_t)pieces);
    for (uint32_t i = 1; i < pieces; i++)
        breaks_append(ld, breaks, (break_point){(float)(start + ((double)end - start) * i / pieces), false});
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* Splitting a matrix is slow, and exporters key every joint on every frame, whether or not it turns. */
static void add_matrix(factor *of, moment when) {
    skel_transform *added = &of->keys[of->key_count];
    const float *numbers = whole_key_at(of->values, when), *last = of->last_numbers;
    of->last_numbers = numbers;
    bool turns = !numbers || !last;
    for (int row = 0; row < 3 && !turns; row++) turns = !same_bits(numbers + 4 * row, last + 4 * row, sizeof(vec3));
    if (turns) {
        *added = written_at(of, when, of->key_count ? added - 1 : NULL);
        return;
    }
    *added = added[-1];
    for (int row = 0; row < 3; row++) added->translation[row] = numbers[4 * row + 3];
}

static void add_key(factor *of, moment when) {
    of->times[of->key_count] = (float)when.time;
    if (of->keys) add_matrix(of, when);
    if (of->rotations) written_rotation(of, when, of->rotations[of->key_count]);
    of->key_count++;
}

static void make_keys(load *ld, factor *of, float start, float end, break_list *breaks) {
    size_t room = breaks->count;
    FOR_LIST (const break_point, each, *breaks) room += each->jumps;
    of->times = NEW_RAW(ld, float, room);
    if (of->values[0].value->kind == VALUE_MATRIX)
        of->keys = NEW_RAW(ld, skel_transform, room);
    else
        of->rotations = NEW_RAW(ld, versor, room);
    of->as_written = NEW(ld, bool, room);

    break_list turns = {0};
    double degrees = 0;
    const double unsurveyed = longest_slerp(ld, of);
    for (size_t i = 0; i < breaks->count; i++) {
        const float time = breaks->items[i].time;
        if (breaks->items[i].jumps) add_key(of, (moment){time, true});
        add_key(of, (moment){time, false});
        load_tick(ld, 100 * of->value_count);
        if (i + 1 == breaks->count) break;

        const float next = breaks->items[i + 1].time;
        if ((double)next - time < unsurveyed) continue;
        const float from = fmaxf(time, start), to = fminf(next, end);
        const stretch found = survey(of, time);
        if (!plays_as_written(ld, of->values[0].value, found, (double)next - time)) continue;
        of->as_written[of->key_count - 1] = true;
        /* One angle that changes evenly, as a wheel's does, is a slerp between its breaks. */
        of->is_straight &= !found.curves && found.glide_count <= 1;
        if (from >= to) continue;
        const double turn = found.turn_rate * ((double)to - from);
        if (!((degrees += turn) <= 360.0 * MOST_TURNS))
            load_fail(ld, SKEL_ERROR_LIMIT, found.place,
                      "a channel takes its node past the limit of %d turns in a clip", MOST_TURNS);
        add_turn_breaks(ld, &turns, from, to, turn);
    }
    of->is_straight &= !of->has_curved_translation;
    breaks_merge(ld, breaks, &turns);
}

/* ---- Creation ---- */

/* Only the segments from `start` to `end` are looked at, since many clips may be cut from one long curve. */
static bool curve_is_constant(const curve *keys, float start, float end) {
    const int32_t before = find_key(keys->times, keys->key_count, (moment){start, false}, 0);
    for (uint32_t key = before < 0 ? 0 : (uint32_t)before; key + 1 < keys->key_count && keys->times[key] <= end;
         key++) {
        const float *values = &keys->values[(size_t)key * keys->size];
        for (uint32_t i = 0; i < keys->size; i++)
            if (values[i] != values[keys->size + i] || (keys->handles && curve_travel(keys, key, i) > 0)) return false;
    }
    return true;
}

/* Multiplies out each run of rotations that no channel drives. Returns how many values are left. */
static size_t fold_fixed_rotations(live_value *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        live_value next = values[i];
        next.is_fixed_rotation = next.value->kind == VALUE_ROTATE && !next.channel_count;
        glm_quat_identity(next.rotation);
        if (!next.is_fixed_rotation || !kept || !values[kept - 1].is_fixed_rotation) values[kept++] = next;
        if (!next.is_fixed_rotation) continue;
        const float *numbers = next.value->numbers;
        rotate_by(values[kept - 1].rotation, (double[]){numbers[0], numbers[1], numbers[2], numbers[3]});
    }
    return kept;
}

static void find_hinge(live_value *of) {
    const float *rest = of->value->numbers;
    of->is_hinge = of->value->kind == VALUE_ROTATE && of->channel_count == 1 && of->channels[0].first == ANGLE &&
                   unit_axis((double[]){rest[0], rest[1], rest[2]}, of->rotation);
}

factor factor_create(load *ld, live_value *values, size_t count, float start, float end, break_list *breaks) {
    count = fold_fixed_rotations(values, count);
    factor made = {.values = values, .value_count = count};
    bool changes = false, has_curves = false;
    for (size_t i = 0; i < count; i++) {
        find_hinge(&values[i]);
        for (size_t c = 0; c < values[i].channel_count; c++) {
            changes = changes || !curve_is_constant(&values[i].channels[c].curve, start, end);
            has_curves |= values[i].channels[c].curve.handles != NULL;
        }
    }
    if (!changes) return (factor){.fixed = written_at(&made, (moment){start, false}, NULL), .is_straight = true};

    break_list own = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < values[i].channel_count; c++)
            breaks_add_keys(ld, &own, &values[i].channels[c].curve, start, end);
    const value_kind kind = values[0].value->kind;
    const bool is_keyed = kind == VALUE_ROTATE || kind == VALUE_QUATERNION || kind == VALUE_MATRIX;
    made.is_straight = is_keyed || (!has_curves && (kind == VALUE_TRANSLATE || kind == VALUE_SCALE));
    if (is_keyed) make_keys(ld, &made, start, end, &own);
    breaks_take(ld, breaks, &own);
    return made;
}
