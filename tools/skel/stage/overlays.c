#include "overlays.h"

#include "bind_pose.h"

static void pose_as(const stage *set, const scene *subject) {
    skel_gl_model_pose(set->model, subject->model_from_joint, skel_pose_tracks(subject->pose));
}

static bool draw_bind_pose(const stage *set, const painting *with, const viewpoint *eye) {
    scene bound = scene_in_bind_pose(set->subject);
    pose_as(set, &bound);
    const bool is_drawn = paint_ghost(with);
    pose_as(set, set->subject);
    if (stage_shows_bones(set)) bones_draw(&set->rig, &bound, eye, stage_model_size(set), true);
    scene_return(&bound);
    return is_drawn;
}

bool overlays_draw(stage *set, const viewpoint *eye) {
    const painting with = {&set->kit, set->model, set->subject, world_view(eye)};
    const companion *other = set->other;
    const unsigned shown = set->chosen->overlays;
    const bool has_selection = set->subject->selected != SKEL_NONE;
    const float size = stage_model_size(set), pixels = fmaxf(1.5f, (float)set->target.height / 400);
    const vec2s outline = {{2 * pixels / (float)set->target.width, 2 * pixels / (float)set->target.height}};

    if (has_selection && shown & OVERLAY_WEIGHTS && !paint_weights(&with)) return false;
    if (shown & OVERLAY_WIREFRAME && !paint_wireframe(&with)) return false;
    if (shown & OVERLAY_NORMALS && !paint_normals(&with, 0.025f * size)) return false;
    if (shown & OVERLAY_BIND_POSE && !draw_bind_pose(set, &with, eye)) return false;
    if (other && other->is_ghost && !paint_ghost(&(painting){&set->kit, other->model, &other->subject, with.view}))
        return false;
    if (has_selection && !paint_outline(&with, outline)) return false;
    if (other && (stage_shows_bones(set) || !has_something_to_draw(other->subject.asset)))
        bones_draw(&other->rig, &other->subject, eye, size, other->is_ghost);
    if (stage_shows_bones(set)) bones_draw(&set->rig, set->subject, eye, size, false);
    if (has_selection) bones_draw_selected(&set->rig, set->subject, eye, size, outline);
    return true;
}
