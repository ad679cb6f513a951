#include "rig.h"

#include <cglm/cglm.h>
#include <skel/import.h>
#include <stdlib.h>

/* Peers get a clip at its source's rate, or at this one where that has none. */
#define USUAL_FRAME_RATE 30

/* In metres, and so far below any side's error that this import can stand for the file. */
#define SOURCE_TOLERANCE 2e-6f

skel_asset *import_model(const model *subject, skel_import_options options) {
    skel_error error;
    skel_asset *asset;
    if (subject->path_count > 0) {
        options.clip_files = subject->paths + 1;
        options.clip_file_count = subject->path_count - 1;
        asset = skel_import(subject->paths[0], &options, &error);
    } else {
        size_t size;
        char *text;
        FILE *out = open_memstream(&text, &size);
        if (out) generate_model(&subject->generated, out);
        if (!out || fclose(out) != 0) FAIL("out of memory");
        asset = skel_import_memory(subject->name, text, size, &options, &error);
        free(text);
    }
    if (!asset) FAIL("%s", error.message);
    return asset;
}

/* Samples `count` frames that lie `interval` apart, or the rest pose if there is no clip. */
static skel_transform *record(const skel_asset *asset, const skel_clip *clip, double start, double interval,
                              int count) {
    int joint_count = skel_skeleton_joint_count(skel_asset_skeleton(asset));
    skel_pose *pose = checked(skel_pose_create(skel_asset_skeleton(asset), NULL));

    skel_transform *frames = NEW(skel_transform, count * joint_count), *out = frames;
    for (int frame = 0; frame < count; frame++) {
        if (clip) skel_clip_sample(clip, (float)(start + frame * interval), pose);
        for (int joint = 0; joint < joint_count; joint++, out++) {
            *out = skel_pose_joint(pose, joint);
            if (frame == 0) continue;
            versor now, before;
            glm_vec4_ucopy(out->rotation, now);
            glm_vec4_ucopy(out[-joint_count].rotation, before);
            if (glm_quat_dot(now, before) < 0) glm_vec4_negate(now);
            glm_vec4_ucopy(now, out->rotation);
        }
    }
    skel_pose_free(pose);
    return frames;
}

static void add_joints(peer_rig *data) {
    const skel_skeleton *skeleton = skel_asset_skeleton(data->asset);
    data->joint_count = skel_skeleton_joint_count(skeleton);
    int *parents = NEW(int, data->joint_count);
    for (int joint = 0; joint < data->joint_count; joint++) parents[joint] = skel_skeleton_node(skeleton, joint).parent;
    data->parents = parents;
    data->rest = record(data->asset, NULL, 0, 0, 1);
}

static void add_clips(rig *source, const skel_asset *exact) {
    peer_rig *data = &source->data;
    int count = data->joint_count > 0 ? skel_asset_clip_count(exact) : 0;
    peer_clip *clips = NEW(peer_clip, count);
    source->halfway = NEW(skel_transform *, count);
    for (int i = 0; i < count; i++) {
        const skel_clip *clip = skel_asset_clip(exact, i);
        float duration = skel_clip_duration(clip);
        const float rate = skel_clip_frame_rate(clip);
        int intervals = (int)lroundf(duration * (rate > 0 ? rate : USUAL_FRAME_RATE));
        if (intervals == 0) continue;

        double interval = (double)duration / intervals;
        source->halfway[data->clip_count] = record(exact, clip, interval / 2, interval, intervals);
        clips[data->clip_count++] = (peer_clip){.duration = duration,
                                                .frame_count = intervals + 1,
                                                .frames = record(exact, clip, 0, interval, intervals + 1),
                                                .baked = skel_asset_clip(data->asset, i)};
    }
    data->clips = clips;
}

/* Takes the skinned mesh with the most vertices. */
static void add_skin(peer_rig *data) {
    for (int i = 0; i < skel_asset_instance_count(data->asset); i++) {
        skel_instance instance = skel_asset_instance(data->asset, i);
        skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(data->asset, instance.mesh));
        if (!mesh.influences || mesh.vertex_count <= data->mesh.vertex_count) continue;
        data->instance = instance;
        data->mesh = mesh;
    }
    const skel_skin *skin = data->instance.skin;
    if (!skin) return;

    data->entry_count = skel_skin_entry_count(skin);
    int *joints = NEW(int, data->entry_count);
    skel_matrix *joint_from_mesh = NEW(skel_matrix, data->entry_count);
    for (int entry = 0; entry < data->entry_count; entry++) {
        int joint = skel_skin_joint(skin, entry);
        joints[entry] = joint == SKEL_NONE ? data->joint_count : joint;
        joint_from_mesh[entry] = skel_skin_joint_from_mesh(skin, entry);
    }
    data->entry_joints = joints;
    data->joint_from_mesh = joint_from_mesh;
}

rig rig_create(const model *subject, int character_count) {
    const skel_import_options as_baked = {.optimize = true, .compact = subject->is_compact};
    rig source = {.data = {.asset = import_model(subject, as_baked), .character_count = character_count}};
    skel_asset *exact = import_model(subject, (skel_import_options){.tolerance = SOURCE_TOLERANCE});
    add_joints(&source.data);
    add_clips(&source, exact);
    add_skin(&source.data);
    skel_asset_free(exact);
    return source;
}

void rig_destroy(rig *source) {
    const peer_rig *data = &source->data;
    for (int i = 0; i < data->clip_count; i++) {
        free((void *)data->clips[i].frames);
        free(source->halfway[i]);
    }
    free(source->halfway);
    free((void *)data->clips);
    free((void *)data->parents);
    free((void *)data->rest);
    free((void *)data->entry_joints);
    free((void *)data->joint_from_mesh);
    skel_asset_free((skel_asset *)data->asset);
}
