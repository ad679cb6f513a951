/* What is kept of an XML file as it streams by: its elements, with their long lists already turned into numbers. */
#ifndef SKEL_ELEMENT_H
#define SKEL_ELEMENT_H

#include "load/input.h"
#include "load/table.h"

/* The most bytes of a bad value that a message shows. */
enum { LONGEST_SHOWN = 40 };

typedef struct attribute {
    const char *name, *value;
} attribute;

typedef enum content { CONTENT_TEXT, CONTENT_FLOATS, CONTENT_INTEGERS, CONTENT_BAD_NUMBER } content;

typedef struct element {
    const char *tag; /* without its namespace */
    struct element *parent, *first_child, *next;
    const struct xml_file *file;
    const attribute *attributes;
    const void *data; /* trimmed text, numbers, or the word that was no number */
    uint32_t count;   /* of bytes or numbers; for a <node>, its index among the file's */
    int32_t line;
    uint32_t attribute_count;
    uint8_t content;
    bool shares_id; /* with a later element */
} element;

typedef struct xml_file {
    const char *path;
    const char *link; /* the name that links.h knows it by */
    uint64_t size;
    element *root;
    bool has_inner_assets;
    map ids; /* with a NULL scope, the first element of each id; where ids repeat, also by parent and by tag */
    map exact_numbers; /* as doubles, for each list of an <animation> that may hold late times */
} xml_file;

/* Frees the long lists of numbers, so that baking can use their memory again. */
void xml_release_numbers(load *ld, xml_file *file);

/* Reads and closes a file. Fails unless its root element is `root_tag` (xml.c). */
xml_file *xml_read(input *from, const char *root_tag);

static inline bool same_text(const char *a, const char *b) {
    /* Names are so short that a call would cost more than the loop. */
    for (; *a == *b; a++, b++)
        if (!*a) return true;
    return false;
}

/* The functions below that take a const element accept NULL, so that lookups can be chained. */

static inline bool is_tag(const element *of, const char *tag) {
    return of && same_text(of->tag, tag);
}

/* `from` or the first sibling after it with that tag. */
const element *next_with_tag(const element *from, const char *tag);

static inline const element *first_child(const element *of) {
    return of ? of->first_child : NULL;
}

static inline const element *child(const element *of, const char *tag) {
    return next_with_tag(first_child(of), tag);
}

#define FOR_EACH_CHILD(each, of) for (const element *each = first_child(of); each; each = each->next)
#define FOR_CHILDREN(each, of, tag)                                                                                    \
    for (const element *each = child(of, tag); each; each = next_with_tag(each->next, tag))

/* The element after `current` in document order, within `top`. */
const element *next_within(const element *top, const element *current);

/* The first element with that tag anywhere inside one of `of`'s <extra> or profile-specific <technique> children. */
const element *extra(const element *of, const char *tag);

/* NULL if it is missing or empty. */
const char *attribute_of(const element *of, const char *name);

/* Its name, else its id, else "". */
const char *name_of(const element *of);

/* "" if it has none. */
const char *text_of(const element *of);

static inline place place_of(const element *of) {
    return (place){of->file->path, of->line};
}

/* The index of `word` in a list of words that ends with NULL, ignoring case, or `otherwise`. `word` may be NULL. */
int word_index(const char *word, const char *const *words, int otherwise);

/* The element with this id. Where ids repeat, it is the one nearest to `from`, or else the first with that tag. */
const element *find_id(const xml_file *file, const char *id, const element *from, const char *tag);

/* Enters an element in its file's ids. */
void add_id(load *ld, xml_file *file, element *of, const char *id);

/* ---- Numbers. These fail on a word that is no number. A number that is not finite is NaN. ---- */

const float *floats_of(load *ld, const element *of, size_t *count);
const int32_t *integers_of(load *ld, const element *of, size_t *count);

/* Reads exactly `count` finite numbers, or fails. */
void exact_floats(load *ld, const element *of, float *out, size_t count);

/* The finite number that `text` starts with, or `otherwise`. `text` may be NULL. */
double double_or(const char *text, double otherwise);

static inline float float_or(const char *text, float otherwise) {
    return (float)double_or(text, otherwise);
}

/* The truth of an element's text, which is a number, "true" or "false". */
bool flag_or(const element *of, bool otherwise);

/* An attribute that counts something, or `otherwise`. Fails if it is negative or more than the file could hold. */
size_t count_attribute(load *ld, const element *of, const char *name, size_t otherwise);

/* Warns if the element's count attribute is not `found`. */
void check_count(load *ld, const element *of, size_t found);

#endif
