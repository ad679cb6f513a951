/* Stores one part of a block's frames in the fewest bytes that keep its lanes within their budgets. */
#include "bake/frames.h"
#include "clip/packed.h"

/* A stream this small stays in floats: exactness is worth more than the bytes. */
enum { SMALL_STREAM = 256, ONE_RUN = 31 };

/* A rotation's component is derived only if it never falls below this, since its error grows as its inverse. */
static const float least_derived = 0.5f;

/* A column in which the part moves. */
typedef struct mover {
    column *column;
    size_t index;         /* of the column */
    float allowed;        /* how far the part may be off */
    uint32_t derived;     /* the component that packed keys leave out, or the part's size */
    float derived_growth; /* how many times the error of the others that makes the whole error */
} mover;

typedef struct part_view {
    const frames *block;
    int part;
    uint32_t size, count;
    mover movers[LANES];
} part_view;

typedef struct encoding {
    key_width width;
    uint16_t run_shift, frame_bits;
    uint8_t bits[LANES][4];
} encoding;

static size_t run_count(const part_view *view, const encoding *how) {
    return ((view->block->times.count - 2) >> how->run_shift) + 1;
}

static size_t range_count(const part_view *view, const encoding *how) {
    return run_count(view, how) * (1 + view->size) * view->count;
}

static size_t frame_bytes(const part_view *view, const encoding *how) {
    return how->width == KEY_PACKED ? (how->frame_bits + 7u) / 8 : (size_t)view->size * view->count << how->width;
}

static size_t offset_of_frame(const part_view *view, const encoding *how, size_t stored_frame) {
    return frame_offset(how->width, (size_t)view->size * view->count, frame_bytes(view, how), stored_frame);
}

/* With the frames that neighbouring runs repeat. */
static size_t key_bytes(const part_view *view, const encoding *how) {
    return offset_of_frame(view, how, view->block->times.count + run_count(view, how) - 1);
}

static size_t stream_bytes(const part_view *view, const encoding *how) {
    return key_bytes(view, how) + range_count(view, how) * sizeof(float);
}

static size_t last_of_run(const part_view *view, const encoding *how, size_t run) {
    return run + 1 == run_count(view, how) ? view->block->times.count - 1 : (run + 1) << how->run_shift;
}

static const float *value_at(const part_view *view, size_t frame, const mover *of) {
    return part_of(&frames_row(view->block, frame)[of->index], view->part);
}

/* A whole vector at once. Where the part has fewer numbers, the rest are of no use. */
static inline void load_value(const part_view *view, size_t frame, const mover *of, vec4 out) {
    const float *value = value_at(view, frame, of);
    if (view->part == STREAM_SHEAR) /* a transform ends with it */
        glm_vec4(in(value), 0, out);
    else
        glm_vec4_copy(in(value), out);
}

/* Writes the least value of each component in a run, and how far above that it goes. */
static void run_range(const part_view *view, const encoding *how, size_t run, const mover *of, vec4 least,
                      vec4 extent) {
    vec4 low, high;
    glm_vec4_fill(low, FLT_MAX);
    glm_vec4_fill(high, -FLT_MAX);
    for (size_t frame = run << how->run_shift, last = last_of_run(view, how, run); frame <= last; frame++) {
        vec4 value;
        load_value(view, frame, of, value);
        glm_vec4_minv(low, value, low);
        glm_vec4_maxv(high, value, high);
    }
    glm_vec4_copy(low, least);
    glm_vec4_sub(high, low, extent);
}

static bool is_derived(const encoding *how, const mover *of, uint32_t component) {
    return how->width == KEY_PACKED && component == of->derived;
}

/* How many steps a key of so many bits spans. One with no bits may be off by half a step. */
static float steps_of(uint8_t bits) {
    return bits ? (float)((1u << bits) - 1) : 0.5f;
}

/* Rounding moves each stored component by half a step at most. */
static float error_per_step(const part_view *view, const encoding *how, const mover *of) {
    const bool derives = how->width == KEY_PACKED && of->derived < view->size;
    return (derives ? sqrtf(3) * of->derived_growth : sqrtf((float)view->size)) / 2;
}

/* Works out how many bits each component needs. Returns false if the width has too few. */
static bool plan_bits(const part_view *view, encoding *how) {
    const uint8_t most = how->width == KEY_PACKED ? MOST_FIELD_BITS : how->width == KEY_8_BITS ? 8 : 16;
    for (uint32_t lane_index = 0; lane_index < view->count; lane_index++) {
        const mover *each = &view->movers[lane_index];
        const float step = each->allowed / error_per_step(view, how, each);
        vec4 widest = {0}, least, extent;
        for (size_t run = 0; run < run_count(view, how); run++) {
            run_range(view, how, run, each, least, extent);
            glm_vec4_maxv(widest, extent, widest);
            /* Most widths that are tried fail, and do so early. */
            for (uint32_t i = 0; how->width != KEY_PACKED && i < view->size; i++)
                if (widest[i] > step * steps_of(most)) return false;
        }
        for (uint32_t i = 0; i < view->size; i++) {
            uint8_t bits = how->width == KEY_PACKED ? 0 : most;
            while (!is_derived(how, each, i) && !(widest[i] <= step * steps_of(bits)))
                if (++bits > most) return false;
            how->bits[lane_index][i] = bits;
            if (how->width == KEY_PACKED) how->frame_bits = (uint16_t)(how->frame_bits + bits);
        }
    }
    return true;
}

static encoding choose_encoding(const part_view *view, bool may_pack) {
    static const uint8_t choices[][2] = {{KEY_8_BITS, ONE_RUN}, {KEY_16_BITS, ONE_RUN}, {KEY_8_BITS, 5},
                                         {KEY_8_BITS, 4},       {KEY_8_BITS, 3},        {KEY_16_BITS, 6},
                                         {KEY_16_BITS, 4},      {KEY_16_BITS, 3},       {KEY_PACKED, ONE_RUN},
                                         {KEY_PACKED, 7},       {KEY_PACKED, 6},        {KEY_PACKED, 5}};
    encoding best = {.width = KEY_FLOAT, .run_shift = ONE_RUN};
    if (!may_pack && stream_bytes(view, &best) <= SMALL_STREAM) return best;
    for (size_t i = 0; i < COUNT_OF(choices) && (may_pack || choices[i][0] != KEY_PACKED); i++) {
        encoding tried = {.width = (key_width)choices[i][0], .run_shift = choices[i][1]};
        const size_t to_beat = stream_bytes(view, &best);
        if (stream_bytes(view, &tried) < to_beat && plan_bits(view, &tried) && stream_bytes(view, &tried) < to_beat)
            best = tried;
    }
    return best;
}

/* Picks the component of a rotation that stays farthest from zero, and makes it positive. */
static void choose_derived(const part_view *view, mover *of) {
    vec4 least, extent;
    run_range(view, &(encoding){.run_shift = ONE_RUN}, 0, of, least, extent);
    float best = least_derived;
    for (uint32_t i = 0; i < 4; i++) {
        const float nearest = glm_max(least[i], -least[i] - extent[i]);
        if (nearest <= best || of->allowed > 0.1f * nearest) continue;
        best = nearest;
        of->derived = i;
        of->derived_growth = 1 / (nearest - of->allowed);
    }
    for (size_t frame = 0; of->derived < 4 && least[of->derived] < 0 && frame < view->block->times.count; frame++)
        glm_vec4_negate(frames_row(view->block, frame)[of->index].rotation);
}

/* What a lane has left is shared equally among this part and the earlier ones that move. */
static part_view view_of(frames *block, int part, uint32_t size) {
    part_view view = {.block = block, .part = part, .size = size};
    for (uint32_t i = 0; i < block->column_count; i++) {
        column *each = &block->columns[i];
        if (!each->moves[part]) continue;
        float sharers = 0;
        for (int earlier = 0; earlier <= part; earlier++) sharers += each->moves[earlier] ? 1.0f : 0.0f;
        mover *added = &view.movers[view.count++];
        *added =
            (mover){each, i, (each->lane->budget - each->lane->spent) / sharers / each->lane->levers[part], size, 1};
        if (part == STREAM_ROTATION && block->ld->options.compact) choose_derived(&view, added);
    }
    return view;
}

/* Where one lane's keys go. */
typedef struct key_place {
    uint8_t *bytes;
    size_t lane_index;
} key_place;

static void write_packed_table(const part_view *view, const encoding *how, uint16_t *starts) {
    uint16_t bit = 0;
    for (uint32_t i = 0; i < view->size; i++) {
        for (uint32_t lane_index = 0; lane_index < view->count; lane_index++) {
            *starts++ = (uint16_t)(bit | (is_derived(how, &view->movers[lane_index], i) ? DERIVED : 0));
            bit = (uint16_t)(bit + how->bits[lane_index][i]);
        }
    }
    *starts = bit;
}

static void write_keys(const part_view *view, const encoding *how, key_place to, size_t stored_frame,
                       const float *value, const int32_t *keys) {
    uint8_t *frame = to.bytes + offset_of_frame(view, how, stored_frame);
    const size_t stride = view->count, end = view->size * stride;
    if (how->width == KEY_FLOAT) {
        for (size_t at = to.lane_index; at < end; at += stride) ((float *)frame)[at] = *value++;
    } else if (how->width == KEY_16_BITS) {
        for (size_t at = to.lane_index; at < end; at += stride) ((uint16_t *)frame)[at] = (uint16_t)*keys++;
    } else if (how->width == KEY_8_BITS) {
        for (size_t at = to.lane_index; at < end; at += stride) frame[at] = (uint8_t)*keys++;
    } else {
        for (size_t at = to.lane_index; at < end; at += stride) {
            const uint32_t bit = ((const uint16_t *)to.bytes)[at] % FIELD_STARTS;
            uint8_t *byte = frame + bit / 8;
            for (uint32_t rest = (uint32_t)*keys++ << bit % 8; rest; rest >>= 8) *byte++ |= (uint8_t)rest;
        }
    }
}

/* Writes one lane of one run, with the finest step that its bits allow. Returns that step, which is 0 for floats. */
static float write_run(const part_view *view, const encoding *how, size_t run, key_place to, float *ranges) {
    const mover *of = &view->movers[to.lane_index];
    const uint8_t *bits = how->bits[to.lane_index];
    vec4 base = {0}, extent = {0};
    float step = 0;
    if (how->width != KEY_FLOAT) run_range(view, how, run, of, base, extent);
    for (uint32_t i = 0; i < view->size; i++) {
        if (is_derived(how, of, i))
            base[i] = 0;
        else
            step = glm_max(step, extent[i] / steps_of(bits[i]));
    }
    ranges += run * (1 + view->size) * view->count + to.lane_index;
    ranges[0] = how->width == KEY_FLOAT ? 1 : step;
    for (uint32_t i = 0; i < view->size; i++) ranges[(1 + i) * (size_t)view->count] = base[i];

    const float per_step = step > FLT_MIN ? 1 / step : 0;
    vec4 largest = {0};
    for (uint32_t i = 0; i < view->size; i++) largest[i] = (float)((1u << bits[i]) - 1);
    for (size_t frame = run << how->run_shift, last = last_of_run(view, how, run); frame <= last; frame++) {
        vec4 value, steps;
        load_value(view, frame, of, value);
        glm_vec4_sub(value, base, steps);
        glm_vec4_scale(steps, per_step, steps);
        glm_vec4_adds(steps, 0.5f, steps);
        glm_vec4_maxv(steps, GLM_VEC4_ZERO, steps);
        glm_vec4_minv(steps, largest, steps);
        int32_t keys[4];
        for (int i = 0; i < 4; i++) keys[i] = (int32_t)steps[i];
        write_keys(view, how, to, frame + run, value, keys);
    }
    return step;
}

void bake_stream(blob *out, frames *block, int part, uint32_t size, stream *baked, range_list *unlinked) {
    const part_view view = view_of(block, part, size);
    if (!view.count) return;
    const encoding how = choose_encoding(&view, out->ld->options.compact);
    /* Floats are padded: read as floats, what follows them might be denormal, and slow on some processors. */
    const size_t floats = range_count(&view, &how),
                 bytes = key_bytes(&view, &how) + (how.width == KEY_FLOAT ? (LANES - view.count) * sizeof(float) : 0);
    float *ranges = NEW(out->ld, float, floats);
    key_place to = {NEW(out->ld, uint8_t, bytes), 0};
    if (how.width == KEY_PACKED) write_packed_table(&view, &how, (uint16_t *)to.bytes);

    *baked = (stream){.lane_count = (uint8_t)view.count,
                      .width = (uint8_t)how.width,
                      .run_shift = how.run_shift,
                      .frame_bytes = (uint16_t)frame_bytes(&view, &how)};
    for (; to.lane_index < view.count; to.lane_index++) {
        const mover *each = &view.movers[to.lane_index];
        float longest = 0;
        for (size_t run = 0; run < run_count(&view, &how); run++)
            longest = glm_max(longest, write_run(&view, &how, run, to, ranges));
        each->column->lane->spent += longest * error_per_step(&view, &how, each) * each->column->lane->levers[part];
        baked->lanes |= (uint16_t)(1u << each->column->position);
    }
    LIST_ADD(out->ld, *unlinked, (stream_ranges){baked, ranges, floats});
    BLOB_LINK(out, baked->keys, to.bytes, bytes);
    load_tick(out->ld, 10 * bytes);
}
