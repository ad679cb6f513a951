/* The options of a load that have names: the `skel` command's, and the keys of a recipe. The command compiles
 * load_options.c too, since the library does not export it. */
#ifndef SKEL_LOAD_OPTIONS_H
#define SKEL_LOAD_OPTIONS_H

#include <skel/import.h>

/* What an option has an effect on. */
typedef enum option_use { USE_ANY, USE_OUTPUTS, USE_ASSETS } option_use;

typedef struct option_type {
    const char *expected; /* what a wrong value is told it should be; NULL for a switch, which takes none */
    size_t size;
    bool (*read)(char *text, void *out); /* may cut the text into pieces and keep them */
    bool is_path;
} option_type;

typedef struct load_option {
    const char *name, *argument, *help;
    const option_type *type;
    size_t offset;       /* in skel_import_options, of its value or its list */
    size_t count_offset; /* of the length of its list; 0 if it is not repeated */
    option_use use;
    skel_edit_kind edit; /* unless it is 0, the option adds such an edit, and is no key: a recipe has its entries */
    bool implies_retargeting;
} load_option;

/* They end with one that has no name. */
const load_option *skel_load_options(void);

/* Gives an option a value, under any locale, or returns false. A list must have room for one more. */
bool skel_load_option_set(const load_option *option, char *text, skel_import_options *into);

static inline void *option_field(const load_option *option, skel_import_options *of) {
    return (char *)of + option->offset;
}

static inline void **option_list(const load_option *option, skel_import_options *of) {
    return option_field(option, of);
}

static inline int *option_count(const load_option *option, skel_import_options *of) {
    return (int *)((char *)of + option->count_offset);
}

#endif
