/* skel pose: where everything is at one time. */
#include "base/text.h"
#include "options/options.h"
#include "output/json.h"
#include "output/obj.h"
#include "output/table.h"
#include "scene/posed_mesh.h"

#include <stdlib.h>

static json_t *describe_nodes(const scene *subject) {
    json_t *nodes = json_array();
    for (int i = 0; i < skel_skeleton_node_count(subject->skeleton); i++) {
        skel_node node = skel_skeleton_node(subject->skeleton, i);
        skel_matrix model_from_node = scene_model_from_node(subject, i);
        skel_transform parts = skel_transform_from_matrix(&model_from_node, NULL);
        json_array_append_new(nodes, json_pack("{so si so so so}", "name", json_text(node.name), "parent", node.parent,
                                               "position", json_floats(parts.translation, 3), "rotation",
                                               json_floats(parts.rotation, 4), "scale", json_floats(parts.scale, 3)));
    }
    return nodes;
}

static json_t *describe_tracks(const scene *subject) {
    json_t *tracks = json_array();
    for (int i = 0; i < skel_skeleton_track_count(subject->skeleton); i++)
        json_array_append_new(tracks,
                              json_pack("{so so}", "name", json_text(skel_skeleton_track(subject->skeleton, i).name),
                                        "value", json_float(skel_pose_tracks(subject->pose)[i])));
    return tracks;
}

static json_t *describe_bounds(const scene *subject) {
    box bounds = box_empty();
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++) {
        posed_mesh mesh = posed_mesh_create(subject, i);
        posed_mesh_bound(&mesh, SKEL_PRIMITIVE_TRIANGLES, &bounds);
        posed_mesh_free(&mesh);
    }
    if (box_is_empty(bounds)) return json_null();
    return json_pack("{so so}", "min", json_floats(bounds.min.raw, 3), "max", json_floats(bounds.max.raw, 3));
}

static json_t *describe(const settings *chosen, const scene *subject) {
    /* Adding the start back to the clip's seconds would give the time that was asked for only to within rounding. */
    float start = scene_start(subject), time = glm_clamp(chosen->time, start, start + scene_duration(subject));
    const skel_clip *clip = scene_clip(subject);
    return json_pack("{so so so so so}", "time", json_float(time), "clip",
                     json_text(clip ? skel_clip_name(clip) : NULL), "nodes", describe_nodes(subject), "tracks",
                     describe_tracks(subject), "bounds", describe_bounds(subject));
}

static void print_field(const char *label, json_t *value) {
    char *text = table_cell(value);
    print_line(stdout, "%-12s%s", label, text);
    free(text);
}

static void print_text(json_t *description) {
    const json_t *bounds = json_object_get(description, "bounds");
    print_field("clip", json_object_get(description, "clip"));
    print_field("time", json_object_get(description, "time"));
    if (!json_is_null(bounds)) {
        print_field("bounds min", json_object_get(bounds, "min"));
        print_field("bounds max", json_object_get(bounds, "max"));
    }
    table_print("nodes", json_object_get(description, "nodes"));
    table_print("tracks", json_object_get(description, "tracks"));
}

static bool run(const settings *chosen, scene *subject) {
    if (chosen->output && !obj_save(chosen->output, subject)) return false;
    if (chosen->output && !chosen->json) return true;
    json_t *description = describe(chosen, subject);
    if (chosen->json)
        json_print(description);
    else
        print_text(description);
    json_decref(description);
    return true;
}

const command pose_command = {
    .name = "pose",
    .summary = "print node transforms and bounds, or write the posed triangles",
    .arguments = "FILE... [-o OUT.obj]",
    .help = "Results are in world space, in metres, with Y up.\n\n"
            "Examples:\n"
            "  skel pose hero.dae --time 0.5 --json\n"
            "  skel pose hero.dae walk.dae --clip walk --time 0.25 -o stride.obj\n",
    .option_groups = OPTIONS_TIME | OPTIONS_JSON | OPTIONS_OUTPUT,
    .output_extension = ".obj",
    .run = run,
};
