/* The state of one load: its memory, its warnings, its progress and its one way out.
 *
 * A function that takes a `load` does not return when it fails. load_fail jumps back to load_try, and everything that
 * was allocated or deferred is released together, so no caller checks for NULL or cleans up. */
#ifndef SKEL_LOAD_H
#define SKEL_LOAD_H

#include "failure.h"

#include <skel/import.h>

#include <setjmp.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* A spot in an input file. Line 0 means the file as a whole. */
typedef struct place {
    const char *file;
    int line;
} place;

/* Memory that is freed all at once, with the calls that are due before that. */
typedef struct arena {
    struct arena *outer;
    struct memory_block *blocks;
    char *spare; /* what is left of the block that serves small allocations */
    size_t spare_size, charged;
    struct deferred *deferred;
} arena;

typedef struct load {
    skel_import_options options;
    const char *path; /* of the model, for failures that have no better place */
    skel_error error;
    jmp_buf *escape;

    bool is_conversion; /* so extras are wanted, and whatever a reader leaves out is to be named as lost */
    bool is_rereading;  /* a file whose warnings and progress have been reported already */

    arena lasting, *innermost, *current; /* scratch arenas nest inside the lasting one */
    size_t memory_used;

    struct warning_kind *warnings;

    float stage_start, stage_end, progress;
    size_t work_since_report;
} load;

/* ---- Failure (load.c) ---- */

/* `options` may be NULL. */
void load_begin(load *ld, const char *path, const skel_import_options *options);

/* Runs the deferred calls, delivers the warnings and frees all memory. */
void load_end(load *ld);

/* Runs `work`, and returns false if it failed; the reason is then in ld->error. */
bool load_try(load *ld, void (*work)(void *argument), void *argument);

_Noreturn void load_fail(load *ld, skel_error_code code, place where, const char *format, ...) PRINTF_LIKE(4);

/* Runs `work` on a file that may be missing or damaged without harm, and returns whether it succeeded. Failures of
 * other kinds still end the load. */
bool load_if_sound(load *ld, void (*work)(void *argument), void *argument);

/* Fails with an error of the runtime's, which names no file. */
_Noreturn void load_fail_with(load *ld, const char *path, const skel_error *error);

/* Carries on with a failure that load_try caught. */
_Noreturn void load_fail_again(load *ld);

/* Warnings with the same `format` are of one kind. Past the first few, a kind is only counted. */
void load_warn(load *ld, skel_warning_code code, place where, const char *format, ...) PRINTF_LIKE(4);

/* In a conversion, names something that it leaves out. All with the same `what`, which is a literal in the plural,
 * are listed in one warning. */
void load_lose(load *ld, place where, const char *what, const char *name);

/* ---- Progress (load.c) ---- */

/* Starts a stage that ends at this fraction of the whole load. Fails if the caller cancels. */
void load_stage(load *ld, float end);

/* Notes that `done` of the stage's `total` steps are behind. */
void load_progress(load *ld, size_t done, size_t total);

/* Counts roughly this many small steps of work, and now and then reports progress. Fails if the caller cancels. */
void load_tick(load *ld, size_t work);

/* ---- Memory (memory.c); it lives until the load or its scratch ends, and is aligned for any standard type ---- */

/* Zeroed. Never NULL, even for a count of 0. */
void *load_alloc(load *ld, size_t count, size_t size);
#define NEW(ld, type, count) ((type *)load_alloc(ld, count, sizeof(type)))

/* Not zeroed, for arrays that are about to be filled. */
void *load_alloc_raw(load *ld, size_t count, size_t size);
#define NEW_RAW(ld, type, count) ((type *)load_alloc_raw(ld, count, sizeof(type)))

/* Grows or shrinks an allocation, or makes one from NULL. New bytes are not zeroed. One of a kilobyte or more stays in
 * its arena. */
void *load_resize(load *ld, void *memory, size_t old_count, size_t new_count, size_t size);

/* Gives a large allocation back early. `count` must be the one it has now. */
void load_release(load *ld, void *memory, size_t count, size_t size);
#define RELEASE(ld, array, count) load_release(ld, array, count, sizeof *(array))

/* Allocates straight from the caller's allocator, within the load's limit, for what is to outlive the load. */
void *load_alloc_result(load *ld, size_t size);

/* Counts memory that another library is about to allocate against the load's limit. */
void load_charge(load *ld, uint64_t size);

/* Fails if more is in use than a limit that has just been changed allows. */
void load_check_limit(load *ld);

/* Takes back a charge to the current arena, once that memory has been freed. */
void load_refund(load *ld, size_t size);

/* Returns an empty slot. What the caller puts there is passed to `call_back` when the slot's memory ends. */
void **load_defer(load *ld, void (*call_back)(load *ld, void *resource));

/* Runs the deferred calls of every arena. */
void load_run_deferred(load *ld);
void load_free_all(load *ld);

/* Between these two calls, new memory, charges and deferred calls are scratch, so nothing made before may grow. The
 * second ends them all, and returns a copy of `result` that lasts, or NULL if that is NULL. Warnings always last. */
typedef struct scratch_mark {
    arena *own, *before;
} scratch_mark;

scratch_mark load_begin_scratch(load *ld);
void *load_end_scratch(load *ld, scratch_mark begun, const void *result, size_t size);

/* New memory lasts again, while the scratch can still be read, so that a result of many parts can be copied out. */
static inline void load_suspend_scratch(load *ld, scratch_mark begun) {
    ld->current = begun.before;
}

static inline void load_resume_scratch(load *ld, scratch_mark begun) {
    ld->current = begun.own;
}

void *load_copy(load *ld, const void *memory, size_t count, size_t size);
char *load_string(load *ld, const char *text, size_t length);
char *load_format(load *ld, const char *format, ...) PRINTF_LIKE(2);

/* A growing array. A zeroed one is empty. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

void *load_grow(load *ld, void *items, size_t *capacity, size_t needed, size_t size);

/* Makes room for `extra` more items. */
#define LIST_RESERVE(ld, list, extra)                                                                                  \
    ((list).count + (extra) > (list).capacity                                                                          \
         ? (void)((list).items =                                                                                       \
                      load_grow(ld, (list).items, &(list).capacity, (list).count + (extra), sizeof *(list).items))     \
         : (void)0)

/* Appends a value, which must not itself read or change the list. */
#define LIST_ADD(ld, list, ...) (LIST_RESERVE(ld, list, 1), (void)((list).items[(list).count++] = (__VA_ARGS__)))

#define FOR_LIST(type, item, list)                                                                                     \
    for (type *item = (list).items, *item##_end = item ? item + (list).count : NULL; item != item##_end; item++)

#define LIST_RELEASE(ld, list) RELEASE(ld, (list).items, (list).capacity)

#endif
