#include "support/recording.h"

#include "support/folder.h"

#include <stdio.h>

/* A recording is named by a hash of its source, so a target that makes up another model than the host's finds none, and
 * by how often that source has come before. */
static text name_recording(const char *source) {
    static uint32_t seen[4096];
    static size_t seen_count;
    uint32_t hash = 2166136261u;
    for (const char *c = source; *c; c++) hash = (hash ^ (unsigned char)*c) * 16777619u;
    int repeats = 0;
    for (size_t i = 0; i < seen_count; i++) repeats += seen[i] == hash;
    assert_true(seen_count < COUNT(seen));
    seen[seen_count++] = hash;
    text name = {0};
    text_add(&name, "%08lx-%d", (unsigned long)hash, repeats);
    return name;
}

#if defined(TEST_CROSS)

static text read_recording(const text *name, const char *extension) {
    text path = {0};
    text_add(&path, "%s.%s", name->chars, extension);
    const text contents = read_file(path.chars);
    text_free(&path);
    return contents;
}

static void copy_recording(const text *name, const char *extension, void *bytes, size_t size) {
    text contents = read_recording(name, extension);
    assert_int_equal(contents.length, size);
    memcpy(bytes, contents.chars, size);
    text_free(&contents);
}

skel_asset *import_model(const char *path, const text *whole, const skel_import_options *options, text *warnings,
                         skel_error *error) {
    (void)options;
    text name = name_recording(whole ? whole->chars : path), warned = read_recording(&name, "warnings");
    if (warnings) text_add(warnings, "%s", text_chars(&warned));
    skel_error outcome;
    copy_recording(&name, "error", &outcome, sizeof outcome);
    text_add(&name, ".skel");
    skel_asset *asset = NULL;
    if (outcome.code == SKEL_ERROR_NONE && !(asset = skel_asset_open(name.chars, NULL, &outcome)))
        fail_msg("%s", outcome.message);
    if (!asset && error) *error = outcome;
    text_free(&name);
    text_free(&warned);
    return asset;
}

void take_from_host(const char *name, void *bytes, size_t size) {
    text recording = name_recording(name);
    copy_recording(&recording, "bytes", bytes, size);
    text_free(&recording);
}

#else

static void record(const text *name, const char *extension, const void *bytes, size_t size) {
    text path = {0};
    text_add(&path, "%s/%s.%s", getenv("SKEL_RECORDING"), name->chars, extension);
    save_bytes(path.chars, bytes, size);
    text_free(&path);
}

static void record_import(const char *source, const skel_asset *asset, const char *warnings, const skel_error *error) {
    text name = name_recording(source);
    record(&name, "warnings", warnings, strlen(warnings));
    record(&name, "error", asset ? &(skel_error){0} : error, sizeof *error);
    if (asset) record(&name, "skel", skel_asset_bytes(asset), skel_asset_size(asset));
    text_free(&name);
}

skel_asset *import_model(const char *path, const text *whole, const skel_import_options *options, text *warnings,
                         skel_error *error) {
    skel_import_options own = options ? *options : (skel_import_options){0};
    if (warnings) own.warn = collect_warning, own.user = warnings;
    const size_t earlier = warnings ? warnings->length : 0;
    skel_error unwanted;
    if (!error) error = &unwanted;
    skel_asset *asset =
        whole ? skel_import_memory(path, whole->chars, whole->length, &own, error) : skel_import(path, &own, error);
    if (getenv("SKEL_RECORDING"))
        record_import(whole ? whole->chars : path, asset, warnings ? text_chars(warnings) + earlier : "", error);
    return asset;
}

void take_from_host(const char *name, void *bytes, size_t size) {
    if (!getenv("SKEL_RECORDING")) return;
    text recording = name_recording(name);
    record(&recording, "bytes", bytes, size);
    text_free(&recording);
}

#endif
