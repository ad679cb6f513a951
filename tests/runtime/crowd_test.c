/* Batch calls, threads that share an asset, and the promise that no per-frame call allocates. */
#include "support/loaded.h"
#include "support/rigs.h"

#include <skel/crowd.h>
#include <skel/player.h>

enum { CHARACTERS = 53, JOINTS = 21, THREADS = 3 };

typedef struct results {
    skel_matrix joints[CHARACTERS][JOINTS + 1], palettes[CHARACTERS][JOINTS + 1];
} results;

typedef struct scene {
    const skel_asset *asset;
    const skel_skin *skin;
    skel_character characters[CHARACTERS];
    results expected, found;
} scene;

/* Characters play one clip or two, and `other` may have planes that the asset's own clip lacks. */
static scene *scene_of(const skel_asset *asset, const skel_clip *other) {
    static scene made;
    made = (scene){.asset = asset, .skin = skel_asset_instance(asset, 0).skin};
    posed a = posed_create(asset), b = posed_create(asset);
    uint64_t seed = 1;
    for (int i = 0; i < CHARACTERS; i++) {
        const skel_clip *own = skel_asset_clip(asset, 0), *seconds[] = {NULL, own, i < 20 ? own : other};
        skel_character *each = &made.characters[i];
        *each = (skel_character){{own, seconds[i % 3]},
                                 {(float)random_between(&seed, -0.1, 2.1), (float)random_between(&seed, 0, 2)},
                                 (float)random_between(&seed, 0, 1)};
        skel_clip_sample(own, each->seconds[0], a.pose);
        if (each->clips[1]) {
            skel_clip_sample(each->clips[1], each->seconds[1], b.pose);
            skel_pose_blend(a.pose, b.pose, each->weight, a.pose);
        }
        skel_pose_to_palette(a.pose, a.skeleton, made.skin, made.expected.joints[i], made.expected.palettes[i]);
    }
    posed_free(&a);
    posed_free(&b);
    return &made;
}

typedef struct job {
    scene *of;
    int first, count;
} job;

static void *update(void *argument) {
    const job *range = argument;
    scene *of = range->of;
    const skel_crowd_output outputs[] = {{NULL, (skel_matrix *)of->found.joints, JOINTS + 1},
                                         {of->skin, (skel_matrix *)of->found.palettes, JOINTS + 1}};
    skel_crowd *crowd = skel_crowd_create(skel_asset_skeleton(of->asset), NULL);
    skel_crowd_update(crowd, of->characters, range->first, range->count, outputs, 2);
    skel_crowd_free(crowd);
    return NULL;
}

/* The spare matrix of each character must still be zero. */
static void assert_as_expected(scene *of) {
    for (size_t i = 0; i < sizeof(results) / sizeof(float); i++)
        assert_near(((float *)&of->found)[i], ((float *)&of->expected)[i], 2e-5);
    memset(&of->found, 0, sizeof of->found);
}

static skel_asset *rig(bool scales, const char *further_nodes) {
    dae file = random_rig((rig_recipe){.seed = 5,
                                       .joint_count = JOINTS,
                                       .is_one_chain = true,
                                       .scales = scales,
                                       .triangle_count = 7,
                                       .influences = 2});
    text_add(&file.nodes, "%s", further_nodes);
    return dae_import(&file, OPTIONS(.tolerance = 0.05f));
}

TEST(a_batch_gives_what_the_single_calls_give) {
    const char *const placed_twice = "<node><translate>1 2 3</translate><instance_controller url='#skin'/></node>";
    skel_asset *scaled = rig(true, "");
    for (int placed = 0; placed < 2; placed++) {
        skel_asset *rigid = rig(false, placed ? placed_twice : "");
        for (int isa = 0; next_isa(&isa);) {
            scene *of = scene_of(rigid, skel_asset_clip(scaled, 0));
            update(&(job){of, 0, 2});
            update(&(job){of, 2, CHARACTERS - 2});
            assert_as_expected(of);
        }
        skel_asset_free(rigid);
    }
    skel_asset_free(scaled);
}

#if defined(TEST_THREADS)

#include <pthread.h>

static void *update_and_play(void *argument) {
    const skel_asset *asset = ((job *)argument)->of->asset;
    skel_player *player = skel_player_create(asset, NULL);
    float vertices[2][21][3];
    skel_player_play(player, skel_asset_clip(asset, 0), NULL);
    skel_player_update(player, 0.4f);
    skel_mesh_skin(skel_asset_mesh(asset, 0), skel_player_palette(player, 0), NULL, (float *)vertices[0],
                   (float *)vertices[1]);
    skel_player_free(player);
    return update(argument);
}

TEST(threads_share_an_asset) {
    skel_asset *asset = rig(true, "");
    scene *of = scene_of(asset, NULL);
    pthread_t threads[THREADS];
    job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        const int first = CHARACTERS * i / THREADS;
        jobs[i] = (job){of, first, CHARACTERS * (i + 1) / THREADS - first};
        assert_int_equal(pthread_create(&threads[i], NULL, update_and_play, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    assert_as_expected(of);
    skel_asset_free(asset);
}

#endif

#if defined(TEST_WRAPS_MALLOC)

#include <stdatomic.h>

/* The test is linked so that every allocation by the library comes through here. */
static atomic_int allocations;
// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size), *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    allocations++;
    return __real_realloc(memory, size);
}
// NOLINTEND(bugprone-reserved-identifier)

TEST(no_call_of_a_frame_allocates) {
    skel_asset *asset = rig(true, "");
    scene *of = scene_of(asset, NULL);
    posed now = posed_create(asset);
    posed_skin(&now, 0);
    const int before_creating = allocations;
    skel_crowd *crowd = skel_crowd_create(now.skeleton, NULL);
    skel_player *player = skel_player_create(asset, NULL);
    assert_true(allocations > before_creating);

    const int before = allocations;
    const skel_clip *clip = skel_asset_clip(asset, 0);
    for (int isa = 0; next_isa(&isa);) {
        skel_clip_sample(clip, 0.5f, now.pose);
        skel_pose_blend(now.pose, now.pose, 0.5f, now.pose);
        skel_pose_to_model(now.pose, now.skeleton, now.model_from_joint);
        skel_pose_to_palette(now.pose, now.skeleton, of->skin, now.model_from_joint, now.palette);
        skel_skin_palette(of->skin, now.model_from_joint, now.palette);
        skel_mesh_skin(skel_asset_mesh(asset, 0), now.palette, NULL, (float *)now.positions, (float *)now.normals);
        skel_mesh_bounds(skel_asset_mesh(asset, 0), now.palette, NULL);
        skel_crowd_update(crowd, of->characters, 0, CHARACTERS,
                          &(skel_crowd_output){of->skin, (skel_matrix *)of->found.palettes, JOINTS}, 1);
        skel_player_play(player, clip, &(skel_play_options){.fade_seconds = 0.2f});
        skel_player_update(player, 0.1f);
        skel_player_palette(player, 0);
    }
    assert_int_equal(allocations, before);
    skel_player_free(player);
    skel_crowd_free(crowd);
    posed_free(&now);
    skel_asset_free(asset);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_gives_what_the_single_calls_give),
#if defined(TEST_THREADS)
        cmocka_unit_test(threads_share_an_asset),
#endif
#if defined(TEST_WRAPS_MALLOC)
        cmocka_unit_test(no_call_of_a_frame_allocates),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
