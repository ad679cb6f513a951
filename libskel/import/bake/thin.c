/* Takes out what a block does not need: parts that hardly move, and frames that their neighbours imply. */
#include "bake/frames.h"

/* Shares of a lane's budget: what one constant may cost, and what may be spent before keys are narrowed. */
static const float constant_share = 0.2f, thinning_share = 0.8f;

/* Dropping only a few frames is not worth it: it spends the budget of narrow keys, and the block can then no longer
 * share its neighbours' timeline. */
static const float most_kept = 0.8f;

/* The farthest that a part of a column strays from `value`, in metres. Stops early once that is above `limit`. */
static float straying(const frames *block, uint32_t index, int part, const skel_transform *value, float limit) {
    float farthest = 0;
    const float lever = block->columns[index].lane->levers[part];
    const size_t count = block->columns[index].moves[part] ? block->times.count : 1;
    for (size_t frame = 0; frame < count && farthest <= limit; frame++)
        farthest = glm_max(farthest, lever * part_distance(&frames_row(block, frame)[index], value, part));
    return farthest;
}

static void find_constant(frames *block, uint32_t index, int part) {
    column *each = &block->columns[index];
    lane *of = each->lane;
    const float limit = glm_max(0, glm_min(constant_share * of->budget, thinning_share * of->budget - of->spent));
    /* The identity is tried first for scale and shear, since whole planes of it need not be stored. */
    const skel_transform identity = skel_transform_identity(), first = frames_row(block, 0)[index];
    const bool may_be_identity = part >= STREAM_SCALE && of->levers[part] > 0;
    const skel_transform *value = may_be_identity ? &identity : &first;
    float error = straying(block, index, part, value, limit);
    if (error > limit && value != &first) error = straying(block, index, part, value = &first, limit);
    each->moves[part] = error > limit;
    if (each->moves[part]) return;

    of->spent += error;
    const size_t bytes = stream_size(part) * sizeof(float);
    memcpy(part_of(each->constant, part), part_of(value, part), bytes);
    for (size_t frame = 0; error > 0 && frame < block->times.count; frame++)
        memcpy(part_of(&frames_row(block, frame)[index], part), part_of(value, part), bytes);
}

/* What playing straight from `first` to `last` changes in a column, halfway from `frame` to the next. */
static float error_halfway(const frames *block, uint32_t index, size_t first, size_t last, size_t frame) {
    const float *times = block->times.items;
    const skel_transform middle =
        played_between(&frames_row(block, frame)[index], &frames_row(block, frame + 1)[index], 0.5f);
    const float fraction = ((times[frame] + times[frame + 1]) / 2 - times[first]) / (times[last] - times[first]);
    return playing_error(&block->columns[index], &frames_row(block, first)[index], &frames_row(block, last)[index],
                         fraction, &middle);
}

/* Whether playing straight from `first` to `last` stays in budget. If so, writes each column's error. */
static bool can_bridge(const frames *block, size_t first, size_t last, float errors[LANES]) {
    const float *times = block->times.items, length = times[last] - times[first];
    float found[LANES] = {0};
    for (uint32_t i = 0; i < block->column_count; i++) {
        if (!memchr(block->columns[i].moves, true, STREAM_COUNT)) continue;
        const lane *of = block->columns[i].lane;
        const skel_transform *a = &frames_row(block, first)[i], *b = &frames_row(block, last)[i];
        const float allowed = thinning_share * of->budget - of->spent, of_slerp = slerp_error(of, a, b);

        for (size_t frame = first + 1; frame < last; frame++) {
            const float fraction = length > 0 ? (times[frame] - times[first]) / length : 0;
            found[i] = glm_max(
                found[i], of_slerp + playing_error(&block->columns[i], a, b, fraction, &frames_row(block, frame)[i]));
            /* A jump may hide a leap of rotation and shear that leaves the matrix as it is. Only the middles of the
             * stretches on either side of it show that. */
            if (length > 0 && times[frame] == times[frame + 1])
                found[i] = glm_max(found[i], error_halfway(block, i, first, last, frame - 1));
            if (length > 0 && times[frame] == times[frame - 1])
                found[i] = glm_max(found[i], error_halfway(block, i, first, last, frame));
            if (!(found[i] <= allowed)) return false;
        }
    }
    memcpy(errors, found, sizeof found);
    load_tick(block->ld, 20 * (last - first) * block->column_count);
    return true;
}

/* The farthest frame that can follow `first`, found by doubling the step and then halving it. */
static size_t next_frame(const frames *block, size_t first, float errors[LANES]) {
    size_t good = first + 1, bad = block->times.count;
    for (size_t step = 1; good + 1 < bad; step *= 2) {
        const size_t tried = bad == block->times.count && good + step < bad ? good + step : good + (bad - good) / 2;
        *(can_bridge(block, first, tried, errors) ? &good : &bad) = tried;
    }
    return good;
}

void frames_thin(frames *block, bool drops_frames) {
    for (uint32_t i = 0; i < block->column_count; i++)
        for (int part = STREAM_COUNT; part-- > 0;) find_constant(block, i, part);
    if (!drops_frames) return;

    const size_t count = block->times.count;
    uint32_t *kept = NEW_RAW(block->ld, uint32_t, count);
    float worst[LANES] = {0};
    size_t kept_count = 1;
    for (size_t frame = kept[0] = 0; frame + 1 < count;) {
        float errors[LANES] = {0};
        frame = kept[kept_count++] = (uint32_t)next_frame(block, frame, errors);
        for (uint32_t i = 0; i < block->column_count; i++) worst[i] = glm_max(worst[i], errors[i]);
    }
    if ((float)kept_count <= most_kept * (float)count) {
        for (size_t i = 1; i < kept_count; i++) {
            block->times.items[i] = block->times.items[kept[i]];
            memmove(frames_row(block, i), frames_row(block, kept[i]), block->column_count * sizeof(skel_transform));
        }
        block->times.count = kept_count;
        for (uint32_t i = 0; i < block->column_count; i++) block->columns[i].lane->spent += worst[i];
    }
    RELEASE(block->ld, kept, count);
}
