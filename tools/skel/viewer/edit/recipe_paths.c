#include "recipe_paths.h"

#include "base/paths.h"
#include "base/text.h"
#include "import/options/load_options.h"
#include "lists.h"
#include "output/json.h"

#include <stdlib.h>
#include <unistd.h>

/* From the root, with the links of its folders followed as far as those exist. Its own name stays. */
static char *absolute(const char *path) {
    char *folder = text_format("%s", path), *real = NULL;
    size_t length = strlen(path);
    do {
        while (length && path[length - 1] == '/') length--;
        while (length && path[length - 1] != '/') length--;
        folder[length] = '\0';
        real = realpath(length ? folder : ".", NULL);
    } while (!real && length);
    char *whole = text_format("%s/%s", real && real[1] ? real : "", path + length);
    free(real);
    free(folder);
    return whole;
}

json_t *recipe_path_to(const char *recipe_path, const char *file) {
    char *own = absolute(recipe_path), *other = absolute(file), *way = text_format("%s", "");
    size_t shared = 0;
    for (size_t i = 0; own[i] && own[i] == other[i]; i++)
        if (own[i] == '/') shared = i + 1;
    /* Files that have only the root in common do not travel together. */
    if (shared == 1) shared = 0;
    for (const char *c = own + shared; shared && *c; c++)
        if (*c == '/') text_append(&way, "../");
    text_append(&way, "%s", other + shared);
    json_t *text = json_text(way);
    free(way);
    free(other);
    free(own);
    return text;
}

char *recipe_path_beside(const char *model) {
    const char *dot = strrchr(basename(model), '.');
    const int stem = (int)(dot ? dot - model : (ptrdiff_t)strlen(model));
    char *path = text_format("%.*s.json", stem, model);
    for (int number = 2; access(path, F_OK) == 0; number++) {
        free(path);
        path = text_format("%.*s-%d.json", stem, model, number);
    }
    return path;
}

/* ---- Keys that are paths ---- */

static void move_paths(json_t *paths, const char *from, const char *to) {
    FOR_LIST (path, paths) {
        const char *text = json_string_value(path);
        if (!text || *text == '/' || *text == '\\') continue;
        char *whole = text_format("%.*s%s", (int)(basename(from) - from), from, text);
        for (char *c = whole + (basename(from) - from); (c = strchr(c, '\\'));) *c = '/';
        json_t *moved = recipe_path_to(to, whole);
        json_string_set(path, json_string_value(moved));
        json_decref(moved);
        free(whole);
    }
}

/* As the recipe spells it, or else with underscores. */
static char *key_of(const json_t *recipe, const load_option *option) {
    char *key = text_format("%s", option->name);
    for (char *c = key; !json_object_get(recipe, option->name) && (c = strchr(c, '-'));) *c = '_';
    return key;
}

void recipe_move(json_t *recipe, const char *from, const char *to) {
    char *old_folder = folder_of(from), *new_folder = folder_of(to);
    const bool stays = is_same_file(old_folder, new_folder);
    free(old_folder);
    free(new_folder);
    if (stays) return;
    move_paths(json_object_get(recipe, "model"), from, to);
    FOR_LIST (entry, json_object_get(recipe, "clips")) {
        move_paths(json_object_get(innermost(entry), "file"), from, to);
        move_paths(json_object_get(innermost(entry), "reference"), from, to);
    }
    for (const load_option *option = skel_load_options(); option->name; option++) {
        char *key = key_of(recipe, option);
        if (option->type->is_path) move_paths(json_object_get(recipe, key), from, to);
        free(key);
    }
}

void recipe_join_options(json_t *recipe, const char *recipe_path, json_t *options) {
    for (const load_option *option = skel_load_options(); option->name; option++) {
        char *given_key = key_of(options, option), *key = key_of(recipe, option);
        FOR_LIST (given, json_object_get(options, given_key)) {
            json_t *value =
                option->type->is_path ? recipe_path_to(recipe_path, json_string_value(given)) : json_copy(given);
            if (option->count_offset)
                json_array_append_new(list_to_change(recipe, key), value);
            else
                json_object_set_new(recipe, key, value);
        }
        free(given_key);
        free(key);
    }
}
