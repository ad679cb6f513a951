#include "gltf/gltf.h"

#include "allocate.h"
#include "bake/payload.h"
#include "gltf/write/pointer.h"
#include "gltf/write/shear.h"

/* The result, with what is needed to free it. Its bytes follow. */
typedef struct owned_gltf {
    skel_gltf file;
    skel_allocator allocator;
} owned_gltf;

/* Keys are held to the tolerance as bake holds them, so the rig must know what each joint carries. */
static void share_tolerance(gltf_writer *w) {
    w->joints = rig_of(w->ld, w->doc);
    rig_add_meshes(w->ld, &w->joints);
    w->finder = joint_finder_of(w->ld, &w->joints);
    w->tolerances = NEW(w->ld, float, w->doc->clips.count);
}

/* Returns the error of the animations that it moves, which are the clips from `first` on. */
static float check_and_spool(gltf_writer *w, size_t first) {
    const scratch_mark begun = load_begin_scratch(w->ld);
    const float error = compare_with_source(w, finish_file(w, NULL, 0), first);
    load_end_scratch(w->ld, begun, NULL, 0);
    spool_animations(w);
    return error;
}

/* Writes the error of those that it has spooled, and returns how many they are: all or none. */
static size_t write_animations(gltf_writer *w, float *error) {
    const size_t count = w->doc->clips.count;
    size_t spooled = 0;
    spool_begin(w);
    for (size_t done = 1; done <= count; done++) {
        load_progress(w->ld, done, count + 2);
        write_animation(w, done - 1);
        if (done < count ? !spool_is_due(w) : !spooled) continue;
        *error = fmaxf(*error, check_and_spool(w, spooled));
        spooled = done;
    }
    return spooled;
}

skel_gltf *gltf_write(load *ld, const document *doc, const skel_convert_options *options) {
    gltf_writer w = {.ld = ld, .doc = doc, .options = options, .file = {doc->path, 0}};
    const size_t charged = ld->current->charged;
    void **held = load_defer(ld, release_json);
    w.root = *held = json_object();
    write_asset(&w);
    write_geometry(&w);
    for (size_t i = 0; i < doc->meshes.count; i++) LIST_RELEASE(ld, doc->meshes.items[i]->attributes);
    share_tolerance(&w);
    choose_splits(&w);
    w.brightest = brightest_emissions(ld, doc);
    write_nodes(&w);
    write_instances(&w);
    write_bare_skins(&w);
    write_lights_and_cameras(&w);
    write_scene(&w);
    carry_file(&w);
    name_unwritten(&w);
    float error = 0;
    const bool is_spooled = write_animations(&w, &error) > 0;
    const byte_range file = is_spooled ? spool_finish_file(&w) : finish_file(&w, NULL, 0);
    LIST_RELEASE(ld, w.buffer);
    /* The tree is several times the file's size, and reading the file back builds it again. */
    json_object_clear(w.root);
    load_refund(ld, ld->current->charged - charged);
    if (!is_spooled) error = compare_with_source(&w, file, 0);

    load_stage(ld, 1);
    owned_gltf *result = load_alloc_result(ld, sizeof *result + file.size);
    *result = (owned_gltf){{memcpy(result + 1, file.bytes, file.size), file.size, error}, ld->options.allocator};
    return &result->file;
}

void skel_gltf_free(skel_gltf *file) {
    if (!file) return;
    release(((owned_gltf *)file)->allocator, file, sizeof(owned_gltf) + file->size);
}
