/* Opens assets, names their parts, and makes clips from others. */
#include "asset.h"

#include <skel/body.h>
#include <skel/modifiers.h>
#include <skel/retarget.h>

#include <stdlib.h>

static bool find_visibility_tracks(web_asset *self) {
    const int node_count = skel_skeleton_node_count(self->skeleton);
    if (!(self->visibility_tracks = web_allocate((uint64_t)node_count, sizeof(int)))) return false;
    for (int node = 0; node < node_count; node++) self->visibility_tracks[node] = SKEL_NONE;
    for (int i = 0; i < self->track_count; i++) {
        const skel_track track = skel_skeleton_track(self->skeleton, i);
        if (track.kind != SKEL_TRACK_VISIBILITY || track.owner == SKEL_NONE) continue;
        self->visibility_tracks[track.owner] = i;
        self->animates_visibility = true;
    }
    return true;
}

static bool pose_at_rest(web_asset *self) {
    skel_pose *pose = skel_pose_create(self->skeleton, NULL);
    self->rest = web_allocate((uint64_t)skel_skeleton_joint_count(self->skeleton), sizeof(skel_matrix));
    const bool has_memory = (pose || web_out_of_memory()) && self->rest;
    if (has_memory) skel_pose_to_model(pose, self->skeleton, self->rest);
    skel_pose_free(pose);
    return has_memory;
}

EXPORT(void, web_asset_free, web_asset *self) {
    skel_asset_free(self->asset);
    free(self->bytes);
    free(self->meshes);
    free(self->instances);
    free(self->visibility_tracks);
    free(self->rest);
    free(self);
}

/* Takes over `bytes`, also if it fails. */
EXPORT(web_asset *, web_asset_open, void *bytes, size_t size) {
    web_asset *self = web_allocate(1, sizeof *self);
    if (!self) {
        free(bytes);
        return NULL;
    }
    self->bytes = bytes;
    if ((self->asset = skel_asset_open_memory(bytes, size, NULL, &web_error))) {
        self->skeleton = skel_asset_skeleton(self->asset);
        self->instance_count = skel_asset_instance_count(self->asset);
        self->track_count = skel_skeleton_track_count(self->skeleton);
        if (find_visibility_tracks(self) && pose_at_rest(self) && web_table_lay_out(self)) return self;
    }
    web_asset_free(self);
    return NULL;
}

/* ---- Names ---- */

EXPORT(void, web_tell_clip, const skel_clip *clip) {
    tell_address("address", clip);
    tell_text("name", skel_clip_name(clip));
    tell_number("duration", skel_clip_duration(clip));
}

static void tell_skeleton(const web_asset *self) {
    tell_list("nodes");
    for (int i = 0; i < skel_skeleton_node_count(self->skeleton); i++)
        tell_text(NULL, skel_skeleton_node(self->skeleton, i).name);
    tell_end();
    tell_number("jointCount", skel_skeleton_joint_count(self->skeleton));
    tell_list("tracks");
    for (int i = 0; i < self->track_count; i++) tell_text(NULL, skel_skeleton_track(self->skeleton, i).name);
    tell_end();
    tell_object("body");
    for (skel_body_part part = 0; part < SKEL_BODY_PART_COUNT; part++) {
        const int joint = skel_asset_body_joint(self->asset, part);
        if (joint != SKEL_NONE) tell_number(skel_body_part_name(part), joint);
    }
    tell_end();
}

static void tell_graph(const skel_graph *graph) {
    static const char *const kinds[] = {"number", "trigger", "pose"};
    tell_list("parameters");
    for (int i = 0; graph && i < skel_graph_parameter_count(graph); i++) {
        const skel_parameter parameter = skel_graph_parameter(graph, i);
        tell_object(NULL);
        tell_text("name", parameter.name);
        tell_text("kind", kinds[parameter.kind]);
        tell_end();
    }
    tell_end();
    tell_list("layers");
    for (int i = 0; graph && i < skel_graph_layer_count(graph); i++) tell_text(NULL, skel_graph_layer_name(graph, i));
    tell_end();
}

EXPORT(void, web_tell_asset, const web_asset *self) {
    tell_flag("isLeftHanded", skel_asset_is_left_handed(self->asset));
    tell_number("legCount", skel_modifiers_leg_count(skel_asset_modifiers(self->asset)));
    tell_skeleton(self);
    tell_graph(skel_asset_graph(self->asset));
    tell_list("clips");
    for (int i = 0; i < skel_asset_clip_count(self->asset); i++) {
        tell_object(NULL);
        web_tell_clip(skel_asset_clip(self->asset, i));
        tell_end();
    }
    tell_end();
    tell_list("instances");
    for (int i = 0; i < self->instance_count; i++) {
        const skel_instance instance = skel_asset_instance(self->asset, i);
        tell_object(NULL);
        tell_number("node", instance.node);
        tell_number("mesh", instance.mesh);
        tell_number("vertexCount", skel_mesh_view(skel_asset_mesh(self->asset, instance.mesh)).vertex_count);
        tell_number("entryCount", skel_skin_entry_count(instance.skin));
        tell_end();
    }
    tell_end();
}

/* ---- Clips made from others ---- */

/* `names` has the source's and the target's of each pair. */
EXPORT(skel_retarget *, web_retarget_create, const web_asset *source, const web_asset *target,
       const skel_joint_pair *names, int pair_count) {
    const skel_retarget_options options = {.pairs = names, .pair_count = pair_count};
    return skel_retarget_create(source->asset, target->asset, &options, &web_error);
}

EXPORT(skel_clip *, web_clip_retargeted, const skel_clip *clip, const char *name, const skel_retarget *retarget) {
    return skel_clip_create_retargeted(clip, name, retarget, &web_error);
}

EXPORT(skel_clip *, web_clip_range, const skel_clip *clip, const char *name, float from, float to) {
    return skel_clip_create_range(clip, name, from, to, NULL, &web_error);
}

EXPORT(skel_clip *, web_clip_additive, const skel_clip *clip, const char *name, const web_asset *of) {
    return skel_clip_create_additive(clip, name, of->skeleton, NULL, NULL, &web_error);
}
