/* Writes a player's results where JavaScript and the GPU read them. */
#include "crowd.h"

#include <skel/vertices.h>

#include <math.h>

/* A parent comes before its children, so one pass finds which nodes show. */
static void write_shown(const web_player *self) {
    const web_asset *of = self->crowd->of;
    bool *shows = self->crowd->node_shows;
    for (int i = 0; i < skel_skeleton_node_count(of->skeleton); i++) {
        const skel_node node = skel_skeleton_node(of->skeleton, i);
        const int track = of->visibility_tracks[i];
        shows[i] = (track == SKEL_NONE ? node.visible : self->tracks[track] >= 0.5f) &&
                   (node.parent == SKEL_NONE || shows[node.parent]);
    }
    texel *shown = record_of(self) + of->first_shown;
    for (int i = 0; i < of->instance_count; i++)
        shown[i].x = (float)(shows[skel_asset_instance(of->asset, i).node] && !self->is_hidden[i]);
}

void web_player_write_results(web_player *self, const skel_matrix *model_from_joint) {
    const web_asset *of = self->crowd->of;
    const float *played = of->track_count ? skel_player_tracks(self->player) : NULL;
    texel *weights = record_of(self) + of->first_track;
    for (int i = 0; i < of->track_count; i++) {
        self->tracks[i] = isnan(self->overrides[i]) ? played[i] : self->overrides[i];
        if (of->morphs) weights[i].x = self->tracks[i];
    }
    if (of->animates_visibility) write_shown(self);
    for (followed_node *each = self->followed; each; each = each->next) {
        const skel_matrix place = skel_skeleton_model_from_node(of->skeleton, each->node, model_from_joint);
        skel_palette_write(&place, 1, SKEL_MATRIX_COLUMNS_4X4, each->model_from_node);
    }
}

static skel_matrix *palette_of(const web_player *self, int instance) {
    const instance_place *place = &self->crowd->of->instances[instance];
    return (skel_matrix *)(place->moves ? record_of(self) : self->crowd->table) + place->first_entry;
}

EXPORT_AS(web_player_refresh) void web_player_refresh(web_player *self) {
    const web_asset *of = self->crowd->of;
    const skel_matrix *model_from_joint = skel_player_matrices(self->player);
    for (int i = 0; i < of->instance_count; i++)
        if (of->instances[i].owns_palette && of->instances[i].moves)
            skel_skin_palette(skel_asset_instance(of->asset, i).skin, model_from_joint, palette_of(self, i));
    web_player_write_results(self, model_from_joint);
    write_shown(self);
}

EXPORT(void, web_player_show, web_player *self, int instance, bool shows) {
    self->is_hidden[instance] = !shows;
    write_shown(self);
}

/* ---- Meshes as they are drawn. A player that is not posed is refreshed first. ---- */

static const float *morph_weights_of(const web_player *self, const skel_instance *instance) {
    return instance->first_morph_track == SKEL_NONE ? NULL : self->tracks + instance->first_morph_track;
}

EXPORT(const skel_matrix *, web_player_palette, const web_player *self, int instance) {
    return palette_of(self, instance);
}

EXPORT(void, web_player_skin, const web_player *self, int index, float *positions) {
    const skel_asset *asset = self->crowd->of->asset;
    const skel_instance instance = skel_asset_instance(asset, index);
    skel_mesh_skin(skel_asset_mesh(asset, instance.mesh), palette_of(self, index), morph_weights_of(self, &instance),
                   positions, NULL);
}

/* Of an instance, or with SKEL_NONE of them all. What does not show is left out. The result lasts until the next. */
EXPORT(const skel_bounds *, web_player_bounds, const web_player *self, int only) {
    static skel_bounds all;
    const web_asset *of = self->crowd->of;
    all = (skel_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = only == SKEL_NONE ? 0 : only; i < (only == SKEL_NONE ? of->instance_count : only + 1); i++) {
        if (record_of(self)[of->first_shown + i].x == 0) continue;
        const skel_instance instance = skel_asset_instance(of->asset, i);
        const skel_bounds one = skel_mesh_bounds(skel_asset_mesh(of->asset, instance.mesh), palette_of(self, i),
                                                 morph_weights_of(self, &instance));
        for (int axis = 0; axis < 3; axis++) {
            all.min[axis] = fminf(all.min[axis], one.min[axis]);
            all.max[axis] = fmaxf(all.max[axis], one.max[axis]);
        }
    }
    return &all;
}
