#include "marks.h"

#include "footprints.h"
#include "lens.h"
#include "scene/posed_mesh.h"

/* More than this many names could not be read, and would take long to keep apart. */
enum { MOST_NAMES = 400, MOST_TRAIL_STEPS = 600 };

static void draw_axes(const stage *set, const lens *through, int node, float length, float thickness) {
    const skel_matrix model_from_node = scene_model_from_node(set->subject, node);
    const vec3s origin = matrix_column(&model_from_node, 3);
    for (int axis = 0; axis < 3; axis++) {
        const vec3s arm = glms_vec3_scale_as(matrix_column(&model_from_node, axis), length);
        lens_line(through, origin, glms_vec3_add(origin, arm), UI_AXIS(axis), thickness);
    }
}

/* Short bones get short axes, so that fingers stay apart. */
static float axis_length(const stage *set, const bone *of) {
    const float longest = 0.06f * stage_model_size(set);
    if (of->above == SKEL_NONE) return longest;
    const float length =
        glms_vec3_distance(scene_node_origin(set->subject, of->node), scene_node_origin(set->subject, of->above));
    return glm_clamp(0.4f * length, 0.2f * longest, longest);
}

static void draw_bounds(const stage *set, const lens *through) {
    box bounds = box_empty();
    for (int i = 0; i < skel_asset_instance_count(set->subject->asset); i++) {
        if (!skel_gl_model_shows(set->model, skel_asset_instance(set->subject->asset, i).node)) continue;
        posed_mesh_bound_all(set->subject, i, &bounds);
    }
    if (box_is_empty(bounds)) bones_bound(&set->rig, set->subject, &bounds);
    if (box_is_empty(bounds)) return;
    for (int corner = 0; corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                lens_line(through, box_corner(bounds, corner), box_corner(bounds, corner | bit), 0xB8C2D0C0, 1);

    char size[64];
    const vec3s sides = glms_vec3_sub(bounds.max, bounds.min);
    snprintf(size, sizeof size, "%.3g × %.3g × %.3g m", (double)sides.x, (double)sides.y, (double)sides.z);
    ui_point at;
    if (project(through, box_corner(bounds, 5), &at)) ui_label((ui_point){at.x + 4, at.y - ui_em()}, UI_TEXT, size);
}

/* Seen edge on, the grid covers no pixel. */
static void draw_floor(const stage *set, const lens *through) {
    ui_point at;
    project(through, (vec3s){{set->camera.target.x, set->place.planter.floor, set->camera.target.z}}, &at);
    ui_line((ui_point){through->picture.x, at.y}, (ui_point){through->picture.x + through->picture.w, at.y}, UI_DIM, 1);
}

typedef struct name_tags {
    ui_rect taken[MOST_NAMES];
    int count;
} name_tags;

/* A name that would cover another is left out. Coming closer makes room for it. */
static void draw_name(const stage *set, const lens *through, int node, name_tags *tags) {
    ui_point at;
    const ui_rect picture = through->picture;
    if (tags->count == MOST_NAMES || !project(through, scene_node_origin(set->subject, node), &at) ||
        at.x < picture.x || at.y < picture.y || at.x > picture.x + picture.w || at.y > picture.y + picture.h)
        return;
    const char *name = scene_node_name(set->subject, node);
    const float em = ui_em();
    const ui_rect tag = {at.x + 0.4f * em, at.y - 0.6f * em, ui_text_width(name) + 0.5f * em, 1.2f * em};
    for (const ui_rect *other = tags->taken; other < tags->taken + tags->count; other++)
        if (tag.x < other->x + other->w && other->x < tag.x + tag.w && fabsf(tag.y - other->y) < tag.h) return;
    tags->taken[tags->count++] = tag;
    ui_fill(tag, 0x14161AB8, 0.25f * em);
    ui_label((ui_point){tag.x + 0.25f * em, tag.y + 0.1f * em}, node == set->subject->selected ? UI_SELECTED : UI_TEXT,
             name);
}

/* Where the selection goes in the whole clip, with a dot at each frame. What it has passed is brighter. */
static void draw_trail(const stage *set, const lens *through) {
    const scene *subject = set->subject;
    const float duration = scene_duration(subject);
    const int frames = (int)fminf(ceilf(duration * playback_frame_rate(&set->play)), MOST_TRAIL_STEPS);
    if (!frames) return;
    scene copy = scene_borrow(subject);
    playback play = playback_borrow(&set->play, &copy);
    vec3s last = {0};
    for (int frame = 0; frame <= frames; frame++) {
        playback_seek(&play, duration * (float)frame / (float)frames);
        const vec3s point = scene_node_origin(&copy, set->subject->selected);
        const ui_color color = copy.seconds <= subject->seconds ? 0xFFFFFFF0 : 0xFFFFFF70;
        if (frame) lens_line(through, last, point, color, 1.5f);
        ui_point at;
        const float radius = 0.13f * ui_em();
        if (project(through, point, &at))
            ui_fill((ui_rect){at.x + 0.5f - radius, at.y + 0.5f - radius, 2 * radius, 2 * radius}, color, radius);
        last = point;
    }
    playback_return(&play);
    scene_return(&copy);
}

bool marks_are_wanted(const stage *set) {
    return set->subject->selected != SKEL_NONE ||
           set->chosen->overlays & (OVERLAY_AXES | OVERLAY_NAMES | OVERLAY_BOUNDS | OVERLAY_CONTACTS);
}

void marks_draw(const stage *set, ui_rect picture) {
    const lens through = lens_of(set, picture);
    const unsigned overlays = set->chosen->overlays;
    if (set->camera_kind == CAMERA_ORBIT && set->camera.is_orthographic && set->camera.pitch == 0 &&
        set->chosen->shows_ground)
        draw_floor(set, &through);
    if (overlays & OVERLAY_CONTACTS) footprints_draw(set, &through);
    if (overlays & OVERLAY_BOUNDS) draw_bounds(set, &through);
    for (int i = 0; i < set->rig.count && overlays & OVERLAY_AXES; i++)
        draw_axes(set, &through, set->rig.list[i].node, axis_length(set, &set->rig.list[i]), 1.5f);

    name_tags tags;
    tags.count = 0;
    if (set->subject->selected != SKEL_NONE) {
        if (overlays & OVERLAY_TRAIL) draw_trail(set, &through);
        draw_axes(set, &through, set->subject->selected, 0.14f * stage_model_size(set), 2.5f);
        draw_name(set, &through, set->subject->selected, &tags);
    }
    for (int i = 0; i < set->rig.count && overlays & OVERLAY_NAMES; i++)
        draw_name(set, &through, set->rig.list[i].node, &tags);
}
