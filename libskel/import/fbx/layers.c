/* Finds what a property does in each clip. One layer's curves are kept as they are, and several are flattened. */
#include "fbx/animation.h"

#include "evaluate/stack.h"
#include "maths.h"

/* A layer's curves for one property. */
typedef struct layer_curves {
    const layer *layer;
    curve numbers[3], weight;
} layer_curves;

/* Each number has a curve, "d|X" to "d|Z" or else the property's own name, or a default of the same name. Writes a
 * curve for each that does not stay at rest. */
static void read_curve_node(fbx_reader *r, object *node, const property *of, const doc_clip *clip, curve *out) {
    static const char *const names[] = {"d|X", "d|Y", "d|Z"};
    FOR_SOURCES (link, node, OBJECT_CURVE) {
        const int index = is_word(link->property, names[1]) ? 1 : is_word(link->property, names[2]) ? 2 : 0;
        if (index < of->count && !out[index].key_count) out[index] = curve_in_clip(r, link->source, clip);
        load_tick(r->ld, 50);
    }
    for (int i = 0; i < of->count && i < (int)COUNT_OF(names); i++) {
        if (out[i].key_count) continue;
        const char *name = of->count == 1 ? load_format(r->ld, "d|%s", of->name) : names[i];
        const float number = number_property(r->graph, node, name, of->rest[i]);
        if (number != of->rest[i]) out[i] = constant_curve(r->ld, number);
    }
}

static layer_curves curves_of(fbx_reader *r, const layer_input *from, const property *of, break_list *breaks) {
    const doc_clip *clip = &r->doc->clips.items[from->layer->clip];
    layer_curves made = {.layer = from->layer};
    read_curve_node(r, from->curve_node, of, clip, made.numbers);
    const property weight = {.name = "Weight", .count = 1, .rest = {from->layer->weight}};
    if (from->layer->weight_node) read_curve_node(r, from->layer->weight_node, &weight, clip, &made.weight);
    for (int i = 0; i <= of->count; i++) {
        curve *keys = i < of->count ? &made.numbers[i] : &made.weight;
        if (!keys->key_count) *keys = constant_curve(r->ld, i < of->count ? of->rest[i] : weight.rest[0]);
        breaks_add_keys(r->ld, breaks, keys, clip->start, clip->end);
    }
    return made;
}

/* ---- Rotations ---- */

static skel_transform turn_of_angles(const float degrees[3], const uint8_t axes[3]) {
    skel_transform turn = skel_transform_identity();
    for (int i = 3; i-- > 0;)
        rotate_by(turn.rotation, (double[]){axes[i] == 0, axes[i] == 1, axes[i] == 2, degrees[axes[i]]});
    return turn;
}

/* For the order X, Y, Z, the bottom row of Rz Ry Rx is (-sin y, cos y sin x, cos y cos x), and its first column starts
 * (cos z cos y, sin z cos y). Other orders rename the axes, and those that are not cyclic negate the angles. */
static void angles_of_turn(const skel_transform *turn, const uint8_t axes[3], float degrees[3]) {
    const skel_matrix m = skel_matrix_from_transform(turn);
    const int x = axes[0], y = axes[1], z = axes[2];
    const float sign = y == (x + 1) % 3 ? 1.0f : -1.0f, cosine = hypotf(m.rows[x][x], m.rows[y][x]);
    const bool is_locked = cosine < 1e-4f; /* the first and last axes are in line, so the first takes it all */
    degrees[x] =
        glm_deg(is_locked ? atan2f(-sign * m.rows[y][z], m.rows[y][y]) : atan2f(sign * m.rows[z][y], m.rows[z][z]));
    degrees[y] = glm_deg(atan2f(-sign * m.rows[z][x], cosine));
    degrees[z] = is_locked ? 0 : glm_deg(atan2f(sign * m.rows[y][x], m.rows[x][x]));
}

static skel_transform compose_turns(blend_mode mode, const skel_transform *below, const skel_transform *own,
                                    float weight) {
    if (mode == BLEND_OVER) return transform_between(below, own, weight);
    const skel_transform none = skel_transform_identity(), part = transform_between(&none, own, weight);
    skel_transform result = *below;
    transform_append(&result, &part);
    return result;
}

/* ---- Flattening ---- */

typedef struct flattening {
    load *ld;
    const property *of;
    const layer_curves *layers;
    size_t count;
} flattening;

static float signed_power(float base, float exponent) {
    return exponent == 0 ? 1 : copysignf(powf(fabsf(base), exponent), base);
}

static float blend_number(blend_mode mode, bool multiplies, float below, float own, float weight) {
    const float kept = mode == BLEND_ADD ? 1 : 1 - weight;
    if (mode == BLEND_REPLACE) return own;
    return multiplies ? signed_power(below, kept) * signed_power(own, weight) : kept * below + weight * own;
}

/* A rotation is kept as angles or as a turn, whichever the last layer left, since angles lose their laps in a turn. */
static void flatten_at(void *context, moment when, float *out) {
    const flattening *work = context;
    const property *of = work->of;
    float numbers[3] = {of->rest[0], of->rest[1], of->rest[2]};
    skel_transform turn = skel_transform_identity();
    bool is_turn = false;
    for (const layer_curves *each = work->layers; each < work->layers + work->count; each++) {
        const blend_mode mode = each->layer->mode;
        const float weight = glm_clamp_zo(curve_number_at(&each->weight, when) / 100);
        float own[3] = {0};
        for (int i = 0; i < of->count; i++) own[i] = curve_number_at(&each->numbers[i], when);
        if (of->kind == VALUE_ROTATE && mode != BLEND_REPLACE && each->layer->composes_rotations) {
            const skel_transform below = is_turn ? turn : turn_of_angles(numbers, of->axes),
                                 above = turn_of_angles(own, of->axes);
            turn = compose_turns(mode, &below, &above, weight);
            is_turn = true;
            continue;
        }
        if (is_turn) angles_of_turn(&turn, of->axes, numbers);
        is_turn = false;
        const bool multiplies = of->kind == VALUE_SCALE && each->layer->composes_scales;
        for (int i = 0; i < of->count; i++) numbers[i] = blend_number(mode, multiplies, numbers[i], own[i], weight);
    }
    load_tick(work->ld, 100 * work->count);
    if (of->kind != VALUE_ROTATE) {
        memcpy(out, numbers, (size_t)of->count * sizeof *out);
        return;
    }
    if (!is_turn) turn = turn_of_angles(numbers, of->axes);
    glm_vec4_copy(turn.rotation, out);
}

static curve one_number(load *ld, const curve *all, uint32_t index) {
    curve own = *all;
    own.size = 1;
    own.values = NEW_RAW(ld, float, all->key_count);
    for (size_t key = 0; key < all->key_count; key++) own.values[key] = all->values[key * all->size + index];
    return own;
}

static void flatten(fbx_reader *r, const property *of, const layer_input *inputs, size_t count, take *out) {
    layer_curves *layers = NEW_RAW(r->ld, layer_curves, count);
    const bool is_rotation = of->kind == VALUE_ROTATE;
    time_function flat = {
        is_rotation ? 4 : (uint32_t)of->count, is_rotation, flatten_at, &(flattening){r->ld, of, layers, count}, {0}};
    for (size_t i = 0; i < count; i++) layers[i] = curves_of(r, &inputs[i], of, &flat.breaks);
    const curve fitted = curve_fit(r->ld, &flat, &r->doc->clips.items[out->clip]);
    if (is_rotation) out->quaternion = fitted;
    for (int i = 0; i < of->count; i++)
        out->numbers[i] = is_rotation ? constant_curve(r->ld, 0) : one_number(r->ld, &fitted, (uint32_t)i);
    LIST_RELEASE(r->ld, flat.breaks);
    RELEASE(r->ld, layers, count);
}

take_list takes_of(fbx_reader *r, const property *of) {
    take_list takes = {0};
    const input_list *inputs = of->owner->is_animated ? map_get(&r->animated, of->owner, of->name) : NULL;
    if (inputs) LIST_RESERVE(r->ld, takes, inputs->count);
    for (size_t first = 0, end; inputs && first < inputs->count; first = end) {
        const size_t clip = inputs->items[first].layer->clip;
        /* A layer that replaces hides all below it. */
        for (end = first; end < inputs->count && inputs->items[end].layer->clip == clip; end++)
            if (inputs->items[end].layer->mode == BLEND_REPLACE) first = end;
        const layer_input *lowest = &inputs->items[first];
        take made = {.clip = clip, .place = object_place(r->graph, lowest->curve_node)};
        if (end - first == 1 && lowest->layer->mode == BLEND_REPLACE)
            read_curve_node(r, lowest->curve_node, of, &r->doc->clips.items[clip], made.numbers);
        else
            flatten(r, of, lowest, end - first, &made);
        LIST_ADD(r->ld, takes, made);
    }
    return takes;
}
