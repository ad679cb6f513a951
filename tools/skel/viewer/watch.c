#include "watch.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct watched {
    char *path;
    stamp last;
} watched;

stamp stamp_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return (stamp){0};
    return (stamp){(long long)file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

bool stamps_are_equal(stamp a, stamp b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

void watch_note_reading(watch *self) {
    clock_gettime(CLOCK_REALTIME, &self->read_at);
}

static bool is_after(stamp file, struct timespec time) {
    return file.seconds == time.tv_sec ? file.nanoseconds > time.tv_nsec : file.seconds > time.tv_sec;
}

static watched *find(const watch *self, const char *path) {
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->files[i].path, path) == 0) return &self->files[i];
    return NULL;
}

static watched *append(watch *self, const char *path) {
    self->files = with_room(self->files, self->count, sizeof *self->files);
    self->files[self->count] = (watched){text_format("%s", path), stamp_of(path)};
    return &self->files[self->count++];
}

void watch_add(watch *self, const char *path) {
    if (find(self, path)) return;
    const stamp now = append(self, path)->last;
    self->is_unsettled |= self->read_at.tv_sec && is_after(now, self->read_at);
}

void watch_accept(watch *self, const char *path) {
    watched *file = find(self, path);
    (file ? file : append(self, path))->last = stamp_of(path);
}

bool watch_look(watch *self) {
    const bool was_unsettled = self->is_unsettled;
    self->is_unsettled = false;
    for (size_t i = 0; i < self->count; i++) {
        const stamp now = stamp_of(self->files[i].path);
        self->is_unsettled |= !stamps_are_equal(now, self->files[i].last);
        self->files[i].last = now;
    }
    return was_unsettled && !self->is_unsettled;
}

void watch_clear(watch *self) {
    for (size_t i = 0; i < self->count; i++) free(self->files[i].path);
    free(self->files);
    *self = (watch){.read_at = self->read_at};
}
