#include "person.h"

#include "support/folder.h"
#include "support/joints.h"

enum { MOST_JOINTS = 800, RIGHT = SKEL_BODY_RIGHT_HAND - SKEL_BODY_LEFT_HAND };

typedef struct bones {
    person build;
    person_parts parts;
    int count, parents[MOST_JOINTS];
    const char *names[MOST_JOINTS];
    point places[MOST_JOINTS];
} bones;

static int add(bones *to, int parent, int part, const char *name, double x, double y, double z) {
    if (part != SKEL_NONE) to->parts.joints[part] = to->count;
    to->parents[to->count] = parent;
    to->names[to->count] = part == SKEL_NONE ? name : skel_body_part_name((skel_body_part)part);
    to->places[to->count] = (point){{(float)x, (float)y, (float)z}};
    return to->count++;
}

/* A point of the trunk, which a beast has lying forwards. */
static int add_above_hips(bones *to, int parent, int part, double x, double rise) {
    const bool is_level = to->build.is_on_all_fours;
    return add(to, parent, part, "between", x, 1 + (is_level ? 0 : rise), is_level ? rise : 0);
}

/* A point that is so far along an arm, and so far in front of it. */
static int add_on_arm(bones *to, int parent, int part, int side, double along, double ahead) {
    const bool is_level = to->build.is_on_all_fours;
    const double droop = is_level ? PI / 2 : to->build.arm_droop;
    if (is_level) along *= 1.4;
    return add(to, parent, part, "twist", (side ? -1 : 1) * (0.2 + along * cos(droop)),
               (is_level ? 1 : 1.45) - along * sin(droop), ahead + (is_level ? 0.45 : 0));
}

static void add_arm(bones *to, int chest, int side) {
    const int first = side * RIGHT;
    int joint = add_above_hips(to, chest, first + SKEL_BODY_LEFT_SHOULDER,
                               (side ? -1 : 1) * (to->build.is_hunched ? 0.09 : 0.05), 0.45);
    joint = add_on_arm(to, joint, first + SKEL_BODY_LEFT_UPPER_ARM, side, 0, 0);
    if (to->build.is_hunched) to->names[joint] = side ? "right_arm" : "left_arm";
    joint = add_on_arm(to, joint, first + SKEL_BODY_LEFT_LOWER_ARM, side, to->build.is_hunched ? 0.16 : 0.3, 0);
    if (to->build.has_twists) joint = add_on_arm(to, joint, SKEL_NONE, side, 0.43, 0);
    const int hand = add_on_arm(to, joint, first + SKEL_BODY_LEFT_HAND, side, 0.56, 0);
    for (int finger = 4; finger >= 0 && !to->build.holds_spear; finger--) {
        joint = hand;
        for (int i = 0; i < 3; i++)
            joint = add_on_arm(to, joint, first + SKEL_BODY_LEFT_THUMB + 3 * finger + i, side,
                               (finger ? 0.65 : 0.58) + 0.03 * i, finger ? 0.05 - 0.02 * finger : 0.03 + 0.02 * i);
    }
}

static void add_leg(bones *to, int hips, int side) {
    const int first = side * RIGHT;
    const double x = side ? -0.1 : 0.1, thigh = 0.9 * (to->build.knee > 0 ? to->build.knee : 0.5);
    int joint = add(to, hips, first + SKEL_BODY_LEFT_UPPER_LEG, NULL, x, 0.98, 0);
    joint = add(to, joint, first + SKEL_BODY_LEFT_LOWER_LEG, NULL, x, 0.98 - thigh, 0);
    if (to->build.has_loose_feet) add(to, joint, SKEL_NONE, "tip", x, 0.08, 0);
    joint = add(to, to->build.has_loose_feet ? 0 : joint, first + SKEL_BODY_LEFT_FOOT, NULL, x, 0.08, 0);
    add(to, joint, first + SKEL_BODY_LEFT_TOES, NULL, x, 0, 0.13);
}

static void add_body(bones *to) {
    const int root =
        to->build.has_root || to->build.has_loose_feet ? add(to, SKEL_NONE, SKEL_BODY_ROOT, NULL, 0, 0, 0) : SKEL_NONE;
    const int hips = add_above_hips(to, root, SKEL_BODY_HIPS, 0, 0),
              count = to->build.spine_count ? to->build.spine_count : 2;
    int chest = hips;
    for (int i = 1; i <= count; i++)
        chest = add_above_hips(to, chest,
                               i == count ? SKEL_BODY_CHEST
                               : i == 1   ? SKEL_BODY_SPINE
                                          : SKEL_NONE,
                               0, 0.35 * i / count);
    const int head = add_above_hips(to, add_above_hips(to, chest, SKEL_BODY_NECK, 0, 0.52), SKEL_BODY_HEAD, 0, 0.62);
    for (int i = 0; i < to->build.extra_count; i++) add(to, head, SKEL_NONE, "curl", 0, 1.62, -0.05);
    for (int i = 0; i < to->build.strand_count; i++)
        for (int joint = head, k = 0; k < 6; k++)
            joint = add(to, joint, SKEL_NONE, "strand", (i % 2 ? 1 : -1) * (0.1 + 0.02 * k), 1.7 - 0.2 * k,
                        -0.1 - 0.005 * (i - i % 2));
    for (int side = 2; side-- > 0;) {
        add_arm(to, chest, side);
        add_leg(to, hips, side);
    }
}

static skel_matrix then(skel_matrix a, skel_transform b) {
    const skel_matrix second = skel_matrix_from_transform(&b);
    return skel_matrix_multiply(&a, &second);
}

static skel_matrix model_of(const bones *of, int joint) {
    if (joint == SKEL_NONE) return skel_matrix_identity();
    skel_transform place = skel_transform_identity();
    for (int i = 0; i < 3; i++)
        place.translation[i] = of->places[joint].xyz[i] * (of->build.size > 0 ? of->build.size : 1);
    skel_matrix model = then(then(skel_matrix_identity(), turned_about(1, of->build.quarter_turns * PI / 2)), place);
    uint64_t random = of->build.axes * MOST_JOINTS + (uint64_t)joint;
    for (int axis = 0; of->build.axes && axis < 3; axis++)
        model = then(model, turned_about(axis, random_between(&random, -3, 3)));
    return model;
}

static void add_relative(text *to, skel_matrix from, skel_matrix matrix) {
    skel_matrix_invert(&from, &from);
    matrix = skel_matrix_multiply(&from, &matrix);
    for (int i = 0; i < 12; i++) text_add(to, "%.9g ", (double)matrix.rows[i / 4][i % 4]);
    text_add(to, "0 0 0 1 ");
}

static void write_joint(dae *file, const bones *of, int joint) {
    text_add(&file->nodes, "<node id='j%d' sid='j%d' type='JOINT'", joint, joint);
    if (!of->build.is_nameless) text_add(&file->nodes, " name='%s'", of->names[joint]);
    text_add(&file->nodes, "><matrix>");
    add_relative(&file->nodes, model_of(of, of->parents[joint]), model_of(of, joint));
    text_add(&file->nodes, "</matrix>");
    for (int child = joint + 1; child < of->count; child++)
        if (of->parents[child] == joint) write_joint(file, of, child);
    text_add(&file->nodes, "</node>");
}

/* Each joint but the root and the tips of shins has a triangle above it, and the head's is large. */
static void write_skin(dae *file, const bones *of) {
    text positions = {0}, names = {0}, inverses = {0}, counts = {0}, v = {0};
    for (int joint = 0; joint < of->count; joint++) {
        const skel_matrix model = model_of(of, joint);
        const bool has_spear = of->build.holds_spear && joint == of->parts.joints[SKEL_BODY_RIGHT_HAND];
        const double small = joint == of->parts.joints[SKEL_BODY_HEAD] ? 0.2 : 0.01;
        const double edge = (has_spear ? 4 : small) * (of->build.size > 0 ? of->build.size : 1);
        text_add(&names, "j%d ", joint);
        add_relative(&inverses, model, skel_matrix_identity());
        if (joint == of->parts.joints[SKEL_BODY_ROOT] || strcmp(of->names[joint], "tip") == 0) continue;
        for (int corner = -1; corner <= 1; corner++) {
            text_add(&positions, "%g %g %g ", model.rows[0][3] + corner * edge / 2,
                     model.rows[1][3] + (corner ? 0 : edge), (double)model.rows[2][3]);
            text_add(&counts, "1 ");
            text_add(&v, "%d 0 ", joint);
        }
    }
    dae_triangles(file, "mesh", positions.chars, NULL);
    dae_add_skin(file, (dae_skin){"skin", "mesh", names.chars, NULL, inverses.chars, "1", counts.chars, v.chars});
    text_add(&file->nodes,
             "<node id='body'><instance_controller url='#skin'><skeleton>#j0</skeleton></instance_controller></node>");
    text_free(&positions), text_free(&names), text_free(&inverses), text_free(&counts), text_free(&v);
}

person_parts save_person(const char *path, person build) {
    bones all = {.build = build};
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++) all.parts.joints[part] = SKEL_NONE;
    add_body(&all);
    dae file = {0};
    write_joint(&file, &all, 0);
    write_skin(&file, &all);
    save_dae(path, &file);
    return all.parts;
}
