#include "aim.h"

static const float MARGIN = 1.04f;

/* A corner that is x to the side is at the picture's edge from a distance of x times the projection's scale. */
static float fitting_zoom(const orbit *camera, float aspect) {
    const viewpoint eye = orbit_viewpoint(camera, aspect);
    const float distance = -glms_mat4_mulv3(eye.view_from_model, camera->target, 1).z;
    float needed = 0;
    for (int i = 0; i < 8; i++) {
        const vec3s seen = glms_mat4_mulv3(eye.view_from_model, box_corner(camera->extent, i), 1);
        const float edge = fmaxf(fabsf(seen.x) * eye.clip_from_view.m00, fabsf(seen.y) * eye.clip_from_view.m11);
        needed = fmaxf(needed, distance + seen.z + MARGIN * edge);
    }
    return camera->zoom * needed / distance;
}

void aim_camera(orbit *camera, const settings *chosen, float aspect) {
    enum { SIDES = 36 };
    if (!chosen->has_angle) {
        if (chosen->turntable) orbit_fit_all_round(camera, aspect);
        return;
    }
    camera->yaw = glm_rad(fmodf(chosen->yaw, 360));
    camera->pitch = glm_rad(chosen->pitch);
    orbit trial = *camera;
    camera->zoom = 0;
    for (int i = 0; i < (chosen->turntable ? SIDES : 1); i++) {
        trial.yaw = camera->yaw + GLM_PIf * (float)i / SIDES;
        camera->zoom = fmaxf(camera->zoom, fitting_zoom(&trial, aspect));
    }
}
