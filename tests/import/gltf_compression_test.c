/* glTF that meshoptimizer or Draco has compressed. */
#include "support/folder.h"
#include "support/gltf.h"
#include "support/hardship.h"

#include <meshoptimizer.h>

/* ---- meshopt ---- */

static void add_packed_view(gltf *file, const unsigned char *bytes, size_t size, const char *packing) {
    text_add(&file->views,
             "%s{'buffer':1,'byteLength':1,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,"
             "'byteLength':%zu,%s}}}",
             file->view_count++ ? "," : "", file->buffer.length, size, packing);
    text_add_bytes(&file->buffer, bytes, size);
    while (file->buffer.length % 4) text_add_bytes(&file->buffer, "", 1);
}

/* A rectangle of 2 by 1, whose node is keyed with a quarter turn about Z. */
static text meshopt_rectangle(const char *positions_packing) {
    static const float corners[] = {0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0}, turn[] = {0, 0, 0.70710678f, 0.70710678f};
    static const unsigned indices[] = {0, 1, 2, 0, 2, 3};
    unsigned char packed[1000];
    uint32_t filtered[12];
    gltf file = {0};
    meshopt_encodeFilterExp(filtered, 4, 12, 20, corners);
    add_packed_view(&file, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 12),
                    positions_packing);
    add_packed_view(&file, packed, meshopt_encodeIndexBuffer(packed, sizeof packed, indices, 6),
                    "'mode':'TRIANGLES','count':6,'byteStride':2");
    meshopt_encodeFilterQuat(filtered, 1, 8, 16, turn);
    add_packed_view(&file, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 1, 8),
                    "'mode':'ATTRIBUTES','filter':'QUATERNION','count':1,'byteStride':8");
    gltf_accessor(&file, "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'}");
    gltf_accessor(&file, "{'bufferView':1,'componentType':5123,'count':6,'type':'SCALAR'}");
    gltf_accessor(&file, "{'bufferView':2,'componentType':5122,'normalized':true,'count':1,'type':'VEC4'}");
    gltf_floats(&file, 1, "0");
    return gltf_glb(
        &file,
        "'extensionsRequired':['EXT_meshopt_compression'],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'animations':[{"
        "'samplers':[{'input':3,'output':2}],'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}}]}]");
}

#define SOUND_PACKING "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':4,'byteStride':12"

TEST(meshopt_gives_vertices_triangles_and_keys) {
    text file = meshopt_rectangle(SOUND_PACKING);
    assert_bears_hardship(&file);
    posed *now = load_text(&file, NULL);
    assert_no_warning();
    assert_near(posed_area(now), 2, 1e-5);
    play(now, 0, 0);
    assert_true(posed_has_vertex(now, -1, 2, 0, 1e-3));
}

TEST(meshopt_that_cannot_be_right_is_refused) {
    static const char *const cases[][2] = {
        {"'mode':'ATTRIBUTES','count':4000000000,'byteStride':256",
         "bufferViews[0] has a count of 4000000000, which its"},
        {"'mode':'ATTRIBUTES','count':4,'byteStride':6", "4 elements of 6 bytes"},
        {"'mode':'ATTRIBUTES','count':4,'byteStride':12,'filter':'OCTAHEDRAL'", "filter OCTAHEDRAL cannot give"},
        {"'mode':'TRIANGLES','count':4,'byteStride':2", "mode TRIANGLES"},
        {"'mode':'ATTRIBUTES','count':400,'byteStride':12", "meshopt data that is damaged"},
        {"'mode':'ZIP'", "unknown meshopt mode \"ZIP\""},
        {"'mode':'INDICES','filter':'COLOR'", "filter \"COLOR\""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        text file = meshopt_rectangle(cases[i][0]);
        assert_refused(refuse_text(&file, NULL), SKEL_ERROR_DATA, cases[i][1]);
    }
}

/* ---- Draco ---- */

/* The same rectangle from Draco's encoder, with its lower corners on joint 0 and its upper ones on joint 1. */
static const char sequential[] =
    "68 82 65 67 79 2 2 1 0 0 0 2 4 1 0 1 2 0 2 3 1 3 0 9 3 0 0 4 2 4 0 1 4 2 4 0 2 2 1 1 0 1 1 0 15 3 1 32 1 16 43 "
    "1 16 3 0 100 144 8 0 240 255 3 0 2 0 0 0 0 255 63 0 0 0 1 1 0 2 3 1 64 1 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 2 3 1 "
    "64 1 0 1 0 0 0 0 0 255 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 64 14 ";
static const char edgebreaker[] =
    "68 82 65 67 79 2 2 1 1 0 0 0 4 2 2 2 0 0 1 31 255 1 17 255 1 17 255 1 17 3 255 0 0 0 0 0 1 0 0 1 0 9 3 0 0 2 1 "
    "4 2 4 0 1 1 1 4 2 4 0 2 1 1 1 1 0 15 3 1 32 1 16 43 1 16 3 0 20 144 8 0 254 127 0 64 0 0 0 0 0 255 63 0 0 0 0 "
    "0 0 0 0 0 0 0 0 0 0 0 0 0 64 14 1 1 1 0 2 3 1 64 1 0 16 0 0 0 0 0 1 0 0 0 1 1 1 0 2 3 1 64 1 0 1 0 0 0 0 0 255 "
    "0 0 0 ";

static text draco_rectangle(const char *bytes, const char *ids, const char *fallback) {
    gltf file = {0};
    gltf_view(&file, UNSIGNED_BYTE, bytes, "");
    gltf_view(&file, FLOAT, "0 0 0  2 0 0  2 1 0  0 1 0", "");
    text_add(&file.accessors, "{'componentType':5126,'count':4,'type':'VEC3'%s}", fallback);
    gltf_accessor(&file, "{'componentType':5123,'count':4,'type':'VEC4'}");
    gltf_accessor(&file, "{'componentType':5121,'normalized':true,'count':4,'type':'VEC4'}");
    gltf_numbers(&file, UNSIGNED_BYTE, 1, "0 1 2 0 2 3", "");
    text members = {0};
    text_add(&members,
             "'extensionsUsed':['KHR_draco_mesh_compression'],'skins':[{'joints':[1,2]}],"
             "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{'translation':[0,5,0]}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'indices':3,"
             "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{%s}}}}]}]",
             ids);
    const text whole = gltf_glb(&file, members.chars);
    text_free(&members);
    return whole;
}

#define SOUND_IDS "'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2"

#ifdef SKEL_WITH_DRACO

TEST(draco_is_read_if_it_is_built_in) {
    for (int i = 0; i < 2; i++) {
        text file = draco_rectangle(i ? edgebreaker : sequential, SOUND_IDS, "");
        assert_bears_hardship(&file);
        const posed *now = load_text(&file, NULL);
        assert_no_warning();
        assert_near(posed_area(now), 12, 1e-2);
        assert_true(posed_has_vertex(now, 2, 0, 0, 1e-3) && posed_has_vertex(now, 0, 6, 0, 1e-3));
    }
    static const char *const faults[][3] = {
        {edgebreaker, "'POSITION':7", "accessors[0] is attribute 7 of some Draco data, which lacks it"},
        {"1 2 3 4", SOUND_IDS, "meshes[0] has Draco data that is no mesh"},
        {"68 82 65 67 79 2 2 1 0 0 0  2 4", SOUND_IDS, "has Draco data that is damaged"},
        {"68 82 65 67 79 2 2 1 0 0 0  255 255 255 255 7  4", SOUND_IDS, "claims 2147483647 faces"},
        {"68 82 65 67 79 2 2 1 1 0 0  0  255 255 255 255 7  2", SOUND_IDS, "and 2147483647 points"}};
    for (size_t i = 0; i < COUNT(faults); i++) {
        text file = draco_rectangle(faults[i][0], faults[i][1], "");
        assert_refused(refuse_text(&file, NULL), SKEL_ERROR_DATA, faults[i][2]);
    }
}

#else

TEST(draco_is_read_if_it_is_built_in) {
    text file = draco_rectangle(sequential, SOUND_IDS, "");
    assert_refused(refuse_text(&file, NULL), SKEL_ERROR_FORMAT, "-DSKEL_WITH_DRACO=ON");
    file = draco_rectangle(edgebreaker, SOUND_IDS, ",'bufferView':1");
    assert_near(posed_area(load_text(&file, NULL)), 2, 1e-5);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(meshopt_gives_vertices_triangles_and_keys),
                                       cmocka_unit_test(meshopt_that_cannot_be_right_is_refused),
                                       test_in_folder(draco_is_read_if_it_is_built_in)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
