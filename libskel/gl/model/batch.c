#include "batch.h"

#include <stdlib.h>

/* 0 if the two can share a draw. */
static int compare_looks(const placement *a, const placement *b) {
    if (a->moves != b->moves) return a->moves ? -1 : 1;
    if (a->instance.mesh != b->instance.mesh) return a->instance.mesh - b->instance.mesh;
    if (a->skinned_vertices) return a->index - b->index;
    size_t size = (size_t)a->geometry->data.part_count * sizeof(skel_binding);
    return size ? memcmp(a->instance.bindings, b->instance.bindings, size) : 0;
}

static int compare_placements(const void *first, const void *second) {
    const placement *a = *(const placement *const *)first, *b = *(const placement *const *)second;
    int order = compare_looks(a, b);
    return order ? order : a->index - b->index;
}

bool skel_gl_batches_create(skel_gl_model *model, skel_error *error) {
    const skel_allocator *allocator = &model->renderer->allocator;
    size_t count = (size_t)model->instance_count;
    model->sorted = skel_gl_allocate(allocator, count, sizeof(placement *), error);
    if (!model->sorted || !MODEL_NEW(model, batches, count, error)) return false;
    for (size_t i = 0; i < count; i++) model->sorted[i] = &model->placements[i];
    qsort(model->sorted, count, sizeof(placement *), compare_placements);

    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_looks(model->sorted[i - 1], model->sorted[i]) != 0)
            model->batches[model->batch_count++].placements = &model->sorted[i];
        model->batches[model->batch_count - 1].placement_count++;
        model->moving_count += model->sorted[i]->moves;
    }
    glGenBuffers(1, &model->record_buffer);
    return true;
}

typedef struct culling {
    skel_gl_model *model;
    vec4 planes[6];
    int instance;
    size_t kept;
} culling;

/* Keeps the batch's copies of one winding, and returns a bit for each other winding that it met. */
static unsigned keep_copies(culling *work, const batch *from, winding turn) {
    skel_gl_model *model = work->model;
    unsigned others = 0;
    for (size_t i = 0; i < from->placement_count; i++) {
        if (work->instance != SKEL_NONE && from->placements[i]->index != work->instance) continue;
        copy *each = copies_of(model, from->placements[i]);
        for (const copy *end = each + model->character_count; each < end; each++) {
            if (each->turn != turn)
                others |= 1U << each->turn;
            else if (copy_shows(each) && glm_aabb_frustum((vec3 *)each->bounds.corners, work->planes))
                model->visible[work->kept++] = each;
        }
    }
    return others;
}

void skel_gl_cull(skel_gl_model *model, mat4s clip_from_model, int instance) {
    culling work = {.model = model, .instance = instance};
    /* Not glm_frustum_planes, whose normalising makes NaN of a far plane at infinity. */
    mat4s rows = glms_mat4_transpose(clip_from_model);
    for (int axis = 0; axis < 3; axis++) {
        glm_vec4_add(rows.raw[3], rows.raw[axis], work.planes[2 * axis]);
        glm_vec4_sub(rows.raw[3], rows.raw[axis], work.planes[2 * axis + 1]);
    }
    for (batch *each = model->batches; each < model->batches + model->batch_count; each++) {
        unsigned present = 1U << WINDING_KEPT;
        for (winding turn = 0; turn < WINDING_COUNT; turn++) {
            size_t first = work.kept;
            if (present >> turn & 1) present |= keep_copies(&work, each, turn);
            each->runs[turn] = (record_range){first, work.kept - first};
        }
    }
    skel_gl_records_upload(model, work.kept);
}

void skel_gl_records_upload(skel_gl_model *model, size_t count) {
    for (size_t i = 0; i < count; i++) model->records[i] = model->visible[i]->told;
    glBindBuffer(GL_ARRAY_BUFFER, model->record_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(record)), model->records, GL_STREAM_DRAW);
}
