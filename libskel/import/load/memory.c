/* The load's memory. Small allocations are cut from shared blocks, and each large one is a block of its own. */
#include "allocate.h"
#include "load/load.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LARGE = 256, SHARED_BLOCK = 16 << 10, ALIGN = _Alignof(max_align_t) };

#if defined(SKEL_SANITIZED)
#define IS_LARGE(bytes) ((void)(bytes), true) /* so that the sanitizer sees the end of each */
#else
#define IS_LARGE(bytes) ((bytes) >= LARGE)
#endif

typedef struct memory_block {
    _Alignas(max_align_t) struct memory_block *next;
    struct memory_block **link; /* the pointer that points here */
    size_t size;                /* with this header */
} memory_block;

typedef struct deferred {
    struct deferred *next;
    void (*release)(load *ld, void *resource);
    void *resource;
} deferred;

static _Noreturn void fail_limit(load *ld) {
    const size_t limit = ld->options.memory_limit;
    const bool in_mebibytes = limit % (1 << 20) == 0;
    load_fail(ld, SKEL_ERROR_LIMIT, (place){ld->path, 0},
              "loading needs more than the memory limit of %zu %s; memory_limit raises it",
              in_mebibytes ? limit >> 20 : limit, in_mebibytes ? "MiB" : "bytes");
}

void load_check_limit(load *ld) {
    if (ld->memory_used > ld->options.memory_limit) fail_limit(ld);
}

static size_t bytes_for(load *ld, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) fail_limit(ld);
    return bytes;
}

static void *resize_counted(load *ld, void *memory, size_t old_size, size_t new_size) {
    if (new_size > ld->options.memory_limit - (ld->memory_used - old_size)) fail_limit(ld);
    void *result = reallocate(&ld->options.allocator, memory, old_size, new_size);
    if (!result && new_size) load_fail(ld, SKEL_ERROR_MEMORY, (place){ld->path, 0}, "out of memory");
    ld->memory_used += new_size - old_size;
    return result;
}

static void *relink(memory_block *block, size_t bytes) {
    block->size = sizeof *block + bytes;
    *block->link = block;
    if (block->next) block->next->link = &block->next;
    return block + 1;
}

static void *new_block(load *ld, size_t bytes) {
    memory_block *block = resize_counted(ld, NULL, 0, sizeof *block + bytes);
    *block = (memory_block){.next = ld->current->blocks, .link = &ld->current->blocks};
    return relink(block, bytes);
}

static void free_block(load *ld, memory_block *block) {
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    resize_counted(ld, block, block->size, 0);
}

void *load_alloc_raw(load *ld, size_t count, size_t size) {
    size_t bytes = bytes_for(ld, count, size);
    if (IS_LARGE(bytes)) return new_block(ld, bytes);
    bytes = bytes ? (bytes + ALIGN - 1) / ALIGN * ALIGN : ALIGN;
    arena *from = ld->current;
    if (bytes > from->spare_size) {
        from->spare = new_block(ld, SHARED_BLOCK);
        from->spare_size = SHARED_BLOCK;
    }
    from->spare += bytes;
    from->spare_size -= bytes;
    return from->spare - bytes;
}

void *load_alloc(load *ld, size_t count, size_t size) {
    void *memory = load_alloc_raw(ld, count, size);
    return memset(memory, 0, count * size);
}

void *load_resize(load *ld, void *memory, size_t old_count, size_t new_count, size_t size) {
    const size_t old_bytes = old_count * size, new_bytes = bytes_for(ld, new_count, size);
    if (!memory) return load_alloc_raw(ld, new_count, size);
    if (new_count == old_count) return memory;
    if (IS_LARGE(old_bytes) && IS_LARGE(new_bytes)) {
        memory_block *block = (memory_block *)memory - 1;
        return relink(resize_counted(ld, block, block->size, sizeof *block + new_bytes), new_bytes);
    }
    void *moved = memcpy(load_alloc_raw(ld, new_count, size), memory, old_bytes < new_bytes ? old_bytes : new_bytes);
    load_release(ld, memory, old_count, size);
    return moved;
}

void load_release(load *ld, void *memory, size_t count, size_t size) {
    if (memory && IS_LARGE(count * size)) free_block(ld, (memory_block *)memory - 1);
}

void *load_alloc_result(load *ld, size_t size) {
    return resize_counted(ld, NULL, 0, size);
}

void load_charge(load *ld, uint64_t size) {
    if (size > ld->options.memory_limit - ld->memory_used) fail_limit(ld);
    ld->memory_used += (size_t)size;
    ld->current->charged += (size_t)size;
}

void load_refund(load *ld, size_t size) {
    ld->memory_used -= size;
    ld->current->charged -= size;
}

void **load_defer(load *ld, void (*call_back)(load *ld, void *resource)) {
    deferred *call = NEW(ld, deferred, 1);
    *call = (deferred){ld->current->deferred, call_back, NULL};
    ld->current->deferred = call;
    return &call->resource;
}

static void run_deferred(load *ld, arena *of) {
    for (; of->deferred; of->deferred = of->deferred->next)
        if (of->deferred->resource) of->deferred->release(ld, of->deferred->resource);
}

void load_run_deferred(load *ld) {
    for (arena *each = ld->innermost; each; each = each->outer) run_deferred(ld, each);
}

static void free_innermost(load *ld) {
    arena *ended = ld->innermost;
    run_deferred(ld, ended);
    for (memory_block *block = ended->blocks, *next; block; block = next) {
        next = block->next;
        resize_counted(ld, block, block->size, 0);
    }
    ld->memory_used -= ended->charged;
    ld->innermost = ended->outer;
    if (ended != &ld->lasting) resize_counted(ld, ended, sizeof *ended, 0);
}

void load_free_all(load *ld) {
    while (ld->innermost) free_innermost(ld);
}

scratch_mark load_begin_scratch(load *ld) {
    const scratch_mark begun = {resize_counted(ld, NULL, 0, sizeof(arena)), ld->current};
    *begun.own = (arena){.outer = ld->innermost};
    ld->innermost = ld->current = begun.own;
    return begun;
}

void *load_end_scratch(load *ld, scratch_mark begun, const void *result, size_t size) {
    load_suspend_scratch(ld, begun);
    void *copy = result ? load_copy(ld, result, size, 1) : NULL;
    /* A failure that load_try caught may have left further arenas inside this one. */
    for (const arena *outer = begun.own->outer; ld->innermost != outer;) free_innermost(ld);
    return copy;
}

void *load_grow(load *ld, void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = *capacity + *capacity / 2 + 4;
    if (grown < needed) grown = needed;
    items = load_resize(ld, items, *capacity, grown, size);
    *capacity = grown;
    return items;
}

void *load_copy(load *ld, const void *memory, size_t count, size_t size) {
    void *copy = load_alloc_raw(ld, count, size);
    return count ? memcpy(copy, memory, count * size) : copy;
}

char *load_string(load *ld, const char *text, size_t length) {
    char *copy = load_alloc_raw(ld, length + 1, 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *load_format(load *ld, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) fail_limit(ld);
    char *text = load_alloc_raw(ld, (size_t)length + 1, 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}
