/* Squares with materials, and pictures of them. The camera is orthographic, looks along -Z and sees 8 m by 8 m. */
#ifndef SKEL_TEST_STUDIO_H
#define SKEL_TEST_STUDIO_H

#include "graphics.h"

enum { BACKGROUND = 0xFF00FF, BLACK = 0, WHITE = 0xFFFFFF, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF };

#define MATT(color) "<lambert><diffuse><color>" color " 1</color></diffuse></lambert>"
#define UNLIT(color) "<constant><emission><color>" color " 1</color></emission></constant>"
#define UNLIT_IMAGE(uv_set, inside)                                                                                    \
    "<constant><emission><texture texture='quadrants' texcoord='" uv_set "'>" inside "</texture></emission></"         \
    "constant>"

#define LEFT "<translate>-2 0 0</translate>"
#define RIGHT "<translate>2 0 0</translate>"
#define LARGE "<scale>4 4 4</scale>"

#define MOVED(xyz) "<translate>" xyz "</translate>"
#define COLOR(slot, rgb) "<" slot "><color>" rgb " 1</color></" slot ">"
#define SIDES(flag) "<extra><technique profile='MAX3D'><double_sided>" flag "</double_sided></technique></extra>"
#define ONE_SIDED SIDES("0")
#define TWO_SIDED SIDES("1")
#define SUN(rgb) "<directional><color>" rgb "</color></directional>"

/* A map with one of the further images, of 8 by 8 pixels: "leaning" has the normal (0.48, 0.28, 0.83); "ramp" rises by
 * 24 a pixel to the right and by 8 upwards; "half" is white, and clear on the left; "misty" has an alpha of 64. */
#define IMAGE(slot, name) "<" slot "><texture texture='" name "-image' texcoord='first'/></" slot ">"

/* A file with the geometry "square", 2 m wide and facing +Z. In UV set 0, t points up and s to the right; in set 1, s
 * points to the left. `inputs` are further <input> elements of its <vertices>, which can name the sources "colors"
 * (red on the left, green on the right) and "domed" (normals that lean outwards). */
dae studio_file(const char *inputs);

/* `shader` is the element inside <technique>. In it, the sampler "quadrants" has red and green above blue and white,
 * and "grey" is 188 all over; `sampler_settings` apply to both. */
void studio_material(dae *file, const char *id, const char *shader, const char *sampler_settings);

/* Adds a node with the square. `inside` holds the node's transforms and children. UV set 1 is bound as "second". */
void studio_square(dae *file, const char *id, const char *material, const char *inside);

/* Adds the square, skinned to the joint "bone", whose transforms are `inside`. */
void studio_skinned_square(dae *file, const char *material, const char *inside);

#define BIND(material)                                                                                                 \
    "<bind_material><technique_common><instance_material symbol='surface' target='#" material "'>"                     \
    "<bind_vertex_input semantic='second' input_semantic='TEXCOORD' input_set='1'/>"                                   \
    "</instance_material></technique_common></bind_material>"

/* `kind` is the element inside the light's technique, and `inside` holds its node's transforms. */
void studio_light(dae *file, const char *id, const char *kind, const char *inside);

bool studio_decode(void *user, const skel_image *image, int max_size, skel_pixels *out);

/* Finishes the file and uploads it with its images. */
subject studio_subject(dae *file);

skel_gl_view studio_view(void);

/* Draws over BACKGROUND. */
skel_gl_stats studio_draw(const subject *model, const skel_matrix *world_from_model, skel_gl_view view);

/* Draws the file at rest, and is done with it. */
void studio_shoot(dae *file);

/* The same two under the file's own lights, with linear output. */
skel_gl_view lit_view(void);
void lit_shoot(dae *file);

/* From 0 to 1. The middles of pixels are at odd multiples of 0.05 m. */
double red_at(double x, double y);
double green_at(double x, double y);
double alpha_at(double x, double y);

#define assert_red(x, y, expected) assert_near(red_at(x, y), expected, 0.008)

/* 0xRRGGBB of the latest picture, at a point in metres. */
uint32_t color_at(double x, double y);

#define assert_color(x, y, expected) check_color(color_at(x, y), expected, __FILE__, __LINE__)
void check_color(uint32_t found, uint32_t expected, const char *file, int line);

#endif
