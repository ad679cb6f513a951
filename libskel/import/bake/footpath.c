#include "bake/footpath.h"

#include "bake/decode.h"
#include "bake/frames.h"

/* A sprinter's foot is down for a tenth of a second. A clip with few frames needs no more steps than can tell them
 * apart, however long it lasts. */
enum { STEPS_PER_SECOND = 30, FEWEST_STEPS = 32, MOST_STEPS_PER_FRAME = 16 };

/* A joint on the way to a foot, played forwards. */
typedef struct link_joint {
    uint32_t joint;
    const struct link_joint *parent;
    const timeline *frames; /* NULL if it does not move */
    uint32_t frame;
    skel_transform ends[2]; /* of the interval that starts at `frame` */
    skel_matrix local, model;
} link_joint;

typedef struct chain {
    const skel_clip *clip;
    LIST(link_joint) links;      /* parents first */
    const link_joint **by_joint; /* or NULL */
    size_t most_frames;
} chain;

static void go_to_frame(const skel_clip *clip, link_joint *link, uint32_t frame) {
    link->ends[0] = frame == link->frame + 1 ? link->ends[1] : decode_lane(clip, link->joint, frame, 0);
    link->ends[1] = decode_lane(clip, link->joint, frame, 1);
    link->frame = frame;
}

static chain chain_to(load *ld, const rig *joints, const skel_clip *clip, const foot *feet, size_t foot_count) {
    chain made = {.clip = clip, .by_joint = NEW(ld, const link_joint *, joints->joint_count)};
    bool *is_needed = NEW(ld, bool, joints->joint_count);
    size_t count = 0;
    for (size_t i = 0; i < foot_count * SOLE_POINTS; i++)
        for (int32_t joint = feet[i / SOLE_POINTS].points[i % SOLE_POINTS].joint;
             joint != SKEL_NONE && !is_needed[joint]; joint = joints->parents[joint], count++)
            is_needed[joint] = true;
    LIST_RESERVE(ld, made.links, count);
    for (uint32_t joint = 0; joint < joints->joint_count; joint++) {
        if (!is_needed[joint]) continue;
        const clip_block *block = moving_block(clip, joint);
        const int32_t parent = joints->parents[joint];
        link_joint link = {.joint = joint,
                           .parent = parent == SKEL_NONE ? NULL : made.by_joint[parent],
                           .frames = block ? &block->timeline : NULL};
        go_to_frame(clip, &link, 0);
        link.local = skel_matrix_from_transform(&link.ends[0]);
        if (block && block->timeline.times.count > made.most_frames) made.most_frames = block->timeline.times.count;
        LIST_ADD(ld, made.links, link);
        made.by_joint[joint] = &made.links.items[made.links.count - 1];
    }
    return made;
}

static void play_link(const skel_clip *clip, link_joint *link, float seconds) {
    const float *times = ITEMS(float, link->frames->times);
    uint32_t frame = link->frame;
    while (frame + 2 < link->frames->times.count && times[frame + 1] <= seconds) frame++;
    if (frame != link->frame) go_to_frame(clip, link, frame);
    const float gap = times[frame + 1] - times[frame];
    const skel_transform local =
        played_between(&link->ends[0], &link->ends[1], gap > 0 ? (seconds - times[frame]) / gap : 0);
    link->local = skel_matrix_from_transform(&local);
}

static void play_chain(chain *self, float seconds) {
    FOR_LIST (link_joint, link, self->links) {
        if (link->frames) play_link(self->clip, link, seconds);
        link->model = link->parent ? skel_matrix_multiply(&link->parent->model, &link->local) : link->local;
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
    const double wanted = fmin(clip->duration * STEPS_PER_SECOND, (double)links.most_frames * MOST_STEPS_PER_FRAME);
    footpaths paths = {foot_count, links.most_frames ? (size_t)fmax(round(wanted), FEWEST_STEPS) : 1, clip->duration,
                       NULL};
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
