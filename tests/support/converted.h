/* Converts one file at a time, and keeps the result until the next. Tests that use it run in a temporary folder. */
#ifndef TEST_CONVERTED_H
#define TEST_CONVERTED_H

#include "support/folder.h"
#include "support/loaded.h"

#include <jansson.h>
#include <skel/convert.h>

typedef struct converted {
    skel_gltf *file;
    json_t *json;
    text warnings;
    posed *now; /* the result, loaded from "out.glb" */
} converted;

/* Both fail the test if the file is refused. convert_dae saves it as "in.dae". Either set of options may be NULL. */
const converted *convert_path(const char *path, const skel_import_options *options,
                              const skel_convert_options *conversion);
const converted *convert_dae(dae *file, const skel_import_options *options, const skel_convert_options *conversion);

/* The value at a path such as "nodes/0/name", or NULL. */
json_t *value_at(const json_t *from, const char *path);
#define number_at(from, path) json_number_value(value_at(from, path))
#define string_at(from, path) json_string_value(value_at(from, path))

/* Compares the value at a path with compact JSON in which ' stands for ". */
void assert_json(const converted *result, const char *path, const char *expected);

/* The floats of an accessor, given its index as JSON. */
const float *accessor_data(const converted *result, const json_t *index, int *count);

#endif
