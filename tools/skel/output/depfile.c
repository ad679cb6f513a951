#include "depfile.h"

#include "base/text.h"
#include "output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The first line of those that are written here ends with the target's colon and a line continuation. */
static bool holds_a_rule(const char *path) {
    char head[2 * PATH_MAX] = "";
    const size_t size = read_head(path, head, sizeof head - 1);
    const char *end = strchr(head, '\n'), *colon = strstr(head, ": \\\n");
    return !size || (colon && colon < end);
}

bool depfile_may_be_written(const char *path, const char *target) {
    if (is_same_place(path, target)) return report_error(path, "--depfile needs a file of its own");
    return has_extension(path, ".d") || holds_a_rule(path) ||
           report_error(path, "this is no dependency file, so --depfile does not write over it");
}

/* In the form that make and ninja share, which has no way to write a line break. */
static bool write_path(FILE *stream, const char *path) {
    if (strpbrk(path, "\r\n")) return report_error(path, "a dependency file cannot hold a path with a line break");
    for (; *path; path++) {
        if (strchr(" #$", *path)) fputc(*path == '$' ? '$' : '\\', stream);
        fputc(*path, stream);
    }
    return true;
}

typedef struct dependencies {
    const char *path, *target;
    path_list files;
} dependencies;

static bool holds(const char *folder, const char *file) {
    char *own = folder_of(file);
    const bool is_same = is_same_file(folder, own);
    free(own);
    return is_same;
}

static bool write_dependencies(FILE *stream, const void *contents) {
    const dependencies *rule = contents;
    bool written = write_path(stream, rule->target);
    fputc(':', stream);
    for (size_t i = 0; written && i < rule->files.count; i++) {
        /* A recipe's wildcard depends on its folder, but one that holds the outputs would always be newer than they. */
        if (holds(rule->files.paths[i], rule->target) || holds(rule->files.paths[i], rule->path)) continue;
        fputs(" \\\n  ", stream);
        written = write_path(stream, rule->files.paths[i]);
    }
    fputc('\n', stream);
    return written;
}

bool depfile_write(const char *path, const char *target, path_list files) {
    return output_write(path, write_dependencies, &(dependencies){path, target, files});
}
