/* Draws assets into the caller's OpenGL 3.3 core or OpenGL ES 3.0 context. Link skel::gl.
 *
 * It owns no window, decodes no image and never prints. Every call but skel_gl_model_set_character needs the renderer's
 * context to be current. Posing and drawing do not allocate.
 *
 * State is set as needed and is not restored. Any call may change:
 *   - the program, the vertex array, and the array, uniform and pixel unpack buffers that are bound;
 *   - uniform buffer binding 0;
 *   - the active texture unit, and the textures and samplers of the first SKEL_GL_TEXTURE_UNITS units;
 *   - the unpack alignment, row length, skips and byte swapping, which are left at their defaults.
 * Creating a model also clears the error flags of glGetError.
 *
 * Drawing also changes the blend equation, function and colour, the polygon offset and the face to cull. It leaves the
 * depth test on, with depth writes and GL_LESS, or GL_GREATER under reversed depth, and front faces counter-clockwise.
 * It leaves blending, face culling, polygon offset, alpha to coverage and alpha to one off.
 *
 * The rest stays the caller's. The framebuffer, viewport, scissor, stencil, colour mask, multisampling, sRGB encoding,
 * polygon mode, depth range and clip control apply to the picture, and never to the shadow maps. Primitive restart,
 * rasterizer discard, logic operations, polygon smoothing and clip distances are off while libskel's own shaders draw.
 *
 * Depth is reversed if `clip_from_view` and the depth range together give nearer things greater depths. The caller then
 * clears it to 0. */
#ifndef SKEL_GL_H
#define SKEL_GL_H

#include <skel/asset.h>

SKEL_BEGIN_C

/* How many texture units, from 0 on, a call may change. */
#define SKEL_GL_TEXTURE_UNITS 12

/* A scene is lit by its brightest SKEL_GL_MAX_LIGHTS lights, besides ambient ones. The brightest SKEL_GL_MAX_SHADOWS of
 * its directional and spot lights cast shadows. */
#define SKEL_GL_MAX_LIGHTS 64
#define SKEL_GL_MAX_SHADOWS 4

/* What the models of one context share, such as shader programs and shadow maps. */
typedef struct skel_gl_renderer skel_gl_renderer;

/* An asset's meshes and textures on the GPU, and the poses of the characters who share them. */
typedef struct skel_gl_model skel_gl_model;

/* Returns NULL if the context is too old or there is no memory. `allocator` may be NULL; models use it too. */
SKEL_API skel_gl_renderer *skel_gl_renderer_create(const skel_allocator *allocator, skel_error *error);

/* Free its models and paints first. Accepts NULL. */
SKEL_API void skel_gl_renderer_free(skel_gl_renderer *renderer);

/* ---- Models ---- */

/* How lit materials reflect. SKEL_SHADING_CONSTANT ones always show their emission alone. */
typedef enum skel_gl_shading {
    SKEL_GL_SHADING_MATERIAL, /* as each material says */
    SKEL_GL_SHADING_CONSTANT, /* the diffuse colour and the emission, unlit */
    SKEL_GL_SHADING_LAMBERT,
    SKEL_GL_SHADING_PHONG,
    SKEL_GL_SHADING_BLINN,
    SKEL_GL_SHADING_COOK_TORRANCE,
    SKEL_GL_SHADING_OREN_NAYAR,
    SKEL_GL_SHADING_GOURAUD, /* as the material says, but worked out at the vertices */
    SKEL_GL_SHADING_FLAT,    /* as the material says, but with each triangle's own normal */
    SKEL_GL_SHADING_COUNT
} skel_gl_shading;

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_gl_model_options {
    /* Called for each image that is drawn. The pixels must be at most `max_size` wide and high, and stay valid until
     * the next call or the end of skel_gl_model_create. Returning false, or having no callback, gives the material's
     * plain colour. */
    bool (*decode)(void *user, const skel_image *image, int max_size, skel_pixels *out);
    void *user;

    int max_characters;      /* 0: one */
    skel_gl_shading shading; /* see also skel_gl_model_set_shading */
    bool dual_quaternions;   /* in place of linear blending; see skel/dual.h */
    bool cpu_skinning; /* morph and skin with skel_mesh_skin; each character then has its own vertices and draws */

    void *reserved[8];
} skel_gl_model_options;

/* Uploads `asset`, which must outlive the model, and compiles the shaders that it needs. The model starts as one
 * character at rest. Returns NULL on failure. */
SKEL_API skel_gl_model *skel_gl_model_create(skel_gl_renderer *renderer, const skel_asset *asset,
                                             const skel_gl_model_options *options, skel_error *error);

/* Accepts NULL. */
SKEL_API void skel_gl_model_free(skel_gl_model *model);

/* These change an option, and compile what that needs. After a failure the model stays as it was. Pose it again before
 * drawing it with another kind of skinning. */
SKEL_API bool skel_gl_model_set_shading(skel_gl_model *model, skel_gl_shading shading, skel_error *error);
SKEL_API bool skel_gl_model_set_dual_quaternions(skel_gl_model *model, bool dual_quaternions, skel_error *error);

/* Makes the model one character, given the results of skel_pose_to_model and skel_pose_tracks. Here and below, `tracks`
 * may be NULL if the skeleton has none. */
SKEL_API void skel_gl_model_pose(skel_gl_model *model, const skel_matrix *model_from_joint, const float *tracks);

/* Poses one character of a crowd, and says where it stands; `model_from_character` may be NULL. It makes no OpenGL
 * call, and threads may set different characters at once. Materials and lights follow character 0. */
SKEL_API void skel_gl_model_set_character(skel_gl_model *model, int character, const skel_matrix *model_from_character,
                                          const skel_matrix *character_from_joint, const float *tracks);

/* Makes the model a crowd of its first `character_count` characters, which must have been set. Uploads only the
 * palettes that can move and the morph weights. */
SKEL_API void skel_gl_model_upload(skel_gl_model *model, int character_count);

/* Whether a node of character 0 is drawn in its present pose: neither it nor an ancestor is hidden. */
SKEL_API bool skel_gl_model_shows(const skel_gl_model *model, int node);

/* Whether an instance is drawn. */
typedef enum skel_gl_visibility {
    SKEL_GL_AS_POSED, /* drawn while its node is */
    SKEL_GL_HIDDEN,   /* it casts no shadow either, and takes no paint */
    SKEL_GL_SHOWN     /* even if the asset or a clip hides its node */
} skel_gl_visibility;

/* Hides or shows one of the asset's instances, such as a spare shield, from the next draw on and through any pose.
 * `character` is one of a crowd, or SKEL_NONE for all. It makes no OpenGL call. */
SKEL_API void skel_gl_model_set_visibility(skel_gl_model *model, int character, int instance,
                                           skel_gl_visibility visibility);

/* ---- Drawing ---- */

/* What lights a scene. */
typedef enum skel_gl_lights {
    SKEL_GL_LIGHTS_STUDIO, /* a rig that suits a model of any size */
    SKEL_GL_LIGHTS_SCENE   /* those of the models */
} skel_gl_lights;

/* The camera, and how the picture is to look. After the two matrices, zeros mean the defaults. */
typedef struct skel_gl_view {
    skel_matrix view_from_world; /* the camera looks along -Z of view space, with +Y up */
    float clip_from_view[16];    /* column by column, as OpenGL and cglm have it; it may reverse depth */

    /* Write linear light, for a float framebuffer or one that encodes sRGB by itself. Only then is blending linear. */
    bool linear_output;
    bool back_faces; /* draw them even where a material is not double-sided */

    skel_gl_lights lights;                /* the studio rig by default */
    const skel_matrix *world_from_studio; /* turns a rig that then stays put; NULL: it travels with the camera */
    bool no_shadows;                      /* draw no shadow maps */
    int shadow_size;                      /* the width of a shadow map; 0: 1,024 */

    float fog_color[3]; /* linear */
    float fog_start;    /* in metres from the camera */
    float fog_density;  /* d metres further on, exp(-(density * d)^2) of a surface's own colour is left */

    void *reserved[8];
} skel_gl_view;

/* A model at a place in the world. */
typedef struct skel_gl_object {
    skel_gl_model *model;                /* as it was last posed or uploaded */
    const skel_matrix *world_from_model; /* may be NULL */
} skel_gl_object;

/* Models of one renderer, each at most once, that light, shade and show through one another. */
typedef struct skel_gl_scene {
    const skel_gl_object *objects; /* in any order */
    int object_count;              /* at least 1 */

    /* Called, unless it is NULL, between what is solid and what is blended, for the caller to draw its own things. The
     * lights and shadow maps are then bound for programs from skel_gl_lit_program_create. */
    void (*draw_own)(void *user);
    void *user;
} skel_gl_scene;

/* What a frame took, with its shadow maps. */
typedef struct skel_gl_stats {
    size_t draw_calls, triangles; /* summed over all passes */
} skel_gl_stats;

/* Draws the shadow maps, and then what is in view: opaque meshes, cut-outs, and blended ones from back to front. All
 * instances and characters that share a mesh and its materials are one draw. Material and vertex colours count as
 * linear, and colour textures as sRGB. The framebuffer gets premultiplied alpha. */
SKEL_API skel_gl_stats skel_gl_scene_draw(const skel_gl_scene *scene, const skel_gl_view *view);

/* The same for a scene of one model. `world_from_model` may be NULL. */
SKEL_API skel_gl_stats skel_gl_model_draw(skel_gl_model *model, const skel_matrix *world_from_model,
                                          const skel_gl_view *view);

/* ---- The caller's own shaders ----
 *
 * Their sources have no #version line or default precision: they get the context's, and highp. */

/* Builds a program for overlays and the like. Returns a name for glUseProgram and glDeleteProgram, or 0 on failure. */
SKEL_API unsigned skel_gl_program_create(const char *vertex_source, const char *fragment_source, skel_error *error);

/* The same, with shaders/lighting.glsl before the fragment source, for things that take the scene's light. */
SKEL_API unsigned skel_gl_lit_program_create(const char *vertex_source, const char *fragment_source, skel_error *error);

/* Shaders that draw posed meshes in place of their materials: as wires, outlines, normals, heat maps or ids. */
typedef struct skel_gl_paint skel_gl_paint;

/* The next stage can read `in vec3 view_position, view_normal;` and `flat in int skel_instance, skel_character;`. */
typedef struct skel_gl_paint_sources {
    /* NULL, or defines `void skel_paint()`, which ends the vertex shader. It may read those four and `clip_from_view`,
     * call `float skel_weight(int palette_entry)`, change gl_Position and write outputs of its own. */
    const char *vertex;
    const char *geometry; /* NULL, or a geometry shader that takes triangles; OpenGL ES 3.0 has none */
    const char *fragment; /* never NULL */
} skel_gl_paint_sources;

/* The sources must outlive the paint, and are compiled when a mesh first needs them. Returns NULL on failure. */
SKEL_API skel_gl_paint *skel_gl_paint_create(skel_gl_renderer *renderer, const skel_gl_paint_sources *sources,
                                             skel_error *error);

/* Accepts NULL. */
SKEL_API void skel_gl_paint_free(skel_gl_paint *paint);

/* What skel_gl_model_paint draws, and how. */
typedef struct skel_gl_stroke {
    skel_gl_paint *paint; /* of the model's renderer */
    int instance;         /* of the asset, or SKEL_NONE for all */

    /* Called, unless it is NULL, with each program that has just been bound, to set the caller's uniforms. */
    void (*prepare)(void *user, unsigned program);
    void *user;
} skel_gl_stroke;

/* Draws what is visible with a paint, at the very depth that drawing gives it. Depth, blending, culling and the polygon
 * mode are as the caller has set them. It may compile, allocate and fail. */
SKEL_API bool skel_gl_model_paint(skel_gl_model *model, const skel_matrix *world_from_model, const skel_gl_view *view,
                                  const skel_gl_stroke *stroke, skel_error *error);

SKEL_END_C

#endif
