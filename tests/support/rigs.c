#include "support/rigs.h"

typedef struct maker {
    rig_recipe recipe;
    uint64_t random;
    dae file;
} maker;

static double between(maker *self, double low, double high) {
    return random_between(&self->random, low, high);
}

static void add_random(maker *self, text *to, int count, double low, double high) {
    for (int i = 0; i < count; i++) text_add(to, "%.7g ", between(self, low, high));
}

static void add_matrix(maker *self, text *to) {
    skel_transform transform = skel_transform_identity();
    float squares = 0;
    for (int i = 0; i < 4; i++) squares += powf(transform.rotation[i] = (float)between(self, -1, 1), 2);
    for (int i = 0; i < 4; i++) transform.rotation[i] /= sqrtf(squares);
    for (int i = 0; i < 3; i++) {
        transform.translation[i] = (float)between(self, -0.3, 0.3);
        if (self->recipe.scales) transform.scale[i] = (float)between(self, 0.8, 1.2);
    }
    const skel_matrix matrix = skel_matrix_from_transform(&transform);
    for (int i = 0; i < 12; i++) text_add(to, "%.9g ", matrix.rows[i / 4][i % 4]);
    text_add(to, "0 0 0 1 ");
}

/* With `size` 16, the keys are matrices. */
static void add_channel(maker *self, int joint, const char *path, int size, double low, double high) {
    static const char *const kinds[] = {"LINEAR", "LINEAR", "BEZIER", "STEP"};
    text parts[6] = {0}, *target = &parts[0], *times = &parts[1], *values = &parts[2], *names = &parts[3];
    const int count = 2 + random_below(&self->random, 6);
    const char *kind = kinds[random_below(&self->random, size == 16 ? 1 : 4)];
    text_add(target, "j%d/%s", joint, path);
    for (int key = 0; key < count; key++) {
        const double gap = 2.0 / (count - 1),
                     time = key * gap + (key && key + 1 < count ? between(self, -0.4, 0.4) * gap : 0);
        text_add(times, "%.7g ", time);
        text_add(names, "%s ", kind);
        if (size == 16) add_matrix(self, values);
        for (int i = 0; size < 16 && i < size; i++) {
            const double value = between(self, low, high), slope = between(self, -0.2, 0.2) * (high - low);
            text_add(values, "%.7g ", value);
            text_add(&parts[4], "%.7g %.7g ", time - between(self, 0.05, 0.5) * gap, value - slope);
            text_add(&parts[5], "%.7g %.7g ", time + between(self, 0.05, 0.5) * gap, value + slope);
        }
    }
    dae_add_channel(&self->file, (dae_channel){target->chars, times->chars, values->chars, names->chars, parts[4].chars,
                                               parts[5].chars, NULL});
    for (size_t i = 0; i < COUNT(parts); i++) text_free(&parts[i]);
}

static void add_stack(maker *self, int joint, bool moves) {
    text *to = &self->file.nodes;
    text_add(to, "<translate sid='t'>");
    add_random(self, to, 3, -0.3, 0.3);
    text_add(to, "</translate><rotate sid='z'>0 0 1 10</rotate><rotate sid='y'>0 1 0 20</rotate><rotate sid='x'>1 0 0 "
                 "30</rotate>");
    if (random_below(&self->random, 4) == 0) text_add(to, "<translate>0.05 0 0.02</translate>");
    if (self->recipe.scales) {
        if (random_below(&self->random, 4) == 0) text_add(to, "<skew>10 1 0 0 0 1 0</skew><scale>1 -1 1</scale>");
        text_add(to, "<scale sid='s'>1 1.1 0.9</scale>");
        if (moves && random_below(&self->random, 2)) add_channel(self, joint, "s", 3, 0.8, 1.2);
    }
    if (!moves) return;
    if (random_below(&self->random, 2)) add_channel(self, joint, "t", 3, -0.3, 0.3);
    add_channel(self, joint, "z.ANGLE", 1, -120, 120);
    if (random_below(&self->random, 2)) add_channel(self, joint, "x.ANGLE", 1, -60, 60);
}

static void add_joints(maker *self) {
    text *to = &self->file.nodes;
    int depth = 0;
    for (int joint = 0; joint < self->recipe.joint_count; joint++, depth++) {
        for (; !self->recipe.is_one_chain && depth > 1 && random_below(&self->random, 20) < 7 + depth / 2; depth--)
            text_add(to, "</node>");
        text_add(to, "\n<node id='j%d' sid='j%d' type='JOINT'>", joint, joint);
        const int kind = joint ? random_below(&self->random, 4) : 0;
        if (kind == 0) {
            text_add(to, "<matrix sid='m'>");
            add_matrix(self, to);
            text_add(to, "</matrix>");
            add_channel(self, joint, "m", 16, 0, 0);
        } else {
            add_stack(self, joint, kind > 1);
        }
    }
    for (; depth > 0; depth--) text_add(to, "</node>");
}

static void add_mesh(maker *self) {
    const rig_recipe *recipe = &self->recipe;
    const int vertex_count = 3 * recipe->triangle_count;
    text parts[6] = {0}, *positions = &parts[0], *normals = &parts[1], *joints = &parts[2], *weights = &parts[3],
         *vcount = &parts[4], *v = &parts[5];
    add_random(self, positions, 3 * vertex_count, -0.2, 0.2);
    add_random(self, normals, 3 * vertex_count, -1, 1);
    add_random(self, weights, 100, 0.1, 1);
    for (int joint = 0; joint < recipe->joint_count; joint++) text_add(joints, "j%d ", joint);
    for (int vertex = 0; vertex < vertex_count; vertex++) {
        text_add(vcount, "%d ", recipe->influences);
        const int first = recipe->scatters ? random_below(&self->random, recipe->joint_count) : vertex / 40;
        const int step =
            recipe->scatters ? 1 + random_below(&self->random, 1 + recipe->joint_count / recipe->influences / 2) : 1;
        for (int i = 0; i < recipe->influences; i++)
            text_add(v, "%d %d ", (first + i * step) % recipe->joint_count, random_below(&self->random, 100));
    }
    dae_triangles(&self->file, "mesh", positions->chars, normals->chars);
    dae_add_skin(&self->file,
                 (dae_skin){"skin", "mesh", joints->chars, NULL, NULL, weights->chars, vcount->chars, v->chars});
    text_add(
        &self->file.nodes,
        "\n<node id='body'><instance_controller url='#skin'><skeleton>#j0</skeleton></instance_controller></node>");
    for (size_t i = 0; i < COUNT(parts); i++) text_free(&parts[i]);
}

dae random_rig(rig_recipe recipe) {
    maker self = {.recipe = recipe, .random = recipe.seed};
    add_joints(&self);
    if (recipe.triangle_count) add_mesh(&self);
    return self.file;
}
