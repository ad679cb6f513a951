/* Squares with materials, and pictures of them. The camera is orthographic, looks along -Z and sees 8 m by 8 m. */
#ifndef SKEL_TEST_STUDIO_H
#define SKEL_TEST_STUDIO_H

#include "graphics.h"

enum { BACKGROUND = 0xFF00FF, BLACK = 0, WHITE = 0xFFFFFF, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF };

/* A file with the geometry "square", 2 m wide and facing +Z. In UV set 0, t points up and s to the right; in set 1, s
 * points to the left. `inputs` are further <input> elements of its <vertices>, which can name the sources "colors"
 * (red on the left, green on the right) and "domed" (normals that lean outwards). */
dae studio_file(const char *inputs);

/* `shader` is the element inside <technique>. In it, the sampler "quadrants" has red and green above blue and white,
 * and "grey" is 188 all over; `sampler_settings` apply to both. */
void studio_material(dae *file, const char *id, const char *shader, const char *sampler_settings);

/* Adds a node with the square. `inside` holds the node's transforms and children. UV set 1 is bound as "second". */
void studio_square(dae *file, const char *id, const char *material, const char *inside);

#define BIND(material)                                                                                                 \
    "<bind_material><technique_common><instance_material symbol='surface' target='#" material "'>"                     \
    "<bind_vertex_input semantic='second' input_semantic='TEXCOORD' input_set='1'/>"                                   \
    "</instance_material></technique_common></bind_material>"

/* Finishes the file and uploads it with its images. */
subject studio_subject(dae *file);

skel_gl_view studio_view(void);

/* Draws over BACKGROUND. */
void studio_draw(const subject *model, const skel_matrix *world_from_model, skel_gl_view view);

/* Draws the file at rest, and is done with it. */
void studio_shoot(dae *file);

/* 0xRRGGBB of the latest picture, at a point in metres. */
uint32_t color_at(double x, double y);

#define assert_color(x, y, expected) check_color(color_at(x, y), expected, __FILE__, __LINE__)
void check_color(uint32_t found, uint32_t expected, const char *file, int line);

#endif
