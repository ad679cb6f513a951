#include "bake/footpath.h"

#include "codec/decode.h"

/* A sprinter's foot is down for a tenth of a second. A clip with few frames needs no more steps than can tell them
 * apart, however long it lasts. */
enum { STEPS_PER_SECOND = 30, FEWEST_STEPS = 32, MOST_STEPS_PER_FRAME = 16 };

/* A joint on the way to a foot. */
typedef struct link_joint {
    uint32_t joint;
    const struct link_joint *parent;
    skel_matrix model;
} link_joint;

typedef struct chain {
    pose_reader poses;
    LIST(link_joint) links;      /* parents first */
    const link_joint **by_joint; /* or NULL */
} chain;

static chain chain_to(load *ld, const rig *joints, const skel_clip *clip, const foot *feet, size_t foot_count) {
    chain made = {.poses = pose_reader_of(ld, &joints->rest, clip),
                  .by_joint = NEW(ld, const link_joint *, joints->joint_count)};
    bool *is_needed = NEW(ld, bool, joints->joint_count);
    size_t count = 0;
    for (size_t i = 0; i < foot_count * SOLE_POINTS; i++)
        for (int32_t joint = feet[i / SOLE_POINTS].points[i % SOLE_POINTS].joint;
             joint != SKEL_NONE && !is_needed[joint]; joint = joints->parents[joint], count++)
            is_needed[joint] = true;
    LIST_RESERVE(ld, made.links, count);
    for (uint32_t joint = 0; joint < joints->joint_count; joint++) {
        if (!is_needed[joint]) continue;
        const int32_t parent = joints->parents[joint];
        LIST_ADD(ld, made.links,
                 (link_joint){.joint = joint, .parent = parent == SKEL_NONE ? NULL : made.by_joint[parent]});
        made.by_joint[joint] = &made.links.items[made.links.count - 1];
    }
    return made;
}

static void play_chain(chain *self, float seconds) {
    read_pose(&self->poses, seconds);
    FOR_LIST (link_joint, link, self->links) {
        const skel_transform local = read_joint(&self->poses, link->joint);
        link->model = skel_matrix_from_transform(&local);
        if (link->parent) link->model = skel_matrix_multiply(&link->parent->model, &link->model);
    }
}

/* Until its end is known, a step holds its beginning as its middle. */
static void reach(footpaths *paths, size_t foot_index, int point, size_t step, vec3 at) {
    sole_step(*steps)[SOLE_POINTS] = paths->steps + foot_index * paths->step_count;
    if (step < paths->step_count) glm_vec3_copy(at, steps[step][point].middle);
    if (!step) return;
    sole_step *ended = &steps[step - 1][point];
    glm_vec3_sub(at, ended->middle, ended->velocity);
    glm_vec3_muladds(ended->velocity, 0.5f, ended->middle);
    glm_vec3_scale(ended->velocity, paths->duration > 1e-6f ? (float)paths->step_count / paths->duration : 0,
                   ended->velocity);
}

footpaths footpaths_of(load *ld, const rig *joints, const skel_clip *clip, const foot *feet, size_t foot_count) {
    chain links = chain_to(ld, joints, clip, feet, foot_count);
    const size_t frame_count = clip_frame_count(clip);
    const double wanted = fmin(clip->duration * STEPS_PER_SECOND, (double)frame_count * MOST_STEPS_PER_FRAME);
    footpaths paths = {foot_count, frame_count ? (size_t)fmax(round(wanted), FEWEST_STEPS) : 1, clip->duration, NULL};
    paths.steps = load_alloc_raw(ld, foot_count * paths.step_count, sizeof *paths.steps);
    for (size_t step = 0; step <= paths.step_count; step++) {
        play_chain(&links, footpath_time(&paths, step));
        for (size_t i = 0; i < foot_count * SOLE_POINTS; i++) {
            const sole_point *point = &feet[i / SOLE_POINTS].points[i % SOLE_POINTS];
            vec3 at;
            skel_matrix_apply(&links.by_joint[point->joint]->model, point->offset, at);
            at[1] -= point->height;
            reach(&paths, i / SOLE_POINTS, (int)(i % SOLE_POINTS), step, at);
        }
        load_tick(ld, 100 * links.links.count);
    }
    return paths;
}
