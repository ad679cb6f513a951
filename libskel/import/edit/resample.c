#include "edit/resample.h"

#include <math.h>

/* The most keys that are added between two. */
enum { MOST_PIECES = 64, MATRIX_NUMBERS = 12 };

played_clip play_clip(load *ld, const document *doc, const doc_clip *clip, motion **motions) {
    playback play = playback_of(ld, doc, clip);
    for (size_t i = 0; i < doc->nodes.count; i++) motions[i] = motion_of_node(&play, i);
    return (played_clip){.doc = doc, .clip = clip, .motions = motions};
}

static void add_moments(load *ld, moment_list *moments, break_point to, int rate) {
    const double from = moments->items[moments->count - 1].time;
    const int pieces = (int)fmin(ceil((to.time - from) * rate - 0.01), MOST_PIECES);
    for (int i = 1; i < pieces; i++) {
        const float time = (float)(from + (to.time - from) * i / pieces);
        if (time > moments->items[moments->count - 1].time && time < to.time)
            LIST_ADD(ld, *moments, (moment){time, false});
    }
    if (to.jumps) LIST_ADD(ld, *moments, (moment){to.time, true});
    LIST_ADD(ld, *moments, (moment){to.time, false});
}

moment_list moments_of(load *ld, const doc_clip *clip, break_list breaks, int rate) {
    moment_list moments = {0};
    LIST_ADD(ld, moments, (moment){clip->start, false});
    FOR_LIST (const break_point, each, breaks)
        if (each->time > clip->start && each->time <= clip->end) add_moments(ld, &moments, *each, rate);
    if (breaks.count && moments.items[moments.count - 1].time < clip->end)
        add_moments(ld, &moments, (break_point){clip->end, false}, rate);
    LIST_RELEASE(ld, breaks);
    return moments;
}

curve matrix_curve(load *ld, size_t key_count) {
    return curve_create(ld, (uint32_t)key_count, MATRIX_NUMBERS, false);
}

void set_matrix_key(load *ld, const played_clip *from, const curve *keys, size_t key, const skel_transform *local) {
    const skel_matrix matrix = skel_matrix_from_transform(local);
    if (!matrix_is_sound(&matrix))
        load_fail(ld, SKEL_ERROR_DATA, from->clip->place, "clip \"%s\" goes too far for a float", from->clip->name);
    keys->times[key] = (float)from->now.time;
    memcpy(keys->values + key * MATRIX_NUMBERS, &matrix, sizeof matrix);
    load_tick(ld, 300);
}

const doc_stack *matrix_stack(load *ld, const skel_transform *at_rest, bool is_driven) {
    doc_value *value = document_matrix_value(ld, skel_matrix_from_transform(at_rest));
    value->is_driven = is_driven;
    return load_copy(ld, &(doc_stack){load_copy(ld, &value, 1, sizeof(doc_value *)), 1, NULL}, 1, sizeof(doc_stack));
}
