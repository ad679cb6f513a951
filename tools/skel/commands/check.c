/* skel check: what is wrong with each of some files. */
#include "base/text.h"
#include "faults/faults.h"
#include "folder.h"
#include "options/options.h"
#include "output/json.h"
#include "scene/images.h"
#include "scene/models.h"

#include <stdlib.h>

static void find_unreadable_images(scene *subject) {
    for (int i = 0; i < skel_asset_image_count(subject->asset); i++) {
        const skel_image image = skel_asset_image(subject->asset, i);
        SDL_FreeSurface(image_read(subject, &image));
    }
}

static json_t *verdict(const char *path, const char *error, json_t *warnings, bool is_strict) {
    return json_pack("{so sb so so}", "file", json_text(path), "passed",
                     !error && !(is_strict && json_array_size(warnings)), "error", json_text(error), "warnings",
                     warnings);
}

static json_t *check_file(const settings *chosen) {
    scene subject;
    const bool is_loaded = scene_open(&subject, chosen) == EXIT_DONE;
    if (is_loaded) {
        find_unreadable_images(&subject);
        find_faults(&subject, chosen);
    }
    json_t *result =
        verdict(chosen->model, is_loaded ? NULL : subject.error.message, json_incref(subject.warnings), chosen->strict);
    scene_close(&subject);
    return result;
}

static exit_status print_verdict(const settings *chosen) {
    json_t *result = check_file(chosen);
    json_print(result);
    json_decref(result);
    return EXIT_DONE;
}

/* Returns false if a folder could not be read or had no models. */
static bool list_files(const settings *chosen, path_list *files) {
    bool is_whole = true;
    for (int i = 0; i <= chosen->import.clip_file_count; i++) {
        const char *path = i ? chosen->import.clip_files[i - 1] : chosen->model;
        if (!is_folder(path)) {
            path_list_add(files, path);
            continue;
        }
        path_list inside = folder_models(path);
        for (size_t j = 0; j < inside.count; j++) path_list_add(files, inside.paths[j]);
        is_whole &= inside.count > 0;
        path_list_free(&inside);
    }
    return is_whole;
}

static json_t *check_files(const settings *chosen, const path_list *files) {
    settings each = *chosen;
    each.import.clip_file_count = 0;
    each.keeps_keys = true;
    each.is_folder = files->count > 1;
    if (files->count == 1) {
        each.model = files->paths[0];
        return json_pack("[o]", check_file(&each));
    }
    json_t *results = folder_collect(files, &each, print_verdict);
    for (size_t i = 0; i < files->count; i++)
        if (json_is_null(json_array_get(results, i)))
            json_array_set_new(results, i, verdict(files->paths[i], "the check did not finish", json_array(), false));
    return results;
}

static void print_summary(const json_t *result) {
    int count = 0;
    const json_t *warnings = json_object_get(result, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        count += (int)json_integer_value(json_object_get(json_array_get(warnings, i), "count"));
    char *note = json_is_string(json_object_get(result, "error")) ? text_format(": cannot be loaded")
                 : count                                          ? text_format(": %d warning%s", count, plural(count))
                                                                  : text_format("%s", "");
    print_line(stdout, "%-6s  %s%s", json_is_true(json_object_get(result, "passed")) ? "ok" : "FAILED",
               json_string_value(json_object_get(result, "file")), note);
    free(note);
}

static exit_status start(const settings *chosen) {
    path_list files = {0};
    bool passed = list_files(chosen, &files);
    json_t *results = check_files(chosen, &files);
    for (size_t i = 0; i < files.count; i++) {
        passed &= json_is_true(json_object_get(json_array_get(results, i), "passed"));
        if (!chosen->json) print_summary(json_array_get(results, i));
    }
    json_t *all = json_pack("{sb so}", "passed", passed, "files", results);
    if (chosen->json) json_print(all);
    json_decref(all);
    path_list_free(&files);
    return passed ? EXIT_DONE : EXIT_BAD_INPUT;
}

const command check_command = {
    .name = "check",
    .summary = "say what is wrong with a rig or its clips",
    .arguments = "FILE|FOLDER...",
    .files = "Each FILE, and each model in a FOLDER, is checked by itself.",
    .help = "It warns of unweighted vertices, renormalised weights, too many influences, missing joints and textures,\n"
            "channels that drive nothing, Euler flips, sudden pops, and loops whose ends do not meet.\n"
            "A file fails if it cannot be loaded, or with --strict if it gets a warning. The exit status is then 1.\n\n"
            "Examples:\n"
            "  skel check hero.dae\n"
            "  skel check art/characters --strict --max-influences 4 --json\n",
    .option_groups = OPTIONS_JSON | OPTIONS_CHECK,
    .start = start,
};
