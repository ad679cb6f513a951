#include "strider.h"

#include <skel/transform.h>

enum { KEYS_PER_SECOND = 60, LEG_JOINTS = 5 };
enum { HIPS, HEAD, FIRST_ARM, FIRST_LEG = FIRST_ARM + 4, MOST_JOINTS = FIRST_LEG + 2 * MOST_PAIRS * LEG_JOINTS };
enum { THIGH, KNEE, ANKLE, TOE, CONTROL };

#define HALF_TURN 3.14159265358979323846

static strider completed(strider plan) {
    if (!plan.pairs) plan.pairs = 1;
    if (!plan.cycles) plan.cycles = 1;
    if (plan.period == 0) plan.period = 1;
    if (plan.duty == 0) plan.duty = 1;
    if (!plan.take) plan.take = "stride";
    return plan;
}

double strider_landing(strider plan, int leg, int cycle) {
    plan = completed(plan);
    return (cycle + fmod(plan.phase + leg / (2.0 * plan.pairs), 1)) * plan.period;
}

/* ---- The joints ---- */

static int parent_of(int joint) {
    const int part = (joint - FIRST_LEG) % LEG_JOINTS;
    if (joint == HIPS || (joint >= FIRST_LEG && part == CONTROL)) return SKEL_NONE;
    if (joint >= FIRST_LEG) return part == THIGH ? HIPS : joint - 1;
    return joint >= FIRST_ARM && (joint - FIRST_ARM) % 2 ? joint - 1 : HIPS;
}

static void add_name(text *to, int joint) {
    static const char *const parts[] = {"thigh", "knee", "ankle", "toe", "control"};
    if (joint >= FIRST_LEG)
        text_add(to, "%s%d", parts[(joint - FIRST_LEG) % LEG_JOINTS], (joint - FIRST_LEG) / LEG_JOINTS);
    else if (joint >= FIRST_ARM)
        text_add(to, "%s%d", (joint - FIRST_ARM) % 2 ? "hand" : "arm", (joint - FIRST_ARM) / 2);
    else
        text_add(to, "%s", joint == HIPS ? "hips" : "head");
}

static point bound_place(int joint) {
    static const float heights[] = {0.95f, 0.5f, 0.1f, 0.03f, 0};
    if (joint < FIRST_ARM) return (point){{0, joint == HIPS ? 1 : 1.8f, 0}};
    const int arm = (joint - FIRST_ARM) / 2, leg = (joint - FIRST_LEG) / LEG_JOINTS, pair = leg / 2;
    if (joint < FIRST_LEG) return (point){{(arm ? -1.0f : 1) * ((joint - FIRST_ARM) % 2 ? 0.7f : 0.2f), 1.4f, 0}};
    const int part = (joint - FIRST_LEG) % LEG_JOINTS;
    return (point){{leg % 2 ? -0.15f : 0.15f, heights[part], (part == TOE ? 0.15f : 0) - 0.5f * (float)pair}};
}

/* A planted foot stays where it is, and a swinging one eases on by a stride in an arch. */
static void move_foot(const strider *plan, int leg, int part, double time, float *place) {
    const double laps = (time - strider_landing(*plan, leg, 0)) / plan->period, into = laps - floor(laps);
    const double swung = into > plan->duty ? (into - plan->duty) / (1 - plan->duty) : 0;
    const double strides = plan->duty / 2 - into + swung * swung * (3 - 2 * swung);
    for (int i = 0; i < 2; i++) place[2 * i] += (float)(strides * plan->period * plan->velocity[i]);
    const double rock = sin(12 * HALF_TURN * into) * (part == TOE ? 1 : -1);
    place[1] += (float)(0.2 * sin(HALF_TURN * swung) + plan->jitter * fmax(rock, 0));
}

/* A time below 0 is the bind pose. */
static skel_matrix model_from_joint(const strider *plan, int joint, double time) {
    skel_transform placed = skel_transform_identity();
    uint64_t seed = plan->axes * MOST_JOINTS + (uint64_t)joint;
    double length = 0;
    for (int i = 0; plan->axes && i < 4; i++) placed.rotation[i] = (float)random_between(&seed, -1, 1);
    for (int i = 0; i < 4; i++) length = hypot(length, placed.rotation[i]);
    for (int i = 0; i < 4; i++) placed.rotation[i] /= (float)length;
    const skel_matrix axes = skel_matrix_from_transform(&placed);

    skel_transform moved = skel_transform_identity();
    memcpy(moved.translation, bound_place(joint).xyz, sizeof moved.translation);
    const int part = (joint - FIRST_LEG) % LEG_JOINTS;
    if (time >= 0) {
        const double wave = 0.3 * sin(2 * HALF_TURN * time / plan->period);
        if (joint >= FIRST_LEG && part >= KNEE)
            move_foot(plan, (joint - FIRST_LEG) / LEG_JOINTS, part, time, moved.translation);
        for (int i = 0; i < 2 && !plan->is_in_place; i++) moved.translation[2 * i] += (float)(plan->velocity[i] * time);
        moved.translation[1] += (float)(plan->hover + (joint == FIRST_ARM + 1 ? wave : 0));
        if (joint == HIPS || joint == FIRST_ARM) {
            moved.rotation[joint == HIPS ? 1 : 2] = (float)sin(wave / 2);
            moved.rotation[3] = (float)cos(wave / 2);
        }
    }
    const skel_matrix motion = skel_matrix_from_transform(&moved);
    return skel_matrix_multiply(&motion, &axes);
}

static skel_transform local_at(const strider *plan, int joint, double time) {
    skel_matrix local = model_from_joint(plan, joint, time);
    if (parent_of(joint) != SKEL_NONE) {
        skel_matrix parent = model_from_joint(plan, parent_of(joint), time);
        skel_matrix_invert(&parent, &parent);
        local = skel_matrix_multiply(&parent, &local);
    }
    return skel_transform_from_matrix(&local, NULL);
}

/* ---- The file ---- */

static void add_floats(text *to, const float *numbers, int count, const char *between) {
    for (int i = 0; i < count; i++) text_add(to, "%s%.9g", i || *between == ' ' ? between : "", (double)numbers[i]);
}

static void add_accessor(gltf *file, int component_type, int size, text *numbers) {
    gltf_numbers(file, component_type, size, numbers->chars, "");
    text_free(numbers);
    *numbers = (text){0};
}

/* Accessors 0 to 3: a triangle at each joint but the controls, which for a foot is its sole. */
static void add_skin(gltf *file, const strider *plan, int count) {
    text places = {0}, joints = {0}, weights = {0}, binds = {0};
    for (int joint = 0; joint < count; joint++) {
        const int part = joint < FIRST_LEG ? THIGH : (joint - FIRST_LEG) % LEG_JOINTS;
        for (int corner = 0; corner < 3 && part != CONTROL; corner++) {
            point at = bound_place(joint);
            at.xyz[corner] += 0.04f;
            if (part >= ANKLE && corner != 1) at.xyz[1] = 0;
            add_floats(&places, at.xyz, 3, " ");
            text_add(&joints, " %d 0 0 0", joint);
            text_add(&weights, " 1 0 0 0");
        }
        skel_matrix bind = model_from_joint(plan, joint, -1);
        skel_matrix_invert(&bind, &bind);
        for (int i = 0; i < 16; i++) text_add(&binds, " %.9g", i % 4 < 3 ? (double)bind.rows[i % 4][i / 4] : i == 15);
    }
    add_accessor(file, FLOAT, 3, &places);
    add_accessor(file, UNSIGNED_BYTE, 4, &joints);
    add_accessor(file, FLOAT, 4, &weights);
    add_accessor(file, FLOAT, 16, &binds);
}

static void add_nodes(text *json, const strider *plan, int count) {
    text_add(json, "'nodes':[");
    for (int joint = 0; joint < count; joint++) {
        const skel_transform rest = local_at(plan, joint, plan->is_posed ? 0 : -1);
        text_add(json, "{'name':'");
        add_name(json, joint);
        text_add(json, "','translation':[");
        add_floats(json, rest.translation, 3, ",");
        text_add(json, "],'rotation':[");
        add_floats(json, rest.rotation, 4, ",");
        const char *before = "],'children':[";
        for (int child = 0; child < count; child++) {
            if (parent_of(child) != joint) continue;
            text_add(json, "%s%d", before, child);
            before = ",";
        }
        text_add(json, "]},");
    }
    text_add(json, "{'name':'skin'%s}],'skins':[{'inverseBindMatrices':3,'joints':[0",
             plan->has_no_mesh ? "" : ",'mesh':0,'skin':0");
    for (int joint = 1; joint < count; joint++) text_add(json, ",%d", joint);
    text_add(json, "]}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],");
}

static void add_clip(gltf *file, text *json, const strider *plan, int count) {
    const int last = (int)round(plan->cycles * plan->period * KEYS_PER_SECOND);
    text numbers = {0}, channels = {0};
    for (int key = 0; key <= last; key++) text_add(&numbers, " %.9g", key * plan->cycles * plan->period / last);
    add_accessor(file, FLOAT, 1, &numbers);
    text_add(json, "'animations':[{'name':'%s','samplers':[", plan->take);
    for (int i = 0; i < 2 * count; i++) {
        for (int key = 0; key <= last; key++) {
            const double duration = plan->cycles * plan->period;
            const double time = fmin(fmax(key * duration / last, plan->pause), duration - plan->pause);
            const skel_transform local = local_at(plan, i / 2, time);
            add_floats(&numbers, i % 2 ? local.rotation : local.translation, 3 + i % 2, " ");
        }
        add_accessor(file, FLOAT, 3 + i % 2, &numbers);
        text_add(json, "%s{'input':4,'output':%d}", i ? "," : "", 5 + i);
        text_add(&channels, "%s{'sampler':%d,'target':{'node':%d,'path':'%s'}}", i ? "," : "", i, i / 2,
                 i % 2 ? "rotation" : "translation");
    }
    text_add(json, "],'channels':[%s]}]", channels.chars);
    text_free(&channels);
}

void save_strider(const char *path, strider plan) {
    plan = completed(plan);
    const int count = FIRST_LEG + 2 * plan.pairs * LEG_JOINTS;
    gltf file = {0};
    text json = {0};
    add_skin(&file, &plan, count);
    add_nodes(&json, &plan, count);
    add_clip(&file, &json, &plan, count);
    save_glb(path, &file, json.chars);
    text_free(&json);
}

void save_json(const char *path, const char *json) {
    text copy = {0};
    text_add(&copy, "%s", json);
    for (char *c = copy.chars; (c = strchr(c, '\''));) *c = '"';
    save_bytes(path, copy.chars, copy.length);
    text_free(&copy);
}

posed *load_recipe(const char *json, const skel_import_options *options) {
    save_json("hero.json", json);
    return load_path("hero.json", options);
}

void save_asset(const char *path, const skel_asset *asset) {
    save_bytes(path, skel_asset_bytes(asset), skel_asset_size(asset));
}

void check_mark(const skel_clip *clip, skel_mark_kind kind, int index, skel_mark expected, const char *file, int line) {
    check_near(index < skel_clip_mark_count(clip, kind), true, 0, "whether there is such a mark", file, line);
    const skel_mark found = skel_clip_mark(clip, kind, index);
    _assert_string_equal(found.name, expected.name, file, line);
    check_near(found.from_seconds, expected.from_seconds, 1e-5, "its beginning", file, line);
    check_near(found.to_seconds, expected.to_seconds, 1e-5, "its end", file, line);
}
