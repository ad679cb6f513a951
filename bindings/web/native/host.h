/* How C and JavaScript reach each other. src/runtime.ts is the other side. */
#ifndef SKEL_WEB_HOST_H
#define SKEL_WEB_HOST_H

#include <skel/base.h>

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))
#define EXPORT_AS(name) __attribute__((export_name(#name)))
#else
#define IMPORT(name)
#define EXPORT_AS(name)
#endif

/* Starts the definition of a function that JavaScript calls. */
#define EXPORT(result, name, ...)                                                                                      \
    EXPORT_AS(name) result name(__VA_ARGS__);                                                                          \
    result name(__VA_ARGS__)

/* Why the last call that returned NULL or false did. */
extern skel_error web_error;

/* Says so in web_error, and returns false. */
bool web_out_of_memory(void);

/* Zeroed, and aligned for the kernels. NULL, with the reason in web_error, if there is no memory. */
void *web_allocate(uint64_t count, size_t size);

/* Gives `*items` room for `count` of them, and keeps the first `kept`. Changes nothing if there is no memory. */
bool web_resize(void *items, uint64_t count, size_t kept, size_t size);

/* ---- Telling ----
 *
 * These calls build a plain JavaScript value, so that JavaScript need not know how the library's structs are laid out.
 * Each adds to the object or list that was last begun; in a list, `key` is NULL. Everything is copied. */

IMPORT(tell_object) void tell_object(const char *key);
IMPORT(tell_list) void tell_list(const char *key);
IMPORT(tell_end) void tell_end(void);
IMPORT(tell_number) void tell_number(const char *key, double value);
IMPORT(tell_flag) void tell_flag(const char *key, bool value);

/* NULL becomes null. */
IMPORT(tell_text) void tell_text(const char *key, const char *text);
IMPORT(tell_floats) void tell_floats(const char *key, const float *values, size_t count);
IMPORT(tell_words) void tell_words(const char *key, const uint32_t *values, size_t count);
IMPORT(tell_bytes) void tell_bytes(const char *key, const void *bytes, size_t count);

static inline void tell_address(const char *key, const void *address) {
    tell_number(key, (double)(uintptr_t)address);
}

#endif
