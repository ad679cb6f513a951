#include "walker.h"

skel_asset *asset;
const skel_skeleton *skeleton;
const skel_clip *walk, *run, *turn, *still;
skel_player *player;

static void add_keys(dae *file, const char *target, double seconds, int count, const char *values) {
    text times = {0};
    for (int i = 0; i < count; i++) text_add(&times, "%.9g ", count > 1 ? seconds * i / (count - 1) : 0);
    dae_add_channel(file, (dae_channel){.target = target, .times = times.chars, .values = values});
    text_free(&times);
}

static void end_clip(dae *file, const char *name, double seconds, int *first_channel) {
    text_add(&file->clips, "<animation_clip id='%s' name='%s' start='0' end='%.9g'>", name, name, seconds);
    while (*first_channel < file->channel_count)
        text_add(&file->clips, "<instance_animation url='#animation%d'/>", (*first_channel)++);
    text_add(&file->clips, "</animation_clip>");
}

/* The base takes (x, y, z) to (2x, 2z, -2y). */
skel_asset *import_walker(double stretch) {
    dae file = {0};
    text arc = {0};
    int first = 0;
    text_add(&file.nodes, "<node id='base'><rotate>1 0 0 -90</rotate><scale>2 2 2</scale><node id='root' type='JOINT'>"
                          "<translate sid='t'>0 0 0.5</translate><rotate sid='r'>0 0 1 0</rotate>"
                          "<node id='leg' type='JOINT'><translate sid='t'>0 0 0</translate></node>"
                          "<node id='arm' type='JOINT'><rotate sid='r'>0 0 1 0</rotate></node></node></node>");
    add_keys(&file, "root/t.Y", stretch, 2, "0 -0.5");
    add_keys(&file, "leg/t.X", stretch, 2, "0 1");
    add_keys(&file, "arm/visibility", stretch, 2, "0 1");
    end_clip(&file, "walk", stretch, &first);
    add_keys(&file, "root/t.Y", stretch / 2, 2, "0 -1");
    add_keys(&file, "leg/t.X", stretch / 2, 2, "0 3");
    add_keys(&file, "arm/r.ANGLE", 0, 1, "57.29578");
    end_clip(&file, "run", stretch / 2, &first);
    for (int i = 0; i <= 64; i++) text_add(&arc, "%.9g %.9g 0.5 ", (1 - cos(i * PI / 128)) / 2, -sin(i * PI / 128) / 2);
    add_keys(&file, "root/t", 2 * stretch, 65, arc.chars);
    add_keys(&file, "root/r.ANGLE", 2 * stretch, 2, "0 90");
    add_keys(&file, "leg/t.X", 0, 1, "5");
    add_keys(&file, "arm/r.ANGLE", 2 * stretch, 2, "0 57.29578");
    end_clip(&file, "turn", 2 * stretch, &first);
    add_keys(&file, "leg/t.X", 0, 1, "7");
    end_clip(&file, "still", 0, &first);
    text_free(&arc);
    return dae_import(&file, &(skel_import_options){.tolerance = 2e-5f});
}

int walker_set_up(void **state) {
    (void)state;
    asset = import_walker(1);
    skeleton = skel_asset_skeleton(asset);
    walk = skel_asset_find_clip(asset, "walk");
    run = skel_asset_find_clip(asset, "run");
    turn = skel_asset_find_clip(asset, "turn");
    still = skel_asset_find_clip(asset, "still");
    return 0;
}

int walker_tear_down(void **state) {
    (void)state;
    skel_player_free(player);
    skel_asset_free(asset);
    return 0;
}

void renew_player(void) {
    skel_player_free(player);
    player = skel_player_create(asset, NULL);
}

float leg_x(void) {
    return skel_pose_joint(skel_player_pose(player), LEG).translation[0];
}

double arm_angle(void) {
    const skel_transform arm = skel_pose_joint(skel_player_pose(player), ARM);
    return 2 * atanf(arm.rotation[2] / arm.rotation[3]);
}

void random_transition(skel_player *to, uint64_t *random, const skel_clip *const *clips, int count,
                       skel_repeat repeat) {
    skel_play_options options = {.repeat = repeat};
    options.layer = random_below(random, 2);
    options.speed = (float)random_between(random, -1.5, 1.5);
    options.fade_seconds = (float)random_between(random, 0.2, 0.6);
    options.inertial = random_below(random, 5) == 0;
    const int choice = random_below(random, count + 2);
    const skel_blend_point points[] = {{clips[0], 0, 0}, {clips[1], 1, 0.25f}};
    if (choice < count) assert_true(skel_player_play(to, clips[choice], &options));
    if (choice == count) assert_true(skel_player_play_blend(to, points, 2, 0.3f, &options));
    if (choice > count) skel_player_stop(to, &options);
}
