/* The tab of the selection: what it is, where it is, and its curves. */
#include "base/text.h"
#include "panels.h"
#include "viewer/actions.h"

static const ui_color axis_tints[3] = {0xFF9C9FFF, 0xAEE58CFF, 0x9BBEFFFF};

static void format_value(char text[32], int part, float value) {
    if (fabsf(value) < (part == PART_ROTATION ? 0.05f : 0.0005f)) value = 0; /* and not -0.000 */
    if (part == PART_ROTATION)
        snprintf(text, 32, "%.1f°", (double)value);
    else
        snprintf(text, 32, fabsf(value) < 100 ? "%.3f" : "%#.4g", (double)value);
}

static void draw_readout(const char *heading, readout values) {
    ui_heading(heading);
    const float em = ui_em(), right = ui_width_left();
    for (int part = 0; part < PART_COUNT; part++) {
        ui_text(UI_DIM, "%s", part_names[part]);
        for (int axis = 0; axis < 3; axis++) {
            char text[32];
            format_value(text, part, values.parts[part].raw[axis]);
            ui_beside(right - (float)(2 - axis) * 4.4f * em - ui_text_width(text));
            ui_text(axis_tints[axis], "%s", text);
        }
    }
}

static void describe(const stage *set) {
    const scene *subject = set->subject;
    const skel_node node = skel_skeleton_node(subject->skeleton, subject->selected);
    const skel_keys keys = selected_keys(set);
    ui_paragraph(UI_SELECTED, "%s", node.name);
    if (node.parent != SKEL_NONE) ui_paragraph(UI_DIM, "under %s", scene_node_name(subject, node.parent));
    if (keys.count) ui_text(UI_DIM, "%d key%s in this clip", keys.count, plural(keys.count));
    if (keys.flip_count) ui_text(UI_ERROR, "%d Euler flip%s", keys.flip_count, plural(keys.flip_count));
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++) {
        const skel_instance instance = skel_asset_instance(subject->asset, i);
        if (instance.node != subject->selected) continue;
        const skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(subject->asset, instance.mesh));
        ui_text(UI_DIM, "a mesh of %d vertices", mesh.vertex_count);
        if (mesh.influences)
            ui_text(UI_DIM, "with up to %d influence%s each", mesh.max_influences, plural(mesh.max_influences));
    }
}

void inspector_draw(viewer *self, stage *set) {
    const scene *subject = set->subject;
    if (subject->selected == SKEL_NONE) {
        ui_paragraph(UI_DIM, "Click a joint or a mesh, in the picture or in the list of nodes. S shows the joints.");
        return;
    }
    describe(set);
    overlay_checkbox(self, "Weights", OVERLAY_WEIGHTS);
    ui_beside(9.5f * ui_em());
    overlay_checkbox(self, "Motion trail", OVERLAY_TRAIL);

    /* The angles are those of the plot, so that the two agree. */
    plot_update(self);
    const float duration = scene_duration(subject), em = ui_em();
    const vec3s plotted =
        curves_at(&self->models->shown->plot, duration > 0 ? subject->seconds / duration : 0)->parts[PART_ROTATION];
    const skel_matrix identity = skel_matrix_identity();
    const skel_transform local = local_transform(subject, subject->selected);
    const skel_transform placed = world_transform(subject, subject->selected, &identity);
    draw_readout("Local", readout_of(&local, self->plot.is_in_world ? GLMS_VEC3_ZERO : plotted));
    draw_readout("World", readout_of(&placed, self->plot.is_in_world ? plotted : GLMS_VEC3_ZERO));
    if (duration == 0) return;
    plot_choices_draw(&self->plot);
    if (self->plot.is_large) return;
    const ui_area area = ui_reserve("plot", ui_width_left(), fmaxf(ui_height_left(), 8 * em));
    plot_draw(self, area, (ruler){area.place.x, area.place.w, duration, playback_frame_rate(&set->play)});
}
