/* Lays search data out, checks what a file has of it, and searches it. */
#include "graph/matcher.h"

#include <assert.h>

_Static_assert(SKEL_MAX_MATCH_FEATURES == MOST_FEATURES, "the public limit is the kernel's");

/* No number that is stored is larger, which keeps all that is made of them finite. */
static const float largest_stored = 1e9f;

/* ---- Layout ---- */

static void count_rows(skel_matcher *self) {
    match_set *unsearched = &self->sets[self->set_count];
    for (match_set *each = self->sets; each <= unsearched; each++)
        *each = (match_set){.tags = each->tags, .tree = {.feature_count = self->feature_count, .level_count = 1}};
    for (const match_source *each = self->sources; each < self->sources + self->source_count; each++) {
        match_set *own = &self->sets[each->set];
        own->tree.counts[0] += searched_frames_in(each);
        own->top_speed = fmaxf(own->top_speed, each->found.top_speed);
        if (!own->stillest || each->found.stir < own->stillest->found.stir) own->stillest = each;
        unsearched->tree.counts[0] += frames_in(each) - searched_frames_in(each);
    }
    self->row_count = 0;
    for (match_set *each = self->sets; each <= unsearched; each++) {
        search_tree *tree = &each->tree;
        each->first_row = self->row_count;
        self->row_count += blocks_for(tree->counts[0]) * LANES;
        for (; each < unsearched && tree->counts[tree->level_count - 1] > LANES; tree->level_count++)
            tree->counts[tree->level_count] = blocks_for(tree->counts[tree->level_count - 1]);
    }
}

static const void *next_array(const stored_search *stored, size_t *size, size_t count, size_t item_size) {
    *size += count * item_size;
    return stored ? (const char *)stored + (*size - count * item_size) : NULL;
}

size_t skel_matcher_lay_out(skel_matcher *self, const stored_search *stored) {
    count_rows(self);
    size_t size = sizeof *stored + self->source_count * sizeof(stored_source);
    const float(*path)[4] = (const float(*)[4])next_array(stored, &size, self->frame_count + 1, sizeof *path);
    self->stored = stored;
    self->row_of_frame = next_array(stored, &size, self->frame_count, sizeof(uint32_t));
    self->frame_of_row = next_array(stored, &size, self->row_count, sizeof(uint32_t));
    self->rows = next_array(stored, &size, self->row_count, self->feature_count);
    for (match_set *each = self->sets; each < self->sets + self->set_count; each++) {
        search_tree *tree = &each->tree;
        for (uint32_t level = 1; level < tree->level_count; level++)
            tree->levels[level] =
                next_array(stored, &size, blocks_for(tree->counts[level]), (size_t)2 * LANES * self->feature_count);
        if (!stored) continue;
        tree->levels[0] = self->rows + byte_of_row(self, each->first_row, 0);
        tree->frames = self->frame_of_row + each->first_row;
    }
    for (uint32_t i = 0; stored && i < self->source_count; i++)
        self->sources[i].path.frames = path + self->sources[i].first_frame;
    return size;
}

/* ---- The section, which has one matcher's data after another ---- */

size_t skel_graph_write_searches(const skel_graph *graph, void *bytes) {
    size_t size = 0;
    for (const skel_matcher *each = graph->matchers; each; size += each->stored->size, each = each->next)
        if (bytes) memcpy((char *)bytes + size, each->stored, each->stored->size);
    return size;
}

static bool are_moderate(const float *numbers, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++) all &= fabsf(numbers[i]) <= largest_stored;
    return all;
}

static bool are_below(const uint32_t *indices, uint32_t count, uint32_t limit) {
    bool all = true;
    for (uint32_t i = 0; i < count; i++) all &= indices[i] < limit;
    return all;
}

/* Boxes are not checked: wrong ones make a search miss the best frame, but it still finds one. */
static bool take_if_sound(skel_matcher *self, const stored_search *stored) {
    if ((stored->size - sizeof *stored) / sizeof(stored_source) < self->source_count) return false;
    for (uint32_t i = 0; i < self->source_count; i++) {
        const stored_source found = self->sources[i].found = ((const stored_source *)(stored + 1))[i];
        if ((found.is_carried && parent_of(skel_asset_skeleton(self->asset), self->hips.joint) == SKEL_NONE) ||
            found.top_speed < 0 || found.stillest >= frames_in(&self->sources[i]) || !are_moderate(&found.top_speed, 1))
            return false;
    }
    if (skel_matcher_lay_out(self, NULL) != stored->size) return false;
    skel_matcher_lay_out(self, stored);
    return stored->body.leg >= 1 / largest_stored &&
           are_moderate((const float[]){stored->body.leg, stored->body.forward, stored->steps}, 3) &&
           are_moderate(stored->body.side, 3) && are_moderate(stored->scales, MOST_FEATURES) &&
           are_moderate(stored->offsets, MOST_FEATURES) &&
           are_moderate((const float *)self->sources->path.frames, 4 * ((size_t)self->frame_count + 1)) &&
           are_below(self->row_of_frame, self->frame_count, self->row_count) &&
           are_below(self->frame_of_row, self->row_count, self->frame_count);
}

bool skel_matcher_read(builder *with, skel_matcher *self, uint64_t key) {
    size_t left;
    const char *bytes = skel_asset_section(with->asset, SECTION_SEARCH, &left);
    while (left) {
        if (left < sizeof(stored_search) || (uintptr_t)bytes % _Alignof(stored_search)) break;
        const stored_search *stored = (const stored_search *)bytes;
        if (stored->size < sizeof *stored || stored->size > left) break;
        if (!skel_build_spend(with, 16)) return false;
        if (memcmp(stored->key, &key, sizeof key) == 0) {
            if (!skel_build_spend(with, stored->size / 16)) return false;
            if (take_if_sound(self, stored)) return true;
            break;
        }
        bytes += stored->size;
        left -= stored->size;
    }
    return !left || skel_build_fail(with, "the file's search data is broken");
}

/* ---- Searching ---- */

const match_source *skel_matcher_source(const skel_matcher *self, uint32_t frame) {
    uint32_t low = 0;
    for (uint32_t high = self->source_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(self->sources[middle].first_frame <= frame ? &low : &high) = middle;
    }
    return &self->sources[low];
}

/* A tag that is not asked for is worse than any number that are lacking. */
uint32_t skel_matcher_nearest_set(const skel_matcher *self, uint32_t tags) {
    uint32_t nearest = 0, least = UINT32_MAX;
    for (uint32_t i = 0; i < self->set_count; i++) {
        const uint32_t own = self->sets[i].tags,
                       misfit = (MOST_TAGS + 1) * count_bits(own & ~tags) + count_bits(tags & ~own);
        if (misfit < least) least = misfit, nearest = i;
    }
    return nearest;
}

search_job skel_matcher_job(const skel_matcher *self, const float *query) {
    search_job job = {.cost = FLT_MAX, .frame = UINT32_MAX};
    for (uint32_t i = 0; i < self->feature_count; i++)
        job.query[i] = (float)((int)held_up_to(query[i] + (0.5f - LEAST_IN_QUERY), MOST_IN_QUERY - LEAST_IN_QUERY) +
                               LEAST_IN_QUERY);
    return job;
}

/* ---- For the game ---- */

const skel_matcher *skel_graph_matcher(const skel_graph *graph, int index) {
    const skel_matcher *found = graph->matchers;
    assert(index >= 0);
    for (; found && index; index--) found = found->next;
    return found;
}

int skel_matcher_frame_count(const skel_matcher *matcher) {
    return (int)matcher->frame_count;
}

int skel_matcher_feature_count(const skel_matcher *matcher) {
    return (int)matcher->feature_count;
}

size_t skel_matcher_size(const skel_matcher *matcher) {
    return matcher->stored->size + matcher->source_count * sizeof(match_source);
}

skel_match_frame skel_matcher_frame(const skel_matcher *matcher, int frame, float *features) {
    assert((uint32_t)frame < matcher->frame_count);
    for (uint32_t i = 0; features && i < matcher->feature_count; i++)
        features[i] = matcher->rows[byte_of_row(matcher, matcher->row_of_frame[frame], i)];
    const match_source *source = skel_matcher_source(matcher, (uint32_t)frame);
    const uint32_t own = (uint32_t)frame - source->first_frame;
    const skel_clip *clip = source->clip.clip;
    return (skel_match_frame){clip, seconds_into(LAP * own / source->path.interval_count, clip->duration),
                              matcher->sets[source->set].tags, own < searched_frames_in(source)};
}

int skel_matcher_search(const skel_matcher *matcher, const float *features, uint32_t tags) {
    search_job job = skel_matcher_job(matcher, features);
    kernels()->search(&matcher->sets[skel_matcher_nearest_set(matcher, tags)].tree, &job);
    return (int)job.frame;
}
