/* What every other header builds on: the version, errors, memory and the choice of instruction set.
 *
 * Throughout the library:
 *   - Arguments go object, inputs, options, outputs, error. A name such as `model_from_joint` says which space a matrix
 *     takes a point to, and from.
 *   - An object that is returned without `const` is the caller's to _free, but for a player's pose. All other pointers
 *     are borrowed. Text is UTF-8.
 *   - Failure is NULL or false. A call that sets something up also takes a skel_error, unless only memory can fail it;
 *     skel_player_create takes it among its options.
 *   - An index out of range, or a pose of another hierarchy, is a fault of the program. It asserts, unless the library
 *     was built with NDEBUG, as a game's release build does to a subproject: then it is undefined, as an array that is
 *     too short always is.
 *   - In a struct, a count after an array is its length, `user` is passed to the callbacks, and a zeroed `allocator`
 *     is the default one.
 *   - A struct that ends in `reserved` can gain fields there and keep its size. Zero all of it, as an initialiser does,
 *     and name the fields that you set. Zero is the default of each new one. See docs/compatibility.md. */
#ifndef SKEL_BASE_H
#define SKEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The release of these headers, as text and as 10000 * major + 100 * minor + patch. */
#define SKEL_VERSION "0.2.0"
#define SKEL_VERSION_NUMBER 200

/* Marks what the libraries export. A program calls into a DLL through its import library, so it defines nothing. */
#if defined(_WIN32) && defined(SKEL_BUILDING_SHARED)
#define SKEL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SKEL_API __attribute__((visibility("default")))
#else
#define SKEL_API
#endif

/* These give the declarations between them C linkage in C++. */
#ifdef __cplusplus
#define SKEL_BEGIN_C extern "C" {
#define SKEL_END_C }
#else
#define SKEL_BEGIN_C
#define SKEL_END_C
#endif

SKEL_BEGIN_C

/* The SKEL_VERSION_NUMBER of the runtime library that is running, for a binding or a program to check. */
SKEL_API int skel_version(void);

/* The index that stands for no joint, node, image and so on. */
#define SKEL_NONE (-1)

/* What kind of thing went wrong. */
typedef enum skel_error_code {
    SKEL_ERROR_NONE,
    SKEL_ERROR_FILE,      /* a file could not be opened or read */
    SKEL_ERROR_FORMAT,    /* the file is of another format, or its syntax is broken */
    SKEL_ERROR_DATA,      /* the file says something that has no sensible result */
    SKEL_ERROR_LIMIT,     /* the input is past a documented limit */
    SKEL_ERROR_MEMORY,    /* the allocator refused */
    SKEL_ERROR_CANCELLED, /* the progress callback returned false */
    SKEL_ERROR_GRAPHICS   /* the graphics context cannot do what is needed */
} skel_error_code;

/* Why a call failed. Wherever a function takes one, it may be NULL. */
typedef struct skel_error {
    skel_error_code code; /* for the program, as `message` is for people */
    int line;             /* from 1, or 0 when the fault has no line */
    char message[1024]; /* "hero.dae:812: error: <v> uses joint 70, but the skin has 64", without control characters */
} skel_error;

/* Where memory comes from. A NULL pointer or a zeroed struct means realloc and free. */
typedef struct skel_allocator {
    /* Acts as realloc does: `memory` is NULL for a new block, and the result is aligned for any standard type. A
     * `new_size` of 0 frees. Returns NULL on failure, leaving `memory` as it was. */
    void *(*resize)(void *user, void *memory, size_t old_size, size_t new_size);
    void *user;
} skel_allocator;

/* The instruction set that the kernels use: "baseline", which is SSE2, NEON, SIMD128 or plain C, or on x86-64 "avx2"
 * or "avx512". At first it is the widest that the processor has. */
SKEL_API const char *skel_isa_name(void);

/* Makes the whole process use the named instruction set, or the widest below it that the processor has; NULL names the
 * widest of all. Returns false for an unknown name. Poses and assets stay valid, since their layout is the same. */
SKEL_API bool skel_isa_select(const char *name);

SKEL_END_C

#endif
