/* Stores one part of a block's frames in the fewest bytes that keep its lanes within their budgets. */
#include "bake/frames.h"

/* A stream this small stays in floats: exactness is worth more than the bytes. */
enum { SMALL_STREAM = 256, ONE_RUN = 31 };

typedef struct encoding {
    key_width width;
    uint32_t run_shift;
} encoding;

/* The part of the columns that move in it. */
typedef struct part_view {
    const frames *block;
    int part;
    uint32_t size, count;
    uint32_t columns[LANES];
    float longest_steps[LANES];
} part_view;

static size_t key_bytes(key_width width) {
    return (size_t)1 << width;
}

static float largest_key(key_width width) {
    return width == KEY_8_BITS ? UINT8_MAX : UINT16_MAX;
}

static size_t run_count(const part_view *view, encoding how) {
    return ((view->block->times.count - 2) >> how.run_shift) + 1;
}

/* With the frames that neighbouring runs repeat. */
static size_t stored_frames(const part_view *view, encoding how) {
    return view->block->times.count + run_count(view, how) - 1;
}

static size_t stream_bytes(const part_view *view, encoding how) {
    return view->count * (stored_frames(view, how) * view->size * key_bytes(how.width) +
                          run_count(view, how) * (1 + view->size) * sizeof(float));
}

static size_t last_of_run(const part_view *view, encoding how, size_t run) {
    return run + 1 == run_count(view, how) ? view->block->times.count - 1 : (run + 1) << how.run_shift;
}

static const float *value_at(const part_view *view, size_t frame, uint32_t lane_index) {
    return part_of(&frames_row(view->block, frame)[view->columns[lane_index]], view->part);
}

/* Writes the least value of each component in a run, and returns the step with which the widest one fits. */
static float run_range(const part_view *view, encoding how, size_t run, uint32_t lane_index, vec4 least) {
    vec4 greatest;
    glm_vec4_fill(least, FLT_MAX);
    glm_vec4_fill(greatest, -FLT_MAX);
    for (size_t frame = run << how.run_shift, last = last_of_run(view, how, run); frame <= last; frame++) {
        vec4 value = {0};
        memcpy(value, value_at(view, frame, lane_index), view->size == 4 ? sizeof(vec4) : sizeof(vec3));
        glm_vec4_minv(least, value, least);
        glm_vec4_maxv(greatest, value, greatest);
    }
    glm_vec4_sub(greatest, least, greatest);
    return glm_vec4_max(greatest) / largest_key(how.width);
}

static bool is_fine_enough(const part_view *view, encoding how) {
    for (uint32_t i = 0; i < view->count; i++)
        for (size_t run = 0; run < run_count(view, how); run++)
            if (run_range(view, how, run, i, (vec4){0}) > view->longest_steps[i]) return false;
    return true;
}

static encoding choose_encoding(const part_view *view) {
    static const encoding choices[] = {{KEY_8_BITS, ONE_RUN},  {KEY_8_BITS, 5},  {KEY_8_BITS, 4},  {KEY_8_BITS, 3},
                                       {KEY_16_BITS, ONE_RUN}, {KEY_16_BITS, 6}, {KEY_16_BITS, 4}, {KEY_16_BITS, 3}};
    encoding best = {KEY_FLOAT, ONE_RUN};
    if (stream_bytes(view, best) <= SMALL_STREAM) return best;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (stream_bytes(view, choices[i]) < stream_bytes(view, best) && is_fine_enough(view, choices[i]))
            best = choices[i];
    return best;
}

/* Rounding moves each component by half a step at most. */
static float error_per_step(const part_view *view, const lane *of) {
    return of->levers[view->part] * sqrtf((float)view->size) / 2;
}

/* What a lane has left is shared equally among this part and the later ones that move. */
static part_view view_of(const frames *block, int part, uint32_t size) {
    part_view view = {.block = block, .part = part, .size = size};
    for (uint32_t i = 0; i < block->column_count; i++) {
        const column *each = &block->columns[i];
        if (!each->moves[part]) continue;
        float sharers = 0;
        for (int later = part; later < STREAM_COUNT; later++) sharers += each->moves[later];
        view.longest_steps[view.count] =
            (each->lane->budget - each->lane->spent) / sharers / error_per_step(&view, each->lane);
        view.columns[view.count++] = i;
    }
    return view;
}

/* Writes one lane of one run, and returns its step, which is 0 for floats. */
static float write_run(const part_view *view, encoding how, size_t run, uint32_t lane_index, float *ranges,
                       void *keys) {
    const size_t stride = view->count;
    vec4 base = {0};
    const float step = how.width == KEY_FLOAT ? 0 : run_range(view, how, run, lane_index, base);
    const float per_step = step > FLT_MIN ? 1 / step : 0;
    ranges += run * (1 + view->size) * stride + lane_index;
    ranges[0] = how.width == KEY_FLOAT ? 1 : step;
    for (uint32_t i = 0; i < view->size; i++) ranges[(1 + i) * stride] = base[i];

    for (size_t frame = run << how.run_shift, last = last_of_run(view, how, run); frame <= last; frame++) {
        const float *value = value_at(view, frame, lane_index);
        for (uint32_t i = 0; i < view->size; i++) {
            const size_t at = ((frame + run) * view->size + i) * stride + lane_index;
            const float rounded = (value[i] - base[i]) * per_step + 0.5f;
            if (how.width == KEY_FLOAT)
                ((float *)keys)[at] = value[i];
            else if (how.width == KEY_16_BITS)
                ((uint16_t *)keys)[at] = (uint16_t)rounded;
            else
                ((uint8_t *)keys)[at] = (uint8_t)rounded;
        }
    }
    return step;
}

void bake_stream(blob *out, frames *block, int part, uint32_t size, stream *baked) {
    const part_view view = view_of(block, part, size);
    if (!view.count) return;
    const encoding how = choose_encoding(&view);
    const size_t range_count = run_count(&view, how) * (1 + size) * view.count;
    const size_t bytes = stored_frames(&view, how) * size * view.count * key_bytes(how.width);
    /* Floats are padded: read as floats, what follows them might be denormal, and slow on some processors. */
    const size_t padding = LANES - view.count, key_padding = how.width == KEY_FLOAT ? padding * sizeof(float) : 0;
    float *ranges = NEW(out->ld, float, range_count + padding);
    char *keys = NEW(out->ld, char, bytes + key_padding);

    *baked = (stream){.lane_count = (uint8_t)view.count, .width = (uint8_t)how.width, .run_shift = how.run_shift};
    for (uint32_t i = 0; i < view.count; i++) {
        const column *each = &block->columns[view.columns[i]];
        float longest = 0;
        for (size_t run = 0; run < run_count(&view, how); run++)
            longest = glm_max(longest, write_run(&view, how, run, i, ranges, keys));
        each->lane->spent += longest * error_per_step(&view, each->lane);
        baked->lanes |= (uint16_t)(1u << each->position);
    }
    BLOB_LINK(out, baked->ranges, ranges, range_count + padding);
    BLOB_LINK(out, baked->keys, keys, bytes + key_padding);
    load_tick(out->ld, 10 * bytes);
}
