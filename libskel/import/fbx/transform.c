/* Makes a stack of a node's properties. Its local transform is the product
 *
 *     Translation * RotationOffset * RotationPivot * PreRotation * Rotation * PostRotation^-1 * RotationPivot^-1
 *                 * ScalingOffset * ScalingPivot * Scaling * ScalingPivot^-1
 *
 * of which the stack holds those that do something. Any of them may be animated. */
#include "fbx/animation.h"

#include "evaluate/stack.h"
#include "maths.h"

enum { ANGLE = 3, MOST_VALUES = 24 };

/* Scales that differ by less than this share are an exporter's rounding. */
static const float rounding_noise = 5e-6f;

/* RotationOrder names the axes in the order in which they apply. */
static const uint8_t rotation_orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
#define ORDER_XYZ rotation_orders[0]

typedef enum inheritance { INHERIT_ALONG_OWN_AXES, INHERIT_MATRIX, INHERIT_NO_SCALE } inheritance;

typedef struct stacking {
    fbx_reader *r;
    const object *model;
    const doc_value *values[MOST_VALUES];
    size_t count;
} stacking;

static doc_value *push(stacking *work, value_kind kind, const float *numbers, uint32_t count) {
    load *ld = work->r->ld;
    doc_value *added = document_new_value(ld, kind, load_copy(ld, numbers, count, sizeof *numbers), count);
    work->values[work->count++] = added;
    return added;
}

static doc_value *push_vector(stacking *work, const property *from, const take_list *takes, float factor) {
    vec3 rest;
    glm_vec3_scale(in(from->rest), factor, rest);
    doc_value *added = push(work, from->kind, rest, 3);
    FOR_LIST (const take, each, *takes)
        for (uint32_t i = 0; i < 3; i++) drive(work->r, each, &each->numbers[i], factor, added, i);
    return added;
}

/* `sign` is -1 for the inverse. */
static void push_translation(stacking *work, const char *name, float sign) {
    property from = {.owner = work->model, .name = name, .count = 3, .kind = VALUE_TRANSLATE};
    const take_list takes = read_property(work->r, &from);
    if (takes.count || !glm_vec3_eq(from.rest, 0)) push_vector(work, &from, &takes, sign * work->r->meter);
    LIST_RELEASE(work->r->ld, takes);
}

/* The inverse has the negated angles in the opposite order. */
static void push_rotation(stacking *work, const char *name, const uint8_t order[3], float sign) {
    fbx_reader *r = work->r;
    property from = {.owner = work->model, .name = name, .count = 3, .kind = VALUE_ROTATE, .axes = order};
    const take_list takes = read_property(r, &from);
    for (int i = 0; i < 3; i++) {
        const uint8_t axis = order[sign > 0 ? 2 - i : i];
        if (!takes.count && from.rest[axis] == 0) continue;
        vec4 numbers = {[ANGLE] = sign * from.rest[axis]};
        numbers[axis] = 1;
        doc_value *angle = push(work, VALUE_ROTATE, numbers, 4);
        angle->is_keyed_alone = true;
        FOR_LIST (const take, each, takes) drive(r, each, &each->numbers[axis], sign, angle, ANGLE);
    }
    doc_value *flattened = NULL;
    FOR_LIST (const take, each, takes) {
        const curve *keys = &each->quaternion;
        if (keys->key_count && !flattened) flattened = push(work, VALUE_QUATERNION, (versor){0, 0, 0, 1}, 4);
        for (size_t key = 0; sign < 0 && key < keys->key_count; key++) glm_vec3_negate(keys->values + 4 * key);
        drive(r, each, keys, 1, flattened, 0);
    }
    LIST_RELEASE(r->ld, takes);
}

/* ---- Scale ---- */

static bool are_close(float a, float b) {
    return fabsf(a - b) <= rounding_noise * fabsf(a);
}

static bool are_alike(const curve *a, const curve *b) {
    if (a->key_count != b->key_count || !a->handles != !b->handles) return false;
    for (uint32_t key = 0; key < a->key_count; key++) {
        if (!are_close(a->values[key], b->values[key])) return false;
        if (key + 1 == a->key_count) break;
        if (a->times[key] != b->times[key] || a->times[key + 1] != b->times[key + 1]) return false;
        if (a->segments[key] != b->segments[key]) return false;
        if (!a->handles || !b->handles || a->segments[key] != SEGMENT_BEZIER) continue;
        const handles ours = a->handles[key], theirs = b->handles[key];
        if (ours.out_time != theirs.out_time || !are_close(ours.out_value, theirs.out_value) ||
            ours.in_time != theirs.in_time || !are_close(ours.in_value, theirs.in_value))
            return false;
    }
    return true;
}

/* Also notes whether the node is ever scaled, and ever unevenly. */
static void push_scale(stacking *work, const char *name, fbx_node *node) {
    property from = {.owner = work->model, .name = name, .count = 3, .rest = {1, 1, 1}, .kind = VALUE_SCALE};
    const take_list takes = read_property(work->r, &from);
    if (!takes.count && glm_vec3_eq(from.rest, 1)) return;
    const doc_value *scale = push_vector(work, &from, &takes, 1);

    bool is_even = are_close(from.rest[0], from.rest[1]) && are_close(from.rest[0], from.rest[2]);
    bool is_one = are_close(1, from.rest[0]);
    FOR_LIST (const take, each, takes) {
        curve axes[3];
        for (int i = 0; i < 3; i++)
            axes[i] = each->numbers[i].key_count ? each->numbers[i] : (curve){.key_count = 1, .values = &from.rest[i]};
        is_even = is_even && are_alike(&axes[0], &axes[1]) && are_alike(&axes[0], &axes[2]);
        is_one &= axes[0].key_count == 1 && are_close(1, axes[0].values[0]);
    }
    node->scale = is_even && is_one ? NULL : scale;
    node->is_scale_uneven = !is_even;
    LIST_RELEASE(work->r->ld, takes);
}

static doc_stack joined(load *ld, const doc_stack *first, const doc_value *const *more, size_t count) {
    if (!count) return *first;
    const doc_value **values = NEW_RAW(ld, const doc_value *, first->count + count);
    for (size_t i = 0; i < first->count + count; i++)
        values[i] = i < first->count ? first->values[i] : more[i - first->count];
    return (doc_stack){values, first->count + count, NULL};
}

/* Write a node's world matrix as U K S, where U is all but scale, S is its own scale, and K is the scale that it has
 * inherited along its own axes. With ' for the parent's, and T and R for the rest of the local transform:
 *
 *     INHERIT_MATRIX           U = U' K' S' T R                 K = 1
 *     INHERIT_ALONG_OWN_AXES   U = U' K' S' T (K' S')^-1 R      K = K' S'
 *     INHERIT_NO_SCALE         U as above                       K = K'
 *
 * So for the last two, the local transform is T (K' S')^-1 R K S: the stack has K at its end, and cancels K' S'. An
 * even scale commutes with R, and is left out where it would be on both sides. */
static const doc_stack *inherit_scale(fbx_reader *r, fbx_node *node, inheritance mode) {
    const fbx_node *parent = node->parent;
    const bool takes_scale = mode == INHERIT_ALONG_OWN_AXES;
    const doc_stack cancelled = joined(r->ld, &parent->inherited_scale, &parent->scale,
                                       takes_scale ? parent->is_scale_uneven : parent->scale != NULL);
    if (cancelled.count > DEEPEST_NESTING)
        fail_at(r->file, SKEL_ERROR_LIMIT, node->model->record, "\"%s\" inherits more than the limit of %d scales",
                node->name, DEEPEST_NESTING);
    node->inherited_scale = takes_scale ? cancelled : parent->inherited_scale;
    return cancelled.count ? load_copy(r->ld, &cancelled, 1, sizeof cancelled) : NULL;
}

/* ---- Whole transforms ---- */

static void push_local(stacking *work, fbx_node *node) {
    object_graph *graph = work->r->graph;
    const bool has_rotation_space = integer_property(graph, work->model, "RotationActive", 1) &&
                                    !integer_property(graph, work->model, "RotationSpaceForLimitOnly", 0);
    const uint64_t order = has_rotation_space ? (uint64_t)integer_property(graph, work->model, "RotationOrder", 0) : 0;
    push_translation(work, "Lcl Translation", 1);
    push_translation(work, "RotationOffset", 1);
    push_translation(work, "RotationPivot", 1);
    if (has_rotation_space) push_rotation(work, "PreRotation", ORDER_XYZ, 1);
    push_rotation(work, "Lcl Rotation", rotation_orders[order < COUNT_OF(rotation_orders) ? order : 0], 1);
    if (has_rotation_space) push_rotation(work, "PostRotation", ORDER_XYZ, -1);
    push_translation(work, "RotationPivot", -1);
    push_translation(work, "ScalingOffset", 1);
    push_translation(work, "ScalingPivot", 1);
    push_scale(work, "Lcl Scaling", node);
    push_translation(work, "ScalingPivot", -1);
}

const doc_stack *read_transform(fbx_reader *r, fbx_node *node, bool is_bone, const doc_value *turn) {
    stacking work = {.r = r, .model = node->model};
    if (!node->parent && !matrix_is_identity(&r->axes))
        work.values[work.count++] = document_matrix_value(r->ld, r->axes);
    push_local(&work, node);

    int64_t mode = integer_property(r->graph, node->model, "InheritType", INHERIT_MATRIX);
    if (r->ld->options.compensate_scale && is_bone && node->parent && r->doc->nodes.items[node->parent->index].is_bone)
        mode = INHERIT_NO_SCALE;
    const bool is_product = !node->parent || (mode != INHERIT_ALONG_OWN_AXES && mode != INHERIT_NO_SCALE);
    const doc_stack *cancelled = is_product ? NULL : inherit_scale(r, node, (inheritance)mode);

    doc_stack stack = joined(r->ld, &(doc_stack){0}, work.values, work.count);
    stack = joined(r->ld, &stack, node->inherited_scale.values, node->inherited_scale.count);
    stack = joined(r->ld, &stack, &turn, turn != NULL);
    stack.cancel_scale_of = cancelled;
    return load_copy(r->ld, &stack, 1, sizeof stack);
}

skel_matrix geometric_transform(fbx_reader *r, const object *model) {
    object still = *model;
    still.is_animated = false;
    stacking work = {.r = r, .model = &still};
    push_translation(&work, "GeometricTranslation", 1);
    push_rotation(&work, "GeometricRotation", ORDER_XYZ, 1);
    push_scale(&work, "GeometricScaling", &(fbx_node){0});
    const skel_transform product = stack_at_rest(&(doc_stack){work.values, work.count, NULL});
    return skel_matrix_from_transform(&product);
}
