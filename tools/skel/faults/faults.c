#include "faults.h"

#include "base/text.h"
#include "motion.h"
#include "output/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The joints that have one kind of fault in one clip. */
typedef struct culprits {
    int count, fault_count;
    int named[3]; /* the first few */
    int worst;
    jump worst_jump;
} culprits;

static void blame(culprits *self, int joint, int fault_count, jump fault) {
    if (!fault_count) return;
    if (self->count < (int)COUNT_OF(self->named)) self->named[self->count] = joint;
    if (!self->count++ || fault.severity > self->worst_jump.severity) {
        self->worst = joint;
        self->worst_jump = fault;
    }
    self->fault_count += fault_count;
}

/* As in: 5 joints ("hip", "knee", "toe", ...) */
static char *list_of(const scene *subject, const culprits *found) {
    char *list = text_format("%d joint%s (", found->count, plural(found->count));
    for (int i = 0; i < found->count && i < (int)COUNT_OF(found->named); i++)
        text_append(&list, "%s\"%s\"", i ? ", " : "", scene_node_name(subject, found->named[i]));
    text_append(&list, "%s)", found->count > (int)COUNT_OF(found->named) ? ", ..." : "");
    return list;
}

static void append_size(char **message, jump fault) {
    if (fault.degrees > 0)
        text_append(message, "%.0f degrees", (double)fault.degrees);
    else
        text_append(message, "%.3g m", (double)fault.metres);
}

/* Takes `message`. The clip, node and time let a program, or a click in the viewer, go to the fault. */
static void report(scene *subject, const char *kind, int clip, const culprits *found, char *message) {
    const skel_clip *played = skel_asset_clip(subject->asset, clip);
    json_t *warning = scene_warn(subject, kind, message);
    json_object_set_new(warning, "clip", json_integer(clip));
    json_object_set_new(warning, "node", json_integer(found->worst));
    json_object_set_new(warning, "time", json_float(skel_clip_start(played) + found->worst_jump.seconds));
}

/* As in: clip "run" has 2 pops at 1 joint ("hip"); the worst is "hip" at 0.52 s */
static char *describe(const scene *subject, int clip, const culprits *found, const char *noun, const char *which) {
    const skel_clip *played = skel_asset_clip(subject->asset, clip);
    char *list = list_of(subject, found);
    char *message = text_format("clip \"%s\" has %d %s%s in %s", skel_clip_name(played), found->fault_count, noun,
                                plural(found->fault_count), list);
    if (found->fault_count > 1) text_append(&message, "; the %s is", which);
    if (found->count > 1) text_append(&message, " in \"%s\"", scene_node_name(subject, found->worst));
    text_append(&message, " at %.2f s", (double)(skel_clip_start(played) + found->worst_jump.seconds));
    free(list);
    return message;
}

static void find_flips(scene *subject, int clip) {
    culprits found = {0};
    for (int joint = 0; joint < skel_skeleton_joint_count(subject->skeleton); joint++) {
        const skel_keys keys = key_list_find(&subject->keys, clip, joint);
        if (keys.flip_count) blame(&found, joint, keys.flip_count, (jump){keys.flips[0], .severity = -keys.flips[0]});
    }
    if (found.count) report(subject, "flip", clip, &found, describe(subject, clip, &found, "Euler flip", "first"));
}

static void report_pops(scene *subject, int clip, const joint_faults *faults) {
    culprits found = {0};
    for (int joint = 0; joint < skel_skeleton_joint_count(subject->skeleton); joint++)
        blame(&found, joint, faults[joint].pop_count, faults[joint].worst_pop);
    if (!found.count) return;
    char *message = describe(subject, clip, &found, "sudden pop", "worst");
    text_append(&message, ", by ");
    append_size(&message, found.worst_jump);
    report(subject, "pop", clip, &found, message);
}

static void report_seams(scene *subject, int clip, const joint_faults *faults) {
    culprits found = {0};
    for (int joint = 0; joint < skel_skeleton_joint_count(subject->skeleton); joint++)
        blame(&found, joint, faults[joint].seam.severity > 0, faults[joint].seam);
    if (!found.count) return;
    char *list = list_of(subject, &found);
    char *message =
        text_format("the ends of the loop \"%s\" do not meet in %s; \"%s\" is off by ",
                    skel_clip_name(skel_asset_clip(subject->asset, clip)), list, scene_node_name(subject, found.worst));
    append_size(&message, found.worst_jump);
    report(subject, "loop", clip, &found, message);
    free(list);
}

/* Whether a word stands by itself in a name, as "walk" does in "Hero_walk2" and "HeroWalk" but not in "sidewalk". */
static bool has_word(const char *name, const char *word) {
    for (const char *at = name; (at = strcasestr(at, word)); at++)
        if ((at == name || !isalpha((unsigned char)at[-1]) || isupper((unsigned char)*at)) &&
            !islower((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

static bool is_named_as_a_loop(const char *name) {
    static const char *const loops[] = {"loop", "cycle", "idle", "walk", "run"};
    static const char *const transitions[] = {"to", "start", "stop", "end"};
    bool is_loop = false;
    for (size_t i = 0; i < COUNT_OF(loops); i++) is_loop |= has_word(name, loops[i]);
    for (size_t i = 0; i < COUNT_OF(transitions); i++) is_loop &= !has_word(name, transitions[i]);
    return is_loop;
}

static void find_jumps(scene *subject, int clip, loop_choice loops) {
    const skel_clip *played = skel_asset_clip(subject->asset, clip);
    joint_faults *faults = NEW(joint_faults, skel_skeleton_joint_count(subject->skeleton));
    const bool seems_to_loop = motion_survey(subject, clip, faults) || is_named_as_a_loop(skel_clip_name(played));
    report_pops(subject, clip, faults);
    if (loops == LOOPS_ALL || (loops == LOOPS_AUTO && seems_to_loop)) report_seams(subject, clip, faults);
    free(faults);
}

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
    for (int clip = 0; clip < skel_asset_clip_count(subject->asset); clip++) {
        find_flips(subject, clip);
        find_jumps(subject, clip, (loop_choice)chosen->loops);
    }
}
