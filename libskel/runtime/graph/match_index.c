/* Turns measured features into search data: weighs them, scales them to bytes, and sorts them into trees. */
#include "allocate.h"
#include "graph/matcher.h"

/* A feature further from 0 than so many of its units is a glitch, and must not coarsen all others. */
static const float farthest_units = 12;

/* ---- Bytes ---- */

/* The difference in a feature that costs 1, before the plan's weights. These go by the body's size and by how fast the
 * clips are. A spread of the data would not do: where no clip turns, the least turn would outweigh all else.
 * A heading counts for little, since steering makes it up: a run is better turned than left for a walk that turns. */
static float unit_of(uint32_t feature, float leg, float speed) {
    if (feature < FEATURE_HEADINGS) return 0.28f * sqrtf(speed * leg);
    if (feature < FEATURE_POSE) return 0.6f;
    if (feature < FEATURE_JOINTS) return 0.7f * speed;
    return (feature - FEATURE_JOINTS) % FEATURES_PER_JOINT < 3 ? 0.2f * leg : speed;
}

/* The root of the mean square, over the next second; but at least a leg a second. */
static float typical_speed(const skel_matcher *self, const match_survey *survey) {
    double squares = 0;
    for (size_t frame = 0; frame < self->frame_count; frame++) {
        const float *end = survey->features + frame * self->feature_count + FEATURE_HEADINGS - 2;
        squares += (double)end[0] * end[0] + (double)end[1] * end[1];
    }
    return fmaxf((float)sqrt(squares / self->frame_count), survey->body.leg);
}

/* One step of a byte costs the same in every feature, and the widest just fits. This also compresses the survey's
 * trajectories. */
static void choose_scales(const skel_matcher *self, const match_survey *survey, stored_search *out) {
    const float speed = typical_speed(self, survey);
    for (size_t frame = 0; frame < self->frame_count; frame++)
        compress_trajectory(&survey->body, survey->features + frame * self->feature_count);
    float widest = 1;
    for (uint32_t i = 0; i < self->feature_count; i++) {
        const float unit = unit_of(i, survey->body.leg, speed);
        float least = INFINITY, most = -INFINITY;
        for (size_t frame = 0; frame < self->frame_count; frame++) {
            const float value = held_within(survey->features[frame * self->feature_count + i], farthest_units * unit);
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        out->scales[i] = self->weights[(i >= FEATURE_HEADINGS) + (i >= FEATURE_POSE)] / unit;
        out->offsets[i] = -(least + most) / 2;
        widest = fmaxf(widest, (most - least) * out->scales[i]);
    }
    out->steps = UINT8_MAX / widest;
    for (uint32_t i = 0; i < self->feature_count; i++) {
        out->scales[i] *= out->steps;
        out->offsets[i] = out->offsets[i] * out->scales[i] + UINT8_MAX / 2.0f;
    }
}

/* ---- Trees ---- */

typedef struct sorting {
    size_t feature_count;
    const uint8_t *bytes; /* frame by frame */
    uint32_t *spare;      /* room for every frame */
} sorting;

static size_t most_varied_feature(const sorting *self, const uint32_t *frames, uint32_t count) {
    uint64_t sums[MOST_FEATURES] = {0}, squares[MOST_FEATURES] = {0}, most = 0;
    for (uint32_t k = 0; k < count; k++) {
        const uint8_t *row = self->bytes + frames[k] * self->feature_count;
        for (size_t i = 0; i < self->feature_count; i++) sums[i] += row[i], squares[i] += (uint64_t)row[i] * row[i];
    }
    size_t chosen = 0;
    for (size_t i = 0; i < self->feature_count; i++) {
        const uint64_t spread = count * squares[i] - sums[i] * sums[i];
        if (spread > most) most = spread, chosen = i;
    }
    return chosen;
}

/* As a k-d tree is built, but each cut falls between two whole boxes of the highest level that the frames fill. */
static void sort_frames(const sorting *self, uint32_t *frames, uint32_t count) {
    if (count <= LANES) return;
    const uint8_t *keys = self->bytes + most_varied_feature(self, frames, count);
    uint32_t starts[UINT8_MAX + 2] = {0};
    for (uint32_t i = 0; i < count; i++) starts[keys[frames[i] * self->feature_count] + 1]++;
    for (int key = 0; key < UINT8_MAX; key++) starts[key + 1] += starts[key];
    for (uint32_t i = 0; i < count; i++) self->spare[starts[keys[frames[i] * self->feature_count]]++] = frames[i];
    memcpy(frames, self->spare, count * sizeof *frames);

    uint32_t in_box = LANES;
    while (in_box * LANES < count) in_box *= LANES;
    const uint32_t cut = (count + in_box - 1) / in_box / 2 * in_box;
    sort_frames(self, frames, cut);
    sort_frames(self, frames + cut, count - cut);
}

static void bound_level(const search_tree *tree, uint32_t level) {
    const size_t features = tree->feature_count, stride = level > 1 ? 2 * LANES : LANES;
    for (uint32_t item = 0; item < tree->counts[level]; item++) {
        for (size_t i = 0; i < features; i++) {
            const uint8_t *lows = tree->levels[level - 1] + (item * features + i) * stride,
                          *highs = lows + stride - LANES;
            uint8_t *own = (uint8_t *)tree->levels[level] + (item / LANES * features + i) * 2 * LANES + item % LANES;
            own[0] = UINT8_MAX;
            for (uint32_t lane = 0; lane < lanes_in_block(tree->counts[level - 1], item); lane++) {
                if (lows[lane] < own[0]) own[0] = lows[lane];
                if (highs[lane] > own[LANES]) own[LANES] = highs[lane];
            }
        }
    }
}

/* The data is still the builder's own, and so is written through the matcher's pointers. */
static void fill_set(const skel_matcher *self, const sorting *order, uint32_t index) {
    const match_set *set = &self->sets[index];
    const bool is_searched = index < self->set_count;
    uint32_t *frames = (uint32_t *)self->frame_of_row + set->first_row, count = 0;
    for (const match_source *each = self->sources; each < self->sources + self->source_count; each++) {
        if (is_searched && each->set != index) continue;
        const uint32_t end = is_searched ? searched_frames_in(each) : frames_in(each);
        for (uint32_t i = is_searched ? 0 : searched_frames_in(each); i < end; i++)
            frames[count++] = each->first_frame + i;
    }
    if (is_searched) sort_frames(order, frames, count);
    for (uint32_t k = 0; k < count; k++) {
        ((uint32_t *)self->row_of_frame)[frames[k]] = set->first_row + k;
        for (uint32_t i = 0; i < self->feature_count; i++)
            ((uint8_t *)self->rows)[byte_of_row(self, set->first_row + k, i)] =
                order->bytes[frames[k] * order->feature_count + i];
    }
    for (uint32_t level = 1; level < set->tree.level_count; level++) bound_level(&set->tree, level);
}

static bool store(builder *with, skel_matcher *self, const match_survey *survey, uint64_t key) {
    const size_t size = skel_matcher_lay_out(self, NULL);
    stored_search *stored = skel_build_allocate(with, (int64_t)size, 1);
    if (!stored) return false;
    *stored = (stored_search){(uint32_t)size, .body = survey->body};
    memcpy(stored->key, &key, sizeof key);
    for (uint32_t i = 0; i < self->source_count; i++) ((stored_source *)(stored + 1))[i] = self->sources[i].found;
    skel_matcher_lay_out(self, stored);
    memcpy((void *)self->sources->path.frames, survey->path, self->frame_count * sizeof *survey->path);
    choose_scales(self, survey, stored);

    /* The survey's memory serves again: each byte lands where a float has been read, and the path has been copied. */
    uint8_t *bytes = (uint8_t *)survey->features;
    for (size_t frame = 0, at = 0; frame < self->frame_count; frame++)
        for (uint32_t i = 0; i < self->feature_count; i++, at++)
            bytes[at] = (uint8_t)held_up_to(feature_in_bytes(stored, i, survey->features[at]) + 0.5f, UINT8_MAX);
    const sorting order = {self->feature_count, bytes, (uint32_t *)(void *)survey->path};
    for (uint32_t i = 0; i <= self->set_count; i++) fill_set(self, &order, i);
    return true;
}

bool skel_match_index(builder *with, skel_matcher *self, uint64_t key) {
    /* Bake's clips are as long as their files make them. A file that is being opened could claim any length. */
    const skel_skeleton *skeleton = with->graph->skeleton;
    const int64_t each_frame = 256 + skeleton->joint_count + skeleton->tracks.count + 16 * (int64_t)self->hips.joint;
    if (!with->sampler && !skel_build_spend(with, self->frame_count * each_frame)) return false;

    const size_t size = (size_t)self->frame_count * (4 + self->feature_count) * sizeof(float);
    float *memory = allocate(&with->graph->allocator, size, with->error);
    if (!memory) return false;
    match_survey survey = {.path = (float(*)[4])memory, .features = memory + 4 * (size_t)self->frame_count};
    const bool is_made = skel_match_measure(with, self, &survey) && store(with, self, &survey, key);
    release(with->graph->allocator, memory, size);
    return is_made;
}
