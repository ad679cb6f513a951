#include "studio.h"

enum { PIXELS_PER_METRE = PICTURE_SIZE / 8, IMAGE_SIZE = 8 };
enum { IMAGE_QUADRANTS, IMAGE_GREY, IMAGE_LEANING, IMAGE_RAMP, IMAGE_HALF, IMAGE_MISTY };

dae studio_file(const char *inputs) {
    dae file = {0};
    text *to = &file.geometries;
    text_add(to, "<geometry id='square'><mesh>");
    dae_floats(to, "positions", 3, "-1 -1 0  1 -1 0  1 1 0  -1 1 0");
    dae_floats(to, "uv0", 2, "0 0  1 0  1 1  0 1");
    dae_floats(to, "uv1", 2, "1 0  0 0  0 1  1 1");
    dae_floats(to, "colors", 3, "1 0 0  0 1 0  0 1 0  1 0 0");
    dae_floats(to, "domed", 3, "-1 -1 1  1 -1 1  1 1 1  -1 1 1");
    text_add(to,
             "<vertices id='corners'><input semantic='POSITION' source='#positions'/>%s</vertices>"
             "<triangles count='2' material='surface'><input semantic='VERTEX' source='#corners' offset='0'/>"
             "<input semantic='TEXCOORD' source='#uv0' offset='0' set='0'/>"
             "<input semantic='TEXCOORD' source='#uv1' offset='0' set='1'/>"
             "<p>0 1 2  0 2 3</p></triangles></mesh></geometry>",
             inputs);
    static const char *const images[] = {"quadrants", "grey", "leaning", "ramp", "half", "misty"};
    for (size_t i = 0; i < COUNT(images); i++)
        text_add(&file.libraries, "<library_images><image id='%s-image'><data>%02zx</data></image></library_images>",
                 images[i], i);
    return file;
}

void studio_material(dae *file, const char *id, const char *shader, const char *sampler_settings) {
    static const char *const images[] = {"quadrants", "grey"};
    text *to = &file->libraries;
    text_add(to, "<library_effects><effect id='%s-effect'><profile_COMMON>", id);
    for (size_t i = 0; i < COUNT(images); i++)
        text_add(to,
                 "<newparam sid='%s-surface'><surface type='2D'><init_from>%s-image</init_from></surface></newparam>"
                 "<newparam sid='%s'><sampler2D><source>%s-surface</source>%s</sampler2D></newparam>",
                 images[i], images[i], images[i], images[i], sampler_settings);
    text_add(to, "<technique sid='common'>%s</technique></profile_COMMON></effect></library_effects>", shader);
    text_add(to,
             "<library_materials><material id='%s'><instance_effect url='#%s-effect'/></material></library_materials>",
             id, id);
}

void studio_square(dae *file, const char *id, const char *material, const char *inside) {
    text_add(&file->nodes, "<node id='%s'>%s<instance_geometry url='#square'>" BIND("%s") "</instance_geometry></node>",
             id, inside, material);
}

void studio_skinned_square(dae *file, const char *material, const char *inside) {
    dae_add_skin(file, (dae_skin){.id = "skin",
                                  .geometry = "square",
                                  .joints = "bone",
                                  .weights = "1",
                                  .vcount = "1 1 1 1",
                                  .v = "0 0  0 0  0 0  0 0"});
    text_add(&file->nodes,
             "<node id='bone' sid='bone' type='JOINT'>%s</node><node><instance_controller url='#skin'>" BIND(
                 "%s") "</instance_controller></node>",
             inside, material);
}

void studio_light(dae *file, const char *id, const char *kind, const char *inside) {
    text_add(&file->libraries,
             "<library_lights><light id='%s-light'><technique_common>%s</technique_common></light></library_lights>",
             id, kind);
    text_add(&file->nodes, "<node id='%s'>%s<instance_light url='#%s-light'/></node>", id, inside, id);
}

/* 0xAARRGGBB */
static uint32_t texel_of(int image, int x, int y) {
    static const uint32_t quadrants[2][2] = {{RED, GREEN}, {BLUE, WHITE}}, solid = 0xFF000000;
    switch (image) {
    case IMAGE_QUADRANTS: return solid | quadrants[2 * y / IMAGE_SIZE][2 * x / IMAGE_SIZE];
    case IMAGE_GREY: return solid | 0xBCBCBC;
    case IMAGE_LEANING: return solid | 0xBDA4E9; /* 128 + 127 * (0.48, 0.28, 0.83) */
    case IMAGE_RAMP: return solid | (uint32_t)(24 * x + 8 * (IMAGE_SIZE - 1 - y)) * 0x010101;
    case IMAGE_HALF: return 2 * x < IMAGE_SIZE ? WHITE : solid | WHITE;
    default: return 0x40000000 | WHITE;
    }
}

/* An image's one byte says which it is. */
bool studio_decode(void *user, const skel_image *image, int max_size, skel_pixels *out) {
    static uint8_t pixels[IMAGE_SIZE][IMAGE_SIZE][4];
    (void)user;
    assert_true(max_size >= 1024);
    for (int y = 0; y < IMAGE_SIZE; y++)
        for (int x = 0; x < IMAGE_SIZE; x++) {
            uint32_t color = texel_of(*(const uint8_t *)image->bytes, x, y);
            memcpy(pixels[y][x],
                   (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, (uint8_t)(color >> 24)},
                   4);
        }
    *out = (skel_pixels){IMAGE_SIZE, IMAGE_SIZE, pixels[0][0]};
    return true;
}

subject studio_subject(dae *file) {
    return subject_create(file, &(skel_gl_model_options){.decode = studio_decode});
}

skel_gl_view lit_view(void) {
    skel_gl_view view = studio_view();
    view.lights = SKEL_GL_LIGHTS_SCENE;
    view.linear_output = true;
    return view;
}

void lit_shoot(dae *file) {
    subject model = studio_subject(file);
    studio_draw(&model, NULL, lit_view());
    subject_free(&model);
}

double red_at(double x, double y) {
    return (color_at(x, y) >> 16) / 255.0;
}

double green_at(double x, double y) {
    return (color_at(x, y) >> 8 & 255) / 255.0;
}

skel_gl_view studio_view(void) {
    return (skel_gl_view){.view_from_world = skel_matrix_identity(),
                          .clip_from_view = {[0] = 0.25f, [5] = 0.25f, [10] = -0.1f, [15] = 1},
                          .shadow_size = 64};
}

skel_gl_stats studio_draw(const subject *model, const skel_matrix *world_from_model, skel_gl_view view) {
    glClearColor(1, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return skel_gl_model_draw(model->model, world_from_model, &view);
}

void studio_shoot(dae *file) {
    subject model = studio_subject(file);
    studio_draw(&model, NULL, studio_view());
    subject_free(&model);
}

/* 0xAARRGGBB */
static uint32_t pixel_at(double x, double y) {
    uint8_t rgba[4];
    glReadPixels((int)((x + 4) * PIXELS_PER_METRE), (int)((y + 4) * PIXELS_PER_METRE), 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 rgba);
    return (uint32_t)rgba[3] << 24 | (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
}

uint32_t color_at(double x, double y) {
    return pixel_at(x, y) & WHITE;
}

double alpha_at(double x, double y) {
    return (pixel_at(x, y) >> 24) / 255.0;
}

void check_color(uint32_t found, uint32_t expected, const char *file, int line) {
    for (int shift = 0; shift < 24; shift += 8) {
        if (abs((int)(found >> shift & 255) - (int)(expected >> shift & 255)) <= 2) continue;
        print_error("the colour is %06x, not %06x\n", found, expected);
        _fail(file, line);
    }
}
