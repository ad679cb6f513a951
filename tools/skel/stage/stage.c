#include "stage.h"

#include "base/text.h"
#include "extent.h"
#include "overlays.h"
#include "scene/images.h"

/* NULL after reporting why. */
static skel_gl_model *upload(const stage *self, scene *subject, SDL_Surface *const *pictures, int character_count) {
    const settings *chosen = self->chosen;
    skel_error error;
    image_decoder decoder = {.subject = subject, .read_ahead = pictures};
    skel_gl_model_options options = {.decode = image_decode,
                                     .user = &decoder,
                                     .max_characters = character_count,
                                     .shading = (skel_gl_shading)chosen->shading,
                                     .dual_quaternions = chosen->dual_quaternions,
                                     .cpu_skinning = chosen->cpu_skinning};
    skel_gl_model *model = skel_gl_model_create(self->renderer, subject->asset, &options, &error);
    SDL_FreeSurface(decoder.latest);
    if (!model) report_failure(subject->path, &error);
    return model;
}

static bool upload_model(stage *self, SDL_Surface *const *pictures) {
    skel_error error;
    self->renderer = skel_gl_renderer_create(NULL, &error);
    if (!self->renderer) return report_failure(NULL, &error);
    self->model = upload(self, self->subject, pictures, self->chosen->crowd);
    return self->model != NULL;
}

bool has_something_to_draw(const skel_asset *asset) {
    for (int i = 0; i < skel_asset_instance_count(asset); i++)
        if (skel_mesh_view(skel_asset_mesh(asset, skel_asset_instance(asset, i).mesh)).index_count) return true;
    return false;
}

bool stage_open(stage *self, scene *subject, const settings *chosen, SDL_Surface *const *pictures) {
    *self = (stage){.subject = subject, .chosen = chosen, .has_no_mesh = !has_something_to_draw(subject->asset)};
    playback_open(&self->play, subject, (motion_choice)chosen->motion);
    if (!upload_model(self, pictures) || !world_open(&self->place, subject, chosen) ||
        !paints_create(&self->kit, self->renderer) || !bones_create(&self->rig, subject->skeleton))
        return false;
    stage_frame(self);
    if (subject->camera) self->camera_kind = CAMERA_FILE;
    return true;
}

void stage_close(stage *self) {
    companion_free(self->other);
    playback_close(&self->play);
    paints_free(&self->kit);
    bones_free(&self->rig);
    world_close(&self->place);
    skel_gl_model_free(self->model);
    skel_gl_renderer_free(self->renderer);
    canvas_free(&self->target);
}

bool stage_accompany(stage *self, scene *of, int clip, SDL_Surface *const *pictures) {
    companion_free(self->other);
    self->other = of ? companion_create(of, clip, upload(self, of, pictures, 1), of != self->subject) : NULL;
    return !of || self->other;
}

void stage_frame(stage *self) {
    self->extent = self->clip_extent = extent_of_clip(self);
    self->camera = orbit_framing(world_fit(&self->place, self->extent));
    self->camera_kind = CAMERA_ORBIT;
}

void stage_follow_clip(stage *self) {
    self->clip_extent = extent_of_clip(self);
    world_fit(&self->place, self->clip_extent);
}

void stage_ease(stage *self, float share) {
    self->extent.min = glms_vec3_lerp(self->extent.min, self->clip_extent.min, share);
    self->extent.max = glms_vec3_lerp(self->extent.max, self->clip_extent.max, share);
}

bool stage_shows_bones(const stage *self) {
    return self->has_no_mesh || self->chosen->overlays & OVERLAY_SKELETON;
}

/* A long walk must not make a character's bones fat, so the longest side counts for little. */
float stage_model_size(const stage *self) {
    vec3s sides = glms_vec3_sub(self->extent.max, self->extent.min);
    return fmaxf(fminf(box_radius(self->extent), 0.65f * sides.y), 0.15f * box_radius(self->extent));
}

viewpoint stage_viewpoint(const stage *self, float aspect) {
    if (self->camera_kind == CAMERA_ORBIT) return orbit_viewpoint(&self->camera, aspect);
    if (self->camera_kind == CAMERA_SPECTATOR) return spectator_viewpoint(&self->flyer, self->camera.extent, aspect);
    skel_matrix model_from_node = scene_model_from_node(self->subject, self->subject->camera->node);
    skel_camera posed = scene_posed_camera(self->subject);
    return camera_viewpoint(&posed, &model_from_node, aspect);
}

/* Where a companion stands, from the stage's character. It is to the camera's right, so that neither hides the other.
 */
static vec3s step_aside(const stage *self) {
    if (!self->other || self->other->is_ghost) return GLMS_VEC3_ZERO;
    /* An animal is longer than it is high. The extent has the clip's travel too, so it counts only up to a point. */
    const vec3s sides = glms_vec3_sub(self->extent.max, self->extent.min);
    const float length = self->place.is_humanoid ? 0 : fminf(fmaxf(sides.x, sides.z), 4 * sides.y);
    return glms_vec3_scale(orbit_right(&self->camera), fmaxf(1.4f * stage_model_size(self), length));
}

/* The pair is framed as if it stood along X, so that turning the camera does not zoom it. */
static box with_companion(const stage *self, box extent) {
    const vec3s half = glms_vec3_scale(step_aside(self), 0.5f);
    extent.min.x -= glms_vec3_norm(half);
    extent.max.x += glms_vec3_norm(half);
    return box_moved(extent, half);
}

/* A grid and a crowd keep up with a character that the camera follows, but hills, which are slow to fit, stay. */
static box fit_world(stage *self) {
    const vec3s offset = self->chosen->follow ? playback_position(&self->play) : GLMS_VEC3_ZERO;
    if (self->chosen->height_map) return box_moved(self->place.extent, offset);
    return world_fit(&self->place, box_moved(self->extent, offset));
}

bool stage_draw(stage *self, int width, int height) {
    const settings *chosen = self->chosen;
    skel_error error;
    if (!skel_gl_model_set_shading(self->model, (skel_gl_shading)chosen->shading, &error) ||
        !skel_gl_model_set_dual_quaternions(self->model, chosen->dual_quaternions, &error))
        return report_failure(self->subject->path, &error);
    const vec4s clear = chosen->transparent ? glms_vec4_zero() : glms_vec4(self->place.background, 1);
    if (!canvas_begin(&self->target, width, height, clear.raw)) return false;
    orbit_follow(&self->camera, with_companion(self, fit_world(self)));
    if (self->other) companion_pose(self->other, &self->play, step_aside(self));
    const viewpoint eye = stage_viewpoint(self, (float)width / (float)height);
    world_draw(&self->place, &self->play, self->model,
               self->other && !self->other->is_ghost ? self->other->model : NULL, &eye);
    return overlays_draw(self, &eye);
}
