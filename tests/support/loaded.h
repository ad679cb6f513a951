/* Loads one model at a time and keeps it, with its warnings, until the next load, so that a test has nothing to free.
 */
#ifndef TEST_LOADED_H
#define TEST_LOADED_H

#include "support/dae.h"
#include "support/posed.h"

#define OPTIONS(...) (&(skel_import_options){__VA_ARGS__})

/* These fail the test if the file is refused. The result is at rest, with its first instance skinned. A file in memory
 * is called "test.dae", and is freed. `options` may be NULL, and its `warn` and `user` are not used. */
posed *load_dae(dae *file, const skel_import_options *options);
posed *load_text(text *whole, const skel_import_options *options);
posed *load_path(const char *path, const skel_import_options *options);

/* These fail the test unless the file is refused. */
skel_error refuse_text(text *whole, const skel_import_options *options);
skel_error refuse_path(const char *path, const skel_import_options *options);

/* Those of the last load, a line each as "file:line: message". */
const char *last_warnings(void);

#define assert_warned(part) assert_contains(last_warnings(), part)
#define assert_no_warning() assert_string_equal(last_warnings(), "")

#define assert_refused(error, expected_code, part)                                                                     \
    do {                                                                                                               \
        const skel_error refusal = error;                                                                              \
        assert_contains(refusal.message, part);                                                                        \
        assert_int_equal(refusal.code, expected_code);                                                                 \
    } while (0)

/* Plays a clip at a time on its file's timeline, and skins the first instance. */
void play(posed *now, int clip, double time);

/* A vertex that the instance last skinned has there. */
#define vertex_at(now, x, y, z) find_vertex(now, x, y, z, __FILE__, __LINE__)
#define assert_vertex(now, x, y, z) (void)vertex_at(now, x, y, z)
int find_vertex(const posed *now, double x, double y, double z, const char *file, int line);

/* Where a point of a node's own space is now. */
point point_of(const posed *now, const char *node, float x, float y, float z);
#define assert_origin(now, node, ...) assert_floats_near(point_of(now, node, 0, 0, 0).xyz, 1e-3, __VA_ARGS__)

/* Their names, with spaces between. */
void assert_clips(const posed *now, const char *expected);

/* A track and its value now. These fail the test if there is no such track. */
skel_track track_named(const posed *now, const char *name);
float track_value(const posed *now, const char *name);

/* Replaces the first `old`, which must be there, and returns the line on which it started. */
int text_replace(text *in, const char *old, const char *with);

/* Appends any bytes. */
void text_add_bytes(text *to, const void *bytes, size_t size);

/* A small file with a bit of everything, which loads with no warning. */
text sample_file(void);

#endif
