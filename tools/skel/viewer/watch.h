/* Notices when files change, by looking at them now and then. That works on any file system, and whether a program
 * writes over a file or replaces it. */
#ifndef SKEL_TOOL_WATCH_H
#define SKEL_TOOL_WATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

/* What tells one version of a file from another. It is zeroed if there is no file. */
typedef struct stamp {
    long long inode, size, seconds, nanoseconds;
} stamp;

stamp stamp_of(const char *path);
bool stamps_are_equal(stamp a, stamp b);

/* A zeroed one is empty. */
typedef struct watch {
    struct watched *files;
    size_t count;
    bool is_unsettled;
    struct timespec read_at; /* 0 before any reading */
} watch;

/* Call it before files are read. One that is added afterwards, and has changed in between, then counts as changed. */
void watch_note_reading(watch *self);

/* The file need not exist. */
void watch_add(watch *self, const char *path);

/* What has become of the file so far is no change, since this program wrote it. */
void watch_accept(watch *self, const char *path);

/* Whether files have changed and then stayed the same from the last look to this one, so that their writer is done. */
bool watch_look(watch *self);

void watch_clear(watch *self);

#endif
