#include "bake/touched.h"

#include "evaluate/stack.h"

/* A subtree gives looser bounds than its joints do, which costs up to a bit a key. So joints are left out only if they
 * are more than this many, and this many for each that is touched. */
enum { FEW_JOINTS = 1024, JOINTS_PER_TOUCHED = 4 };

static subtree *subtrees_of(load *ld, const rig *joints) {
    const uint32_t count = joints->joint_count;
    subtree *all = NEW(ld, subtree, count + 1);
    for (uint32_t i = 0; i < count; i++)
        all[i] = (subtree){joints->payloads[i].radius, joints->payloads[i].morphs, size_of_joint(joints, i)};
    for (uint32_t i = count; i-- > 0;) {
        const int32_t parent = joints->parents[i];
        const skel_transform *rest = &joints->doc->nodes.items[joints->sources[i]].rest;
        subtree *above = &all[parent == SKEL_NONE ? count : (uint32_t)parent];
        const float reach = glm_vec3_norm(in(rest->translation)) + transform_stretch(rest) * all[i].reach;
        above->reach = fmaxf(above->reach, fminf(reach, LARGEST_LENGTH));
        above->morphs |= all[i].morphs;
        if (parent != SKEL_NONE) size_add_child(joints, i, &all[i].size, &above->size);
    }
    return all;
}

joint_finder joint_finder_of(load *ld, const rig *joints) {
    joint_finder made = {.joints = joints};
    if (joints->joint_count <= FEW_JOINTS) return made;
    made.subtrees = subtrees_of(ld, joints);
    made.places = NEW(ld, uint32_t, joints->joint_count);
    /* Lists this large stay in this arena as they grow. */
    LIST_RESERVE(ld, made.driven, joints->joint_count);
    LIST_RESERVE(ld, made.always, joints->joint_count);
    return made;
}

/* ---- A view ---- */

static int compare_values(const void *first, const void *second) {
    const driven_joint *a = first, *b = second;
    return (a->value > b->value) - (a->value < b->value);
}

/* A subtree does not tell how a clip enlarges the skins that a joint places, or morphs that have no size at rest. */
static bool is_always_touched(const rig *joints, const doc_clip *clip, uint32_t joint) {
    const doc_node *node = &joints->doc->nodes.items[joints->sources[joint]];
    const skel_transform rest = rest_in_clip(joints->doc, clip, joints->sources[joint]);
    const payload *carried = &joints->payloads[joint];
    return !same_floats((const float *)&rest, (const float *)&node->rest, sizeof rest / sizeof(float)) ||
           carried->placing > 0 || (carried->morphs && !(glm_vec3_norm(in(node->model_from_rest.rows[0])) > 1e-8f));
}

static void index_view(load *ld, joint_finder *self, const doc_clip *clip) {
    const rig *joints = self->joints;
    self->driven.count = self->always.count = 0;
    for (uint32_t joint = 0; joint < joints->joint_count; joint++) {
        const doc_stack *own = clip_stack(joints->doc, clip, joints->sources[joint]);
        const doc_stack *stacks[] = {own, own->cancel_scale_of};
        for (int k = 0; k < 2 && stacks[k]; k++)
            for (size_t i = 0; i < stacks[k]->count; i++)
                if (stacks[k]->values[i]->is_driven)
                    LIST_ADD(ld, self->driven, (driven_joint){(uintptr_t)stacks[k]->values[i], joint});
        if (is_always_touched(joints, clip, joint)) LIST_ADD(ld, self->always, joint);
        load_tick(ld, 100 + own->count);
    }
    qsort(self->driven.items, self->driven.count, sizeof *self->driven.items, compare_values);
}

/* ---- A clip ---- */

static void touch(load *ld, joint_finder *self, uint32_t joint, joint_list *out) {
    for (int32_t at = (int32_t)joint; at != SKEL_NONE; at = self->joints->parents[at]) {
        if (self->places[at] < out->count && out->items[self->places[at]] == (uint32_t)at) return;
        self->places[at] = (uint32_t)out->count;
        LIST_ADD(ld, *out, (uint32_t)at);
    }
}

static void touch_value(load *ld, joint_finder *self, uintptr_t value, joint_list *out) {
    size_t first = 0;
    for (size_t end = self->driven.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (self->driven.items[middle].value < value)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < self->driven.count && self->driven.items[first].value == value; first++) {
        touch(ld, self, self->driven.items[first].joint, out);
        load_tick(ld, 10);
    }
}

static int compare_joints(const void *first, const void *second) {
    const uint32_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

bool find_touched_joints(load *ld, joint_finder *self, size_t index, const doc_clip *clip, joint_list *out) {
    const size_t joint_count = self->joints->joint_count;
    if (!self->subtrees || clip->channels.count * JOINTS_PER_TOUCHED > joint_count) return false;
    if (!self->knows_view || self->view != clip->stand_ins) index_view(ld, self, clip);
    /* The view of a clip that was read again is about to be freed, and the next may have its address. */
    self->knows_view = clip->stand_ins == self->joints->doc->clips.items[index].stand_ins;
    self->view = clip->stand_ins;

    FOR_LIST (const uint32_t, joint, self->always) touch(ld, self, *joint, out);
    for (size_t i = 0; i < clip->channels.count; i++)
        touch_value(ld, self, (uintptr_t)clip->channels.items[i]->target, out);
    if (joint_count - out->count <= FEW_JOINTS + JOINTS_PER_TOUCHED * out->count) return false;
    if (out->count) qsort(out->items, out->count, sizeof *out->items, compare_joints);
    for (uint32_t i = 0; i < out->count; i++) self->places[out->items[i]] = i;
    return true;
}
