#include "inputs.h"

#include "base/text.h"
#include "commands/folder.h"
#include "load.h"
#include "models.h"
#include "output/json.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A set of files is a JSON object whose keys are their identities, which are the same by whatever path or link. */
typedef struct identity {
    char text[40]; /* empty if there is no such file */
} identity;

static identity identity_of(const char *path) {
    identity found = {""};
    struct stat status;
    if (path && stat(path, &status) == 0)
        snprintf(found.text, sizeof found.text, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return found;
}

/* Returns whether the file exists and was not in the set before. */
static bool add_file(json_t *set, const char *path) {
    const identity file = identity_of(path);
    return *file.text && !json_object_get(set, file.text) && json_object_set_new(set, file.text, json_true()) == 0;
}

static json_t *named_files(const settings *chosen) {
    const skel_import_options *import = &chosen->import;
    json_t *set = json_object();
    add_file(set, chosen->model);
    add_file(set, chosen->height_map);
    add_file(set, import->retarget.reference_file);
    for (int i = 0; i < import->clip_file_count; i++) add_file(set, import->clip_files[i]);
    for (int i = 0; i < import->attached_file_count; i++) add_file(set, import->attached_files[i]);
    return set;
}

static json_t *files_of(const scene *subject, const settings *chosen) {
    json_t *set = named_files(chosen);
    for (size_t i = 0; i < subject->files.count; i++) add_file(set, subject->files.paths[i]);
    /* A picture of hero.dae is easily given the name of its texture, hero.png. */
    for (int i = 0; subject->asset && i < skel_asset_image_count(subject->asset); i++)
        add_file(set, skel_asset_image(subject->asset, i).path);
    return set;
}

bool inputs_are_spared(const scene *subject, const settings *chosen, const char *output) {
    const identity file = identity_of(output);
    if (!*file.text) return true;
    json_t *own = files_of(subject, chosen);
    const bool is_input = json_object_get(own, file.text) || json_object_get(chosen->run_inputs, file.text);
    json_decref(own);
    return !is_input || report_error(output, "this is one of the inputs, so it is not written over");
}

static exit_status print_files(const settings *chosen) {
    scene subject;
    load_model_alone(chosen, &subject);
    json_t *set = files_of(&subject, chosen);
    json_print(set);
    json_decref(set);
    scene_close(&subject);
    return EXIT_DONE;
}

json_t *inputs_of_models(const path_list *models, const settings *chosen) {
    json_t *sets = folder_collect(models, chosen, print_files), *all = json_object();
    for (size_t i = 0; i < models->count; i++) json_object_update(all, json_array_get(sets, i));
    json_decref(sets);
    return all;
}

/* A recipe names its models as a command line does, so the folder of each is its own. */
static path_list own_folders(const scene *subject) {
    path_list folders = {0};
    const bool is_recipe = has_extension(subject->path, ".json");
    for (size_t i = 0; i <= subject->files.count; i++) {
        const char *path = i ? subject->files.paths[i - 1] : subject->path;
        if (i && !(is_recipe && is_model_name(path))) continue;
        char *folder = folder_of(path);
        if (!i || strcmp(folder, folders.paths[folders.count - 1]) != 0) path_list_add(&folders, folder);
        free(folder);
    }
    return folders;
}

void inputs_name_outsiders(const scene *subject, const settings *chosen) {
    json_t *known = named_files(chosen);
    path_list folders = own_folders(subject);
    for (size_t i = 0; i < subject->files.count; i++) {
        const char *path = subject->files.paths[i];
        bool is_outside = add_file(known, path) && !is_folder(path);
        for (size_t k = 0; is_outside && k < folders.count; k++) is_outside = !is_under(path, folders.paths[k]);
        if (is_outside)
            print_line(stderr, "%s: note: \"%s\" is embedded from outside the model's folder", subject->path, path);
    }
    path_list_free(&folders);
    json_decref(known);
}
