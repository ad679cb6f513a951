#include "stage.h"

#include "../text.h"
#include "extent.h"
#include "images.h"

static float linear_from_srgb(uint8_t byte) {
    float value = (float)byte / 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static bool upload_model(stage *self, const settings *chosen) {
    skel_error error;
    self->renderer = skel_gl_renderer_create(NULL, &error);
    if (!self->renderer) return report_error(NULL, "%s", error.message);

    image_decoder decoder = {.subject = self->subject};
    skel_gl_model_options options = {.decode = image_decode,
                                     .user = &decoder,
                                     .max_characters = chosen->crowd,
                                     .shading = (skel_gl_shading)chosen->shading,
                                     .dual_quaternions = chosen->dual_quaternions,
                                     .cpu_skinning = chosen->cpu_skinning};
    self->model = skel_gl_model_create(self->renderer, self->subject->asset, &options, &error);
    SDL_FreeSurface(decoder.latest);
    return self->model || report_error(self->subject->path, "%s", error.message);
}

static bool has_something_to_draw(const skel_asset *asset) {
    for (int i = 0; i < skel_asset_instance_count(asset); i++)
        if (skel_mesh_view(skel_asset_mesh(asset, skel_asset_instance(asset, i).mesh)).index_count) return true;
    return false;
}

bool stage_open(stage *self, scene *subject, const settings *chosen) {
    *self = (stage){.subject = subject,
                    .show_grid = chosen->grid,
                    .show_bones = chosen->skeleton || !has_something_to_draw(subject->asset)};
    for (int i = 0; i < 3; i++) self->background.raw[i] = linear_from_srgb(chosen->background[i]);
    if (!upload_model(self, chosen) || !world_open(&self->place, subject, chosen) ||
        !bones_create(&self->rig, subject->skeleton))
        return false;
    stage_frame(self);
    return true;
}

void stage_close(stage *self) {
    bones_free(&self->rig);
    world_close(&self->place);
    skel_gl_model_free(self->model);
    skel_gl_renderer_free(self->renderer);
    canvas_free(&self->target);
}

void stage_frame(stage *self) {
    self->camera = orbit_framing(world_fit(&self->place, extent_of_clip(self)));
    self->use_file_camera = self->subject->camera != NULL;
}

void stage_follow_clip(stage *self) {
    orbit_follow(&self->camera, world_fit(&self->place, extent_of_clip(self)));
}

static viewpoint choose_viewpoint(const stage *self, float aspect) {
    if (!self->use_file_camera) return orbit_viewpoint(&self->camera, aspect);
    skel_matrix model_from_node = scene_model_from_node(self->subject, self->subject->camera->node);
    skel_camera posed = scene_posed_camera(self->subject);
    return camera_viewpoint(&posed, &model_from_node, aspect);
}

bool stage_draw(stage *self, int width, int height) {
    if (!canvas_begin(&self->target, width, height, self->background.raw)) return false;
    viewpoint eye = choose_viewpoint(self, (float)width / (float)height);
    if (!world_draw(&self->place, self->subject, &(skel_gl_object){.model = self->model}, 1,
                    &(shot){eye, self->background, self->show_grid}))
        return false;
    if (self->show_bones) bones_draw(&self->rig, self->subject, &eye, self->camera.extent);
    return true;
}
