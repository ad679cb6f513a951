#include "load/reach.h"

#include "load/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *resolved_path(load *ld, const char *path) {
    if (ld->options.files.open) return path_normalize(ld, path);
    char real[PATH_MAX];
    return realpath(*path ? path : ".", real) ? load_string(ld, real, strlen(real)) : NULL;
}

static bool is_hidden(const char *relative) {
    return *relative == '.' || strstr(relative, "/.");
}

/* `other` may be NULL. */
static bool is_at_or_above(const char *folder, const char *other) {
    return other && (strcmp(other, folder) == 0 || path_within(other, folder));
}

/* Whether a folder holds a user's things rather than one model's: it is a home folder, or lies above one. A build may
 * run without $HOME, or with another user's, and /home may be a link, as it is to /var/home on Fedora Silverblue. */
static bool is_personal(load *ld, const char *folder) {
    if (!folder || strcmp(folder, "/") == 0) return true;
    const char *named = getenv("HOME"), *home = named && *named == '/' ? resolved_path(ld, named) : NULL;
    const char *homes = resolved_path(ld, "/home"), *below_homes = homes ? path_within(folder, homes) : NULL;
    return is_at_or_above(folder, home) || is_at_or_above(folder, homes) ||
           is_at_or_above(folder, resolved_path(ld, "/root")) || (below_homes && !strchr(below_homes, '/'));
}

reach reach_from(load *ld, const char *folder) {
    reach self = {.own = resolved_path(ld, folder), .parent = resolved_path(ld, load_format(ld, "%s..", folder))};
    self.own_is_personal = is_personal(ld, self.own);
    const char *parent_name = self.parent ? path_base(self.parent) : "";
    self.parent_is_personal = is_personal(ld, self.parent) || (*parent_name == '.' && strcmp(parent_name, "..") != 0);
    for (int i = 0; i < ld->options.image_folder_count; i++) {
        const char *named = resolved_path(ld, ld->options.image_folders[i]);
        if (named) LIST_ADD(ld, self.image_folders, named);
    }
    return self;
}

/* "Images", with a capital, is where a French desktop keeps the user's photographs. */
static bool is_in_texture_folder(const char *relative) {
    return strncasecmp(relative, "textures/", strlen("textures/")) == 0 || path_within(relative, "images");
}

bool reach_allows(const reach *self, const char *path, link_kind kind) {
    for (size_t i = 0; kind == LINK_IMAGE && i < self->image_folders.count; i++)
        if (path_within(path, self->image_folders.items[i])) return true;

    const char *below = self->own ? path_within(path, self->own) : NULL;
    if (self->own_is_personal)
        return below && !is_hidden(below) && (!strchr(below, '/') || is_in_texture_folder(below));
    if (below) return kind == LINK_IMAGE || !is_hidden(below);

    const char *beside = kind == LINK_IMAGE && self->parent ? path_within(path, self->parent) : NULL;
    return beside && !is_hidden(beside) && (!self->parent_is_personal || is_in_texture_folder(beside));
}

bool reach_has_file(load *ld, const reach *self, const char *path, link_kind kind) {
    const char *resolved = resolved_path(ld, path);
    if (!resolved || !reach_allows(self, resolved, kind)) return false;
    const skel_files *files = &ld->options.files;
    if (!files->open) {
        struct stat status;
        return stat(resolved, &status) == 0 && S_ISREG(status.st_mode);
    }
    void *file = files->open(files->user, resolved, &(uint64_t){0});
    if (file && files->close) files->close(files->user, file);
    return file != NULL;
}
