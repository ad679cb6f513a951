/* The tab of the model: which of its meshes show, and its body map. */
#include "base/allocate.h"
#include "output/json.h"
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/editing.h"

#include <skel/body.h>
#include <stdlib.h>

/* ---- Meshes ---- */

typedef struct mesh_list {
    viewer *view;
    int *nodes;
} mesh_list;

static void draw_mesh(void *user, int index) {
    const mesh_list *list = user;
    const scene *subject = viewer_stage(list->view)->subject;
    const int node = list->nodes[index];
    const bool is_hidden = editing_is_hidden(list->view, node), is_selected = node == subject->selected;
    const float em = ui_em();
    const bool was_clicked = ui_row(&(ui_item){scene_node_name(subject, node), NULL, is_hidden ? UI_DIM : UI_TEXT,
                                               is_selected, 1.9f * em, UI_LEAF});
    const ui_area row = ui_last_area();
    const ui_point center = {row.place.x + em, row.place.y + row.place.h / 2};
    ui_fill((ui_rect){center.x - 0.5f * em, center.y - 0.5f * em, em, em}, UI_BUTTON, 0.2f * em);
    if (!is_hidden)
        ui_path((ui_point[]){{center.x - 0.3f * em, center.y},
                             {center.x - 0.08f * em, center.y + 0.25f * em},
                             {center.x + 0.3f * em, center.y - 0.28f * em}},
                3, UI_ACCENT, 2);
    if (was_clicked && row.pointer.x < row.place.x + 1.9f * em)
        editing_toggle_hidden(list->view, node);
    else if (was_clicked)
        action_select(list->view, is_selected ? SKEL_NONE : node);
}

/* Whatever else is hidden is listed too, so that it can be shown again. */
static void draw_meshes(viewer *self, const scene *subject) {
    const int node_count = skel_skeleton_node_count(subject->skeleton);
    bool *has_mesh = NEW(bool, node_count);
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++)
        has_mesh[skel_asset_instance(subject->asset, i).node] = true;
    mesh_list list = {self, NEW(int, node_count)};
    int count = 0;
    for (int node = 0; node < node_count; node++)
        if (has_mesh[node] || !skel_skeleton_node(subject->skeleton, node).visible) list.nodes[count++] = node;
    if (count) {
        ui_heading("Meshes");
        begin_list(self, "meshes", fminf((float)count * ui_row_height(), 0.5f * ui_height_left()));
        ui_rows(count, SKEL_NONE, draw_mesh, &list);
        ui_list_end();
    }
    free(list.nodes);
    free(has_mesh);
}

/* ---- The body map ---- */

static const json_t *correction_of(const viewer *self, int part) {
    return json_object_get(json_object_get(self->models->shown->from.recipe, "body"),
                           skel_body_part_name((skel_body_part)part));
}

static void draw_part(void *user, int part) {
    viewer *self = user;
    const scene *subject = viewer_stage(self)->subject;
    const int joint = skel_asset_body_joint(subject->asset, (skel_body_part)part);
    const char *name = joint == SKEL_NONE ? "-" : scene_node_name(subject, joint);
    const ui_color color = correction_of(self, part) ? UI_SELECTED : joint == SKEL_NONE ? UI_DIM : UI_TEXT;
    const float indent = 0.5f * ui_em(), column = 8.6f * ui_em();
    if (ui_row(&(ui_item){skel_body_part_name((skel_body_part)part), NULL, UI_DIM, part == self->body_part, indent,
                          UI_LEAF})) {
        self->body_part = part;
        if (joint != SKEL_NONE) action_select(self, joint);
    }
    ui_tooltip(name);
    const ui_rect row = ui_last_area().place;
    /* The end of a name says more than a prefix such as "mixamorig:". */
    while (ui_text_width(name) > row.w - column && strpbrk(name, ":_|")) name = strpbrk(name, ":_|") + 1;
    ui_label_within((ui_rect){row.x + column, row.y, row.w - column, row.h}, color, name);
}

static void correct(viewer *self, json_t *value) {
    editing_ask(self, EDIT_BODY, json_pack("{so}", skel_body_part_name((skel_body_part)self->body_part), value));
}

static void draw_body(viewer *self, const scene *subject) {
    ui_heading("Body map");
    const float width = ui_width_shared(3);
    ui_enable_begin(subject->selected != SKEL_NONE);
    if (ui_button("Selection", width, false)) correct(self, json_text(scene_node_name(subject, subject->selected)));
    ui_tooltip("The chosen part is the joint that is selected");
    ui_enable_end();
    ui_beside(0);
    if (ui_button("None", width, false)) correct(self, json_null());
    ui_tooltip("The model has no such part");
    ui_beside(0);
    ui_enable_begin(correction_of(self, self->body_part) != NULL);
    if (ui_button("As found", width, false)) correct(self, json_false());
    ui_enable_end();
    begin_list(self, "body", fmaxf(ui_height_left(), 5 * ui_row_height()));
    ui_rows(SKEL_BODY_PART_COUNT, SKEL_NONE, draw_part, self);
    ui_list_end();
}

void model_tab_draw(viewer *self, stage *set) {
    draw_meshes(self, set->subject);
    draw_body(self, set->subject);
}
