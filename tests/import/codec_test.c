/* The three settings of the clip codec on seeded captures: long clips with even frames, which have pages and waves. */
#include "support/folder.h"
#include "support/joints.h"
#include "support/loaded.h"

#include <stdio.h>

enum { JOINTS = 21, LIMB = 5, CLIPS = 2, FRAMES = 200, RATE = 30, SAMPLES = 150 };

/* The default tolerance of a person. */
static const float usual_tolerance = 2e-4f;

static const skel_import_options settings[] = {{.measure = false}, {.optimize = true}, {.compact = true}};

/* Four limbs hang from a root. Every joint turns about Z and then X, in degrees. */
typedef struct capture {
    float offsets[JOINTS][3];
    float angles[CLIPS][JOINTS][2][FRAMES];
} capture;

static int parent_of(int joint) {
    return joint == 0 ? SKEL_NONE : joint % LIMB == 1 ? 0 : joint - 1;
}

/* Swings with a tremor. The root also spins, and each joint holds still for a while. */
static void record(uint64_t seed, capture *out) {
    for (int joint = 0; joint < JOINTS; joint++) {
        for (int i = 0; i < 3; i++) out->offsets[joint][i] = (float)random_between(&seed, -0.2, 0.2);
        for (int channel = 0; channel < 2 * CLIPS; channel++) {
            const double size = random_between(&seed, 0, 60), pace = random_between(&seed, 0.02, 0.25);
            const int pause = random_below(&seed, 2 * FRAMES);
            for (int frame = 0; frame < FRAMES; frame++) {
                float *angle = &out->angles[channel / 2][joint][channel % 2][frame];
                *angle = frame > pause ? angle[-1]
                                       : (float)(size * sin(pace * frame + joint) + random_between(&seed, -0.05, 0.05) +
                                                 (joint == 0 ? 5.0 * frame : 0));
            }
        }
    }
}

static skel_asset *bake(const capture *from, int clip, skel_import_options options, float tolerance) {
    dae file = {0};
    text times = {0};
    for (int frame = 0; frame < FRAMES; frame++) text_add(&times, "%.9g ", (double)frame / RATE);
    for (int joint = 0; joint < JOINTS; joint++) {
        const float *offset = from->offsets[joint];
        text_add(&file.nodes,
                 "<node id='j%d' type='JOINT'><translate>%.9g %.9g %.9g</translate><rotate sid='a0'>0 0 1 0</rotate>"
                 "<rotate sid='a1'>1 0 0 0</rotate>",
                 joint, offset[0], offset[1], offset[2]);
        for (int i = 0; joint && joint % LIMB == 0 && i < LIMB + (joint == JOINTS - 1); i++)
            text_add(&file.nodes, "</node>");
        for (int axis = 0; axis < 2; axis++) {
            text target = {0}, values = {0};
            text_add(&target, "j%d/a%d.ANGLE", joint, axis);
            for (int frame = 0; frame < FRAMES; frame++)
                text_add(&values, "%.9g ", from->angles[clip][joint][axis][frame]);
            dae_add_channel(&file, (dae_channel){.target = target.chars, .times = times.chars, .values = values.chars});
            text_free(&target), text_free(&values);
        }
    }
    text_free(&times);
    options.tolerance = tolerance;
    return dae_import(&file, &options);
}

static int joint_in(const skel_skeleton *skeleton, int joint) {
    char name[16];
    snprintf(name, sizeof name, "j%d", joint);
    return skel_skeleton_find_node(skeleton, name);
}

static void rotation_at(const float angles[2][FRAMES], int frame, double out[4]) {
    const double z = angles[0][frame] * acos(0) / 180, x = angles[1][frame] * acos(0) / 180;
    memcpy(out, (double[]){cos(z) * sin(x), sin(z) * sin(x), sin(z) * cos(x), cos(z) * cos(x)}, 4 * sizeof *out);
}

/* Frames are slerped. */
static void pose_exactly(const capture *from, int clip, float seconds, posed *out) {
    const int frame = (int)fmin(seconds * (double)RATE, FRAMES - 2);
    const double start = (float)((double)frame / RATE), end = (float)((frame + 1.0) / RATE);
    const double fraction = (seconds - start) / (end - start);
    for (int joint = 0; joint < JOINTS; joint++) {
        double a[4], b[4], dot = 0;
        rotation_at(from->angles[clip][joint], frame, a);
        rotation_at(from->angles[clip][joint], frame + 1, b);
        for (int i = 0; i < 4; i++) dot += a[i] * b[i];
        const double arc = fmax(acos(fmin(dot, 1)), 1e-9);
        skel_transform local = skel_transform_identity();
        for (int i = 0; i < 4; i++)
            local.rotation[i] = (float)((sin((1 - fraction) * arc) * a[i] + sin(fraction * arc) * b[i]) / sin(arc));
        memcpy(local.translation, from->offsets[joint], sizeof local.translation);
        skel_pose_set_joint(out->pose, joint_in(out->skeleton, joint), &local);
    }
}

static double farthest_joint(posed *a, posed *b) {
    skel_pose_to_model(a->pose, a->skeleton, a->model_from_joint);
    skel_pose_to_model(b->pose, b->skeleton, b->model_from_joint);
    double most = 0;
    for (int i = 0; i < JOINTS; i++) {
        const double distance =
            distance_between(position_of(&a->model_from_joint[i]), position_of(&b->model_from_joint[i]));
        if (!(distance <= most)) most = distance;
    }
    return most;
}

/* Puts the second pose's joints from one on, to the end of its limb, in the first. */
static void mask_in(posed *base, const posed *layer, int first) {
    for (int joint = first; joint == first || (joint < JOINTS && parent_of(joint) > 0); joint++) {
        const int index = joint_in(base->skeleton, joint);
        const skel_transform local = skel_pose_joint(layer->pose, index);
        skel_pose_set_joint(base->pose, index, &local);
    }
}

static void check_capture(uint64_t seed, skel_import_options options, float tolerance) {
    static capture source;
    record(seed, &source);
    skel_asset *assets[CLIPS];
    posed played[CLIPS], exact[CLIPS];
    for (int clip = 0; clip < CLIPS; clip++) {
        assets[clip] = bake(&source, clip, options, tolerance);
        played[clip] = posed_create(assets[clip]);
        exact[clip] = posed_create(assets[clip]);
        const float reported = skel_clip_error(skel_asset_clip(assets[clip], 0));
        assert_true(reported <= tolerance);
        if (options.optimize || options.compact) assert_true(reported > tolerance / 2);
    }
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int clip = 0; clip < CLIPS; clip++) {
            const float seconds = (float)random_between(&seed, 0, (FRAMES - 1.0) / RATE);
            skel_clip_sample(skel_asset_clip(assets[clip], 0), seconds, played[clip].pose);
            pose_exactly(&source, clip, seconds, &exact[clip]);
            assert_near(farthest_joint(&played[clip], &exact[clip]), 0, tolerance);
        }
        if (sample % 2) {
            const int first = random_below(&seed, JOINTS);
            mask_in(&played[0], &played[1], first);
            mask_in(&exact[0], &exact[1], first);
        } else {
            const float weight = (float)random_between(&seed, 0, 1);
            skel_pose_blend(played[0].pose, played[1].pose, weight, played[0].pose);
            skel_pose_blend(exact[0].pose, exact[1].pose, weight, exact[0].pose);
        }
        assert_near(farthest_joint(&played[0], &exact[0]), 0, 2 * tolerance);
    }
    for (int clip = 0; clip < CLIPS; clip++) {
        posed_free(&played[clip]), posed_free(&exact[clip]);
        skel_asset_free(assets[clip]);
    }
}

TEST(a_capture_keeps_its_tolerance_alone_and_twice_that_under_a_mask_or_in_a_blend) {
    const float tolerances[] = {usual_tolerance / 10, usual_tolerance, 10 * usual_tolerance};
    for (size_t i = 0; i < COUNT(settings) * COUNT(tolerances); i++)
        check_capture(i, settings[i % COUNT(settings)], tolerances[i / COUNT(settings)]);
}

TEST(each_setting_is_smaller_than_the_last) {
    static capture source;
    record(100, &source);
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < COUNT(settings); i++) {
        skel_asset *asset = bake(&source, 0, settings[i], usual_tolerance);
        assert_true(skel_clip_size(skel_asset_clip(asset, 0)) < last);
        last = skel_clip_size(skel_asset_clip(asset, 0));
        skel_asset_free(asset);
    }
}

static size_t size_among(int joint_count, skel_import_options options) {
    dae file = {0};
    for (int i = 0; i < joint_count; i++)
        text_add(&file.nodes, "<node id='j%d' type='JOINT'><translate sid='t'>0 1 0</translate></node>", i);
    for (int i = 0; i < 5; i++) {
        char target[32];
        snprintf(target, sizeof target, "j%d/t.X", i * (joint_count / 5));
        dae_add_channel(&file, (dae_channel){.target = target, .times = "0 1 2 3", .values = "0 0.3 0.1 1"});
    }
    options.tolerance = usual_tolerance;
    skel_asset *asset = dae_import(&file, &options);
    const size_t size = skel_clip_size(skel_asset_clip(asset, 0));
    skel_asset_free(asset);
    return size;
}

TEST(joints_that_a_clip_leaves_alone_cost_it_nothing) {
    for (size_t i = 0; i < COUNT(settings); i++)
        assert_int_equal(size_among(4000, settings[i]), size_among(5, settings[i]));
}

/* A hub with a fan of spokes, which reach out 40 m. The last is twice the size, and has a tip. */
static dae wheel(int spokes, double tip) {
    dae file = {0};
    text_add(&file.nodes, "<node id='hub' type='JOINT'><rotate sid='a'>0 0 1 0</rotate>");
    for (int i = 1; i < spokes; i++)
        text_add(&file.nodes, "<node id='j%d' type='JOINT'><translate>%g 0 0</translate></node>", i, 40.0 * i / spokes);
    text_add(&file.nodes,
             "<node id='last' type='JOINT'><translate>38 0 0</translate><scale>2 2 2</scale>"
             "<node id='tip' type='JOINT'><translate>%g 0 0</translate></node></node></node>",
             tip);
    return file;
}

static void turn_hub(dae *file, double angles[FRAMES]) {
    text times = {0}, values = {0};
    uint64_t seed = 5;
    for (int frame = 0; frame < FRAMES; frame++) {
        angles[frame] = (float)(frame / 4.0 + random_between(&seed, 0, 0.1));
        text_add(&times, "%.9g ", frame / 32.0);
        text_add(&values, "%.9g ", angles[frame]);
    }
    dae_add_channel(file, (dae_channel){.target = "hub/a.ANGLE", .times = times.chars, .values = values.chars});
    text_free(&times), text_free(&values);
}

/* The default tolerance is a ten-thousandth of the wheel's 40 m. */
TEST(the_joints_that_a_clip_leaves_alone_in_a_large_rig_still_bound_its_error) {
    for (size_t i = 0; i < COUNT(settings); i++) {
        double angles[FRAMES];
        dae file = wheel(1500, 1);
        turn_hub(&file, angles);
        skel_asset *asset = dae_import(&file, &settings[i]);
        const skel_clip *clip = skel_asset_clip(asset, 0);
        assert_true(skel_clip_error(clip) <= 4e-3f && (!settings[i].optimize || skel_clip_error(clip) > 2e-3f));
        posed now = posed_create(asset);
        const int tip = skel_skeleton_find_node(now.skeleton, "tip");
        for (int frame = 0; frame < FRAMES; frame += 3) {
            skel_clip_sample(clip, (float)frame / 32, now.pose);
            skel_pose_to_model(now.pose, now.skeleton, now.model_from_joint);
            const double angle = angles[frame] * acos(0) / 90;
            assert_floats_near(position_of(&now.model_from_joint[tip]).xyz, 4e-3, 40 * cos(angle), 40 * sin(angle), 0);
        }
        posed_free(&now);
        skel_asset_free(asset);
    }
}

/* Each further file has the tip elsewhere, and only its own channel for the hub. */
TEST(a_clip_file_displaces_joints_of_a_large_rig_that_it_does_not_move) {
    const char *files[] = {"near.dae", "far.dae"};
    double angles[FRAMES];
    for (int i = 0; i < 2; i++) {
        dae file = {0};
        text_add(&file.nodes,
                 "<node id='hub'><rotate sid='a'>0 0 1 0</rotate><node id='last'><translate>38 0 0</translate>"
                 "<scale>2 2 2</scale><node id='tip'><translate>%d 0 0</translate></node></node></node>",
                 3 * i);
        turn_hub(&file, angles);
        save_dae(files[i], &file);
    }
    dae model = wheel(1500, 1);
    save_dae("wheel.dae", &model);
    posed *now = load_path("wheel.dae", OPTIONS(.clip_files = files, .clip_file_count = 2));
    for (int i = 0; i < 2; i++) {
        play(now, i, 1);
        const double angle = angles[32] * acos(0) / 90, radius = 38 + 6 * i;
        const int tip = skel_skeleton_find_node(now->skeleton, "tip");
        assert_floats_near(position_of(&now->model_from_joint[tip]).xyz, 4e-3, radius * cos(angle), radius * sin(angle),
                           0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capture_keeps_its_tolerance_alone_and_twice_that_under_a_mask_or_in_a_blend),
        cmocka_unit_test(each_setting_is_smaller_than_the_last),
        cmocka_unit_test(joints_that_a_clip_leaves_alone_cost_it_nothing),
        cmocka_unit_test(the_joints_that_a_clip_leaves_alone_in_a_large_rig_still_bound_its_error),
        test_in_folder(a_clip_file_displaces_joints_of_a_large_rig_that_it_does_not_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
