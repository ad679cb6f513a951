/* What the parts of the glTF writer share. */
#ifndef SKEL_GLTF_WRITER_H
#define SKEL_GLTF_WRITER_H

#include "bake/lane.h"
#include "gltf/origin.h"

#include <skel/convert.h>

/* A node of the file that plays one of the document's. Shear needs two: `outer`, and `node` inside it. */
typedef struct follower {
    int32_t source, outer, node;
} follower;

typedef struct written_node {
    int32_t parent, root;
    json_t *json;
} written_node;

typedef LIST(unsigned char) byte_list;

typedef enum spooled_list { SPOOLED_ACCESSORS, SPOOLED_VIEWS, SPOOLED_ANIMATIONS, SPOOLED_LISTS } spooled_list;

/* The animations that have left the tree and the buffer. */
typedef struct spool {
    struct spooled {
        size_t model_count, count; /* of the items that are the model's, and of the others in `text` */
        byte_list text;            /* all of them, with commas between */
    } lists[SPOOLED_LISTS];
    size_t model_bytes, model_charge; /* of the buffer and of the tree, without animations */
    byte_list bytes;
} spool;

/* An object of the file that tracks can drive. One of the document's may have several. */
typedef struct written_owner {
    skel_track_kind kind;
    size_t source; /* the document's */
    int32_t index; /* the file's */
    json_t *json;
    float gain; /* a material's strength of emission, or a light's intensity over the document's */
} written_owner;

typedef struct gltf_writer {
    load *ld;
    const document *doc;
    const skel_convert_options *options;
    place file;
    map made; /* what has been written for each part of the document, by a name for the purpose */

    json_t *root;
    byte_list buffer;
    map times; /* the accessors of key times in the tree, by a hash */
    spool spool;

    struct written_mesh *meshes; /* for each of the document's */
    rig joints;
    joint_finder finder;
    float *tolerances; /* for each clip */
    bool *is_split;    /* for each of the document's nodes */

    LIST(written_node) nodes;
    LIST(follower) followers; /* one for each of the document's nodes, and then any copies */
    int32_t *instance_nodes;  /* where each of the document's instances went, or SKEL_NONE */
    size_t instance_count;    /* that went somewhere */
    const bool *is_bare;      /* for each of the document's nodes, whether its meshes are left out */
    LIST(written_owner) owners;
    const float *brightest; /* the most that each of the document's materials emits in any clip */
    bool needs_one_root;
    bool needs_all_digits; /* for a number in some extras */
} gltf_writer;

/* Reports something that glTF cannot hold. */
#define LOSE(w, ...) load_warn((w)->ld, SKEL_WARNING_LOST, (w)->file, __VA_ARGS__)

/* ---- json.c. A new JSON value may be NULL, and must be handed over before anything else can fail. ---- */

/* Both take over `value`, and return it. */
json_t *put_value(gltf_writer *w, json_t *object, const char *key, json_t *value);
json_t *append_value(gltf_writer *w, json_t *object, const char *list, json_t *value);

void put_index(gltf_writer *w, json_t *object, const char *key, size_t index);
void put_number(gltf_writer *w, json_t *object, const char *key, double number);

/* Leaves the key out if the numbers equal `usual`, which may be NULL. */
void put_numbers(gltf_writer *w, json_t *object, const char *key, const float *numbers, size_t count,
                 const float *usual);

/* A JSON string, even if `text` is not UTF-8. */
json_t *new_text(gltf_writer *w, const char *text);

/* The object under a key, which is added if need be. The second also lists the extension as used. */
json_t *object_in(gltf_writer *w, json_t *object, const char *key);
json_t *extension_in(gltf_writer *w, json_t *object, const char *name);

/* Names an extension, once, in "extensionsUsed" or "extensionsRequired". The name must last. */
void declare_extension(gltf_writer *w, const char *list, const char *name);

/* An element of one of the file's top-level arrays. */
json_t *listed_object(const gltf_writer *w, const char *list, size_t index);

/* Appends an object to one of the arrays of `holder`, and writes its index. `name` may be NULL. */
json_t *add_object(gltf_writer *w, json_t *holder, const char *list, const char *name, int32_t *index);

/* ---- labels.c ---- */

/* Writes the credit and the labels of the whole file. This comes before any other label. */
void write_asset(gltf_writer *w);

/* Warns of the notes and sections that are left out. */
void name_unwritten(gltf_writer *w);

/* Gives an object the name and extras that a part of the document has, if any. */
void put_label(gltf_writer *w, json_t *object, label_kind kind, size_t index);

/* `text` may be NULL. */
void put_extras(gltf_writer *w, json_t *object, const char *text);

/* An object's extras, to be added to. */
json_t *extras_in(gltf_writer *w, json_t *object);

/* ---- output.c ---- */

/* Appends bytes to the buffer, and returns their view. */
int32_t add_view(gltf_writer *w, byte_range bytes);

typedef enum accessor_use { FOR_ATTRIBUTE, FOR_POSITIONS, FOR_INDICES, FOR_TIMES, FOR_OTHER } accessor_use;

/* Both write `count` elements of `size` tightly packed numbers, and return the accessor. */
int32_t add_floats(gltf_writer *w, const float *numbers, size_t count, uint32_t size, accessor_use use);
int32_t add_integers(gltf_writer *w, const uint32_t *numbers, size_t count, uint32_t size, accessor_use use);

/* `length` vectors of three floats, which are zero but for the `count` at `places`. Those are fewer, and ascend. */
int32_t add_sparse_vectors(gltf_writer *w, const float *vectors, const uint32_t *places, size_t count, size_t length);

/* Flags for jansson. */
static inline size_t number_format(const gltf_writer *w) {
    return JSON_REAL_PRECISION(w->needs_all_digits ? (size_t)DOUBLE_DIGITS : FLOAT_DIGITS);
}

/* The tree and the buffer as a file, in the load's memory. The pieces of text in `members` are more of the root
 * object, and start with a comma. */
byte_range finish_file(gltf_writer *w, const byte_range *members, size_t piece_count);

/* ---- spool.c ---- */

/* Notes that the model is complete, and that only animations follow. */
void spool_begin(gltf_writer *w);

/* Whether the tree holds so many animations that it is time to move them out. */
bool spool_is_due(const gltf_writer *w);
void spool_animations(gltf_writer *w);

/* The whole file, once all of its animations are spooled. */
byte_range spool_finish_file(gltf_writer *w);

/* ---- mesh.c ---- */

typedef struct written_mesh {
    json_t *geometry;       /* holds its "primitives", without materials */
    LIST(uint32_t) entries; /* those that are joints of its skins, in order */
} written_mesh;

/* Writes the arrays of every mesh. */
void write_geometry(gltf_writer *w);

/* A mesh of the file with the instance's geometry and materials. */
int32_t mesh_for_instance(gltf_writer *w, const doc_instance *instance);

/* ---- material.c, image.c and light.c ---- */

int32_t material_for_binding(gltf_writer *w, const skel_binding *binding);

/* A texture that shows an image of the file with a map's sampler. Warnings name `owner`. */
int32_t texture_for(gltf_writer *w, int32_t image, const skel_map *from, const char *owner);

/* Gives an image of the file the label of one of the document's. */
void label_image(gltf_writer *w, int32_t image, int32_t source);

/* These return an image of the file, or SKEL_NONE with a warning. */
int32_t copied_image(gltf_writer *w, const skel_image *source, bool allows_extensions);
int32_t normal_image(gltf_writer *w, int32_t image, skel_bump kind);

/* The diffuse image, or white if that is SKEL_NONE, with the opacity that a material's transparent image gives. Writes
 * whether the result is SKEL_OPACITY_SOLID, SKEL_OPACITY_MASK or SKEL_OPACITY_BLEND. */
int32_t image_with_opacity(gltf_writer *w, int32_t diffuse, const skel_material *material, skel_opacity *mode);

/* Brings the numbers of colours into the range from 0 to 1, and names their owner if that changes them. */
void clamp_color(gltf_writer *w, float *numbers, size_t count, const char *owner);

/* The opacity of a COLLADA material whose transparent map has this value. */
float opacity_for(const skel_material *material, const float transparent[4]);

void write_lights_and_cameras(gltf_writer *w);

/* ---- carried.c ---- */

void carry_material(gltf_writer *w, json_t *object, const material_origin *origin);
void write_carried_attributes(gltf_writer *w, const doc_mesh *mesh, json_t *attributes);
void carry_mesh(gltf_writer *w, int32_t index, const mesh_origin *origin);

/* Copies the extensions of the whole file and its nodes, once all that they may refer to is written. */
void carry_file(gltf_writer *w);

/* ---- nodes.c and skin.c ---- */

void write_nodes(gltf_writer *w);
void write_instances(gltf_writer *w);
void write_scene(gltf_writer *w);

/* Adds a node that does not move, or two if `local` has shear, and returns the inner one. `local` may be NULL. */
int32_t add_fixed_node(gltf_writer *w, const char *name, int32_t parent, const skel_matrix *local);

/* Adds a node that moves as the document's node `source` does. */
int32_t add_follower(gltf_writer *w, const char *name, int32_t parent, int32_t source);

/* The skin for an instance that has influences. */
int32_t skin_for_instance(gltf_writer *w, const doc_instance *instance);

/* Marks the bones of skeletons that have no mesh as joints. */
void write_bare_skins(gltf_writer *w);

/* ---- animation.c and compare.c ---- */

void write_animation(gltf_writer *w, size_t clip_index);

/* Reads back a file whose animations are the clips from `first_clip` on, and returns the farthest that it puts a node
 * or vertex from where the document has it. */
float compare_with_source(gltf_writer *w, byte_range file, size_t first_clip);

#endif
