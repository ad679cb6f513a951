#include "findings.h"

#include "base/allocate.h"
#include "edit/lists.h"

#include <stdlib.h>

typedef struct ranked {
    json_t *warning;
    double weight;
    size_t place;
} ranked;

static double weight_of(const json_t *warning) {
    const json_t *kind = json_object_get(warning, "kind");
    const bool is_passing = is_text(kind, "retargeted") || is_text(kind, "skipped") || is_text(kind, "precision");
    return number_in(warning, "severity", is_passing ? -1 : INFINITY);
}

static int by_weight(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : (a->place > b->place) - (a->place < b->place);
}

void findings_rank(json_t *warnings) {
    const size_t count = json_array_size(warnings);
    ranked *all = NEW(ranked, count);
    for (size_t i = 0; i < count; i++)
        all[i] = (ranked){json_incref(json_array_get(warnings, i)), weight_of(json_array_get(warnings, i)), i};
    qsort(all, count, sizeof *all, by_weight);
    for (size_t i = 0; i < count; i++) json_array_set_new(warnings, i, all[i].warning);
    free(all);
}

int occurrence_count(const json_t *warning) {
    return (int)json_array_size(json_object_get(warning, "occurrences"));
}

const json_t *occurrence_at(const json_t *warning, int index) {
    return json_array_get(json_object_get(warning, "occurrences"), (size_t)index);
}

bool findings_step(const json_t *warnings, finding *at, int direction) {
    const int count = (int)json_array_size(warnings);
    finding next = {at->warning < count ? at->warning : 0, at->occurrence + direction};
    for (int tried = 0; count && tried <= count; tried++) {
        if (occurrence_at(json_array_get(warnings, (size_t)next.warning), next.occurrence)) {
            *at = next;
            return true;
        }
        next.warning = (next.warning + direction + count) % count;
        next.occurrence = direction > 0 ? 0 : occurrence_count(json_array_get(warnings, (size_t)next.warning)) - 1;
    }
    return false;
}
