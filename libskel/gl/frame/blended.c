#include "blended.h"

#include "model/batch.h"

/* Ties keep the file's order, so that they do not flicker. */
static bool comes_before(const blended_copy *a, const blended_copy *b) {
    if (a->depth != b->depth) return a->depth < b->depth;
    return a->copy != b->copy ? a->copy < b->copy : a->surface < b->surface;
}

static void sift_down(blended_copy *heap, size_t count, size_t at) {
    const blended_copy sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && comes_before(&heap[child], &heap[child + 1])) child++;
        if (!comes_before(&sinking, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* A heap sort, since qsort may allocate. */
static void sort_queue(blended_copy *queue, size_t count) {
    for (size_t i = count / 2; i-- > 0;) sift_down(queue, count, i);
    while (count > 1) {
        const blended_copy last = queue[0];
        queue[0] = queue[--count];
        queue[count] = last;
        sift_down(queue, count, 0);
    }
}

static void fill_queue(const pass *seen) {
    skel_gl_model *model = seen->model;
    model->queue_count = model->queue_drawn = 0;
    for (const surface *each = model->surfaces; each < model->surfaces + model->surface_count; each++) {
        if (skel_gl_surface_coverage(each) != COVERAGE_BLENDED) continue;
        const record_range copies = batch_copies(each->batch);
        for (size_t i = copies.first; i < copies.first + copies.count; i++) {
            const copy *shown = model->visible[i];
            vec3s center = box_center(shown->bounds);
            model->queue[model->queue_count++] =
                (blended_copy){glms_mat4_mulv3(seen->view_from_model, center, 1).z, each, shown};
        }
    }
    sort_queue(model->queue, model->queue_count);
}

/* The object whose next blended copy is the farthest, or NULL when all are drawn. `limit` is where another's turn
 * comes. */
static const skel_gl_object *next_object(const skel_gl_scene *scene, float *limit) {
    const skel_gl_object *chosen = NULL;
    float farthest = *limit = INFINITY;
    for (const skel_gl_object *each = scene->objects; each < scene->objects + scene->object_count; each++) {
        const skel_gl_model *model = each->model;
        if (model->queue_drawn == model->queue_count) continue;
        float depth = model->queue[model->queue_drawn].depth;
        *limit = fminf(*limit, fmaxf(depth, farthest));
        if (chosen && depth >= farthest) continue;
        chosen = each;
        farthest = depth;
    }
    return chosen;
}

/* Glass multiplies what is behind it by one colour and adds another, which no single blend function does. */
static void filter_what_is_behind(const pass *seen, const surface *glass, record_range copies) {
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    glUniform1i(glass->color->filters, true);
    skel_gl_pass_draw(seen, glass->batch, glass->part, copies);
    glUniform1i(glass->color->filters, false);
}

static void draw_next_run(pass *seen, float limit, bool back_faces) {
    skel_gl_model *model = seen->model;
    const blended_copy *first = &model->queue[model->queue_drawn], *end = model->queue + model->queue_count,
                       *next = first + 1;
    const surface *shown = first->surface;
    const winding turn = first->copy->turn;
    while (next < end && next->surface == shown && next->copy->turn == turn && next->depth <= limit) next++;
    const record_range copies = {model->queue_drawn, (size_t)(next - first)};
    model->queue_drawn += copies.count;

    skel_gl_pass_bind(seen, shown->color, shown->batch);
    skel_gl_surface_bind(shown, shown->color);
    const bool both_sides = back_faces || shown->material->double_sided;
    skel_gl_pass_face(seen, turn, both_sides);
    /* The far side of a closed shape goes first. */
    const bool in_turns = both_sides && turn != WINDING_MIXED && shown->part.primitive == SKEL_PRIMITIVE_TRIANGLES;
    if (is_glass(shown->material)) {
        filter_what_is_behind(seen, shown, copies);
        glBlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    } else {
        skel_gl_surface_blend(shown);
    }
    (in_turns ? skel_gl_pass_draw_sides : skel_gl_pass_draw)(seen, shown->batch, shown->part, copies);
}

void skel_gl_blended_sort(const skel_gl_scene *scene, const eye *camera) {
    for (int i = 0; i < scene->object_count; i++) {
        const pass seen = skel_gl_pass_begin(&scene->objects[i], camera, NULL);
        fill_queue(&seen);
    }
}

static void upload_queue(skel_gl_model *model) {
    for (size_t i = 0; i < model->queue_count; i++) model->visible[i] = model->queue[i].copy;
    if (model->queue_count) skel_gl_records_upload(model, model->queue_count);
}

void skel_gl_blended_draw(const skel_gl_scene *scene, const eye *camera, bool back_faces, skel_gl_stats *stats) {
    for (int i = 0; i < scene->object_count; i++) upload_queue(scene->objects[i].model);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glDepthFunc(camera->reverses_depth ? GL_GEQUAL : GL_LEQUAL); /* for decals that lie in a solid surface */
    pass seen = {0};
    float limit;
    for (const skel_gl_object *object; (object = next_object(scene, &limit));) {
        if (seen.model != object->model) seen = skel_gl_pass_begin(object, camera, stats);
        draw_next_run(&seen, limit, back_faces);
    }
}
