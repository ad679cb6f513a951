#include "pick.h"

#include "lens.h"

static float distance_to_segment(ui_point point, ui_point from, ui_point to) {
    const vec2s along = {{to.x - from.x, to.y - from.y}}, away = {{point.x - from.x, point.y - from.y}};
    const float length2 = glms_vec2_norm2(along);
    const float share = length2 > 0 ? glm_clamp_zo(glms_vec2_dot(away, along) / length2) : 0;
    return glms_vec2_distance(away, glms_vec2_scale(along, share));
}

/* A spike stands for the joint at its head, which is the one that turns it. A joint's own gem wins over a spike. */
static int pick_bone(const stage *set, const lens *through, ui_point point) {
    const float reach = 0.5f * ui_em();
    float best = 2 * reach;
    int picked = SKEL_NONE;
    for (const bone *each = set->rig.list; each < set->rig.list + set->rig.count; each++) {
        ui_point tail, head;
        if (!project(through, scene_node_origin(set->subject, each->node), &tail)) continue;
        const float to_gem = distance_to_segment(point, tail, tail);
        if (to_gem < fminf(best, reach)) {
            best = to_gem;
            picked = each->node;
        }
        if (each->above == SKEL_NONE || !project(through, scene_node_origin(set->subject, each->above), &head))
            continue;
        const float to_spike = reach + distance_to_segment(point, head, tail);
        if (to_spike < best) {
            best = to_spike;
            picked = each->above;
        }
    }
    return picked;
}

static int pick_mesh(stage *set, ui_rect picture, ui_point point) {
    const viewpoint eye = stage_viewpoint(set, picture.w / picture.h);
    const vec2s place = {{2 * (point.x - picture.x) / picture.w - 1, 1 - 2 * (point.y - picture.y) / picture.h}};
    const int instance = paint_pick(&(painting){&set->kit, set->model, set->subject, world_view(&eye)}, place);
    return instance == SKEL_NONE ? SKEL_NONE : skel_asset_instance(set->subject->asset, instance).node;
}

int pick_node(stage *set, ui_rect picture, ui_point point) {
    const lens through = lens_of(set, picture);
    const int node = stage_shows_bones(set) ? pick_bone(set, &through, point) : SKEL_NONE;
    return node != SKEL_NONE ? node : pick_mesh(set, picture, point);
}
