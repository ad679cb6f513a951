/* What the parts of the FBX reader share, as they turn objects into a document. */
#ifndef SKEL_FBX_READER_H
#define SKEL_FBX_READER_H

#include "document/document.h"
#include "fbx/object.h"
#include "load/links.h"
#include "repair/triangulate.h"

/* The times of a curve's keys, as a `curve` has them. */
typedef struct key_times {
    size_t count;
    double origin;
    float *seconds;
    double *exact; /* NULL unless they reach LATE_TIME */
} key_times;

typedef struct fbx_reader {
    load *ld;
    object_graph *graph;
    fbx_file *file;
    document *doc;
    bool clips_only;
    links around;

    float meter;
    skel_matrix axes; /* from the file's to the result's */
    double ticks_per_second;
    bool is_from_blender;

    map animated;   /* what the layers have for a property, by its object and name */
    map images;     /* their indices, by file name */
    map embedded;   /* the videos that have their image's bytes, by file name */
    object unbound; /* the material of polygons that have none */
    triangulator *triangulator;

    /* The last curve's times, which the next mostly has too. */
    fbx_value last_ticks;
    key_times last_times;
} fbx_reader;

/* What a model is made into. */
typedef struct fbx_node {
    object *model;
    const struct fbx_node *parent;
    const char *name;
    int32_t index;

    /* For the children, which may inherit scale in other ways than a matrix product does: see transform.c. */
    const doc_value *scale; /* NULL if it is always 1 */
    bool is_scale_uneven;
    doc_stack inherited_scale;
} fbx_node;

/* ---- nodes.c and transform.c ---- */

void read_models(fbx_reader *r);

/* The node's local transform. `turn` is applied before all else, and may be NULL. */
const doc_stack *read_transform(fbx_reader *r, fbx_node *node, bool is_bone, const doc_value *turn);

/* From the space of a node's mesh to the node's own. */
skel_matrix geometric_transform(fbx_reader *r, const object *model);

/* ---- user.c ---- */

/* `name` is what the tracks are named after. */
void add_user_tracks(fbx_reader *r, const object *of, const char *name);
void label_object(fbx_reader *r, const object *of, label_kind kind, size_t index);

/* ---- device.c ---- */

/* The rotation from a node whose -Z its light or camera would point along, to the file's. NULL if it needs none. */
const doc_value *device_turn(fbx_reader *r, const object *device);

/* `name` is what its tracks are named after. */
void add_device(fbx_reader *r, const object *device, int32_t node, const char *name);

/* ---- material.c and texture.c ---- */

typedef struct fbx_material {
    int32_t index;
    byte_range uv_sets[SKEL_MAP_COUNT]; /* the name of the one that each map uses */
} fbx_material;

const fbx_material *material_from(fbx_reader *r, object *material);

/* Says so without reading the material. */
bool has_bump_texture(const object *material);

void list_embedded_images(fbx_reader *r);

/* Gives a map the texture's image and placement, and writes the name of its UV set. Returns whether it has an image. */
bool apply_texture(fbx_reader *r, object *texture, skel_map *out, byte_range *uv_set);

#endif
