#include "browser.h"

#include "base/text.h"
#include "ui/ui.h"

#include <dirent.h>

static bool names_folder(const char *entry) {
    return strchr(entry, '/') != NULL;
}

static int in_order(const void *a, const void *b) {
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    const int by_kind = names_folder(second) - names_folder(first);
    return by_kind ? by_kind : strcasecmp(first, second);
}

static void go_to(browser *self, const char *folder) {
    char *real = realpath(folder, NULL);
    char *found = text_format("%s/", !real ? folder : real[1] ? real : "");
    free(real);
    free(self->folder);
    self->folder = found;
    path_list_free(&self->entries);
    path_list_add(&self->entries, "../");
    DIR *listing = opendir(self->folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *path = text_format("%s%s/", self->folder, entry->d_name);
        if (*entry->d_name != '.' && is_folder(path))
            path_list_add(&self->entries, path + strlen(self->folder));
        else if (*entry->d_name != '.' && self->lists(entry->d_name))
            path_list_add(&self->entries, entry->d_name);
        free(path);
    }
    if (listing) closedir(listing);
    qsort((void *)(self->entries.paths + 1), self->entries.count - 1, sizeof(char *), in_order);
    ui_focus("##name");
}

void browser_open(browser *self, const char *path, bool keeps_name, bool (*lists)(const char *name)) {
    *self = (browser){.lists = lists, .keeps_name = keeps_name};
    if (keeps_name) snprintf(self->name, sizeof self->name, "%s", basename(path));
    char *folder = folder_of(path);
    go_to(self, folder);
    free(folder);
}

void browser_close(browser *self) {
    free(self->folder);
    path_list_free(&self->entries);
    *self = (browser){0};
}

typedef struct entry_list {
    browser *files;
    char *entered; /* a folder that was clicked */
} entry_list;

static void draw_entry(void *user, int index) {
    entry_list *list = user;
    browser *self = list->files;
    const char *entry = self->entries.paths[index];
    const bool is_chosen = strcmp(entry, self->name) == 0;
    const ui_item item = {entry, NULL, names_folder(entry) ? UI_ACCENT : UI_TEXT, is_chosen, 0.5f * ui_em(), UI_LEAF};
    const bool was_clicked = ui_row(&item);
    if (was_clicked && names_folder(entry))
        list->entered = text_format("%s%s", self->folder, entry);
    else if (was_clicked)
        snprintf(self->name, sizeof self->name, "%s", entry);
    self->was_picked |= is_chosen && ui_last_area().was_double_clicked;
}

bool browser_draw(browser *self, float list_height) {
    entry_list list = {self, NULL};
    self->was_picked = false;
    const char *shown = self->folder;
    while (ui_text_width(shown) > ui_width_left() - ui_em() && strchr(shown + 1, '/')) shown = strchr(shown + 1, '/');
    ui_text(UI_DIM, "%s%s", shown == self->folder ? "" : "…", shown);
    ui_list_begin(self->folder, list_height);
    ui_rows((int)self->entries.count, SKEL_NONE, draw_entry, &list);
    ui_list_end();
    ui_field("##name", "Name, or a path", self->name, sizeof self->name);
    if (list.entered && !self->keeps_name) *self->name = '\0';
    if (list.entered) go_to(self, list.entered);
    free(list.entered);
    return self->was_picked;
}

char *browser_take(browser *self) {
    const char *name = self->name, *home = getenv("HOME");
    char *path = home && strncmp(name, "~/", 2) == 0 ? text_format("%s%s", home, name + 1)
                                                     : text_format("%s%s", *name == '/' ? "" : self->folder, name);
    if (!*name || !is_folder(path)) return path;
    *self->name = '\0';
    go_to(self, path);
    free(path);
    return NULL;
}
