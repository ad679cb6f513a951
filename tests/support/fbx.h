/* Writes small FBX files in memory, and imports them in each of the format's forms. */
#ifndef TEST_FBX_H
#define TEST_FBX_H

#include "support/fbx_binary.h"
#include "support/loaded.h"

/* The insides of a file's sections. A zeroed one is an empty scene in metres with Y up. */
typedef struct fbx {
    text header, settings, definitions, objects, connections, takes;
    int last_id;
    int stack, layer; /* the last ones */
} fbx;

#define PROPERTY(name, values) "P: \"" name "\", \"\", \"\", \"A\"," values "\n"

/* Returns its id. It is connected to `target` unless that is 0. */
int fbx_object(fbx *file, const char *record, const char *name, const char *subclass, int target,
               const char *properties, const char *body);
#define fbx_node(file, name, parent, properties) fbx_object(file, "Model", name, "Null", parent, properties, "")

/* `property` may be NULL. */
void fbx_connect(fbx *file, int source, int target, const char *property);

/* A record with an array of numbers that have commas between them. It lasts for the next eight calls. */
const char *fbx_array(const char *name, const char *numbers);

/* A mesh on a node. `body` holds any further records. */
int fbx_mesh(fbx *file, int node, const char *points, const char *polygons, const char *body);

/* A stack with its lowest layer, and a further layer of the last stack. */
void fbx_stack(fbx *file, const char *name, double start, double end);
void fbx_layer(fbx *file, const char *properties);

enum {
    KEYS_STEP = 0x2,
    KEYS_STEP_NEXT = 0x102,
    KEYS_LINEAR = 0x4,
    KEYS_AUTO = 0x108,
    KEYS_TCB = 0x208,
    KEYS_USER = 0x408
};

/* All keys have the same attributes. */
typedef struct fbx_keys {
    const char *seconds, *values;
    uint32_t flags; /* 0 for linear */
    float numbers[3];
    int weights[2]; /* in ten-thousandths, in place of the third number */
    const char *body;
} fbx_keys;

/* In the last layer. `axis` is 'X', 'Y' or 'Z'. Returns the curve node, to which fbx_curve adds further curves. */
int fbx_animate(fbx *file, int object, const char *property, char axis, fbx_keys keys);
void fbx_curve(fbx *file, int curve_node, char axis, fbx_keys keys);

/* These free what they are given. */
text fbx_finish(fbx *file);
text fbx_in_form(text *ascii, fbx_form form);

/* The form of the tests that are running. Its version is 0 for ASCII. */
extern fbx_form current_form;
bool next_form(int *position);

posed *load_fbx(fbx *file, const skel_import_options *options);
skel_error refuse_fbx(fbx *file);

/* For `main`: runs the tests once for each form. */
#define RUN_IN_EACH_FORM(tests)                                                                                        \
    int failures = 0;                                                                                                  \
    for (int form = 0; next_form(&form);) failures += cmocka_run_group_tests(tests, NULL, NULL);                       \
    return failures

#endif
