#include "paths.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && extension && strcasecmp(dot, extension) == 0;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_same_file(const char *path, const char *other) {
    struct stat ours, theirs;
    return path && other && stat(path, &ours) == 0 && stat(other, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

char *folder_of(const char *path) {
    return text_format("%.*s.", (int)(basename(path) - path), path);
}

bool is_same_place(const char *path, const char *other) {
    char *ours = folder_of(path), *theirs = folder_of(other);
    const bool is_same_entry = strcmp(basename(path), basename(other)) == 0 && is_same_file(ours, theirs);
    free(ours);
    free(theirs);
    return is_same_entry || is_same_file(path, other);
}

bool is_under(const char *path, const char *folder) {
    char *above = realpath(path, NULL);
    bool is_found = false;
    for (char *slash; above && !is_found && (slash = strrchr(above, '/'));) {
        *slash = '\0';
        is_found = is_same_file(*above ? above : "/", folder);
    }
    free(above);
    return is_found;
}

size_t read_head(const char *path, char *head, size_t size) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return 0;
    size = fread(head, 1, size, file);
    fclose(file);
    return size;
}

void path_list_add(path_list *list, const char *path) {
    list->paths = with_room(list->paths, list->count, sizeof *list->paths);
    list->paths[list->count++] = text_format("%s", path);
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->paths[i]);
    free(list->paths);
    *list = (path_list){0};
}
