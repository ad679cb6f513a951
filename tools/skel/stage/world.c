#include "world.h"

#include "base/text.h"
#include "canvas.h"
#include "grid.h"

#include <skel/body.h>

/* A map that has to cover a crowd or a lit scene needs more texels than one around a character. */
enum { LARGE_SHADOW_SIZE = 2048 };

bool world_open(world *self, const scene *subject, const settings *chosen) {
    *self = (world){.chosen = chosen, .character_count = SDL_max(chosen->crowd, 1)};
    for (int i = 0; i < 3; i++) self->background.raw[i] = linear_from_srgb(chosen->background[i]);
    if (chosen->scene_lights && !skel_asset_light_count(subject->asset))
        print_line(stderr, "%s: warning: there are no lights, so under --lights scene only emission shows",
                   subject->path);
    self->is_humanoid = skel_asset_body_joint(subject->asset, SKEL_BODY_HIPS) != SKEL_NONE;
    glGenQueries(1, &self->timer);
    self->others = crowd_create(subject->skeleton, self->character_count);
    if (!chosen->height_map) return grid_create(&self->grid);
    self->planter = feet_find(subject->asset, &self->hills.land);
    self->planting = allocated(skel_crowd_create(subject->skeleton, NULL));
    self->planted = allocated(skel_pose_create(subject->skeleton, NULL));
    return terrain_create(&self->hills, chosen->height_map);
}

void world_close(world *self) {
    crowd_free(self->others);
    skel_pose_free(self->planted);
    skel_crowd_free(self->planting);
    feet_free(&self->planter);
    terrain_free(&self->hills);
    shader_free(&self->grid);
    glDeleteQueries(1, &self->timer);
}

static bool has_terrain(const world *self) {
    return self->chosen->height_map != NULL;
}

/* A humanoid walks at a height of 0, so a toe or a sword that dips below that must go through the floor, and not take
 * it along. One that reaches far below has its origin elsewhere. */
static float floor_under(const world *self, box extent) {
    if (self->is_humanoid && extent.min.y < 0 && -3 * extent.min.y < extent.max.y) extent.min.y = 0;
    return grid_height(extent);
}

box world_fit(world *self, box extent) {
    self->extent = crowd_arrange(self->others, extent, NULL);
    self->planter.floor = floor_under(self, extent);
    if (!has_terrain(self)) return self->extent;
    const vec3s center = box_center(extent);
    terrain_fit(&self->hills, self->extent, (vec3s){{center.x, self->planter.floor, center.z}});
    self->extent = crowd_arrange(self->others, extent, &self->planter);
    return self->extent;
}

skel_gl_view world_view(const viewpoint *eye) {
    skel_gl_view view = {.linear_output = true};
    mat4s rows = glms_mat4_transpose(eye->view_from_model);
    memcpy(view.view_from_world.rows, rows.raw, sizeof view.view_from_world.rows);
    memcpy(view.clip_from_view, eye->clip_from_view.raw, sizeof view.clip_from_view);
    return view;
}

static void pose_characters(world *self, const playback *play, skel_gl_model *model, bool on_terrain) {
    scene *subject = play->subject;
    if (has_terrain(self)) {
        /* A paused pose is drawn again and again, so the legs are bent in a copy. */
        skel_pose_copy(subject->pose, self->planted);
        skel_pose_to_model(self->planted, subject->skeleton, subject->model_from_joint);
        if (on_terrain)
            feet_plant(&self->planter, self->planting, GLMS_VEC3_ZERO, self->planted, subject->model_from_joint);
    }
    skel_gl_model_set_character(model, 0, NULL, subject->model_from_joint, skel_pose_tracks(subject->pose));
    const int held_root = play->controls.motion == MOTION_KEYED || !scene_clip(subject) ? SKEL_NONE : play->root;
    crowd_update(self->others, subject, held_root, on_terrain ? &self->planter : NULL, model);
    skel_gl_model_upload(model, self->character_count);
}

typedef struct ground_job {
    const world *place;
    const viewpoint *eye;
} ground_job;

static void draw_ground(void *user) {
    const ground_job *job = user;
    const world *self = job->place;
    if (has_terrain(self))
        terrain_draw(&self->hills, job->eye);
    else
        grid_draw(&self->grid, job->eye, self->extent, self->planter.floor, self->background);
}

/* Starts timing the GPU, unless it is still busy with the frame that was timed before. Asking would wait for it. */
static bool start_timer(world *self) {
    GLuint ready = !self->timing;
    if (self->timing) glGetQueryObjectuiv(self->timer, GL_QUERY_RESULT_AVAILABLE, &ready);
    if (!ready) return false;
    GLuint64 nanoseconds = 0;
    if (self->timing) glGetQueryObjectui64v(self->timer, GL_QUERY_RESULT, &nanoseconds);
    self->cost.gpu_ms = (float)nanoseconds / 1e6f;
    glBeginQuery(GL_TIME_ELAPSED, self->timer);
    return self->timing = true;
}

static float milliseconds_since(Uint64 counter) {
    return 1e3f * (float)(SDL_GetPerformanceCounter() - counter) / (float)SDL_GetPerformanceFrequency();
}

void world_draw(world *self, const playback *play, skel_gl_model *model, skel_gl_model *beside, const viewpoint *eye) {
    const settings *chosen = self->chosen;
    const bool on_terrain = chosen->shows_ground && has_terrain(self);
    const Uint64 start = SDL_GetPerformanceCounter();
    pose_characters(self, play, model, on_terrain);
    self->cost.update_ms = milliseconds_since(start);

    const skel_matrix fixed_sun = skel_matrix_identity();
    skel_gl_view view = world_view(eye);
    view.lights = chosen->scene_lights ? SKEL_GL_LIGHTS_SCENE : SKEL_GL_LIGHTS_STUDIO;
    view.back_faces = chosen->back_faces;
    if (self->character_count > 1 || chosen->scene_lights) view.shadow_size = LARGE_SHADOW_SIZE;
    if (on_terrain) {
        view.world_from_studio = &fixed_sun;
        view.fog_start = glms_vec3_norm(glms_mat4_mulv3(eye->view_from_model, box_center(self->extent), 1));
        view.fog_density = 2.4f / terrain_width(&self->hills);
        memcpy(view.fog_color, self->background.raw, sizeof view.fog_color);
    }
    ground_job job = {self, eye};
    const skel_gl_object objects[] = {{.model = model}, {.model = beside}};
    const bool timed = start_timer(self);
    self->cost.drawn = skel_gl_scene_draw(
        &(skel_gl_scene){objects, beside ? 2 : 1, chosen->shows_ground ? draw_ground : NULL, &job}, &view);
    if (timed) glEndQuery(GL_TIME_ELAPSED);
    self->cost.cpu_ms = milliseconds_since(start);
}
