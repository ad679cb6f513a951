#include "figure.h"

#include "support/recording.h"

static const int parents[] = {SKEL_NONE, HIPS, SPINE, CHEST, UPPER_ARM, HIPS, THIGH};

const char *figure_joint_name(int joint) {
    return (const char *[]){"hips", "spine", "chest", "upper_arm", "hand", "thigh", "foot"}[joint];
}

static skel_matrix then(skel_matrix a, skel_transform b) {
    const skel_matrix second = skel_matrix_from_transform(&b);
    return skel_matrix_multiply(&a, &second);
}

static skel_matrix relative(skel_matrix a, skel_matrix b) {
    skel_matrix_invert(&a, &a);
    return skel_matrix_multiply(&a, &b);
}

/* With the model's axes at the bind pose. */
static skel_matrix bone(figure of, int joint, double time) {
    if (joint == SKEL_NONE) return then(skel_matrix_identity(), turned_about(1, of.quarter_turns * PI / 2));
    const float offsets[][3] = {{0, time < 0 && of.is_sunk ? 0 : of.legs, time < 0 ? 0 : 2 * of.legs * (float)time},
                                {0, 0.2f, 0},
                                {0, 0.1f, 0},
                                {0.2f, 0.2f, 0},
                                {of.arms, 0, 0},
                                {0.1f, 0, 0},
                                {0, -of.legs, 0}};
    const double bind_angle = joint == UPPER_ARM ? -of.arm_droop : 0;
    skel_transform local =
        time < 0 ? turned_about(2, bind_angle) : turned_about((joint + 1) % 3, 0.4 + 0.2 * joint * time);
    memcpy(local.translation, offsets[joint], sizeof local.translation);
    return then(bone(of, parents[joint], time), local);
}

skel_matrix figure_joint(figure of, int joint, double time) {
    uint64_t random = 16 * of.axes + (uint64_t)joint;
    skel_matrix result = bone(of, joint, time);
    for (int axis = 0; of.axes && axis < 3; axis++)
        result = then(result, turned_about(axis, random_between(&random, -3, 3)));
    for (int i = 0; i < 9 && of.in_centimetres; i++) result.rows[i / 3][i % 3] *= 0.01f;
    return result;
}

static skel_matrix in_file(figure of, int joint, double time) {
    if (joint == SKEL_NONE) return skel_matrix_identity();
    return relative(then(skel_matrix_identity(), turned_about(0, of.z_up ? -PI / 2 : 0)),
                    figure_joint(of, joint, time));
}

/* C libraries differ in the cosine of a right angle, and every platform must write the same file. */
static void add_number(text *to, double number) {
    text_add(to, "%.9g ", fabs(number) < 1e-12 ? 0 : number);
}

static void add_matrix(text *to, skel_matrix matrix) {
    for (int i = 0; i < 12; i++) add_number(to, matrix.rows[i / 4][i % 4]);
    text_add(to, "0 0 0 1 ");
}

static void add_joint(dae *file, figure of, int joint, int parent) {
    const bool exists = !of.no_chest || joint != CHEST;
    text keys = {0}, target = {0};
    if (exists) {
        const double time = of.dances ? 0 : -1;
        text_add(&file->nodes, "<node id='j%d' sid='j%d' name='%s%s' type='JOINT'><matrix sid='m'>", joint, joint,
                 of.prefix ? of.prefix : "", figure_joint_name(joint));
        add_matrix(&file->nodes, relative(in_file(of, parent, time), in_file(of, joint, time)));
        text_add(&file->nodes, "</matrix>");
        for (int key = 0; key < 2; key++)
            add_matrix(&keys, relative(in_file(of, parent, key), in_file(of, joint, key)));
        text_add(&target, "j%d/m", joint);
        if (of.dances)
            dae_add_channel(file, (dae_channel){.target = target.chars,
                                                .times = "0 1",
                                                .values = keys.chars,
                                                .interpolations = of.jumps ? "STEP STEP" : NULL});
    }
    for (int child = 0; child < FIGURE_JOINTS; child++)
        if (parents[child] == joint) add_joint(file, of, child, exists ? joint : parent);
    if (exists) text_add(&file->nodes, "</node>");
    text_free(&keys), text_free(&target);
}

static void add_skin(dae *file, figure of) {
    text positions = {0}, names = {0}, inverses = {0}, v = {0};
    for (int i = 0; i < 9; i++) {
        const int joint = i >= FIGURE_JOINTS || (of.no_chest && i == CHEST) ? HIPS : i;
        const skel_matrix bind = in_file(of, joint, -1);
        for (int k = 0; k < 3; k++) add_number(&positions, bind.rows[k][3] + (k == 1 && joint != i ? 0.01 * i : 0));
        text_add(&names, "j%d ", joint);
        add_matrix(&inverses, relative(bind, skel_matrix_identity()));
        text_add(&v, "%d 0 ", i);
    }
    dae_triangles(file, "mesh", positions.chars, NULL);
    dae_add_skin(file,
                 (dae_skin){"skin", "mesh", names.chars, NULL, inverses.chars, "1", "1 1 1 1 1 1 1 1 1", v.chars});
    text_add(&file->nodes,
             "<node id='body'><instance_controller url='#skin'><skeleton>#j0</skeleton></instance_controller></node>");
    text_free(&positions), text_free(&names), text_free(&inverses), text_free(&v);
}

dae figure_file(figure of) {
    dae file = {0};
    if (of.z_up) text_add(&file.asset, "<up_axis>Z_UP</up_axis>");
    add_joint(&file, of, HIPS, SKEL_NONE);
    if (!of.no_skin) add_skin(&file, of);
    return file;
}

skel_asset *figure_import(figure of) {
    dae file = figure_file(of);
    return dae_import(&file, NULL);
}

typedef struct open_text {
    text whole;
    size_t position;
} open_text;

static void *open_figure(void *others, const char *path, uint64_t *size) {
    dae file = figure_file(((const figure *)others)[*path - '0']);
    open_text *opened = malloc(sizeof *opened);
    *opened = (open_text){dae_finish(&file), 0};
    *size = opened->whole.length;
    return opened;
}

static size_t read_figure(void *others, void *file, void *buffer, size_t size) {
    (void)others;
    open_text *opened = file;
    if (size > opened->whole.length - opened->position) size = opened->whole.length - opened->position;
    memcpy(buffer, opened->whole.chars + opened->position, size);
    opened->position += size;
    return size;
}

static void close_figure(void *others, void *file) {
    (void)others;
    text_free(&((open_text *)file)->whole);
    free(file);
}

skel_asset *figure_import_with(figure model, const figure *others, skel_import_options options, text *warnings,
                               skel_error *error) {
    dae file = figure_file(model);
    text whole = dae_finish(&file);
    options.files = (skel_files){open_figure, read_figure, close_figure, (void *)others};
    skel_asset *asset = import_model("model.dae", &whole, &options, warnings, error);
    text_free(&whole);
    return asset;
}
