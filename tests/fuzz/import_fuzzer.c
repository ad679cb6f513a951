/* Imports any bytes, plays what comes out, and aborts on a result that breaks a promise of the public headers.
 *
 * The input is "model.dae", in any format. A second <COLLADA> in it is "other.dae", which the model can link to or take
 * clips from. The last byte, which the reader never reaches, chooses the options. No other file exists. */
#include <skel/convert.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_LIMIT = 24 << 20, MOST_PROGRESS_CALLS = 24, MOST_PLAYED = 4 };

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "broken: %s\n", #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* ---- Files and callbacks ---- */

typedef struct bytes {
    const uint8_t *next;
    size_t left;
} bytes;

typedef struct run {
    bytes model, other;
    int progress_calls;
    float progress;
} run;

static void *open_file(void *user, const char *path, uint64_t *size) {
    const run *self = user;
    const bytes *found = strcmp(path, "model.dae") == 0   ? &self->model
                         : strcmp(path, "other.dae") == 0 ? &self->other
                                                          : NULL;
    if (!found) return NULL;
    *size = found->left;
    bytes *file = malloc(sizeof *file);
    REQUIRE(file);
    *file = *found;
    return file;
}

static size_t read_file(void *user, void *file, void *buffer, size_t size) {
    (void)user;
    bytes *from = file;
    if (size > from->left) size = from->left;
    memcpy(buffer, from->next, size);
    *from = (bytes){from->next + size, from->left - size};
    return size;
}

static void close_file(void *user, void *file) {
    (void)user;
    free(file);
}

static bool bound_work(void *user, float fraction) {
    run *self = user;
    REQUIRE(fraction >= self->progress && fraction <= 1);
    self->progress = fraction;
    return ++self->progress_calls < MOST_PROGRESS_CALLS;
}

static void check_message(const char *message) {
    REQUIRE(*message);
    for (; *message; message++) REQUIRE((unsigned char)*message >= ' ');
}

static void check_warning(void *user, const skel_warning *warning) {
    (void)user;
    check_message(warning->file);
    check_message(warning->message);
}

/* ---- Results ---- */

static bool are_finite(const void *floats, size_t count) {
    for (size_t i = 0; floats && i < count; i++)
        if (!isfinite(((const float *)floats)[i])) return false;
    return true;
}

static void check_mesh(const skel_mesh *mesh) {
    const skel_mesh_data data = skel_mesh_view(mesh);
    const size_t count = (size_t)data.vertex_count;
    REQUIRE(are_finite(data.positions, 3 * count) && are_finite(data.normals, 3 * count));
    REQUIRE(are_finite(data.tangents, 4 * count) && are_finite(data.colors, 4 * count));
    for (int set = 0; set < data.uv_set_count; set++) REQUIRE(are_finite(data.uvs[set], 2 * count));
    for (int i = 0; i < data.index_count; i++) REQUIRE(data.indices[i] < count);
}

static void check_instance(const skel_asset *asset, int index, skel_pose *pose, const skel_matrix *model_from_joint) {
    const skel_instance instance = skel_asset_instance(asset, index);
    const skel_mesh *mesh = skel_asset_mesh(asset, instance.mesh);
    const skel_mesh_data data = skel_mesh_view(mesh);
    for (const skel_binding *each = instance.bindings; each < instance.bindings + data.part_count; each++) {
        REQUIRE(each->material >= 0 && each->material < skel_asset_material_count(asset));
        for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) REQUIRE(each->uv_sets[slot] < data.uv_set_count);
    }
    const size_t entries = (size_t)skel_skin_entry_count(instance.skin), floats = 3 * (size_t)data.vertex_count;
    skel_matrix *palette = malloc(entries * sizeof *palette);
    float *positions = malloc(floats * sizeof(float)), *normals = malloc(floats * sizeof(float));
    const float *weights = data.morph_count ? skel_pose_tracks(pose) + instance.first_morph_track : NULL;
    skel_skin_palette(instance.skin, model_from_joint, palette);
    skel_mesh_skin(mesh, palette, weights, positions, normals);
    REQUIRE(are_finite(palette, 12 * entries));
    REQUIRE(are_finite(positions, floats));
    REQUIRE(are_finite(normals, floats));
    free(palette);
    free(positions);
    free(normals);
}

static void check_pose(const skel_asset *asset, skel_pose *pose) {
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    skel_matrix *model_from_joint = malloc((size_t)skel_skeleton_joint_count(skeleton) * sizeof(skel_matrix));
    skel_pose_to_model(pose, skeleton, model_from_joint);
    for (int node = 0; node < skel_skeleton_node_count(skeleton); node++) {
        const skel_matrix model_from_node = skel_skeleton_model_from_node(skeleton, node, model_from_joint);
        REQUIRE(are_finite(&model_from_node, 12));
    }
    REQUIRE(are_finite(skel_pose_tracks(pose), (size_t)skel_skeleton_track_count(skeleton)));
    for (int i = 0; i < skel_asset_instance_count(asset) && i < MOST_PLAYED; i++)
        check_instance(asset, i, pose, model_from_joint);
    free(model_from_joint);
}

static void check_material(const skel_asset *asset, const skel_material *material) {
    REQUIRE(isfinite(material->shininess) && isfinite(material->transparency));
    for (const skel_map *map = material->maps; map < material->maps + SKEL_MAP_COUNT; map++) {
        REQUIRE(map->image < skel_asset_image_count(asset));
        REQUIRE(are_finite(map->color, 4) && are_finite(map->border, 4) && are_finite(map->uv_transform, 6));
    }
}

static void check_asset(const skel_asset *asset) {
    for (int i = 0; i < skel_asset_mesh_count(asset); i++) check_mesh(skel_asset_mesh(asset, i));
    for (int i = 0; i < skel_asset_material_count(asset); i++) check_material(asset, skel_asset_material(asset, i));
    skel_pose *pose = skel_pose_create(skel_asset_skeleton(asset), NULL);
    check_pose(asset, pose);
    for (int i = 0; i < skel_asset_clip_count(asset) && i < MOST_PLAYED; i++) {
        static const float fractions[] = {0, 0.23f, 0.71f, 1};
        const skel_clip *clip = skel_asset_clip(asset, i);
        REQUIRE(isfinite(skel_clip_start(clip)) && skel_clip_duration(clip) >= 0 && !isnan(skel_clip_error(clip)));
        for (size_t k = 0; k < sizeof fractions / sizeof *fractions; k++) {
            skel_clip_sample(clip, fractions[k] * skel_clip_duration(clip), pose);
            check_pose(asset, pose);
        }
    }
    skel_pose_free(pose);
}

/* A conversion reads its output back, and must never find that to be bad input. */
static void check_conversion(const skel_import_options *options) {
    skel_error error;
    skel_gltf *file =
        skel_convert("model.dae", options, &(skel_convert_options){.as_text = options->all_tangents}, &error);
    REQUIRE((file != NULL) == (error.code == SKEL_ERROR_NONE));
    /* What was written must read back, unless the parts of a node that was split pass the limit on sizes. */
    const bool reads_back = file || !strstr(error.message, "model.dae as glTF") || strstr(error.message, "for a float");
    REQUIRE(reads_back && (file ? !isnan(file->error) : error.code != SKEL_ERROR_MEMORY));
    skel_gltf_free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const clip_files[] = {"other.dae"};
    const uint8_t *end = memmem(data, size, "</COLLADA>", 10);
    const uint8_t *second = end ? memmem(end, size - (size_t)(end - data), "<COLLADA", 8) : NULL;
    run self = {.model = {data, size},
                .other = {second ? second : data, second ? size - (size_t)(second - data) : size}};

    const unsigned choice = size ? data[size - 1] ^ '\n' : 0;
    const skel_import_options options = {.clip_files = clip_files,
                                         .clip_file_count = choice & 1 ? 1 : 0,
                                         .unit = choice & 2 ? 0.01f : 0,
                                         .up = choice & 4 ? SKEL_AXIS_MINUS_Z : SKEL_AXIS_DEFAULT,
                                         .facing = choice & 8 ? SKEL_AXIS_X : SKEL_AXIS_DEFAULT,
                                         .angles_as_written = choice & 16,
                                         .compensate_scale = choice & 32,
                                         .all_tangents = choice & 64,
                                         .memory_limit = MEMORY_LIMIT,
                                         .files = {open_file, read_file, close_file, &self},
                                         .warn = check_warning,
                                         .progress = bound_work,
                                         .user = &self};
    skel_error error;
    skel_asset *asset = skel_import("model.dae", &options, &error);
    REQUIRE((asset != NULL) == (error.code == SKEL_ERROR_NONE));
    if (asset)
        check_asset(asset);
    else
        check_message(error.message);
    self.progress = 0;
    if (asset && choice & 128) check_conversion(&options);
    skel_asset_free(asset);
    return 0;
}
