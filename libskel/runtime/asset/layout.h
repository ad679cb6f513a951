/* The layout of an asset's block, which bake writes and the runtime reads. It holds offsets and no pointers. */
#ifndef SKEL_LAYOUT_H
#define SKEL_LAYOUT_H

#include <skel/asset.h>

/* An array that lies `offset` bytes after the span itself, so that any part of a block can be copied elsewhere. A
 * string's count includes its final NUL. */
typedef struct span {
    int32_t offset;
    uint32_t count;
} span;

static inline const void *span_items(const span *array) {
    return (const char *)array + array->offset;
}

static inline const void *span_items_or_null(const span *array) {
    return array->count ? span_items(array) : NULL;
}

/* What the span `from` must hold to point to an array. */
static inline span span_to(const span *from, const void *items, size_t count) {
    return (span){count ? (int32_t)((const char *)items - (const char *)from) : 0, (uint32_t)count};
}

#define ITEMS(type, array) ((const type *)span_items(&(array)))

/* ---- Poses ---- */

enum {
    LANES = 16,    /* joints in a block, tracks in a plane and vertices in a batch, whatever the vector width */
    ALIGNMENT = 64 /* of an asset's block and of every plane */
};

/* One component of 16 joints. */
typedef float plane[LANES];

/* Planes are in the order of skel_transform's floats. Most clips neither scale nor shear, and stop short of those. */
enum {
    PLANE_ROTATION = 0,
    PLANE_TRANSLATION = 4,
    PLANE_SCALE = 7,
    PLANE_SHEAR = 10,
    PLANES_RIGID = PLANE_SCALE,
    PLANES_SCALED = PLANE_SHEAR,
    PLANES_SHEARED = 13
};

static inline uint32_t blocks_for(uint32_t lanes) {
    return (lanes + LANES - 1) / LANES;
}

/* How many of `count` lanes fall in a block. */
static inline uint32_t lanes_in_block(uint32_t count, uint32_t block) {
    return count - block * LANES < LANES ? count - block * LANES : LANES;
}

/* The fewest planes that take in the one of this index. */
static inline uint32_t planes_through(uint32_t index) {
    return index < PLANES_RIGID ? PLANES_RIGID : index < PLANES_SCALED ? PLANES_SCALED : PLANES_SHEARED;
}

/* The value of a plane that is left out. */
static inline float plane_default(uint32_t index) {
    return index == PLANE_ROTATION + 3 || (index >= PLANE_SCALE && index < PLANE_SHEAR) ? 1.0f : 0.0f;
}

/* ---- Skeletons ---- */

/* Hashes of the names and parents of the joints, and of the names of the tracks. */
typedef struct signature {
    uint64_t joints, tracks;
} signature;

enum { NODE_IS_BONE = 1, NODE_IS_HIDDEN = 2 };

typedef struct stored_node {
    uint32_t name; /* an offset into the skeleton's names */
    uint32_t flags;
} stored_node;

/* A node that is no joint. */
typedef struct fixed_node {
    int32_t joint;
    skel_matrix joint_from_node;
} fixed_node;

typedef struct stored_track {
    uint32_t name; /* an offset into the skeleton's names */
    uint32_t kind, owner;
    uint32_t property; /* of a material, light or camera: see records.h */
    float rest;
} stored_track;

struct skel_skeleton {
    signature signature;
    uint32_t joint_count, plane_count;
    span names;   /* char */
    span nodes;   /* stored_node: the joints, breadth first, and then the rest */
    span parents; /* int32_t for each node */
    span fixed;   /* fixed_node for each node after the joints */
    span rest;    /* plane: plane_count for each block of joints */
    span tracks;  /* stored_track */
};

/* ---- Clips ---- */

enum { STREAM_ROTATION, STREAM_TRANSLATION, STREAM_SCALE, STREAM_SHEAR, STREAM_COUNT };

static inline int stream_of_plane(uint32_t index) {
    return index < PLANE_TRANSLATION ? STREAM_ROTATION : (int)(index - 1) / 3;
}

static inline uint32_t stream_size(int part) {
    return part == STREAM_ROTATION ? 4 : 3;
}

static inline uint32_t stream_first_plane(int part) {
    return part == STREAM_ROTATION ? PLANE_ROTATION : (uint32_t)(1 + 3 * part);
}

/* A stretch of a clip, which lasts until the next starts. Its bundles end where the next one's begin. */
typedef struct clip_page {
    float start;     /* in seconds; the first is 0 */
    uint32_t offset; /* into the clip's bundles; before the first page's are constants of all pages */
} clip_page;

/* A named moment or stretch of a clip: see skel_mark. */
typedef struct stored_mark {
    float from, to;
    uint32_t name; /* an offset into the clip's names */
} stored_mark;

typedef struct stored_curve {
    uint32_t name;         /* an offset into the clip's names */
    uint32_t first, count; /* in the clip's curve_keys; at least one */
} stored_curve;

/* What is known of a clip besides its keys. All zeros say that nothing is. */
typedef struct clip_notes {
    float frame_rate;
    float treadmill[2];  /* see skel_clip_treadmill */
    uint32_t root_parts; /* as skel_graph_node.root */
    uint32_t root_joint; /* counted from 1; 0 leaves it to be found */
    uint32_t reserved;
    span names;                       /* char */
    span marks[SKEL_MARK_KIND_COUNT]; /* stored_mark, in order of `from`, and within the clip */
    span curves;                      /* stored_curve */
    span curve_keys;                  /* skel_curve_key, in order of time within each curve */
} clip_notes;

struct skel_clip {
    signature signature;
    float start, duration, error;
    int32_t skeleton; /* bytes from this struct to its asset's skeleton, whose rest pose the keys start from */
    uint32_t size, joint_count, track_count, plane_count;
    uint32_t turned_count; /* the joints from this one on keep their rotations of rest */
    uint32_t whole_count;  /* and from this one on, they store no w */
    span name;
    span pages;   /* clip_page */
    span bundles; /* bytes: see clip/bundle.h */
    clip_notes notes;
};

static inline const skel_skeleton *skeleton_of_clip(const skel_clip *clip) {
    return (const skel_skeleton *)((const char *)clip + clip->skeleton);
}

/* ---- Meshes and skins ---- */

/* Sixteen neighbouring vertices. They are sorted so that they have few palette entries between them, and each such
 * entry has a plane of weights. A batch with too many has none, and is skinned vertex by vertex. */
typedef struct batch {
    uint32_t first, count; /* in batch_entries and batch_weights */
} batch;

enum { BATCH_PLANES = 6 };

/* The least and the greatest corner, as cglm has them. The first is beyond the second in an empty box. */
typedef struct stored_box {
    float corners[2][3];
} stored_box;

struct skel_mesh {
    uint32_t vertex_count, max_influences, entry_count;
    span name;
    span positions, normals, tangents, colors; /* float */
    span uvs;                                  /* float: one set after another */
    span indices, parts;
    span first_influence, influences;
    span batches, batch_entries, batch_weights;
    span batch_vertices; /* plane: for each batch, the x, y and z of its positions and then of its normals */
    span first_delta, deltas;
    span entry_boxes; /* box, for each palette entry: of the vertices that it influences, at morph weights of 0 to 1 */
};

struct skel_skin {
    uint32_t moves;
    span joints;                 /* int32_t; the one-pass palette is fastest when they ascend */
    span joint_from_mesh;        /* skel_matrix */
    span placement;              /* fixed_node, if the skinned mesh is then moved by a node */
    skel_matrix model_from_mesh; /* where a skinned mesh was when it was bound */
};

/* ---- Assets ---- */

typedef struct stored_instance {
    int32_t node, mesh, first_morph_track;
    span bindings;
    skel_skin skin;
} stored_instance;

/* These hold the properties that records.h lists, and not the public structs, so that either can grow. */
enum { MATERIAL_PROPERTIES = 169, LIGHT_PROPERTIES = 13, CAMERA_PROPERTIES = 7 };

typedef struct stored_material {
    span name;
    uint32_t properties[MATERIAL_PROPERTIES];
} stored_material;

typedef struct stored_light {
    uint32_t properties[LIGHT_PROPERTIES];
} stored_light;

typedef struct stored_camera {
    uint32_t properties[CAMERA_PROPERTIES];
} stored_camera;

typedef struct stored_image {
    span name, path, bytes;
} stored_image;

/* Data beside the fixed tables. A reader skips a section that it does not know, unless that is required. */
typedef struct section {
    char tag[4];
    uint32_t flags;
    span bytes;
} section;

#define SECTION_GRAPH "GRPH"  /* see graph/stored.h */
#define SECTION_CREDIT "CRED" /* a key and a value in turn, each ending in NUL */
#define SECTION_BODY "BODY"   /* int32_t for each skel_body_part: a joint, or SKEL_NONE */

typedef enum table_kind {
    TABLE_MESHES,
    TABLE_INSTANCES,
    TABLE_MATERIALS,
    TABLE_IMAGES,
    TABLE_LIGHTS,
    TABLE_CAMERAS,
    TABLE_KINDS
} table_kind;

/* The sizes of this release's records. A later one may append fields to them. */
#define RECORD_SIZES                                                                                                   \
    {                                                                                                                  \
        sizeof(skel_mesh), sizeof(stored_instance), sizeof(stored_material), sizeof(stored_image),                     \
            sizeof(stored_light), sizeof(stored_camera)                                                                \
    }

enum { FORMAT_VERSION = 2, SECTION_IS_REQUIRED = 1, ASSET_IS_LEFT_HANDED = 1 };

/* Like PNG's, it shows when line ends have been converted. */
#define FORMAT_MAGIC "SKEL\r\n\032\n"

/* A block ends with a plane of zeros that no span reaches into, since keys are read a whole vector at a time. */
typedef struct asset_block {
    char magic[8];
    uint32_t version;
    uint32_t size;     /* a multiple of ALIGNMENT */
    uint64_t checksum; /* see checksum.h */
    uint32_t flags, reserved;
    span sections;
    skel_skeleton skeleton;
    span clips; /* span, each of the bytes of one skel_clip and its arrays */
    union {
        span tables[TABLE_KINDS];
        struct {
            span meshes, instances, materials, images, lights, cameras;
        };
    };
    uint32_t strides[TABLE_KINDS]; /* from one record of each table to the next */
} asset_block;

static inline const void *record_at(const asset_block *block, table_kind kind, uint32_t index) {
    return ITEMS(char, block->tables[kind]) + (size_t)index * block->strides[kind];
}

struct skel_asset {
    const asset_block *block;
    skel_allocator allocator;
    size_t allocated;   /* bytes from the start of this struct */
    size_t mapped;      /* bytes of the block, if that is a file's and mapped */
    skel_asset *holder; /* NULL, or the unopened asset in which the importer has put the block */
    bool has_paths;     /* its images' paths were found by this process; those in a file could lead anywhere */

    /* What is unpacked from the block. The arrays share one allocation. */
    skel_material *materials;
    skel_light *lights;
    skel_camera *cameras;
    int32_t *first_with_skin; /* for each instance, the first whose palette is always the same as its own */
    size_t unpacked;
    struct skel_graph *graph;
    struct skel_modifiers *modifiers;
};

static inline uint32_t count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

/* The first multiple of ALIGNMENT at or after `memory`. */
static inline void *align_up(void *memory) {
    return (char *)memory + (ALIGNMENT - (uintptr_t)memory % ALIGNMENT) % ALIGNMENT;
}

#endif
