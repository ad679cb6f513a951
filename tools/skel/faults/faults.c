#include "faults.h"

#include "base/text.h"
#include "graph.h"
#include "report.h"

#include <stdlib.h>

/* ---- Clips ---- */

/* A flip shows where angles are played one by one, and the joint then goes most of the way round. */
static occurrences find_flips(const survey *of) {
    occurrences found = {0};
    for (int joint = 0; joint < of->body->joint_count; joint++) {
        const skel_keys keys = key_list_find(&of->subject->keys, of->clip_index, joint);
        for (int i = 0; of->body->shows[joint] && i < keys.flip_count; i++)
            occurrences_add(&found, (occurrence){joint, .seconds = keys.flips[i]});
    }
    return found;
}

static void check_seams(scene *subject, const survey *of, loop_choice loops) {
    if (loops == LOOPS_NONE || (loops == LOOPS_AUTO && of->meant.plays_once)) return;
    bool seems_to_loop;
    const occurrences seams = find_seams(of, &seems_to_loop);
    if (loops == LOOPS_ALL || of->meant.loops || seems_to_loop)
        report_motion(subject, of, FAULT_LOOP, seams);
    else
        free(seams.items);
}

static void check_clip(scene *subject, const survey *of, loop_choice loops) {
    report_motion(subject, of, FAULT_FLIP, find_flips(of));
    report_motion(subject, of, FAULT_POP, find_pops(of));
    check_seams(subject, of, loops);
    if (!of->meant.drags_feet) report_motion(subject, of, FAULT_SLIDE, find_slides(of));
}

/* ---- The whole model ---- */

static void find_heavy_vertices(scene *subject, skel_mesh_data mesh, int budget) {
    if (!budget || !mesh.influences || mesh.max_influences <= budget) return;
    int count = 0;
    for (int v = 0; v < mesh.vertex_count; v++)
        count += mesh.first_influence[v + 1] - mesh.first_influence[v] > (uint32_t)budget;
    char *message = text_format("mesh \"%s\" has more than %d influence%s at %d of %d vertices, and up to %d",
                                mesh.name, budget, plural(budget), count, mesh.vertex_count, mesh.max_influences);
    scene_warn(subject, "influences", message);
}

void find_faults(scene *subject, const settings *chosen) {
    for (int mesh = 0; mesh < skel_asset_mesh_count(subject->asset); mesh++)
        find_heavy_vertices(subject, skel_mesh_view(skel_asset_mesh(subject->asset, mesh)), chosen->influence_budget);
    unsigned *uses = find_graph_faults(subject);
    flesh body = flesh_of(subject->asset);
    const skel_import_options *asked = &chosen->import;
    for (int i = 0; i < skel_asset_clip_count(subject->asset); i++) {
        if (asked->progress && !asked->progress(asked->user, 1)) break;
        const survey of = {subject, &body, i, skel_asset_clip(subject->asset, i), intent_of(subject, i, uses[i])};
        check_clip(subject, &of, (loop_choice)chosen->loops);
    }
    flesh_free(&body);
    free(uses);
}
