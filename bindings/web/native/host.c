/* Memory, errors and broken contracts, where there is no system to print or exit. */
#include "host.h"

#include "failure.h"
#include "nearest.h"

#include <stdlib.h>

enum { ALIGNMENT = 64, LARGEST_BLOCK = INT32_MAX - ALIGNMENT };

skel_error web_error;

bool web_out_of_memory(void) {
    return skel_fail(&web_error, SKEL_ERROR_MEMORY, NULL, "WebAssembly has no more memory");
}

void *web_allocate(uint64_t count, size_t size) {
    const size_t bytes = ((size_t)count * size / ALIGNMENT + 1) * ALIGNMENT;
    void *block = count <= LARGEST_BLOCK / size ? aligned_alloc(ALIGNMENT, bytes) : NULL;
    if (block) return memset(block, 0, bytes);
    web_out_of_memory();
    return NULL;
}

bool web_resize(void *items, uint64_t count, size_t kept, size_t size) {
    void *old, *made = web_allocate(count, size);
    if (!made) return false;
    memcpy(&old, items, sizeof old);
    if (kept) memcpy(made, old, kept * size);
    free(old);
    memcpy(items, &made, sizeof made);
    return true;
}

EXPORT(void *, web_block, double size) {
    return web_allocate((uint64_t)size, 1);
}

EXPORT(void, web_tell_error, void) {
    static const char *const codes[] = {[SKEL_ERROR_FORMAT] = "format",
                                        [SKEL_ERROR_DATA] = "data",
                                        [SKEL_ERROR_LIMIT] = "limit",
                                        [SKEL_ERROR_MEMORY] = "memory",
                                        [SKEL_ERROR_GRAPHICS] = NULL};
    const char *text = strstr(web_error.message, "error: ");
    tell_text("code", codes[web_error.code] ? codes[web_error.code] : "data");
    tell_text("message", text ? text + strlen("error: ") : web_error.message);
}

EXPORT(size_t, web_edit_distance, const char *a, const char *b) {
    return edit_distance(a, b);
}

#ifdef __wasm__
#include <malloc.h>

EXPORT(int, web_memory_in_use, void) {
    return mallinfo().uordblks;
}

/* Throws. */
IMPORT(broken_contract) _Noreturn void broken_contract(const char *condition, const char *function);

_Noreturn void __assert_fail(const char *condition, const char *file, int line, const char *function);
_Noreturn void __assert_fail(const char *condition, const char *file, int line, const char *function) {
    (void)file, (void)line;
    broken_contract(condition, function);
}
#endif
