/* .skel files: opening them, refusing damaged ones, and the promise that old ones still open. */
#include "asset/layout.h"
#include "dancer.h"
#include "support/exercise.h"
#include "support/folder.h"
#include "support/loaded.h"
#include "support/ration.h"
#include "support/rigs.h"

/* A copy of a .skel file, in memory of just its size. */
typedef struct copy {
    unsigned char *bytes;
    size_t size;
} copy;

static copy copy_of(const skel_asset *asset) {
    const size_t size = skel_asset_size(asset);
    return (copy){memcpy(malloc(size), skel_asset_bytes(asset), size), size};
}

static copy baked_sample(void) {
    text file = sample_file();
    return copy_of(load_text(&file, NULL)->asset);
}

static skel_error refusal_of(const void *bytes, size_t size) {
    skel_error error;
    assert_null(skel_asset_open_memory(bytes, size, NULL, &error));
    return error;
}

TEST(memory_is_played_in_place) {
    const copy file = baked_sample();
    skel_asset *asset = skel_asset_open_memory(file.bytes, file.size, NULL, NULL);
    assert_ptr_equal(skel_asset_bytes(asset), file.bytes);
    const unsigned char *positions = (const void *)skel_mesh_view(skel_asset_mesh(asset, 0)).positions;
    assert_true(positions > file.bytes && positions < file.bytes + file.size);
    skel_asset_free(asset);
    free(file.bytes);
}

TEST(a_saved_file_plays_as_the_import_did) {
    dae source =
        random_rig((rig_recipe){.seed = 1, .joint_count = 20, .scales = true, .triangle_count = 9, .influences = 3});
    const skel_asset *imported = load_dae(&source, NULL)->asset;
    /* No code page of Windows has all of these characters. */
    const char *const name = "r\xc3\xafg \xe9\xaa\xa8 \xf0\x9f\xa6\xb4.skel";
    save_bytes(name, skel_asset_bytes(imported), skel_asset_size(imported));
    skel_asset *opened = skel_asset_open(name, NULL, NULL);
    assert_non_null(opened);
    assert_true(exercise_asset(opened) == exercise_asset(imported));
    skel_asset_free(opened);
}

TEST(a_file_can_be_written_over_while_it_is_open) {
    const copy file = baked_sample();
    save_bytes("live.skel", file.bytes, file.size);
    skel_asset *mapped = skel_asset_map("live.skel", NULL, NULL), *opened = skel_asset_open("live.skel", NULL, NULL);
    const double played = exercise_asset(mapped);
    skel_asset_free(mapped);
    save_bytes("live.skel", "", 0);
    assert_true(exercise_asset(opened) == played);
    skel_asset_free(opened);
    free(file.bytes);
}

#if defined(_WIN32)
#define NO_SUCH_FILE "File not found" /* in Wine's words */
#else
#define NO_SUCH_FILE "No such file"
#endif

TEST(a_path_that_cannot_be_opened_is_named) {
    const char *const cases[][2] = {{"absent.skel", "absent.skel: error: cannot open the file: " NO_SUCH_FILE},
                                    {".", "not a regular file"},
                                    {"empty.skel", "the file is empty"},
                                    {"text.skel", "text.skel: error: not a .skel file"}};
    save_bytes("empty.skel", "", 0);
    save_bytes("text.skel", "<COLLADA/>", 10);
    for (size_t i = 0; i < COUNT(cases); i++) {
        skel_error error;
        assert_null(skel_asset_open(cases[i][0], NULL, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(opening_leaves_nothing_allocated_whether_or_not_memory_runs_out) {
    for (int blocks = 0, opened = false; !opened; blocks++) {
        ration left = {blocks, 0};
        const skel_allocator allocator = rationed(&left);
        skel_error error;
        skel_asset *asset = skel_asset_open(FIXTURES "/format/lamp-v1.skel", &allocator, &error);
        opened = asset != NULL;
        assert_true(opened ? blocks > 0 && (uintptr_t)skel_asset_bytes(asset) % 64 == 0
                           : error.code == SKEL_ERROR_MEMORY);
        skel_asset_free(asset);
        assert_int_equal(left.bytes_in_use, 0);
    }
}

TEST(any_flipped_bit_is_refused) {
    const copy file = baked_sample();
    for (size_t i = 0; i < file.size; i++) {
        file.bytes[i] ^= (unsigned char)(1 << i % 8);
        assert_int_equal(refusal_of(file.bytes, file.size).code, SKEL_ERROR_FORMAT);
        file.bytes[i] ^= (unsigned char)(1 << i % 8);
    }
    free(file.bytes);
}

TEST(a_file_cut_at_any_length_is_refused) {
    const copy file = baked_sample();
    for (size_t size = 8; size < file.size; size++) assert_contains(refusal_of(file.bytes, size).message, "cut short");
    free(file.bytes);
}

/* As Rust's include_bytes! or an entry of a pack file may be. */
TEST(misaligned_memory_is_copied) {
    const copy file = baked_sample();
    unsigned char *room = malloc(file.size + 8);
    for (size_t shift = 1; shift < 8; shift++) {
        skel_asset *asset = skel_asset_open_memory(memcpy(room + shift, file.bytes, file.size), file.size, NULL, NULL);
        assert_non_null(asset);
        assert_int_equal((uintptr_t)skel_asset_bytes(asset) % 64, 0);
        assert_memory_equal(skel_asset_bytes(asset), file.bytes, file.size);
        skel_asset_free(asset);
        assert_contains(refusal_of(room + shift, file.size - 1).message, "cut short");
    }
    free(room);
    free(file.bytes);
}

TEST(a_later_version_is_explained) {
    const copy file = baked_sample();
    ((asset_block *)file.bytes)->version = 7;
    assert_contains(refusal_of(file.bytes, file.size).message, "format version 7");
    free(file.bytes);
}

TEST(an_unknown_section_is_skipped_unless_it_is_required) {
    const copy old = baked_sample();
    const size_t size = old.size + 64, at = old.size - 64;
    unsigned char *bytes = memcpy(calloc(1, size), old.bytes, old.size);
    section *added = (section *)(bytes + at);
    ((asset_block *)bytes)->sections = (span){(int32_t)(at - offsetof(asset_block, sections)), 1};
    *added = (section){{'N', 'E', 'X', 'T'}, 0, {8, 16}};
    forge_header(bytes, size);
    skel_asset *asset = skel_asset_open_memory(bytes, size, NULL, NULL);
    assert_non_null(asset);
    skel_asset_free(asset);

    added->flags = SECTION_IS_REQUIRED;
    forge_header(bytes, size);
    assert_contains(refusal_of(bytes, size).message, "only a later libskel");
    free(bytes);
    free(old.bytes);
}

/* Every word in turn gets a hostile value. What still opens is played, where a sanitizer or a crash would tell. */
static void forge_each_word(copy file) {
    uint64_t seed = file.size;
    size_t refused = 0, played = 0;
    for (size_t at = offsetof(asset_block, flags); at < file.size; at += 4) {
        uint32_t *word = (uint32_t *)(file.bytes + at);
        const uint32_t old = *word,
                       values[] = {old + 1, old - 1, old + 64, 0, 0xffffffff, 0x7fffffff, 0x7f800000, old ^ 0x100};
        *word = values[random_below(&seed, COUNT(values))];
        forge_header(file.bytes, file.size);
        skel_asset *asset = skel_asset_open_memory(file.bytes, file.size, NULL, NULL);
        if (asset) exercise_asset(asset);
        ++*(asset ? &played : &refused);
        skel_asset_free(asset);
        *word = old;
    }
    assert_true(refused > 50 && played > 50);
    free(file.bytes);
}

TEST(a_forged_file_is_refused_or_plays_in_bounds) {
    forge_each_word(baked_sample());
    const text old = read_file(FIXTURES "/format/lamp-v1.skel");
    forge_each_word((copy){(unsigned char *)old.chars, old.length});
    skel_asset *with_graph = import_dancer(
        "{'parameters': {'x': 1, 'go': 'trigger'}, 'layers': [{'blend': ['idle', 'walk', 'left'], 'velocity': ['x', "
        "'x']},"
        "{'mask': 'chest', 'space': 'model', 'states': {'a': {}, 'b': {'mix': {'slash': 'x', 'turn': 1}, 'then': 'a'}},"
        "'transitions': [{'to': 'b', 'when': 'go and x > 0', 'inertial': true}]}]}",
        NULL);
    forge_each_word(copy_of(with_graph));
    skel_asset_free(with_graph);
    forge_each_word(copy_of(load_path(FIXTURES "/puppet/puppet.json", NULL)->asset));
    for (int compact = 0; compact < 2; compact++) {
        dae source = random_rig((rig_recipe){.seed = 2, .joint_count = 4, .triangle_count = 6, .influences = 2});
        forge_each_word(copy_of(load_dae(&source, OPTIONS(.tolerance = 0.05f, .compact = compact))->asset));
    }
}

static skel_asset *waving(const char *nodes) {
    dae file = {0};
    text_add(&file.nodes, "<node id='root'><translate sid='t'>0 0 0</translate>%s</node>", nodes);
    dae_add_channel(&file, (dae_channel){.target = "root/t.X", .times = "0 1", .values = "0 1"});
    return dae_import(&file, NULL);
}

TEST(a_clip_for_another_skeleton_is_refused_by_name) {
    const char *const own = "<node id='a' type='JOINT'/><node id='b' type='JOINT'/>";
    const char *const cases[][2] = {
        {"<node id='a' type='JOINT'/><node id='c' type='JOINT'/>", "its joint 2 is \"b\", not \"c\""},
        {"<node id='a' type='JOINT'><node id='b' type='JOINT'/></node>",
         "its joint \"b\" hangs from \"root\", not \"a\""},
        {"<node id='a' type='JOINT'/>", "it has the further joint \"b\""},
        {"<node id='a' type='JOINT'/><node id='b' type='JOINT'/><node id='z' type='JOINT'/>",
         "it lacks the joint \"z\""}};
    skel_asset *clips = waving(own), *twin = waving(own);
    skel_error error;
    assert_non_null(skel_asset_find_clip_for(clips, "test", skel_asset_skeleton(twin), &error));
    for (size_t i = 0; i < COUNT(cases); i++) {
        skel_asset *other = waving(cases[i][0]);
        assert_null(skel_asset_find_clip_for(clips, "test", skel_asset_skeleton(other), &error));
        assert_contains(error.message, "clip \"test\" is for another skeleton");
        assert_contains(error.message, cases[i][1]);
        skel_asset_free(other);
    }
    skel_asset_free(clips);
    skel_asset_free(twin);
}

/* fixtures/format/lamp.dae says what these numbers follow from. */
static void check_lamp(const char *path) {
    skel_error error;
    skel_asset *asset = skel_asset_open(path, NULL, &error);
    if (!asset) fail_msg("%s", error.message);
    posed now = posed_create(asset);
    for (int isa = 0; next_isa(&isa);) {
        for (int i = 0; i <= 8; i++) {
            const double u = i / 8.0, eased = u * u * (3 - 2 * u), angle = acos(0) * eased;
            play(&now, 0, 1 + 2 * u);
            const double reach = 1 + u, x = u - reach * sin(angle), y = 1 + reach * cos(angle);
            assert_origin(&now, "bulb", x, y, 0);
            assert_vertex(&now, x, y, u);
            assert_near(track_value(&now, "bulb.color.r"), 1 - u / 2, 1e-3);
        }
    }
    assert_string_equal(skel_clip_name(skel_asset_clip(asset, 0)), "nod");
    assert_string_equal(skel_asset_material_name(asset, 0), "paint");
    assert_near(skel_asset_material(asset, 0)->shininess, 20, 0);
    assert_true(skel_asset_material(asset, 0)->shading == SKEL_SHADING_PHONG);
    assert_memory_equal(skel_asset_image(asset, skel_asset_material(asset, 0)->maps[SKEL_MAP_DIFFUSE].image).bytes,
                        "P6 1 1 255 abc", 14);
    assert_true(skel_asset_light(asset, 0)->kind == SKEL_LIGHT_SPOT);
    assert_near(skel_asset_light(asset, 0)->cone_angle, acos(0) / 3, 1e-6);
    assert_near(skel_asset_camera(asset, 0)->z_far, 50, 0);
    posed_free(&now);
    skel_asset_free(asset);
}

TEST(version_1_files_open_and_play) {
    check_lamp(FIXTURES "/format/lamp-v1.skel");
    check_lamp(FIXTURES "/format/lamp-compact-v1.skel");
}

/* A later release may append fields to a record. Here the one light is given 8 more bytes, which lie after it anyway.
 */
TEST(records_are_found_by_their_stride) {
    skel_asset *lamp = skel_asset_open(FIXTURES "/format/lamp-v1.skel", NULL, NULL);
    const copy file = copy_of(lamp);
    asset_block *block = (asset_block *)file.bytes;
    block->strides[TABLE_LIGHTS] += 8;
    forge_header(file.bytes, file.size);
    save_bytes("wider.skel", file.bytes, file.size);
    check_lamp("wider.skel");
    block->strides[TABLE_LIGHTS] -= 12;
    forge_header(file.bytes, file.size);
    assert_contains(refusal_of(file.bytes, file.size).message, "table of contents");
    skel_asset_free(lamp);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_played_in_place),
        cmocka_unit_test(a_saved_file_plays_as_the_import_did),
        cmocka_unit_test(a_file_can_be_written_over_while_it_is_open),
        cmocka_unit_test(a_path_that_cannot_be_opened_is_named),
        cmocka_unit_test(opening_leaves_nothing_allocated_whether_or_not_memory_runs_out),
        cmocka_unit_test(any_flipped_bit_is_refused),
        cmocka_unit_test(a_file_cut_at_any_length_is_refused),
        cmocka_unit_test(misaligned_memory_is_copied),
        cmocka_unit_test(a_later_version_is_explained),
        cmocka_unit_test(an_unknown_section_is_skipped_unless_it_is_required),
        cmocka_unit_test(a_forged_file_is_refused_or_plays_in_bounds),
        cmocka_unit_test(a_clip_for_another_skeleton_is_refused_by_name),
        cmocka_unit_test(version_1_files_open_and_play),
        cmocka_unit_test(records_are_found_by_their_stride),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
