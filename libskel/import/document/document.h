/* A document: what a source file says, in metres with Y up, with references resolved and nothing of its format left.
 *
 * It lives in its load's memory. motion.h evaluates it exactly, and bake turns it into an asset. */
#ifndef SKEL_DOCUMENT_H
#define SKEL_DOCUMENT_H

#include "document/curve.h"
#include "document/mesh.h"

enum { MOST_NODES = 1000000, PART_TO_BE_FOUND = -2 };

typedef enum value_kind {
    VALUE_NUMBERS,    /* anything that is no transform */
    VALUE_TRANSLATE,  /* x y z */
    VALUE_ROTATE,     /* an axis, and an angle in degrees */
    VALUE_QUATERNION, /* x y z w, of any length */
    VALUE_SCALE,      /* x y z */
    VALUE_MATRIX,     /* three rows of four, and perhaps a fourth that does not count */
    VALUE_LOOKAT,     /* eye, point of interest, up */
    VALUE_SKEW        /* an angle in degrees, the axis that points slide along, and the axis that says how far */
} value_kind;

/* Numbers that channels can drive. Whatever shares a value moves together, as the copies of an instanced node do. */
typedef struct doc_value {
    value_kind kind;
    uint32_t count;
    const float *numbers;
    bool is_driven;      /* by a channel of some clip */
    bool is_keyed_alone; /* an angle whose format defines it to move on its own between keys, even linear ones */
} doc_value;

/* A curve that replaces curve.size numbers of a value, from `first` on. */
typedef struct doc_channel {
    const doc_value *target;
    uint32_t first;
    curve curve;
    place place;
} doc_channel;

/* A local transform as a product of values, of which the last acts first. */
typedef struct doc_stack {
    const doc_value *const *values;
    size_t count;
    const struct doc_stack *cancel_scale_of; /* the parent's stack, if its scale is not to be inherited */
} doc_stack;

typedef struct doc_node {
    const char *name;
    int32_t parent; /* an earlier node, or SKEL_NONE */
    bool is_bone, is_hidden;
    bool is_joint;   /* it is to be posed even if it is no bone and no clip moves it */
    bool is_dropped; /* from the asset, with all that is below it */
    const doc_stack *stack;
    skel_transform rest;
    skel_matrix model_from_rest;
    place place;
} doc_node;

/* A float track, which is one number of a value times a factor. Bake keeps the morph weights and what is driven. */
typedef struct doc_track {
    skel_track track;
    const doc_value *value;
    uint32_t index;
    float factor;
    bool is_kept; /* even if no clip drives it */
} doc_track;

/* How a clip from a further file sees the model: what stands in for each node's stack and for each track, or NULL. */
typedef struct doc_stand_ins {
    const doc_stack **stacks;
    const doc_track **tracks;
} doc_stand_ins;

/* A further file whose keys were not kept, for want of room. */
typedef struct doc_shelved {
    /* Reads its clips again, as they were added to the model, into the current memory. */
    const struct doc_clip *(*read)(load *ld, const struct doc_shelved *self);
} doc_shelved;

typedef struct doc_clip {
    const char *name;
    double origin;    /* where the time 0 of `start`, `end` and the curves is on the file's timeline */
    float start, end; /* see clip_set_span */
    LIST(const doc_channel *) channels; /* where several drive one number, the last counts */
    const doc_stand_ins *stand_ins;     /* NULL for the model's own clips */
    const skel_clip *baked;             /* what it was read from, if that was baked and still holds */
    uint64_t baked_rest;                /* a hash of the rest pose that those keys start from */
    const char *extras;                 /* as a doc_label's */
    const struct doc_notes *notes;      /* or NULL; see notes.h */
    const struct symmetry *mirrored_by; /* NULL unless its stand-ins are the mirror image of its file's */
    const doc_shelved *shelved;         /* if so, it has no channels: see document_visit_clips */
    size_t shelved_index;               /* among that file's clips */
    bool moved_when_shelved;
    bool is_leftover; /* an empty take that an exporter left beside the real ones; such clips are their file's last */
    skel_clip_origin source;
    place place;
} doc_clip;

/* One entry of a palette. A vertex goes through `node_from_mesh`, then through the node's world matrix if it has one.
 */
typedef struct doc_entry {
    int32_t node;
    skel_matrix node_from_mesh;
} doc_entry;

typedef struct doc_instance {
    int32_t node, mesh, first_morph_track;
    const skel_binding *bindings;
    const doc_entry *entries;   /* as many as the mesh's entry_count */
    const doc_entry *placement; /* applied after skinning, or NULL */
    const doc_entry *bind; /* with no node: where a skinned mesh was when it was bound; NULL if the file does not say */
} doc_instance;

typedef struct doc_material {
    const char *name;
    skel_material material;
} doc_material;

/* Whom a file says it is by, and on what terms. Each is plain text, or NULL. */
typedef struct doc_credit {
    const char *copyright, *author, *title, *license, *source;
} doc_credit;

typedef struct credit_field {
    const char *key; /* in a .skel file, and in glTF */
    size_t offset;
} credit_field;

/* The copyright first. They end with one that has no key (credit.c). */
extern const credit_field credit_fields[];

static inline const char **credit_text(doc_credit *credit, const credit_field *field) {
    return (const char **)((char *)credit + field->offset);
}

/* Skins are numbered as the instances that have them. */
typedef enum label_kind {
    LABEL_FILE,
    LABEL_ASSET,
    LABEL_SCENE,
    LABEL_NODE,
    LABEL_MESH,
    LABEL_SKIN,
    LABEL_MATERIAL,
    LABEL_IMAGE,
    LABEL_LIGHT,
    LABEL_CAMERA
} label_kind;

/* What a file says of one of its parts that plays no part in playback, and that a conversion carries over. */
typedef struct doc_label {
    label_kind kind;
    size_t index;
    const char *name;   /* of a part that has none elsewhere in the document, or NULL */
    const char *extras; /* the text of a JSON value, or NULL */
} doc_label;

/* A section of an asset that is made or passed on as it is. */
typedef struct doc_section {
    char tag[4];
    uint32_t flags;
    const void *bytes;
    size_t size;
} doc_section;

typedef struct document {
    const char *path;
    /* If so, all is mirrored, except the values of stacks and their channels: see transform_mirror. */
    bool is_left_handed;
    LIST(doc_node) nodes;
    LIST(doc_track) tracks;
    LIST(doc_clip) clips;
    LIST(doc_mesh *) meshes;
    LIST(doc_instance) instances;
    LIST(doc_material) materials;
    /* In a conversion from glTF, what else the file says: see gltf/origin.h. Materials past the list's end have none.
     */
    const struct gltf_origin *origin;
    LIST(const struct material_origin *) material_origins;
    LIST(skel_image) images;
    LIST(skel_light) lights;
    LIST(skel_camera) cameras;
    LIST(doc_credit) credits; /* of each file and contributor */
    LIST(doc_label) labels;   /* only in a conversion */
    LIST(doc_section) sections;
    int32_t *body; /* for each skel_body_part: a node, SKEL_NONE, or PART_TO_BE_FOUND; NULL if they all are */
} document;

/* Appends a node, and works out its rest transforms. Returns its index. */
int32_t document_add_node(load *ld, document *doc, doc_node node);

/* `numbers` must live as long as the load. */
doc_value *document_new_value(load *ld, value_kind kind, const float *numbers, uint32_t count);
doc_value *document_matrix_value(load *ld, skel_matrix matrix);

/* A solid, light grey Lambert material without textures. */
void material_set_defaults(skel_material *material);

/* Makes the normals that meshes lack, and the tangents that their materials need. */
void document_complete_meshes(load *ld, document *doc);

/* Where a skinned mesh was when it was bound. */
skel_matrix instance_model_from_mesh(const document *doc, const doc_instance *instance);

/* Makes a clip run between two times of its file's timeline. Its channels must be complete. If it starts late, it gets
 * a new origin and curves that count from there, so that floats hold its times as well as any other's (timeline.c). */
void clip_set_span(load *ld, doc_clip *clip, double start, double end);

/* The most, in seconds, that floats have moved a key of a long clip. The second warns if it shows (timeline.c). */
double clip_time_rounding(load *ld, const doc_clip *clip);
void clip_check_times(load *ld, const doc_clip *clip);

/* When a key of one of the clip's curves is, on the file's timeline. */
static inline double clip_key_time(const doc_clip *clip, const curve *keys, uint32_t key) {
    return keys->exact_times ? keys->exact_times[key] : clip->origin + keys->times[key];
}

/* Renames each clip from `first` on whose name is in `taken` or is an earlier clip's, after `stem` or, if that is NULL,
 * after itself. Enters them all in `taken` (clip_names.c). */
void document_name_clips_apart(load *ld, document *doc, size_t first, const char *stem, map *taken);

/* Adds copies of another document's credits (credit.c). */
void document_add_credits(load *ld, document *doc, const document *other);

/* All the credits as one, in which each text has every distinct one of its kind, a line each (credit.c). */
doc_credit document_credit(load *ld, const document *doc);

/* The first node of that name. Else fails with a message that starts with `what` and has the nearest name. */
int32_t document_node_named(load *ld, const document *doc, const char *name, place where, const char *what);

/* Says which node is a part of the body, or with SKEL_NONE that none is. */
void document_set_part(load *ld, document *doc, int part, int32_t node);

/* Where a node stays in a clip that has no channel for it. */
skel_transform rest_in_clip(const document *doc, const doc_clip *clip, size_t node);

/* What moves a node, or a track, in a clip. */
static inline const doc_stack *clip_stack(const document *doc, const doc_clip *clip, size_t node) {
    const doc_stack *stand_in = clip->stand_ins ? clip->stand_ins->stacks[node] : NULL;
    return stand_in ? stand_in : doc->nodes.items[node].stack;
}

static inline const doc_track *clip_track(const document *doc, const doc_clip *clip, size_t track) {
    const doc_track *stand_in = clip->stand_ins ? clip->stand_ins->tracks[track] : NULL;
    return stand_in ? stand_in : &doc->tracks.items[track];
}

/* Whether some clip drives a value of the stack. */
bool stack_is_driven(const doc_stack *stack);

#endif
