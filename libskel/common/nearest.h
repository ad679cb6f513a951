/* Finds the name that was probably meant, for a message about one that does not exist. */
#ifndef SKEL_NEAREST_H
#define SKEL_NEAREST_H

#include <stddef.h>

/* Only so much of a name is compared. */
enum { LONGEST_COMPARED = 64 };

typedef struct nearest_name {
    const char *wanted;
    const char *found; /* NULL until one has been offered */
    size_t distance;
} nearest_name;

static inline char without_case(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Levenshtein's: how many letters must be added, dropped or replaced. `row` has it from the start of `a` that has been
 * read to each start of `b`. */
static inline size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_COMPARED + 1] = {0}, length = 0;
    for (; length < LONGEST_COMPARED && b[length]; length++) row[length + 1] = length + 1;
    for (size_t i = 0; i < LONGEST_COMPARED && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 0; k < length; k++) {
            const size_t replaced = diagonal + (without_case(a[i]) != without_case(b[k]));
            const size_t skipped = 1 + (row[k] < row[k + 1] ? row[k] : row[k + 1]);
            diagonal = row[k + 1];
            row[k + 1] = replaced < skipped ? replaced : skipped;
        }
    }
    return row[length];
}

static inline void nearest_offer(nearest_name *search, const char *name) {
    const size_t distance = edit_distance(search->wanted, name);
    if (!search->found || distance < search->distance) *search = (nearest_name){search->wanted, name, distance};
}

#endif
