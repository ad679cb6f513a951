/* Draws assets into the caller's OpenGL 3.3 core or OpenGL ES 3.0 context. Link skel::gl.
 *
 * It owns no window, decodes no image and never prints. Every call needs the renderer's context to be current.
 *
 * State is set as needed and is not restored. Any call may change:
 *   - the program, the vertex array, and the array, pixel unpack and transform feedback buffers that are bound;
 *   - the active texture unit, and the 2D texture and sampler of the first SKEL_GL_TEXTURE_UNITS units;
 *   - the unpack alignment, row length and skips, which are left at their defaults.
 * Drawing also leaves the depth test on, with GL_LESS and depth writes, and turns blending and face culling off. The
 * framebuffer, viewport, scissor and stencil stay the caller's, and so does multisampling. Creating a model clears the
 * error flags of glGetError. */
#ifndef SKEL_GL_H
#define SKEL_GL_H

#include <skel/asset.h>

SKEL_BEGIN_C

#define SKEL_GL_TEXTURE_UNITS 6

/* What the models of one context share, such as shader programs. */
typedef struct skel_gl_renderer skel_gl_renderer;

/* An asset's meshes and textures on the GPU, in one pose. To draw it in several poses, pose and draw it in turn. */
typedef struct skel_gl_model skel_gl_model;

/* Returns NULL if the context is too old or there is no memory. `allocator` may be NULL; models use it too. */
SKEL_API skel_gl_renderer *skel_gl_renderer_create(const skel_allocator *allocator, skel_error *error);

/* Free its models first. Accepts NULL. */
SKEL_API void skel_gl_renderer_free(skel_gl_renderer *renderer);

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_gl_model_options {
    /* Called once for each image that is drawn. The pixels must be at most `max_size` wide and high, and stay valid
     * until the next call or the end of skel_gl_model_create. Returning false, or having no callback, gives the
     * material's plain colour. */
    bool (*decode)(void *user, const skel_image *image, int max_size, skel_pixels *out);
    void *user;

    bool cpu_skinning; /* morph and skin with skel_mesh_skin, and upload the vertices for each pose */
} skel_gl_model_options;

/* Uploads `asset`, which must outlive the model, and compiles the shaders that it needs. The model starts at rest.
 * Returns NULL on failure. */
SKEL_API skel_gl_model *skel_gl_model_create(skel_gl_renderer *renderer, const skel_asset *asset,
                                             const skel_gl_model_options *options, skel_error *error);

/* Accepts NULL. */
SKEL_API void skel_gl_model_free(skel_gl_model *model);

/* Poses the model, given the results of skel_pose_to_model and skel_pose_tracks. Uploads only the palettes that can
 * move and the morph weights. Does not allocate. */
SKEL_API void skel_gl_model_pose(skel_gl_model *model, const skel_matrix *model_from_joint, const float *tracks);

/* Whether a node is drawn in the model's present pose: neither it nor an ancestor is hidden. */
SKEL_API bool skel_gl_model_shows(const skel_gl_model *model, int node);

typedef struct skel_gl_view {
    skel_matrix view_from_world; /* the camera looks along -Z of view space, with +Y up */
    float clip_from_view[16];    /* column by column, as OpenGL and cglm have it */
    bool linear_output;          /* write linear light, for a float framebuffer or one that encodes sRGB by itself */
} skel_gl_view;

/* Draws the nodes that are visible, from both sides, under studio lights that travel with the camera. Material and
 * vertex colours count as linear, and textures as sRGB. `world_from_model` may be NULL. Does not allocate. */
SKEL_API void skel_gl_model_draw(const skel_gl_model *model, const skel_matrix *world_from_model,
                                 const skel_gl_view *view);

/* Runs the vertex shader over one of the asset's instances and waits for the result, which should be that of
 * skel_mesh_skin. Both arrays take three floats a vertex. This is slow, and meant for checking a driver. */
SKEL_API bool skel_gl_model_read_back(const skel_gl_model *model, int instance, float *positions, float *normals,
                                      skel_error *error);

/* Builds a program of the caller's, for overlays and the like. The sources have no #version line or default precision:
 * they get the context's, and highp. Returns a name for glUseProgram and glDeleteProgram, or 0 on failure. */
SKEL_API unsigned skel_gl_program_create(const char *vertex_source, const char *fragment_source, skel_error *error);

SKEL_END_C

#endif
