/* Writes small COLLADA files in memory, and imports them. */
#ifndef TEST_DAE_H
#define TEST_DAE_H

#include "support/check.h"

/* A growing string. A zeroed one is empty. */
typedef struct text {
    char *chars;
    size_t length, capacity;
} text;

void text_add(text *to, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_chars(const text *of);
void text_free(text *of);

/* The insides of a file's sections. A zeroed one is an empty scene in metres with Y up. */
typedef struct dae {
    text asset, geometries, controllers, animations, clips, nodes;
    text libraries; /* whole further libraries */
    int channel_count;
} dae;

/* A <source> with that id, of numbers or names that are separated by spaces. */
void dae_floats(text *to, const char *id, int stride, const char *numbers);
void dae_names(text *to, const char *id, const char *names);

/* A <geometry> whose positions, in threes, are triangles. `normals` has one for each position, or is NULL. */
void dae_triangles(dae *file, const char *id, const char *positions, const char *normals);

typedef struct dae_skin {
    const char *id, *geometry, *joints;
    const char *bind_shape, *inverse_binds; /* NULL: identities */
    const char *weights, *vcount, *v;
} dae_skin;

void dae_add_skin(dae *file, dae_skin skin);

typedef struct dae_morph {
    const char *id, *geometry, *targets, *weights;
    const char *method; /* NULL: the attribute is left out */
} dae_morph;

/* Its weights are the source "ID-weights". */
void dae_add_morph(dae *file, dae_morph morph);

typedef struct dae_channel {
    const char *target, *times, *values;
    const char *interpolations, *in_tangents, *out_tangents, *sampler_attributes; /* each may be NULL */
} dae_channel;

/* An <animation> of one channel, with the id "animation0", "animation1" and so on. Strides follow from the counts. */
void dae_add_channel(dae *file, dae_channel channel);

/* The whole file. Frees the sections. */
text dae_finish(dae *file);

/* The warnings of a load, a line each as "file:line: message". Use it as skel_import_options.user. */
void collect_warning(void *warnings, const skel_warning *warning);

/* Finishes the file and imports it as "test.dae". Fails the test if it is refused. */
skel_asset *dae_import(dae *file, const skel_import_options *options);

/* Finishes the file, and fails the test unless it is refused. */
skel_error dae_refusal(dae *file, const skel_import_options *options);

#endif
