/* Converts the clips of a further file to the model's rig, as matrix keys at the times where the source has its own. */
#include "edit/match.h"

#include "document/notes.h"
#include "edit/edits.h"
#include "edit/resample.h"
#include "evaluate/bind_pose.h"
#include "retarget/retarget_plan.h"

/* A body's joints depend on one another, so they are never quite straight between two keys, and get more at this rate.
 */
enum { BODY_KEYS_PER_SECOND = 60 };

/* A list of names that has grown this long goes on in another warning. */
enum { LONGEST_LIST = 350 };

static skel_transform local_now(const void *context, int node) {
    const played_clip *from = context;
    return from->motions[node] ? motion_at(from->motions[node], from->now) : from->doc->nodes.items[node].rest;
}

/* ---- The plan ---- */

static void play_first_clip(load *ld, const document *doc, plan_rig *rig) {
    played_clip first = {.doc = doc, .motions = NEW(ld, motion *, doc->nodes.count)};
    if (doc->clips.count) first = play_clip(ld, doc, doc->clips.items, first.motions);
    for (int i = 0; i < (first.clip ? PLAN_MOMENTS : 1); i++) {
        if (first.clip)
            first.now.time = first.clip->start + (first.clip->end - first.clip->start) * (double)i / (PLAN_MOMENTS - 1);
        skel_rig_play(rig, (plan_input){local_now, &first});
        load_tick(ld, 100 * doc->nodes.count);
    }
}

/* A file of the source's rig stands in for its bind pose, joint by joint. */
static void take_reference(load *ld, const document *source, const document *reference, plan_rig *rig) {
    const plan_joint *bound = document_bind_pose(ld, reference);
    const int32_t *matches = match_by_names(ld, source, reference);
    bool is_found = false;
    for (int32_t i = 0; i < rig->count; i++) {
        rig->joints[i].is_bound = matches[i] != SKEL_NONE;
        if (matches[i] != SKEL_NONE) rig->joints[i].model = bound[matches[i]].model;
        is_found |= matches[i] != SKEL_NONE;
    }
    if (!is_found)
        load_fail(ld, SKEL_ERROR_DATA, (place){reference->path, 0}, "none of its nodes has a namesake in %s",
                  source->path);
    rig->is_trusted = true;
}

/* With both rigs complete, and matched by name. */
static retarget_plan *begin_plan(load *ld, const side *model, const further_file *source) {
    retarget_plan *plan = NEW(ld, retarget_plan, 1);
    plan->source = document_plan_rig(ld, source->doc);
    plan->target = document_plan_rig(ld, model->doc);
    plan->align_bones = ld->options.retarget.align_bones;
    if (source->reference) take_reference(ld, source->doc, source->reference, &plan->source);
    skel_rig_complete(&plan->source);
    skel_rig_complete(&plan->target);
    for (int32_t i = 0; i < plan->target.count; i++) {
        if (model->match[i] == SKEL_NONE || !plan->source.joints[model->match[i]].is_in_rig) continue;
        plan->target.joints[i].match = model->match[i];
        plan->target.joints[i].is_paired = model->is_paired[i];
    }
    load_tick(ld, 400 * (model->doc->nodes.count + source->doc->nodes.count));
    return plan;
}

static bool has_match(const retarget_plan *plan) {
    for (int32_t i = 0; i < plan->target.count; i++)
        if (plan->target.joints[i].match != SKEL_NONE) return true;
    return false;
}

bool document_has_rig_of(load *ld, const document *model, const document *source) {
    bool has_motion = false;
    FOR_LIST (const doc_node, node, source->nodes) has_motion |= stack_is_driven(node->stack);
    if (!has_motion) return true;
    side ours = {.doc = model}, theirs = {.doc = source};
    match_nodes(ld, false, &ours, &theirs);
    for (size_t i = 0; i < source->nodes.count; i++)
        if (theirs.match[i] == SKEL_NONE && stack_is_driven(source->nodes.items[i].stack)) return false;
    retarget_plan *plan = begin_plan(ld, &ours, &(further_file){.doc = source});
    return skel_plan_is_same_rig(plan) || !plan->shares_bones;
}

static void add_body(load *ld, const document *doc, plan_rig *rig) {
    document_add_flesh(ld, doc, rig);
    document_find_body(ld, doc, rig);
}

/* NULL if the clips are to be copied. Unasked, that is so unless both are humanoids or both have a bind pose: any other
 * difference between two rigs may be no more than a first key. */
static const retarget_plan *plan_of(load *ld, const side *model, const further_file *source) {
    const place file = {source->doc->path, 0};
    retarget_plan *plan = begin_plan(ld, model, source);
    document corrected = *model->doc;
    document_edit_body(ld, &corrected);
    add_body(ld, &corrected, &plan->target);
    add_body(ld, source->doc, &plan->source);
    skel_plan_compare_bodies(plan);
    const bool is_asked = ld->options.retarget.enabled, have_skins = plan->source.is_trusted && plan->target.is_trusted;
    if (!is_asked && !have_skins && !is_whole_body(plan->target.body)) return NULL;
    play_first_clip(ld, source->doc, &plan->source);
    play_first_clip(ld, model->doc, &plan->target);
    char message[PLAN_MESSAGE_SIZE];
    if (!skel_plan_complete(plan)) load_fail(ld, SKEL_ERROR_LIMIT, file, PLAN_IS_TOO_UNLIKE);
    if (skel_plan_lacks_limbs(plan, message))
        load_fail(ld, SKEL_ERROR_DATA, file, "%s of %s", message, model->doc->path);
    const bool is_sure = is_asked || plan->has_bodies || (have_skins && plan->shares_bones);
    return is_sure && !plan->is_same_rig && has_match(plan) ? plan : NULL;
}

/* A warning for each would be cut short after the first few, so they are listed, and a branch in which nothing matches
 * goes by its top. */
static void list_unmatched(load *ld, const document *doc, const bool *is_matched, place file, const char *whose) {
    const doc_node *nodes = doc->nodes.items;
    bool *holds_match = load_copy(ld, is_matched, doc->nodes.count, sizeof *is_matched);
    int *bones_below = NEW(ld, int, doc->nodes.count);
    for (size_t i = doc->nodes.count; i-- > 0;) {
        if (nodes[i].parent == SKEL_NONE) continue;
        holds_match[nodes[i].parent] |= holds_match[i];
        bones_below[nodes[i].parent] += bones_below[i] + nodes[i].is_bone;
    }
    char list[LONGEST_LIST + 128];
    int length = 0;
    for (size_t i = 0; i < doc->nodes.count; i++) {
        const int32_t parent = nodes[i].parent;
        if (nodes[i].is_bone && !is_matched[i] &&
            (parent == SKEL_NONE || holds_match[parent] || !nodes[parent].is_bone)) {
            length += sprintf(list + length, "%s%.80s", length ? ", " : "", nodes[i].name);
            if (!holds_match[i] && bones_below[i]) length += sprintf(list + length, " (+%d below)", bones_below[i]);
        }
        if (length < LONGEST_LIST && (!length || i + 1 < doc->nodes.count)) continue;
        load_warn(ld, SKEL_WARNING_JOINT, file, "joints of %s found no match: %s", whose, list);
        length = 0;
    }
}

static void report(load *ld, const retarget_plan *plan, const side *by_name, const document *source) {
    const document *model = by_name->doc;
    const place file = {source->path, 0};
    if (!ld->options.retarget.enabled)
        load_warn(ld, SKEL_WARNING_RETARGETED, file, "its rig is not the model's, so its clips were retargeted");
    if (plan->has_bodies && !ld->options.retarget.enabled) return;
    bool *ours = NEW(ld, bool, model->nodes.count), *theirs = NEW(ld, bool, source->nodes.count);
    for (int32_t i = 0; i < plan->target.count; i++)
        if (plan->target.joints[i].match != SKEL_NONE) ours[i] = theirs[plan->target.joints[i].match] = true;
    for (int i = 1; plan->has_bodies && i < plan->body.target_count; i++) {
        const int32_t joint = plan->body.targets[i].joint;
        ours[joint] = true;
        if (by_name->match[joint] != SKEL_NONE) theirs[by_name->match[joint]] = true;
    }
    for (int i = 1; plan->has_bodies && i < plan->body.source_count; i++) theirs[plan->body.sources[i].joint] = true;
    list_unmatched(ld, model, ours, file, "the model");
    list_unmatched(ld, source, theirs, file, "this file");
    if (!plan->source.is_trusted && !plan->has_bodies)
        load_warn(
            ld, SKEL_WARNING_JOINT, file,
            "it has no skin to give a bind pose, so its nodes' transforms stand in; if those are just a first key, "
            "name a reference file");
}

/* ---- Keys ---- */

/* Gathers the breaks of what a joint follows, and returns whether it is straight between them. Constant rotations
 * before and after keep a slerp one; two that move do not. */
static bool breaks_for(load *ld, const retarget_plan *plan, int32_t node, const played_clip *from, break_list *breaks) {
    const plan_joint *joint = &plan->target.joints[node];
    bool is_straight = true;
    for (int32_t a = joint->base, b = joint->match, next;
         (next = plan_next_between(&plan->source, &a, &b, &(bool){false})) != SKEL_NONE;) {
        load_tick(ld, 10);
        if (!from->motions[next]) continue;
        is_straight &= next == joint->match && motion_is_straight(from->motions[next]);
        breaks_merge(ld, breaks, motion_breaks(from->motions[next]));
    }
    return is_straight;
}

static curve curve_for(load *ld, const retarget_plan *plan, int32_t node, played_clip *from) {
    break_list breaks = {0};
    const bool is_straight = breaks_for(ld, plan, node, from, &breaks);
    moment_list moments = moments_of(ld, from->clip, breaks, is_straight ? 0 : KEYS_PER_SECOND);
    const curve keys = matrix_curve(ld, moments.count);
    for (size_t i = 0; i < moments.count; i++) {
        from->now = moments.items[i];
        const skel_transform local = skel_plan_apply(plan, node, (plan_input){local_now, from});
        set_matrix_key(ld, from, &keys, i, &local);
    }
    LIST_RELEASE(ld, moments);
    return keys;
}

static bool is_moved(const retarget_plan *plan, int32_t node) {
    const plan_joint *joint = &plan->target.joints[node];
    if (joint->slot == SKEL_NONE) return joint->match != SKEL_NONE;
    const target_slot *slot = &plan->body.targets[joint->slot];
    return slot->rule != RULE_FIXED || slot->place > PLACE_IN_PARENT;
}

/* Writes one for each of the body's slots that is moved. They all have their keys at the same times. */
static void curves_for_body(load *ld, const retarget_plan *plan, played_clip *from, curve *curves) {
    const body_plan *body = &plan->body;
    break_list breaks = {0};
    for (int i = 1; i < body->source_count; i++)
        if (from->motions[body->sources[i].joint])
            breaks_merge(ld, &breaks, motion_breaks(from->motions[body->sources[i].joint]));
    moment_list moments = moments_of(ld, from->clip, breaks, BODY_KEYS_PER_SECOND);
    for (int i = 1; i < body->target_count; i++)
        if (is_moved(plan, body->targets[i].joint)) curves[i] = matrix_curve(ld, moments.count);
    for (size_t key = 0; key < moments.count; key++) {
        rigid theirs[MOST_BODY_SLOTS], ours[MOST_BODY_SLOTS];
        from->now = moments.items[key];
        for (int i = 1; i < body->source_count; i++) {
            const skel_transform local = local_now(from, body->sources[i].joint);
            theirs[i] = (rigid){rotation_of(local.rotation), vector_of(local.translation)};
        }
        skel_body_pose(body, theirs, ours);
        for (int i = 1; i < body->target_count; i++) {
            if (!is_moved(plan, body->targets[i].joint)) continue;
            skel_transform local = plan->target.joints[body->targets[i].joint].local;
            glm_quat_copy(unit_turn(ours[i].rotation).raw, local.rotation);
            glm_vec3_copy(ours[i].translation.raw, local.translation);
            set_matrix_key(ld, from, &curves[i], key, &local);
        }
    }
    LIST_RELEASE(ld, moments);
}

/* The source's own channels stay, for its tracks. */
static void add_clip(load *ld, document *model, const retarget_plan *plan, played_clip from,
                     const doc_stand_ins *stand_ins) {
    doc_clip clip = {.name = from.clip->name,
                     .origin = from.clip->origin,
                     .start = from.clip->start,
                     .end = from.clip->end,
                     .stand_ins = stand_ins,
                     .extras = from.clip->extras,
                     .place = from.clip->place};
    clip_set_notes(ld, &clip, notes_for_other_rig(ld, from.clip));
    for (size_t i = 0; i < from.clip->channels.count; i++)
        if (from.clip->channels.items[i]->target->kind == VALUE_NUMBERS)
            LIST_ADD(ld, clip.channels, from.clip->channels.items[i]);
    curve body_curves[MOST_BODY_SLOTS];
    if (plan->has_bodies) curves_for_body(ld, plan, &from, body_curves);
    for (int32_t node = 0; node < plan->target.count; node++) {
        if (!is_moved(plan, node)) continue;
        const int32_t slot = plan->target.joints[node].slot;
        const doc_channel channel = {stand_ins->stacks[node]->values[0], 0,
                                     slot == SKEL_NONE ? curve_for(ld, plan, node, &from) : body_curves[slot],
                                     clip.place};
        LIST_ADD(ld, clip.channels, load_copy(ld, &channel, 1, sizeof channel));
    }
    LIST_ADD(ld, model->clips, clip);
}

bool retarget_clips(load *ld, document *model, const further_file *source, const side *matches,
                    doc_stand_ins *stand_ins) {
    const retarget_plan *plan = plan_of(ld, matches, source);
    if (!plan) return false;
    report(ld, plan, matches, source->doc);
    for (int32_t i = 0; i < plan->target.count; i++)
        if (is_moved(plan, i) || plan->target.joints[i].is_bound)
            stand_ins->stacks[i] = matrix_stack(ld, &plan->target.joints[i].local, is_moved(plan, i));
    motion **motions = NEW(ld, motion *, source->doc->nodes.count);
    FOR_LIST (const doc_clip, clip, source->doc->clips)
        add_clip(ld, model, plan, play_clip(ld, source->doc, clip, motions), stand_ins);
    return true;
}
