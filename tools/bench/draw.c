/* The `draw` study: what a frame costs skel::gl, for crowds and for scenery. */
#include "race.h"
#include "rig.h"

#include <skel/gl.h>

#include <SDL.h>
#include <epoxy/gl.h>

enum { WIDTH = 1280, HEIGHT = 720, CROWD = 1000, STATIC_NODES = 10000, ROW = 100 };

/* A context with no display, and a framebuffer that goes with it. */
static SDL_Window *open_context(void) {
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", true);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) FAIL("draw: %s", SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow("", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    if (!window || !SDL_GL_CreateContext(window)) FAIL("draw needs OpenGL 3.3: %s", SDL_GetError());
    return window;
}

/* Cubes in rows, all instances of one mesh. */
static skel_asset *import_scenery(void) {
    char *text;
    size_t size;
    FILE *stream = checked(open_memstream(&text, &size));
    fputs("<COLLADA><library_geometries><geometry id='cube'><mesh><source id='p'><float_array id='a' count='24'>"
          "0 0 0 1 0 0 0 1 0 1 1 0 0 0 1 1 0 1 0 1 1 1 1 1</float_array><technique_common>"
          "<accessor source='#a' count='8' stride='3'><param name='X'/><param name='Y'/><param name='Z'/></accessor>"
          "</technique_common></source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
          "<polylist count='6'><input semantic='VERTEX' source='#v' offset='0'/><vcount>4 4 4 4 4 4</vcount>"
          "<p>0 2 3 1 4 5 7 6 0 1 5 4 2 6 7 3 0 4 6 2 1 3 7 5</p></polylist></mesh></geometry></library_geometries>"
          "<library_visual_scenes><visual_scene id='s'>",
          stream);
    for (int i = 0; i < STATIC_NODES; i++)
        fprintf(stream, "<node><translate>%d %d 0</translate><instance_geometry url='#cube'/></node>", i % ROW * 2,
                i / ROW * 2);
    fputs("</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>", stream);
    fclose(stream);
    skel_error error;
    skel_asset *asset = skel_import_memory("scenery.dae", text, size, NULL, &error);
    if (!asset) FAIL("%s", error.message);
    free(text);
    return asset;
}

typedef struct crowd {
    const skel_asset *asset;
    int count;
    bool cpu_skinning;

    skel_gl_model *model;
    skel_gl_paint *paint;
    skel_pose *pose;
    skel_matrix *joints;
    float size; /* of one character */
} crowd;

/* The width of a cube about the origin that holds the model at rest. */
static float size_of(const crowd *self) {
    float reach = 1e-6f;
    skel_pose_to_model(self->pose, skel_asset_skeleton(self->asset), self->joints);
    for (int i = 0; i < skel_asset_instance_count(self->asset); i++) {
        const skel_instance instance = skel_asset_instance(self->asset, i);
        skel_matrix *palette = NEW(skel_matrix, skel_skin_entry_count(instance.skin));
        skel_skin_palette(instance.skin, self->joints, palette);
        const skel_bounds box = skel_mesh_bounds(skel_asset_mesh(self->asset, instance.mesh), palette, NULL);
        for (int axis = 0; axis < 3 && box.min[0] <= box.max[0]; axis++)
            reach = fmaxf(reach, fmaxf(-box.min[axis], box.max[axis]));
        free(palette);
    }
    return 2 * reach;
}

static int row_length(const crowd *self) {
    return (int)ceil(sqrt(self->count));
}

/* The characters stand in a square that fills clip space, so none is culled. */
static void pose_crowd(const crowd *self, int frame) {
    const skel_clip *clip = skel_asset_clip_count(self->asset) ? skel_asset_clip(self->asset, 0) : NULL;
    const int side = row_length(self);
    const float cell = 2.0f / (float)side, scale = cell / self->size;
    for (int i = 0; i < self->count; i++) {
        const int column = i % side, row = i / side;
        const skel_matrix place = {{{scale, 0, 0, cell * ((float)column + 0.5f) - 1},
                                    {0, scale, 0, cell * ((float)row + 0.5f) - 1},
                                    {0, 0, scale, 0}}};
        if (clip) skel_clip_sample(clip, skel_clip_duration(clip) * (float)((i + frame) % 61) / 61, self->pose);
        skel_pose_to_model(self->pose, skel_asset_skeleton(self->asset), self->joints);
        skel_gl_model_set_character(self->model, i, &place, self->joints, skel_pose_tracks(self->pose));
    }
    skel_gl_model_upload(self->model, self->count);
}

/* Takes the place of the driver's draw, in which a software renderer would also run the vertex shader. */
static void APIENTRY skip_draw(GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances) {
    (void)mode, (void)count, (void)type, (void)indices, (void)instances;
}

typedef enum frame_kind { FRAME_WHOLE, FRAME_CPU, FRAME_PAINT_CPU } frame_kind;

/* The fastest frame, in milliseconds. */
static double time_frames(const crowd *self, double seconds, frame_kind kind, skel_gl_stats *stats) {
    const bool drawn = kind == FRAME_WHOLE;
    const int least = drawn ? 1 : 3;
    skel_error error;
    const skel_gl_view view = {.view_from_world = skel_matrix_identity(),
                               .clip_from_view = {[0] = 1, [5] = 1, [10] = -0.5f, [15] = 1}};
    const PFNGLDRAWELEMENTSINSTANCEDPROC real_draw = epoxy_glDrawElementsInstanced;
    if (!drawn) epoxy_glDrawElementsInstanced = skip_draw;
    double fastest = INFINITY, end = now_ns() + 1e9 * seconds;
    for (int frame = 0; frame < least || now_ns() < end; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glFinish();
        const double start = now_ns();
        if (kind != FRAME_PAINT_CPU) {
            pose_crowd(self, frame);
            *stats = skel_gl_model_draw(self->model, NULL, &view);
        } else if (!skel_gl_model_paint(self->model, NULL, &view,
                                        &(skel_gl_stroke){.paint = self->paint, .instance = SKEL_NONE}, &error)) {
            FAIL("draw: %s", error.message);
        }
        if (drawn) glFinish();
        fastest = fmin(fastest, now_ns() - start);
    }
    if (!drawn) epoxy_glDrawElementsInstanced = real_draw;
    return fastest / 1e6;
}

static json_t *measure(crowd self, skel_gl_renderer *renderer, const char *scene, double seconds) {
    const skel_skeleton *skeleton = skel_asset_skeleton(self.asset);
    const skel_gl_model_options options = {.max_characters = self.count, .cpu_skinning = self.cpu_skinning};
    skel_error error;
    self.model = skel_gl_model_create(renderer, self.asset, &options, &error);
    if (!self.model) FAIL("draw: %s", error.message);
    self.pose = checked(skel_pose_create(skeleton, NULL));
    const skel_gl_paint_sources white = {.fragment = "out vec4 color; void main() { color = vec4(1.0); }"};
    self.paint = skel_gl_paint_create(renderer, &white, &error);
    if (!self.paint) FAIL("draw: %s", error.message);
    self.joints = NEW(skel_matrix, skel_skeleton_joint_count(skeleton));
    self.size = size_of(&self);

    skel_gl_stats stats;
    const double cpu_ms = time_frames(&self, seconds, FRAME_CPU, &stats);
    const double frame_ms = time_frames(&self, seconds, FRAME_WHOLE, &stats);
    const double paint_ms = time_frames(&self, seconds, FRAME_PAINT_CPU, &stats);
    skel_gl_paint_free(self.paint);
    free(self.joints);
    skel_pose_free(self.pose);
    skel_gl_model_free(self.model);
    return json_pack("{ss si ss sI sI sf sf sf ss}", "scene", scene, "characters", self.count, "skinning",
                     self.cpu_skinning ? "cpu" : "gpu", "draw_calls", (json_int_t)stats.draw_calls, "triangles",
                     (json_int_t)stats.triangles, "cpu_ms", cpu_ms, "paint_cpu_ms", paint_ms, "frame_ms", frame_ms,
                     "renderer", (const char *)glGetString(GL_RENDERER));
}

void study_draw(const settings *options, const model *subject, json_t *findings) {
    if (subject->path_count == 0 && !subject->generated.meshes && !subject->generated.props) return;
    SDL_Window *window = open_context();
    skel_error error;
    skel_gl_renderer *renderer = skel_gl_renderer_create(NULL, &error);
    if (!renderer) FAIL("draw: %s", error.message);
    skel_asset *character = import_model(subject, (skel_import_options){0}), *scenery = import_scenery();
    const int many = options->crowd ? options->crowd : CROWD;
    for (int i = 0; i < 4; i++) {
        const crowd all = {.asset = character, .count = i < 2 ? 1 : many, .cpu_skinning = i % 2};
        add_finding(findings, "draw", subject, measure(all, renderer, "model", options->seconds));
    }
    add_finding(findings, "draw", subject,
                measure((crowd){.asset = scenery, .count = 1}, renderer, "10000 static nodes", options->seconds));
    skel_asset_free(character);
    skel_asset_free(scenery);
    skel_gl_renderer_free(renderer);
    SDL_GL_DeleteContext(SDL_GL_GetCurrentContext());
    SDL_DestroyWindow(window);
    SDL_Quit();
}
