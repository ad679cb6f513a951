/* What the parts of the glTF reader share. */
#ifndef SKEL_GLTF_READER_H
#define SKEL_GLTF_READER_H

#include "gltf/json/parsed.h"
#include "gltf/origin.h"
#include "gltf/pointers.h"
#include "load/links.h"

/* A JSON value, or none, with the top-level object that it is in. The parser keeps no lines, so messages name that. */
typedef struct item {
    const parsed *json;
    const char *list;
    size_t index;
} item;

/* A part of the document whose properties a pointer can name. */
typedef struct track_owner {
    skel_track_kind kind;
    int32_t index;
    item source;
    const char *name;
} track_owner;

typedef struct gltf_reader {
    load *ld;
    document *doc;
    place file;
    bool clips_only, needs_newer_meshopt;
    links around;

    parsed_text text;
    item root;
    byte_range binary_chunk;
    LIST(byte_range) data_uris; /* lifted out of the text */
    LIST(byte_range) held;      /* files and decoded URIs */
    size_t bytes_seen;          /* of the file and of the buffers that have been opened */
    uint64_t morphed_vertices;  /* how many the morph targets so far have visited */
    map made;                   /* what has been made of each JSON value or accessor, by a name for the purpose */

    struct accessor *accessors; /* for each of the file's; of size 0 until it is read */

    float meter;
    skel_matrix axes;                      /* from the file's to the result's */
    int32_t *node_numbers;                 /* for each of the file's nodes, the document's or SKEL_NONE */
    doc_value *(*targets)[PROPERTY_COUNT]; /* for each of the file's nodes */

    LIST(track_owner) owners;
    map pointed;         /* what each JSON pointer of an animation drives */
    gltf_origin *origin; /* NULL unless the model is being converted */

    LIST(uint32_t) vertex_numbers; /* all zero, except while a mesh is being read */
} gltf_reader;

/* ---- item.c. A value of the wrong type counts as absent, with a warning. ---- */

static inline item member(item of, const char *key) {
    return (item){parsed_member(of.json, key), of.list, of.index};
}

static inline size_t length_of(item array) {
    return array.json && array.json->kind == PARSED_ARRAY ? array.json->count : 0;
}

static inline item element_at(item of, size_t index) {
    return (item){of.json && index < length_of(of) ? &of.json->inner[index] : NULL, of.list, of.index};
}

static inline item extension(item of, const char *name) {
    return member(member(of, "extensions"), name);
}

#define FOR_MEMBERS(each, of) for (const parsed *each = NULL; (each = parsed_next_member((of).json, each));)

static inline bool is_object(item of) {
    return parsed_is(of.json, PARSED_OBJECT);
}

static inline bool is_number(item of) {
    return parsed_is(of.json, PARSED_INTEGER) || parsed_is(of.json, PARSED_REAL);
}

/* 0 if it is no number. */
static inline double as_number(item of) {
    return !is_number(of) ? 0 : of.json->kind == PARSED_REAL ? of.json->real : (double)of.json->integer;
}

static inline bool is_size(item of) {
    const double number = as_number(of);
    return is_number(of) && number >= 0 && number <= UINT32_MAX && number == (uint32_t)number;
}

/* NULL if it is no string. */
static inline const char *as_string(item of) {
    return parsed_is(of.json, PARSED_STRING) ? of.json->text : NULL;
}

/* An element of one of the file's top-level arrays, which for this purpose include "lights". */
item listed_item(const gltf_reader *r, const char *list, size_t index);
size_t listed_count(const gltf_reader *r, const char *list);

/* The element of `list` whose index `reference` holds. If there is none such, it is absent, with a warning. */
item referent(gltf_reader *r, item reference, const char *list);

/* A whole number from 0 to 2^32. Fails on any other. */
size_t size_or(gltf_reader *r, item of, const char *key, size_t fallback);

float number_or(gltf_reader *r, item of, const char *key, float fallback);

/* Overwrites `out` with an array of just `count` numbers, if the key has one. Returns whether it did. */
bool read_numbers(gltf_reader *r, item of, const char *key, float *out, size_t count);

/* These strings live as long as the load. */
const char *string_or(item of, const char *key, const char *fallback);

/* The object's name, or else its index. */
const char *item_name(gltf_reader *r, item of);

/* Which of `words` the key's string is, or SKEL_NONE. */
int choice_of(item of, const char *key, const char *const *words, size_t count, int fallback);

/* Messages that begin with an item, as "accessors[3] ...". */
#define WARN(r, code, of, format, ...)                                                                                 \
    load_warn((r)->ld, code, (r)->file, "%s[%zu] " format, (of).list, (of).index, __VA_ARGS__)
#define FAIL(r, of, format, ...)                                                                                       \
    load_fail((r)->ld, SKEL_ERROR_DATA, (r)->file, "%s[%zu] " format, (of).list, (of).index, __VA_ARGS__)

/* ---- container.c ---- */

/* Parses the JSON, and finds a GLB's binary chunk. */
void read_container(gltf_reader *r, input *from);

/* ---- extensions.c ---- */

/* Refuses a file that requires what is not read, and warns of what is ignored or lost. */
void check_extensions(gltf_reader *r);

/* ---- buffer.c and meshopt.c ---- */

/* Stands in for a data URI that has been lifted out of the text, and is followed by its number. */
#define LIFTED_URI "data:#"

/* Reads a whole file, and holds it until release_buffers. */
byte_range read_whole_input(gltf_reader *r, input *from);

/* Room for data that is being unpacked, which is held likewise. */
unsigned char *hold_bytes(gltf_reader *r, size_t count, size_t size);

/* Gives back the memory of the file, its items and its buffers. Embedded images move out first. */
void release_buffers(gltf_reader *r);

/* Returns false if the URI is not a data URI. */
bool read_data_uri(gltf_reader *r, item owner, const char *uri, byte_range *out);

/* The bytes of the buffer view that `user` names. */
byte_range view_bytes(gltf_reader *r, item user, size_t *stride);

byte_range unpack_meshopt(gltf_reader *r, item packing, byte_range packed);

/* ---- accessor.c ---- */

/* An array that has been checked against its buffer, with any sparse elements in place. */
typedef struct accessor {
    item source;
    const unsigned char *bytes;
    size_t count, stride;
    component type;
    uint32_t size; /* components in an element */
    bool is_normalized;
    unsigned char *own_bytes; /* of a sparse one */
} accessor;

/* An accessor as the JSON describes it, with zeros for its bytes. */
accessor accessor_shape(gltf_reader *r, item source, uint32_t size);

/* NULL if the key is absent, or with a warning if it names no accessor of `least` to `most` components. */
const accessor *accessor_of(gltf_reader *r, item user, const char *key, uint32_t least, uint32_t most);

/* The same for one that is not kept, as the many sparse ones of morph targets must not be. Its sparse elements are not
 * in place until it is completed. Close `out` in any case. */
const accessor *accessor_open(gltf_reader *r, item user, const char *key, uint32_t size, accessor *out);
void accessor_complete(gltf_reader *r, accessor *opened);
void accessor_close(gltf_reader *r, accessor *opened);

typedef struct sparse_elements {
    accessor values;
    uint32_t *places; /* of each value, for the caller to release */
} sparse_elements;

/* Those that a sparse accessor lists. */
sparse_elements accessor_sparse_elements(gltf_reader *r, const accessor *of);

/* Which elements to read: these, or if `indices` is NULL, the first `count`. They must exist. */
typedef struct selection {
    const uint32_t *indices;
    size_t count;
} selection;

/* Writes each element's components, times `factor`, at intervals of `stride` floats. Numbers that are huge or not
 * finite become 0, and then the result is false. */
bool accessor_floats(gltf_reader *r, const accessor *from, selection which, float factor, float *out, size_t stride);

/* The same for an accessor that must have unsigned integers, which are packed tightly. */
void accessor_integers(gltf_reader *r, const accessor *from, selection which, uint32_t *out);

/* ---- draco.c ---- */

typedef struct unpacked_primitive {
    accessor indices;
    map attributes; /* accessors, by name */
} unpacked_primitive;

/* NULL if the primitive is to be read from its own accessors. */
const unpacked_primitive *unpack_draco(gltf_reader *r, item primitive);

/* ---- texture.c and glossiness.c ---- */

/* The document's image for one of the file's. */
int32_t image_of(gltf_reader *r, item source);

/* Sets a map's image and sampler. Returns false if the texture is absent or has no image. */
bool read_texture_map(gltf_reader *r, item texture, skel_map *out);

/* Sets the colours of a material from its specular-glossiness extension. */
void read_glossiness(gltf_reader *r, item surface, skel_material *material);

/* ---- origin.c. These do nothing unless the model is being converted. ---- */

void begin_origin(gltf_reader *r);

/* Reads all that a value refers to, so that it can be written as it is. `key` is its name in its parent. */
void read_referents(gltf_reader *r, item value, const char *key);

/* The same for the extensions of the whole file. */
void finish_origin(gltf_reader *r);

/* ---- labels.c ---- */

void read_credit(gltf_reader *r);

/* Notes that an object has become a part of the document, and in a conversion keeps its name and extras. */
void keep_label(gltf_reader *r, item of, label_kind kind, size_t index);

/* The same for an animation, whose extras are returned. */
const char *keep_extras(gltf_reader *r, item of);

/* In a conversion, names all that the document has not taken from the file. */
void report_losses(gltf_reader *r);

/* ---- nodes.c, instance.c, mesh.c, material.c, light.c and animation.c ---- */

void read_nodes(gltf_reader *r);

/* Adds what a node of the file instances to the document's node `number`. */
void attach_mesh(gltf_reader *r, item node, int32_t number);
void attach_light(gltf_reader *r, item node, int32_t number);
void attach_camera(gltf_reader *r, item node, int32_t number);

/* A mesh, as read for a skin of some number of joints. */
typedef struct read_mesh {
    int32_t index; /* SKEL_NONE if it has nothing to draw */
    LIST(skel_binding) bindings;
} read_mesh;

const read_mesh *mesh_for_joints(gltf_reader *r, item source, size_t joint_count);
size_t morph_count_of(item mesh);

/* Reads a material, once, whether or not a mesh uses it. */
skel_binding binding_of(gltf_reader *r, item source, uint32_t uv_set_count);

/* The primitive's material, for a primitive with this many UV sets. */
skel_binding bind_material(gltf_reader *r, item primitive, uint32_t uv_set_count);

void read_animations(gltf_reader *r);

/* ---- pointer.c ---- */

/* What a channel drives: `count` numbers of a value from `first` on, of which the accessor has `size` an element. */
typedef struct channel_target {
    doc_value *value;
    uint32_t first, count, size;
    bool is_angle; /* the keys are one angle, and the value is its cosine and sine */
    bool is_flag;  /* any key but 0 means 1 */
} channel_target;

/* Adds the tracks for the properties that pointers name, or that the clips of further files might drive. */
void add_pointer_tracks(gltf_reader *r);

/* Both return why the target cannot be played, or NULL. */
const char *target_in_node(gltf_reader *r, size_t node, property driven, channel_target *out);
const char *follow_pointer(gltf_reader *r, const char *pointer, channel_target *out);

/* Keys of an angle, as keys of its cosine and sine. */
curve curve_of_turn(load *ld, const curve *angles);

#endif
