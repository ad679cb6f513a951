/* Takes springs through their fixed steps.
 *
 * VRM's rule depends on the length of its step, so that is always a 60th of a second, whatever the frame rate. The
 * anchors of each step are those between the last pose and this one. What is shown is each joint's turn away from its
 * clips, so hair is never behind the head that it hangs from. All is in model space, which stays exact far from the
 * world's origin and scales with the character. */
#include "modifiers/modify.h"

/* A longer frame counts as this many steps. */
enum { MOST_STEPS = 15 };

/* What follows the chains' state. The first three are saved. */
typedef struct spring_memory {
    float *columns;
    skel_matrix *anchors;         /* at the last update */
    skel_matrix *center_from_old; /* for each center: from the space that its tails were left in */
    skel_matrix *carries;
    placed_collider *colliders;
    skel_matrix *frames;
} spring_memory;

static spring_memory memory_of(const skel_modifiers *with, modifier_state *state) {
    const spring_set *set = &with->springs;
    spring_memory parts = {.columns = (float *)(chains_of(with, state) + with->chain_count)};
    parts.anchors = (skel_matrix *)spring_column(set, parts.columns, SPRING_MEMORY);
    parts.center_from_old = parts.anchors + set->anchor_count;
    parts.carries = parts.center_from_old + set->center_count;
    parts.colliders = (placed_collider *)(parts.carries + set->center_count);
    parts.frames = (skel_matrix *)(parts.colliders + set->collider_count);
    return parts;
}

void skel_springs_measure(skel_modifiers *with) {
    const spring_set *set = &with->springs;
    if (!set->joint_count) return;
    with->state_size += SPRING_MEMORY * (size_t)(set->joint_count + LANES) * sizeof(float) +
                        (size_t)(set->anchor_count + set->center_count) * sizeof(skel_matrix);
    with->memory_size =
        with->state_size + (size_t)set->collider_count * sizeof(placed_collider) +
        (size_t)(set->center_count + set->anchor_count + set->joint_count + LANES) * sizeof(skel_matrix);
}

static skel_matrix anchor_in_pose(const spring_set *set, const skel_matrix *model_from_joint, int anchor) {
    return anchor ? model_from_joint[set->anchors[anchor]] : skel_matrix_identity();
}

/* Takes the anchors a share of the way that they have left to go to the pose. */
static void move_anchors(const spring_set *set, const skel_matrix *model_from_joint, float share, skel_matrix *frames) {
    for (int anchor = 0; anchor < set->anchor_count; anchor++) {
        const skel_matrix wanted = anchor_in_pose(set, model_from_joint, anchor);
        float *values = (float *)&frames[anchor];
        for (int i = 0; share < 1 && i < 12; i++) values[i] += share * (((const float *)&wanted)[i] - values[i]);
        if (share >= 1) frames[anchor] = wanted;
    }
}

static void take_step(const spring_job *job, skel_matrix *center_from_old) {
    const spring_set *set = job->springs;
    job->carries[0] = center_from_old[0];
    center_from_old[0] = skel_matrix_identity();
    for (int i = 1; i < set->center_count; i++) {
        const skel_matrix *center = &job->frames[set->centers[i]];
        job->carries[i] = skel_matrix_multiply(center, &center_from_old[i]);
        skel_matrix_invert(center, &center_from_old[i]);
    }
    for (int i = 0; i < set->collider_count; i++) {
        const collider *each = &set->colliders[i];
        const vec3s axis = direction_by(&job->frames[each->anchor], vector_of(each->axis));
        store_vector(point_by(&job->frames[each->anchor], vector_of(each->start)), job->colliders[i].start);
        store_vector(axis, job->colliders[i].axis);
        job->colliders[i].inverse_square = glms_vec3_norm2(axis) > FLT_MIN ? 1 / glms_vec3_norm2(axis) : 0;
    }
    kernels()->step_springs(job);
}

/* A step is due a little early, so that frames of a 60th of a second, as rounding leaves them, have one each. */
static void take_steps(const subject *of, const spring_job *job, const spring_memory *memory,
                       const skel_matrix *model_from_old, const skel_matrix *model_from_joint) {
    springs_state *state = &of->state->springs;
    const float early = 0.01f * SPRING_STEP;
    float left = of->seconds, until_step = SPRING_STEP - held_up_to(state->leftover, SPRING_STEP);
    memory->center_from_old[0] = skel_matrix_multiply(model_from_old, &memory->center_from_old[0]);
    for (int i = 0; left - until_step > early && i < job->springs->anchor_count; i++)
        job->frames[i] = skel_matrix_multiply(model_from_old, &memory->anchors[i]);
    for (int step = 0; step < MOST_STEPS && left > 0 && left > until_step - early; step++) {
        move_anchors(job->springs, model_from_joint, left - until_step > early ? until_step / left : 1, job->frames);
        take_step(job, memory->center_from_old);
        left = left - until_step > early ? left - until_step : 0;
        until_step = SPRING_STEP;
    }
    state->leftover = SPRING_STEP - until_step + left;

    /* Short frames show the moment that is a step less a frame ago, which lies between the last two steps. */
    if (of->seconds > 0) state->fraction = (state->leftover + glm_min(of->seconds, SPRING_STEP)) / SPRING_STEP;
}

static void move_springs(const skel_modifiers *with, const subject *of, spring_job *job, const spring_memory *memory,
                         skel_matrix *model_from_joint) {
    const spring_set *set = &with->springs;
    springs_state *state = &of->state->springs;
    find_first_matrices(of->pose, with->skeleton, set->read_joints, model_from_joint);
    job->model_from_world = of->model_from_world;
    for (int i = 0; i < 12; i++) job->model_from_world.rows[i / 4][i % 4] *= of->scale;
    for (int i = 0; of->world && i < 3; i++)
        job->wind[i] = isfinite(of->world->wind[i]) ? of->world->wind[i] / of->scale : 0;

    skel_matrix model_from_old = of->model_from_old;
    if ((job->starts = of->starts || state->is_started != 1)) {
        *state = (springs_state){0, 1, 1};
        model_from_old = skel_matrix_identity();
        move_anchors(set, model_from_joint, 1, memory->anchors);
        move_anchors(set, model_from_joint, 1, job->frames);
        take_step(job, memory->center_from_old);
        job->starts = false;
    }
    take_steps(of, job, memory, &model_from_old, model_from_joint);
    move_anchors(set, model_from_joint, 1, memory->anchors);
}

void skel_springs_swing(const skel_modifiers *with, const subject *of, skel_matrix *scratch) {
    springs_state *state = &of->state->springs;
    if (of->pose->joint_count < with->springs.posed_joints) {
        state->is_started = 0;
        return;
    }
    const spring_memory memory = memory_of(with, of->state);
    spring_job job = {
        &with->springs, of->pose, memory.columns, false, memory.frames, memory.carries, .colliders = memory.colliders};
    if (!of->is_only_shown) move_springs(with, of, &job, &memory, scratch);
    if (state->is_started == 1) kernels()->show_springs(&job, held_up_to(state->fraction, 2));
}
