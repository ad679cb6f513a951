#include "world.h"

#include "../allocate.h"
#include "../text.h"
#include "grid.h"

#include <SDL.h>

/* A map that has to cover a crowd or a lit scene needs more texels than one around a character. */
enum { LARGE_SHADOW_SIZE = 2048 };

bool world_open(world *self, const scene *subject, const settings *chosen) {
    *self = (world){.lights = chosen->scene_lights ? SKEL_GL_LIGHTS_SCENE : SKEL_GL_LIGHTS_STUDIO,
                    .shading = (skel_gl_shading)chosen->shading,
                    .applied_shading = (skel_gl_shading)chosen->shading,
                    .back_faces = chosen->back_faces,
                    .held_root = SKEL_NONE,
                    .character_count = SDL_max(chosen->crowd, 1)};
    if (chosen->scene_lights && !skel_asset_light_count(subject->asset))
        print_line(stderr, "%s: warning: there are no lights, so under --lights scene only emission shows",
                   subject->path);
    glGenQueries(1, &self->timer);
    self->others = crowd_create(subject->skeleton, self->character_count);
    if (!chosen->height_map) return grid_create(&self->grid);
    self->planter = feet_find(subject->skeleton, NULL);
    self->planted = allocated(skel_pose_create(subject->skeleton, NULL));
    return terrain_create(&self->hills, chosen->height_map);
}

void world_close(world *self) {
    crowd_free(self->others);
    skel_pose_free(self->planted);
    terrain_free(&self->hills);
    overlay_free(&self->grid);
    glDeleteQueries(1, &self->timer);
}

static bool has_terrain(const world *self) {
    return self->hills.land.values != NULL;
}

box world_fit(world *self, box extent) {
    self->extent = crowd_arrange(self->others, extent, NULL);
    self->planter.floor = grid_height(extent);
    if (!has_terrain(self)) return self->extent;
    const vec3s center = box_center(extent);
    terrain_fit(&self->hills, self->extent, (vec3s){{center.x, self->planter.floor, center.z}});
    self->planter.land = &self->hills.land;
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

static void pose_characters(world *self, scene *subject, skel_gl_model *model, bool on_terrain) {
    self->planter.land = &self->hills.land; /* here, so that a world can be moved in memory */
    if (has_terrain(self)) {
        /* A paused pose is drawn again and again, so the legs are bent in a copy. */
        skel_pose_copy(subject->pose, self->planted);
        skel_pose_to_model(self->planted, subject->skeleton, subject->model_from_joint);
        if (on_terrain) feet_plant(&self->planter, GLMS_VEC3_ZERO, self->planted, subject->model_from_joint);
    }
    skel_gl_model_set_character(model, 0, NULL, subject->model_from_joint, skel_pose_tracks(subject->pose));
    crowd_update(self->others, subject, self->held_root, on_terrain ? &self->planter : NULL, model);
    skel_gl_model_upload(model, self->character_count);
}

typedef struct ground_job {
    const world *place;
    const shot *taken;
} ground_job;

static void draw_ground(void *user) {
    const ground_job *job = user;
    const world *self = job->place;
    if (has_terrain(self))
        terrain_draw(&self->hills, &job->taken->eye);
    else
        grid_draw(&self->grid, &job->taken->eye, self->extent, self->planter.floor, job->taken->background);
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

bool world_draw(world *self, scene *subject, const skel_gl_object *objects, int object_count, const shot *taken) {
    skel_error error;
    for (int i = 0; self->shading != self->applied_shading && i < object_count; i++)
        if (!skel_gl_model_set_shading(objects[i].model, self->shading, &error))
            return report_failure(subject->path, &error);
    self->applied_shading = self->shading;

    const bool on_terrain = taken->show_ground && has_terrain(self);
    const Uint64 start = SDL_GetPerformanceCounter();
    pose_characters(self, subject, objects[0].model, on_terrain);
    self->cost.update_ms = milliseconds_since(start);

    const skel_matrix fixed_sun = skel_matrix_identity();
    skel_gl_view view = world_view(&taken->eye);
    view.lights = self->lights;
    view.back_faces = self->back_faces;
    if (self->character_count > 1 || self->lights == SKEL_GL_LIGHTS_SCENE) view.shadow_size = LARGE_SHADOW_SIZE;
    if (on_terrain) {
        view.world_from_studio = &fixed_sun;
        view.fog_start = glms_vec3_norm(glms_mat4_mulv3(taken->eye.view_from_model, box_center(self->extent), 1));
        view.fog_density = 2.4f / terrain_width(&self->hills);
        memcpy(view.fog_color, taken->background.raw, sizeof view.fog_color);
    }
    ground_job job = {self, taken};
    const bool timed = start_timer(self);
    self->cost.drawn = skel_gl_scene_draw(
        &(skel_gl_scene){objects, object_count, taken->show_ground ? draw_ground : NULL, &job}, &view);
    if (timed) glEndQuery(GL_TIME_ELAPSED);
    self->cost.cpu_ms = milliseconds_since(start);
    return true;
}
