/* What the parts of the COLLADA reader share. Each section below names the file that holds it. */
#ifndef SKEL_READER_H
#define SKEL_READER_H

#include "collada/element.h"
#include "document/axes.h"
#include "document/document.h"
#include "load/links.h"

typedef LIST(int32_t) index_list;

typedef struct reader {
    load *ld;
    document *doc;
    bool clips_only;

    links around;
    LIST(xml_file *) files; /* the model's, then those that it links to */
    map files_by_link, sids, conventions, quirks;

    /* What has been made of an element, so that each is read once however often it is used. */
    map sources, targets, scene_nodes, shapes, bindings, materials, images, channels, extras;

    LIST(struct placed_node) nodes; /* parallel to the document's */
    map nodes_by_name, skin_uses, lone_morphs, devices, nodes_by_whole_transform;
    struct triangulator *triangulator;
} reader;

/* ---- references.c ---- */

/* Reads a file, and enters it under the name that links.h has for it. */
xml_file *add_file(reader *r, input *from, const char *link);

/* The element that a URI in `from` points to, or NULL. `tag` settles which is meant where ids repeat. */
const element *find_url(reader *r, const element *from, const char *url, const char *tag);

/* The element with that tag to which an attribute points. Warns and returns NULL if there is none. */
const element *follow(reader *r, const element *from, const char *attribute_name, const char *tag);

/* The descendant with this sid that is nearest to `scope`, or NULL. */
const element *find_sid(reader *r, const element *scope, const char *sid);

/* Follows "id/sid/sid". */
const element *find_sid_path(reader *r, const element *from, const char *path);

/* The child <input> with this semantic, or NULL. */
const element *input_with(const element *of, const char *semantic);

/* Where an <input> finds its index, and how many indices the inputs of an element take between them. */
size_t input_offset(reader *r, const element *input_element);
size_t input_stride(reader *r, const element *holder);

/* Calls `visit` for each `tag` child of the root's `library` children, in every file that has been read. */
void for_each_in_library(reader *r, const char *library, const char *tag,
                         void (*visit)(reader *, const element *, void *), void *context);

/* ---- convention.c ---- */

/* The unit and up axis in which some numbers are written. */
typedef struct convention {
    float meter;
    skel_axis up;
    const xml_file *file;
} convention;

/* What the assets around an element say. Where none inside its root does, `user`, which may be NULL, has the word. */
convention convention_of(reader *r, const element *of, const convention *user);

/* The rotation from axes with this one up to the result's. */
skel_matrix axes_to_result(reader *r, skel_axis up);

/* What a number of a value is multiplied by, to be in metres. */
float unit_factor(value_kind kind, uint32_t index, float meter);

/* Where a number of a value goes when its axes are turned by `axes`, and the sign that it gets. */
uint32_t turned_index(value_kind kind, uint32_t index, const skel_matrix *axes, float *sign);

/* ---- target.c ---- */

/* An element's numbers, which a channel may drive. */
typedef struct target {
    doc_value *value;
    convention convention;
} target;

/* Makes an element's numbers, given in `written`, a value in metres. Later calls return the same. */
doc_value *add_target(reader *r, const element *of, value_kind kind, const float *numbers, uint32_t count,
                      convention written);

/* The object that some floats belong to. */
typedef struct owner {
    skel_track_kind kind;
    int index;
    const char *name;
    void *fields; /* its struct */
} owner;

/* Reads up to `count` numbers of an element, which may be NULL, into a field of the owner, multiplied by `factor`. If a
 * channel could address the element, they also become tracks. */
void read_field(reader *r, const owner *of, const element *from, float *field, uint32_t count, float factor,
                const char *name);

/* ---- source.c ---- */

/* A <source>: records of numbers or of names. */
typedef struct source {
    const element *element, *array;
    const float *numbers;
    const double *exact; /* the same with more digits, or NULL */
    const char **names;
    size_t length;         /* of the array */
    size_t count;          /* of records */
    size_t first, stride;  /* of records, in the array */
    uint32_t size;         /* of a record, by its params */
    uint32_t width;        /* the same, but with any numbers that follow the params within the stride */
    const uint32_t *slots; /* where each of `size` values is in its record; NULL if they are in order */
} source;

/* The source that an <input> points to, if it holds what is wanted. Warns and returns NULL otherwise. */
const source *number_source(reader *r, const element *input_element);
const source *name_source(reader *r, const element *input_element);

/* Value `index` of a record, or 0 past its width. */
static inline float source_number(const source *from, size_t record, uint32_t index) {
    if (index >= from->width) return 0;
    const size_t at = from->first + record * from->stride + (from->slots ? from->slots[index] : index);
    return at < from->length ? from->numbers[at] : 0;
}

/* The same with all the digits that a late time needs. */
static inline double source_time(const source *from, size_t record, uint32_t index) {
    const float rounded = source_number(from, record, index);
    if (!from->exact || rounded == 0) return rounded;
    return from->exact[from->first + record * from->stride + (from->slots ? from->slots[index] : index)];
}

/* The first `count` values of a record. They are read in place if they lie in order, and else copied to `spare`. */
static inline const float *source_record(const source *from, size_t record, uint32_t count, float *spare) {
    if (!from->slots && count <= from->size) return from->numbers + from->first + record * from->stride;
    for (uint32_t i = 0; i < count; i++) spare[i] = source_number(from, record, i);
    return spare;
}

static inline const char *source_name(const source *from, size_t record) {
    return from->names[from->first + record * from->stride + (from->slots ? from->slots[0] : 0)];
}

/* The same numbers in records of `size`, for a source that lists them one by one. */
source source_regrouped(const source *from, uint32_t size);

/* ---- exporter.c ---- */

/* Where an exporter is known to mean something other than the specification says. */
typedef struct quirks {
    bool binds_relative_to_node, inverts_transparency, writes_zero_for_solid, writes_whole_cone;
} quirks;

quirks quirks_of(reader *r, const xml_file *file);

/* ---- scene.c ---- */

/* A <node>, which instance_node may place many times. */
typedef struct scene_node {
    const element *element;
    convention convention;
    doc_stack stack;
    LIST(struct scene_node *) children;
    LIST(const element *) attachments; /* its instance_geometry, instance_light and so on */
    index_list copies;                 /* in the document, ascending */
    const element *visibility_element;
    doc_value *visibility, *whole_transform;
    bool is_read, is_being_placed, is_joint, keeps_own_scale, is_hidden;
} scene_node;

/* Nodes are placed depth first, so a node's descendants are those from it up to `end`. */
typedef struct placed_node {
    scene_node *source;
    int32_t parent, end;
} placed_node;

void read_scene(reader *r);

/* The value that shows or hides a node and its copies. Their tracks are made on first use. */
doc_value *visibility_of(reader *r, scene_node *node);

/* A matrix for channels that key the whole of a node. It follows the node's transforms, and rests as the identity. */
doc_value *whole_transform_of(reader *r, scene_node *node);

/* ---- instance.c, light.c and animation.c ---- */

/* Gives a node the mesh of an <instance_geometry> or <instance_controller>, or of a <geometry> itself. */
void add_mesh_instance(reader *r, int32_t node, const element *instance);

void add_light_or_camera(reader *r, int32_t node, const element *instance);

void read_clips(reader *r, const char *default_name);

/* ---- labels.c ---- */

/* Reads what every <asset> says of who made the file. */
void read_credits(reader *r);

/* Notes that an element, which may be NULL, has become a part of the document, and in a conversion keeps its name and
 * its <extra> children. */
void label_element(reader *r, const element *of, label_kind kind, size_t index);

/* The same for an <animation_clip>, whose extras are returned. */
const char *extras_of(reader *r, const element *of);

/* In a conversion, names all that the document has not taken from the file. */
void report_unused(reader *r);

/* ---- material.c and texture.c ---- */

typedef struct read_material {
    int32_t index;
    const char *texcoords[SKEL_MAP_COUNT]; /* the label of each map's UV set, or NULL */
    bool states_sides;                     /* its effect says whether it is double-sided */
} read_material;

/* A NULL element gives the default material. */
const read_material *material_of(reader *r, const element *material, bool double_sided);

/* Where the names in one use of an effect are looked up. */
typedef struct effect_scope {
    const element *instance, *technique;
} effect_scope;

/* The <setparam> or <newparam> with this name, or NULL. */
const element *find_parameter(reader *r, const effect_scope *scope, const char *name);

/* Fills in a map's image, sampling and UV transform from a <texture>. */
void read_texture(reader *r, const effect_scope *scope, const element *texture, skel_map *out);

/* ---- channel.c and sampler.c ---- */

/* Warns and returns NULL if it drives nothing. */
const doc_channel *read_channel(reader *r, const element *of);

/* Where a clip has matrix keys for the whole of a node, adds channels that undo the node's own transforms. */
void cancel_replaced_transforms(reader *r, doc_clip *clip);

/* Reads a sampler as a curve of up to `most` numbers. Warns and returns false if it has no usable key. */
bool read_sampler(reader *r, const element *sampler, uint32_t most, curve *out, const element **output);

#endif
