#include "evaluate/stack.h"

#include "maths.h"

static const double radians_per_degree = GLM_PI / 180;

/* Files write matrices to six or seven digits, so a pure rotation comes back with this much scale and shear. */
static const float rounding_noise = 5e-6f;

static void to_vec3(const double *numbers, vec3 out) {
    for (int i = 0; i < 3; i++) out[i] = (float)numbers[i];
}

static skel_transform decompose(const skel_matrix *matrix, const skel_transform *close_to) {
    skel_transform result = skel_transform_from_matrix(matrix, close_to);
    const float first = fabsf(result.scale[0]), even = fabsf(first - 1) <= rounding_noise ? 1 : first;
    for (int i = 0; i < 3; i++) {
        if (fabsf(fabsf(result.scale[i]) - even) <= rounding_noise * even)
            result.scale[i] = copysignf(even, result.scale[i]);
        if (fabsf(result.shear[i]) <= rounding_noise) result.shear[i] = 0;
    }
    return result;
}

/* Whole turns are taken off in doubles, so that an angle of many turns keeps its precision. */
void rotate_about(float rotation[4], const float axis[4], double degrees) {
    if (degrees == 0) return;
    if (fabs(degrees) > 180) degrees -= 360 * floor(degrees / 360 + 0.5);
    const float half = (float)(degrees * (radians_per_degree / 2)), sine = sinf(half), cosine = cosf(half);
    /* q (cos + axis sin) = q cos + (q axis) sin */
    versor across;
    glm_quat_mul(rotation, in(axis), across);
    glm_vec4_scale(rotation, cosine, rotation);
    glm_vec4_muladds(across, sine, rotation);
}

bool unit_axis(const double numbers[3], float axis[4]) {
    const double length = sqrt(numbers[0] * numbers[0] + numbers[1] * numbers[1] + numbers[2] * numbers[2]);
    for (int i = 0; i < 4; i++) axis[i] = i < 3 && length > 0 ? (float)(numbers[i] / length) : 0;
    return length > 0;
}

void rotate_by(float rotation[4], const double numbers[4]) {
    vec4 axis;
    if (unit_axis(numbers, axis)) rotate_about(rotation, axis, numbers[3]);
}

skel_transform matrix_transform(const float numbers[12], const skel_transform *close_to) {
    skel_matrix matrix;
    memcpy(matrix.rows, numbers, sizeof matrix.rows);
    return decompose(&matrix, close_to);
}

static skel_matrix lookat_matrix(const double *numbers) {
    vec3 eye, interest, up, x, y, z;
    to_vec3(numbers, eye);
    to_vec3(numbers + 3, interest);
    to_vec3(numbers + 6, up);
    glm_vec3_sub(eye, interest, z);
    glm_vec3_normalize(z);
    if (glm_vec3_norm2(z) == 0) z[2] = 1;
    glm_vec3_crossn(up, z, x);
    if (glm_vec3_norm2(x) == 0) glm_vec3_crossn(fabsf(z[1]) < 0.5f ? GLM_YUP : GLM_ZUP, z, x);
    glm_vec3_cross(z, x, y);
    return (skel_matrix){{{x[0], y[0], z[0], eye[0]}, {x[1], y[1], z[1], eye[1]}, {x[2], y[2], z[2], eye[2]}}};
}

static skel_matrix skew_matrix(const double *numbers) {
    vec3 slide, measure;
    to_vec3(numbers + 1, slide);
    to_vec3(numbers + 4, measure);
    glm_vec3_normalize(slide);
    glm_vec3_normalize(measure);
    skel_matrix result = skel_matrix_identity();
    const float slope = (float)tan(numbers[0] * radians_per_degree);
    for (int row = 0; row < 3; row++) glm_vec3_muladds(measure, slope * slide[row], result.rows[row]);
    return result;
}

skel_transform value_transform(value_kind kind, const double *numbers, const skel_transform *close_to) {
    skel_transform result = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    skel_matrix matrix;
    switch (kind) {
    case VALUE_TRANSLATE: to_vec3(numbers, result.translation); return result;
    case VALUE_SCALE: to_vec3(numbers, result.scale); return result;
    case VALUE_QUATERNION: unit_quaternion(numbers, result.rotation); return result;
    case VALUE_ROTATE: rotate_by(result.rotation, numbers); return result;
    case VALUE_LOOKAT: matrix = lookat_matrix(numbers); break;
    case VALUE_SKEW: matrix = skew_matrix(numbers); break;
    default:
        for (int i = 0; i < 12; i++) matrix.rows[i / 4][i % 4] = (float)numbers[i];
    }
    return decompose(&matrix, close_to);
}

static skel_transform value_at_rest(const doc_value *value) {
    double numbers[MOST_TRANSFORM_NUMBERS] = {0};
    for (uint32_t i = 0; i < value->count; i++) numbers[i] = value->numbers[i];
    return value_transform(value->kind, numbers, NULL);
}

static skel_transform product_at_rest(const doc_stack *stack) {
    skel_transform result = stack->count ? value_at_rest(stack->values[0]) : skel_transform_identity();
    for (size_t i = 1; i < stack->count; i++) {
        skel_transform next = value_at_rest(stack->values[i]);
        transform_append(&result, &next);
    }
    return result;
}

skel_transform stack_at_rest(const doc_stack *stack) {
    skel_transform result = product_at_rest(stack);
    if (stack->cancel_scale_of) {
        skel_transform parent = product_at_rest(stack->cancel_scale_of);
        transform_cancel_scale(&result, &parent);
    }
    return result;
}

static bool is_zero(const float vector[3]) {
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

bool transform_is_even(const skel_transform *transform) {
    return is_zero(transform->shear) && transform->scale[0] == transform->scale[1] &&
           transform->scale[0] == transform->scale[2];
}

bool transform_is_identity(const skel_transform *transform) {
    return is_zero(transform->rotation) && is_zero(transform->translation) && transform_is_even(transform) &&
           transform->scale[0] == 1;
}

void transform_append(skel_transform *a, const skel_transform *b) {
    /* Most stacks start with a translation. */
    if (is_zero(a->rotation) && transform_is_even(a) && a->scale[0] == 1) {
        glm_quat_copy(in(b->rotation), a->rotation);
        glm_vec3_add(a->translation, in(b->translation), a->translation);
        glm_vec3_copy(in(b->scale), a->scale);
        glm_vec3_copy(in(b->shear), a->shear);
        return;
    }
    const skel_transform before = *a;
    if (!is_zero(b->rotation)) glm_quat_mul(in(before.rotation), in(b->rotation), a->rotation);
    glm_vec3_mul(a->scale, in(b->scale), a->scale);

    const bool parts_commute = is_zero(b->rotation) && is_zero(b->shear);
    if (!parts_commute && !transform_is_even(&before)) {
        skel_matrix left = skel_matrix_from_transform(&before), right = skel_matrix_from_transform(b);
        skel_matrix product = skel_matrix_multiply(&left, &right);
        *a = decompose(&product, a);
        return;
    }
    if (!parts_commute) glm_vec3_copy(in(b->shear), a->shear);
    if (is_zero(b->translation)) return;
    vec3 offset;
    glm_vec3_mul(in(before.scale), in(b->translation), offset);
    offset[0] += before.shear[0] * offset[1] + before.shear[1] * offset[2];
    offset[1] += before.shear[2] * offset[2];
    if (!is_zero(before.rotation)) glm_quat_rotatev(in(before.rotation), offset, offset);
    glm_vec3_add(a->translation, offset, a->translation);
}

void transform_cancel_scale(skel_transform *transform, const skel_transform *parent) {
    skel_transform result = skel_transform_identity();
    for (int i = 0; i < 3; i++) {
        /* Nothing can undo a scale of zero. */
        if (fabsf(parent->scale[i]) > 1e-6f) result.scale[i] = 1 / parent->scale[i];
    }
    transform_append(&result, transform);
    glm_vec3_copy(transform->translation, result.translation);
    *transform = result;
}

void transform_mirror(skel_transform *transform) {
    glm_vec2_negate(transform->rotation);
    glm_vec2_negate(transform->shear + 1);
    transform->translation[2] = -transform->translation[2];
}

/* The sine of a share f of the angle t between two quaternions a chord c apart, up to a factor that both weights have.
 * For c below 1/2, these series are good to a float's rounding:
 *
 *     t^2 = (2 asin(c / 2))^2 = c^2 + c^4 / 12 + c^6 / 90 + c^8 / 560
 *     sin(f t) / t = f (1 - x / 6 + x^2 / 120 - x^3 / 5040), where x = f^2 t^2 */
static inline float slerp_weight(float share, float c2) {
    if (c2 >= 0.25f) return sinf(share * 2 * asinf(sqrtf(c2) / 2));
    const float x = share * share * c2 * (1 + c2 * (1.0f / 12 + c2 * (1.0f / 90 + c2 * (1.0f / 560))));
    return share * (1 - x * (1.0f / 6 - x * (1.0f / 120 - x * (1.0f / 5040))));
}

/* cglm's slerp takes the angle from its cosine, which loses small turns, and goes the long way when the two
 * quaternions are nearly opposite. */
void rotation_between(const float a[4], const float b[4], float fraction, float out[4]) {
    versor end, sum;
    glm_vec4_scale(in(b), glm_vec4_dot(in(a), in(b)) < 0 ? -1.0f : 1.0f, end);
    const float squared_chord = glm_vec4_distance2(in(a), end);
    glm_vec4_scale(in(a), slerp_weight(1 - fraction, squared_chord), sum);
    glm_vec4_muladds(end, slerp_weight(fraction, squared_chord), sum);
    glm_quat_normalize_to(sum, out);
}

skel_transform transform_between(const skel_transform *a, const skel_transform *b, float fraction) {
    skel_transform result;
    rotation_between(a->rotation, b->rotation, fraction, result.rotation);
    glm_vec3_lerp(in(a->translation), in(b->translation), fraction, result.translation);
    glm_vec3_lerp(in(a->scale), in(b->scale), fraction, result.scale);
    glm_vec3_lerp(in(a->shear), in(b->shear), fraction, result.shear);
    return result;
}

bool matrix_is_identity(const skel_matrix *matrix) {
    for (int i = 0; i < 12; i++)
        if (matrix->rows[i / 4][i % 4] != (float)(i / 4 == i % 4)) return false;
    return true;
}

bool matrix_is_sound(const skel_matrix *matrix) {
    for (int i = 0; i < 12; i++)
        if (!(fabsf(matrix->rows[i / 4][i % 4]) < LARGEST_LENGTH)) return false;
    return true;
}
