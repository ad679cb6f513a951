/* The tab of switches: overlays, motion, camera and looks. */
#include "base/allocate.h"
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/editing.h"

#include <stdlib.h>

void overlay_checkbox(viewer *self, const char *label, unsigned bit) {
    bool is_on = self->chosen->overlays & bit;
    if (ui_checkbox(label, &is_on)) self->chosen->overlays ^= bit;
}

static void draw_overlays(viewer *self, const stage *set) {
    static const char *const labels[] = {"Skeleton",  "Axes",    "Names",  "Bind pose",
                                         "Wireframe", "Normals", "Bounds", "Contacts"};
    ui_heading("Overlays");
    for (size_t bit = 0; bit < COUNT_OF(labels); bit++) {
        if (bit % 2) ui_beside(9.5f * ui_em());
        if (1U << bit == OVERLAY_SKELETON && set->has_no_mesh)
            ui_checkbox(labels[bit], &(bool){true});
        else
            overlay_checkbox(self, labels[bit], 1U << bit);
    }
}

/* A choice between two, of which the second is `*value`. */
static bool either(const char *caption, const char *no, const char *yes, bool *value) {
    int choice = *value;
    ui_caption(caption);
    const bool changed = ui_segments(caption, &choice, (const char *const[]){no, yes}, 2);
    *value = choice;
    return changed;
}

static void draw_animation(viewer *self, const stage *set) {
    ui_heading("Animation");
    int motion = (int)set->play.controls.motion;
    ui_caption("Root");
    if (ui_segments("motion", &motion, motion_names, COUNT_OF(motion_names)))
        action_set_motion(self, (motion_choice)motion);
    if (motion != MOTION_KEYED && set->play.root == SKEL_NONE) ui_paragraph(UI_DIM, "No clip moves the root.");
    bool are_as_written = editing_angles_are_as_written(self);
    if (either("Angles", "Slerp", "As written", &are_as_written))
        editing_ask(self, EDIT_ANGLES, json_boolean(are_as_written));
    either("Skinning", "Linear", "Dual quaternion", &self->chosen->dual_quaternions);
}

static void draw_camera(viewer *self, stage *set) {
    ui_heading("Camera");
    const int count = CAMERA_FILE + skel_asset_camera_count(set->subject->asset);
    const char **titles = NEW(const char *, count);
    for (int i = 0; i < count; i++) titles[i] = camera_title(set, i);
    int number = camera_number(set);
    ui_caption("View");
    if (ui_dropdown("##camera", &number, titles, count)) action_use_camera(self, number);
    free((void *)titles);
    if (number == CAMERA_SPECTATOR)
        ui_paragraph(UI_DIM, "W A S D move, E and Q rise and sink, Z and X roll. Drag to look.");

    static const struct {
        const char *label;
        side where;
    } views[] = {{"Front", SIDE_FRONT}, {"Side", SIDE_LEFT}, {"Top", SIDE_TOP}};
    const float width = ui_width_shared(COUNT_OF(views) + 1);
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (ui_button(views[i].label, width, false)) action_look_from(self, views[i].where);
        ui_beside(0);
    }
    if (ui_button("Ortho", width, set->camera.is_orthographic)) set->camera.is_orthographic ^= true;

    bool follows = self->chosen->follow;
    if (ui_checkbox("Follow", &follows)) action_follow(self, follows);
    ui_beside(9.5f * ui_em());
    if (ui_button("Frame the model", -1, false)) stage_frame(set);
}

static void draw_looks(viewer *self, const stage *set) {
    settings *chosen = self->chosen;
    ui_heading("Scene");
    either("Lights", "Studio", "The file's", &chosen->scene_lights);
    if (chosen->scene_lights && !skel_asset_light_count(set->subject->asset))
        ui_paragraph(UI_WARNING, "This file has no lights.");
    ui_caption("Shading");
    ui_dropdown("##shading", &chosen->shading, shading_names, SKEL_GL_SHADING_COUNT);
    either("Ground", "None", chosen->height_map ? "Hills" : "Grid", &chosen->shows_ground);
    either("Back faces", "By material", "Always", &chosen->back_faces);
}

void display_draw(viewer *self, stage *set) {
    draw_overlays(self, set);
    draw_animation(self, set);
    draw_camera(self, set);
    draw_looks(self, set);
    ui_reserve("gap", 1, 0.3f * ui_em());
    if (ui_button("Keys (H)", -1, self->shows_help)) self->shows_help = !self->shows_help;
}
