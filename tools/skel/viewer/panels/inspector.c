/* The tab of the selection: what it is, where it is, and its curves. */
#include "base/text.h"
#include "panels.h"
#include "viewer/actions.h"

static const char *const part_names[PART_COUNT] = {"Position", "Rotation", "Scale"};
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
    const float em = ui_em(), right = ui_width_left() + 0.6f * em;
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

static void draw_plot(viewer *self, const scene *subject, const curves *plot) {
    const int part = self->plotted_part;
    const float em = ui_em();
    const ui_area area = ui_reserve("plot", ui_width_left(), 9 * em);
    const ui_rect place = area.place;
    if (area.is_held) action_stop_at(self, scene_duration(subject) * (area.pointer.x - place.x) / place.w);

    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < CURVE_POINTS; i++) {
        low = fminf(low, glms_vec3_min(plot->points[i].parts[part]));
        high = fmaxf(high, glms_vec3_max(plot->points[i].parts[part]));
    }
    /* A curve that is flat but for rounding must not be blown up into noise. */
    const float span = fmaxf(high - low, part == PART_ROTATION ? 1 : 0.02f * fmaxf(fabsf(high), 1e-3f));
    const float scale = (place.h - 2.6f * em) / span, zero = place.y + place.h / 2 + scale * (low + high) / 2;
    ui_fill(place, UI_WELL, 0.25f * em);
    if (low < 0 && high > 0) ui_line((ui_point){place.x, zero}, (ui_point){place.x + place.w, zero}, UI_FAINT, 1);
    for (int axis = 0; axis < 3; axis++) {
        ui_point points[CURVE_POINTS];
        for (int i = 0; i < CURVE_POINTS; i++)
            points[i] = (ui_point){place.x + place.w * (float)i / (CURVE_POINTS - 1),
                                   zero - scale * plot->points[i].parts[part].raw[axis]};
        ui_path(points, CURVE_POINTS, UI_AXIS(axis), 1.5f);
    }
    const float now = place.x + place.w * subject->seconds / scene_duration(subject);
    ui_line((ui_point){now, place.y}, (ui_point){now, place.y + place.h - 1}, 0xFFFFFFA0, 1);

    char text[32];
    format_value(text, part, high);
    ui_label((ui_point){place.x + 0.3f * em, place.y + 0.15f * em}, UI_DIM, text);
    format_value(text, part, low);
    ui_label((ui_point){place.x + 0.3f * em, place.y + place.h - 1.15f * em}, UI_DIM, text);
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
    curves *plot = &self->models->shown->plot;
    curves_update(plot, subject);
    const float duration = scene_duration(subject);
    const readout *plotted =
        &plot->points[duration > 0 ? (int)((CURVE_POINTS - 1) * (subject->seconds / duration)) : 0];
    const skel_matrix model_from_node = scene_model_from_node(subject, subject->selected);
    const skel_transform local = local_transform(subject, subject->selected);
    const skel_transform placed = skel_transform_from_matrix(&model_from_node, NULL);
    draw_readout("Local", readout_of(&local, plotted->parts[PART_ROTATION]));
    draw_readout("World", readout_of(&placed, GLMS_VEC3_ZERO));
    if (duration == 0) return;
    ui_heading("Curves");
    ui_next_width(-1);
    ui_segments("part", &self->plotted_part, part_names, PART_COUNT);
    draw_plot(self, subject, plot);
}
