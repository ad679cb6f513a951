/* Reads a glTF 2.0 (.gltf, .glb), VRM, FBX 7, BVH or COLLADA (.dae, .zae) file, also zipped, and bakes it into an
 * asset. It reads .skel files too, and tells all these apart by their content. Link skel::import.
 *
 * A .json file that is no glTF is a recipe, which names a model, its clips and its graph: see docs/recipe.md. It may
 * give options too. Where both give one, the caller's counts, and lists are joined. A recipe can name any file that the
 * caller could, so give `files` when loading a stranger's.
 *
 * Loads may run on several threads at once and under any locale. Callbacks run on the thread that loads. A load never
 * prints, never touches the network, and on failure leaves nothing allocated. */
#ifndef SKEL_IMPORT_H
#define SKEL_IMPORT_H

#include <skel/asset.h>
#include <skel/retarget.h>

SKEL_BEGIN_C

/* What kind of thing was repaired or skipped. */
typedef enum skel_warning_code {
    SKEL_WARNING_REFERENCE, /* something that the file points to is not there */
    SKEL_WARNING_VALUE,     /* a number, count or name was unusable and has been repaired */
    SKEL_WARNING_SKIPPED,   /* an element that libskel does not play */
    SKEL_WARNING_IMAGE,     /* an image is missing or unreadable, or another stands in for it */
    SKEL_WARNING_JOINT,     /* a skin or a clip names a joint that the model lacks */
    SKEL_WARNING_WEIGHTS,   /* vertices have no weight, or weights that do not sum to 1 */
    SKEL_WARNING_CHANNEL,   /* an animation channel drives nothing */
    SKEL_WARNING_PRECISION, /* floats cannot hold a clip to the tolerance */
    SKEL_WARNING_LOST,      /* something that skel_convert does not carry over to glTF */
    SKEL_WARNING_RETARGETED /* a clip file has another rig than the model, and its clips were converted unasked */
} skel_warning_code;

/* Something that was repaired or skipped. The strings have no control characters, and live until the callback ends. */
typedef struct skel_warning {
    skel_warning_code code; /* for the program, as `message` is for people */
    const char *file;       /* that it was found in */
    int line;               /* from 1, or 0 when it has no line */
    const char *message;    /* without the file and line */
    int count;              /* 1, or more where this one also stands for further warnings of its kind */
} skel_warning;

/* A file system of the caller's, such as a game's pack files. Paths have '/' between their parts. */
typedef struct skel_files {
    /* Returns a handle and writes the file's size, or returns NULL if there is no such file. */
    void *(*open)(void *user, const char *path, uint64_t *size);
    /* Reads the next bytes, up to `size`. Returns how many, and 0 at the end or on failure. */
    size_t (*read)(void *user, void *file, void *buffer, size_t size);
    /* Is called once for each handle. */
    void (*close)(void *user, void *file);
    void *user;
} skel_files;

/* One of a file's axes. The default is to believe the file. */
typedef enum skel_axis {
    SKEL_AXIS_DEFAULT,
    SKEL_AXIS_X,
    SKEL_AXIS_Y,
    SKEL_AXIS_Z,
    SKEL_AXIS_MINUS_X,
    SKEL_AXIS_MINUS_Y,
    SKEL_AXIS_MINUS_Z
} skel_axis;

/* The handedness that an asset is baked in. */
typedef enum skel_hand {
    SKEL_HAND_DEFAULT, /* right, except that a .skel file stays as it is */
    SKEL_HAND_RIGHT,
    /* For Direct3D: Z is negated, front faces wind clockwise, and lights and cameras point along +Z. Textures start at
     * the top left with either hand. */
    SKEL_HAND_LEFT
} skel_hand;

/* A stretch of a long take that is to be a clip of its own. */
typedef struct skel_cut {
    const char *name; /* which no other cut may have, nor a clip that is not cut */
    /* On the file's timeline. A cut that goes past an end of its take stops there, with a warning. */
    float from_seconds, to_seconds;
    const char *take; /* the name of the clip to cut; NULL: the one called `name`, or else the longest */
} skel_cut;

/* What an edit does to its `target`, which is a clip unless this says otherwise. docs/recipe.md has the details. */
typedef enum skel_edit_kind {
    SKEL_EDIT_TRIM = 1, /* keeps the part between the two times, which are on the file's timeline */
    SKEL_EDIT_RENAME,   /* to `name` */
    SKEL_EDIT_DELETE,
    SKEL_EDIT_CHOOSE, /* keeps only these clips, with commas between them, in that order; several in a row are joined */
    SKEL_EDIT_MIRROR, /* exchanges left and right; with a `name`, in a copy that follows the clip */
    SKEL_EDIT_IN_PLACE, /* takes out its travel over the ground */
    SKEL_EDIT_LOOP,     /* bends it so that it ends in the pose in which it starts */
    SKEL_EDIT_EVENT,    /* adds the event `name`, or a window if the times differ; they count from the clip's start */
    SKEL_EDIT_CONTACT,  /* plants the joint `name` between those times; a clip's first replaces all that it had */
    SKEL_EDIT_BODY      /* makes the joint `name`, or with NULL none, the part of the body that `target` names */
} skel_edit_kind;

/* A change to the clips or the body map, as the command's --trim and its kin make. */
typedef struct skel_edit {
    skel_edit_kind kind; /* which says what the other fields mean */
    const char *target;  /* where no clip has this very name, '*' stands for any part of one and '?' for a character */
    const char *name;    /* of what it makes or chooses */
    float from_seconds, to_seconds; /* for a trim, an event or a contact */
} skel_edit;

/* The keys that a source file has for one joint in one clip. Times are in seconds from the clip's start, in order, and
 * live until the callback ends. */
typedef struct skel_keys {
    int clip, joint;    /* as the asset numbers them */
    const float *times; /* of all its keys */
    int count;
    /* The keys after which Euler angles jump although the joint hardly turns. Played as written, these twist. */
    const float *flips;
    int flip_count;
    /* The keys at which the file means the joint to jump: a STEP key that ends a hold, or two keys at one time. */
    const float *jumps;
    int jump_count;
} skel_keys;

/* Where a clip has come from, for a program that edits recipes. */
typedef struct skel_clip_origin {
    const char *file, *take;   /* as a recipe names the take; a mirror image has those of the clip that it mirrors */
    double take_from, take_to; /* the ends of what the clip was cut from, on the file's timeline */
    /* Indices into the recipe's "clips", or SKEL_NONE: of its own entry, and of one that lists it among many. */
    int entry, group;
} skel_clip_origin;

/* All of it lives until the callback ends. */
typedef struct skel_origins {
    const char *recipe;            /* its text in UTF-8, or NULL if the file is none */
    const char *model;             /* the file that was read as the model */
    const skel_clip_origin *clips; /* as the asset numbers them */
    int clip_count;
} skel_origins;

/* How the clips of further files come to the model's rig; see skel/retarget.h. Those of the same rig are copied. Those
 * of another are retargeted if both are humanoids, or both have a skin. */
typedef struct skel_import_retargeting {
    bool enabled;                 /* retarget those of any other rig, and give no warning of it */
    const skel_joint_pair *pairs; /* matched before names are, also without `enabled` */
    int pair_count;
    /* Has their rig's reference pose, in its skin or else its nodes. NULL: each file's own. */
    const char *reference_file;
    bool align_bones; /* as in skel_retarget_options */
    bool disabled;    /* copy them all, by the names of their joints, whatever else is asked */

    void *reserved[4];
} skel_import_retargeting;

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_import_options { /* NOLINT(*.Padding): its fields are grouped by meaning */
    /* Further files, whose clips are added to the model's. Their nodes and tracks are matched to the model's by
     * name, bones with bones first. A clip whose name is taken is named after its file, with a warning: no asset has
     * two of one name. Where there are many, `files` may be asked to open one again, and it must not have changed. */
    const char *const *clip_files;
    int clip_file_count;

    skel_import_retargeting retarget; /* for the clips of those files */

    /* Files whose skinned meshes, such as armour, are added to the model, on its joints of the same names. */
    const char *const *attached_files;
    int attached_file_count;

    /* Further folders in which to look for images; docs/files.md has the whole search. */
    const char *const *image_folders;
    int image_folder_count;

    /* Corrections for files that are wrong about themselves. They apply to every file of the load. */
    float unit;       /* metres per unit, in place of the file's */
    skel_axis up;     /* the file's axis that points up, in place of what it says */
    skel_axis facing; /* the file's axis that the model faces, which is turned to +Z; it must not be along `up` */

    bool angles_as_written; /* interpolate Euler angles one by one, twisting and all, and never slerp */
    bool compensate_scale;  /* no joint inherits its parent joint's scale, as is the default in Maya */
    bool all_tangents;      /* make tangents for every mesh that has UVs, not only for those with a bump map */
    float crease_degrees;   /* where normals are missing, faces that meet at more than this keep a hard edge; 0: 60 */

    /* How far baking may move a joint or vertex, in metres. 0: 1/10,000 of the size of what a clip moves. */
    float tolerance;
    bool measure;  /* play each baked clip against its source, so that skel_clip_error is measured; slower */
    bool optimize; /* spend the tolerance on smaller clips, as `skel bake` does; it measures, and is slower again */
    bool compact;  /* the same, with clips that are smaller still and slower to sample */

    /* The cuts of a take replace it. */
    const skel_cut *cuts;
    int cut_count;

    int max_influences; /* keep only this many of each vertex's heaviest; 0: all */
    skel_hand hand;     /* of the asset */
    bool embed_images;  /* read every image into the asset, as a .skel file needs */
    bool clips_only;    /* keep only the skeleton and the clips, to fit the model as it is baked by itself */

    /* Drop the nodes that carry no vertex, light or camera, unless one below them does or they are named here. */
    bool drop_unused_nodes;
    const char *const *kept_nodes;
    int kept_node_count;

    /* Nodes to hide, with all that is below them, unless a clip animates their visibility. */
    const char *const *hidden_nodes;
    int hidden_node_count;

    size_t memory_limit; /* of the whole load, in bytes; 0: 2 GiB */
    skel_allocator allocator;
    skel_files files; /* zeroed: the operating system's files */

    /* Called for each warning when the load ends, whether or not it succeeded. */
    void (*warn)(void *user, const skel_warning *warning);
    /* Called many times a second with a fraction that grows from 0 to 1. Returning false cancels the load. */
    bool (*progress)(void *user, float fraction);
    /* Called with the path of each file that the load opens, so that a build or a viewer knows what to watch.
     * That includes each folder in which a recipe's wildcard has found files. */
    void (*opened)(void *user, const char *path);
    /* Called for each joint that a clip has keys for, in order of clip and joint, since an asset does not keep them.
     * The keys of a .skel file are its frames. */
    void (*keyed)(void *user, const skel_keys *keys);
    /* Called once before the clips are baked, and so not for a .skel file that is opened as it is. */
    void (*traced)(void *user, const skel_origins *origins);
    void *user;

    /* Made in this order, after the cuts. One that names no clip, or gives two clips one name, fails the load. */
    const skel_edit *edits;
    int edit_count;

    void *reserved[16];
} skel_import_options;

/* Returns the asset, to be freed with skel_asset_free, or NULL with the reason in `error`. */
SKEL_API skel_asset *skel_import(const char *path, const skel_import_options *options, skel_error *error);

/* The same for a file that is already in memory. `path` is not opened: it names the file in messages and its default
 * clip, and says where images and linked files are to be looked for. */
SKEL_API skel_asset *skel_import_memory(const char *path, const void *bytes, size_t size,
                                        const skel_import_options *options, skel_error *error);

SKEL_END_C

#endif
