#include "document/mesh.h"

#include <math.h>
#include <stdlib.h>

/* Exporters round weights, so a sum this close to 1 is normalised without a word. */
static const double quiet_slack = 0.02;

static int heaviest_first(const void *left, const void *right) {
    const skel_influence *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : (a->entry < b->entry ? -1 : 1);
}

static void sort_influences(skel_influence *list, size_t count) {
    if (count > 16) {
        qsort(list, count, sizeof *list, heaviest_first);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const skel_influence next = list[i];
        size_t at = i;
        for (; at > 0 && heaviest_first(&next, &list[at - 1]) < 0; at--) list[at] = list[at - 1];
        list[at] = next;
    }
}

/* Writes a point's influences with each entry once, and normalised. Returns how many. `totals` is all zero before and
 * after. */
static size_t tidy(const skel_influence *from, size_t count, double *totals, skel_influence *out, double *sum) {
    double magnitude = *sum = 0;
    for (size_t i = 0; i < count; i++) {
        totals[from[i].entry] += from[i].weight;
        *sum += from[i].weight;
        magnitude += fabsf(from[i].weight);
    }
    const bool has_weight = *sum > 1e-4 * magnitude;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const float weight = has_weight ? (float)(totals[from[i].entry] / *sum) : 0;
        totals[from[i].entry] = 0;
        if (weight != 0) out[kept++] = (skel_influence){from[i].entry, weight};
    }
    sort_influences(out, kept);
    return kept;
}

void mesh_complete_influences(load *ld, doc_mesh *mesh, uint32_t unweighted_entry, place where, const char *label) {
    uint32_t *first = mesh->first_influence;
    const size_t listed = first[mesh->point_count];
    skel_influence *tidied = NEW_RAW(ld, skel_influence, listed + mesh->point_count);
    double *totals = NEW(ld, double, mesh->entry_count);
    size_t count = 0, unweighted = 0, rescaled = 0;
    for (size_t point = 0; point < mesh->point_count; point++) {
        double sum;
        size_t kept =
            tidy(&mesh->influences[first[point]], first[point + 1] - first[point], totals, &tidied[count], &sum);
        first[point] = (uint32_t)count;
        unweighted += !kept;
        rescaled += kept && fabs(sum - 1) > quiet_slack;
        if (!kept) tidied[count++] = (skel_influence){unweighted_entry, 1};
        count += kept;
    }
    first[mesh->point_count] = (uint32_t)count;
    RELEASE(ld, mesh->influences, listed);
    mesh->influences = tidied;
    load_tick(ld, 10 * listed);

    if (unweighted)
        load_warn(ld, SKEL_WARNING_WEIGHTS, where,
                  "%s of \"%s\" leave %zu of %zu vertices without weight; they stay put", label, mesh->name, unweighted,
                  mesh->point_count);
    if (rescaled)
        load_warn(ld, SKEL_WARNING_WEIGHTS, where,
                  "%s of \"%s\" do not sum to 1 at %zu of %zu vertices; they are normalised", label, mesh->name,
                  rescaled, mesh->point_count);
}
