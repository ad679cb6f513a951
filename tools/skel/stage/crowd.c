#include "crowd.h"

#include "base/allocate.h"

#include <skel/crowd.h>

#include <SDL.h>
#include <stdlib.h>

/* Characters that a worker takes at a time: few enough for their matrices to stay in its cache. */
enum { SHARE = 8 };

typedef struct worker {
    crowd *owner;
    SDL_Thread *thread; /* NULL for the caller's own */
    skel_crowd *sampler;
    skel_pose *pose;
    skel_matrix *matrices; /* of a share */
} worker;

struct crowd {
    int count, row_length, joint_count;
    float spacing;
    worker *workers;
    int worker_count;
    SDL_sem *start, *done;

    /* Of the present update. Without a model, the workers leave. */
    SDL_atomic_t next;
    const scene *subject;
    int held_root;
    const feet *planter;
    skel_gl_model *model;
};

/* Each row fills from its middle outwards, and every other one is staggered. */
static vec3s position_of(const crowd *self, int character, const feet *planter) {
    int row = character / self->row_length, seat = character % self->row_length;
    int column = seat % 2 ? (seat + 1) / 2 : -seat / 2;
    vec3s position = {{self->spacing * ((float)column - (row % 2 ? 0.5f : 0)), 0, -self->spacing * (float)row}};
    if (planter) position.y = feet_ground_rise(planter, position);
    return position;
}

static skel_character part_of(const scene *subject, int character) {
    const double golden = 0.6180339887498949; /* no two are in step, and neighbours are far apart */
    double duration = scene_duration(subject), seconds = subject->seconds + golden * character * duration;
    return (skel_character){.clips = {scene_clip(subject)},
                            .seconds = {duration > 0 ? (float)fmod(seconds, duration) : 0}};
}

static void pose_alone(const worker *self, const skel_character *part, skel_matrix *joints) {
    const skel_skeleton *skeleton = self->owner->subject->skeleton;
    if (part->clips[0])
        skel_clip_sample(part->clips[0], part->seconds[0], self->pose);
    else
        skel_pose_copy(self->owner->subject->pose, self->pose); /* at rest, or as the graph has it */
    skel_pose_to_model(self->pose, skeleton, joints);
    if (self->owner->held_root == SKEL_NONE) return;
    skel_placed_joint root = {self->owner->held_root, joints[self->owner->held_root]};
    root.model_from_joint.rows[0][3] = root.model_from_joint.rows[2][3] = 0;
    skel_pose_place_joints(self->pose, skeleton, &root, 1, joints);
}

static void update_share(const worker *self, int first, int count) {
    const crowd *all = self->owner;
    const scene *subject = all->subject;
    skel_character parts[SHARE];
    for (int i = 0; i < count; i++) parts[i] = part_of(subject, first + i);

    /* The batch call gives matrices alone. Tracks, a held root and planted feet need each character's pose. */
    const bool batched = scene_clip(subject) && all->held_root == SKEL_NONE && !all->planter &&
                         !skel_skeleton_track_count(subject->skeleton);
    const skel_crowd_output output = {.matrices = self->matrices, .stride = (size_t)all->joint_count};
    if (batched) skel_crowd_update(self->sampler, parts, 0, count, &output, 1);
    for (int i = 0; i < count; i++) {
        skel_matrix *joints = self->matrices + output.stride * (size_t)i, place = skel_matrix_identity();
        vec3s position = position_of(all, first + i, all->planter);
        if (!batched) pose_alone(self, &parts[i], joints);
        if (all->planter) feet_plant(all->planter, self->sampler, position, self->pose, joints);
        for (int axis = 0; axis < 3; axis++) place.rows[axis][3] = position.raw[axis];
        skel_gl_model_set_character(all->model, first + i, &place, joints, skel_pose_tracks(self->pose));
    }
}

static void take_shares(const worker *self) {
    crowd *all = self->owner;
    for (int first; (first = SDL_AtomicAdd(&all->next, SHARE)) < all->count;)
        update_share(self, first, SDL_min(SHARE, all->count - first));
}

static int work(void *user) {
    const worker *self = user;
    while (SDL_SemWait(self->owner->start) == 0 && self->owner->model) {
        take_shares(self);
        SDL_SemPost(self->owner->done);
    }
    return 0;
}

static void wake_workers(const crowd *self) {
    for (int i = 1; i < self->worker_count; i++) SDL_SemPost(self->start);
}

crowd *crowd_create(const skel_skeleton *skeleton, int count) {
    crowd *self = NEW(crowd, 1);
    *self = (crowd){.count = count,
                    .row_length = (int)ceil(sqrt(count)),
                    .joint_count = skel_skeleton_joint_count(skeleton),
                    .worker_count = SDL_min(SDL_GetCPUCount(), 1 + count / SHARE),
                    .start = allocated(SDL_CreateSemaphore(0)),
                    .done = allocated(SDL_CreateSemaphore(0))};
    self->workers = NEW(worker, self->worker_count);
    for (int i = 0; i < self->worker_count; i++) {
        self->workers[i] = (worker){.owner = self,
                                    .sampler = allocated(skel_crowd_create(skeleton, NULL)),
                                    .pose = allocated(skel_pose_create(skeleton, NULL)),
                                    .matrices = NEW(skel_matrix, SHARE * self->joint_count)};
        if (i > 0) self->workers[i].thread = allocated(SDL_CreateThread(work, "crowd", &self->workers[i]));
    }
    return self;
}

void crowd_free(crowd *self) {
    if (!self) return;
    self->model = NULL;
    wake_workers(self);
    for (worker *each = self->workers; each < self->workers + self->worker_count; each++) {
        SDL_WaitThread(each->thread, NULL);
        skel_crowd_free(each->sampler);
        skel_pose_free(each->pose);
        free(each->matrices);
    }
    SDL_DestroySemaphore(self->start);
    SDL_DestroySemaphore(self->done);
    free(self->workers);
    free(self);
}

box crowd_arrange(crowd *self, box extent, const feet *planter) {
    vec3s size = glms_vec3_sub(extent.max, extent.min);
    self->spacing = 1.3f * fmaxf(fmaxf(size.x, size.z), 0.4f * size.y);
    box all = extent;
    for (int i = 1; i < self->count; i++) {
        box_add(&all, glms_vec3_add(extent.min, position_of(self, i, planter)));
        box_add(&all, glms_vec3_add(extent.max, position_of(self, i, planter)));
    }
    return all;
}

void crowd_update(crowd *self, const scene *subject, int held_root, const feet *planter, skel_gl_model *model) {
    self->held_root = held_root;
    self->subject = subject;
    self->planter = planter;
    self->model = model;
    SDL_AtomicSet(&self->next, 1);
    wake_workers(self);
    take_shares(&self->workers[0]);
    for (int i = 1; i < self->worker_count; i++) SDL_SemWait(self->done);
}
