#include "graph/arcs.h"

#include "maths.h"

/* An arc cannot be kept for ever: one rotation may spin round the other. At 270 degrees, where the turn's w is this,
 * the blend changes to the short arc, and walks over to it at this many radians a second. */
static const float longest_arc_w = -0.7071f, detour_speed = 4 * GLM_PIf;

static void part_of_turn(versor turn, float weight, versor out) {
    glm_vec4_lerp(GLM_QUAT_IDENTITY, turn, weight, out);
    glm_quat_normalize(out);
}

/* At weight w, the two arcs lead to rotations that are at most w of a full turn apart, or 1 - w of one. Holding the
 * detour to that makes it end with the blend. */
static void shorten_detour(vec3 detour, float weight, float seconds) {
    const float angle = glm_vec3_norm(detour), most = 2 * GLM_PIf * fminf(weight, 1 - weight);
    if (angle > 0) glm_vec3_scale(detour, held_up_to(angle - detour_speed * seconds, most) / angle, detour);
}

static void follow_detour(vec3 detour, versor part) {
    const float angle = glm_vec3_norm(detour);
    if (angle == 0) return;
    versor before, further;
    glm_quat_copy(part, before);
    glm_quatv(further, angle, detour);
    glm_quat_mul(before, further, part);
}

static void detour_between(versor from, versor to, vec3 detour) {
    versor back, turn;
    glm_quat_conjugate(from, back);
    glm_quat_mul(back, to, turn);
    const float sine = glm_vec3_norm(turn), angle = 2 * atan2f(sine, fabsf(turn[3]));
    glm_vec3_scale(turn, sine > 0 ? copysignf(angle / sine, turn[3]) : 0, detour);
}

/* `before` may be NULL. */
static void blend_joint(arc_work *work, uint32_t key, const far_joint *pair, const arc *before, skel_pose *out) {
    arc now = before ? *before : (arc){key, pair->joint, {0, 0, 0, 1}, {0}};
    versor back, turn, part, result;
    glm_quat_conjugate(in(pair->a), back);
    glm_quat_mul(back, in(pair->b), turn);
    if (glm_vec4_dot(turn, (vec4){now.turn[0], now.turn[1], now.turn[2], now.turn[3]}) < 0) glm_vec4_negate(turn);

    part_of_turn(turn, pair->weight, part);
    shorten_detour(now.detour, pair->weight, work->seconds);
    follow_detour(now.detour, part);
    if (turn[3] < longest_arc_w) {
        versor short_part;
        glm_vec4_negate(turn);
        part_of_turn(turn, pair->weight, short_part);
        detour_between(short_part, part, now.detour);
    }
    glm_quat_mul(in(pair->a), part, result);
    pose_set_rotation(out, (int)pair->joint, result);
    for (int i = 0; i < 4; i++) now.turn[i] = (int8_t)(held_up_to(127 * turn[i] + 127, 254) - 127);
    const bool is_worth_keeping = turn[3] < FAR_APART || glm_vec3_norm2(now.detour) > 0;
    if (is_worth_keeping && work->after.count < work->capacity) work->after.items[work->after.count++] = now;
}

static arc_list arcs_of_blend(arc_list all, uint32_t key) {
    for (; all.count && all.items->key != key; all.count--) all.items++;
    uint32_t count = 0;
    while (count < all.count && all.items[count].key == key &&
           (!count || all.items[count].joint > all.items[count - 1].joint))
        count++;
    return (arc_list){all.items, count};
}

arc_list skel_arcs_recall(arc_work *work, uint32_t key, const skel_pose *base, const skel_layer *layer,
                          uint32_t joint_count) {
    arc_list known = arcs_of_blend(work->before, key);
    while (known.count && known.items[known.count - 1].joint >= joint_count) known.count--;
    for (uint32_t i = 0; i < known.count; i++) work->far[i] = far_joint_of(base, layer, known.items[i].joint);
    return known;
}

void skel_arcs_follow(arc_work *work, uint32_t key, arc_list known, const far_joint *end, skel_pose *out) {
    const far_joint *found = work->far + known.count;
    for (uint32_t i = 0; i < known.count || found < end;) {
        if (i == known.count || (found < end && found->joint < known.items[i].joint)) {
            blend_joint(work, key, found++, NULL, out);
            continue;
        }
        if (found < end && found->joint == known.items[i].joint) found++;
        if (is_blended(work->far[i].weight)) blend_joint(work, key, &work->far[i], &known.items[i], out);
        i++;
    }
}

void skel_arcs_blend_joint(arc_work *work, uint32_t key, const far_joint *pair, skel_pose *out) {
    const arc_list known = arcs_of_blend(work->before, key);
    const arc *before = NULL;
    for (uint32_t i = 0; i < known.count && is_blended(pair->weight); i++)
        if (known.items[i].joint == pair->joint) before = &known.items[i];
    blend_joint(work, key, pair, before, out);
}
