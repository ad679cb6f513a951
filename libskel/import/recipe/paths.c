/* A recipe's paths start at its folder. They may have been written on Windows, with '\' and in any case. */
#include "recipe/recipe.h"

#include "load/path.h"

#include <dirent.h>
#include <glob.h>
#include <sys/stat.h>

typedef struct written_path {
    const char *folder, *rest; /* the recipe's, unless the rest is absolute */
} written_path;

static written_path path_as_written(field of) {
    const char *text = field_text(of);
    char *rest = load_string(of.ld, text, strlen(text));
    for (char *c = rest; *c; c++) {
        if (*c == '\\') *c = '/';
        if ((unsigned char)*c < ' ') field_fail(of, "the path has a control character; write / or \\\\ for \\");
    }
    return (written_path){*rest == '/' ? "" : path_folder(of.ld, of.ld->path), rest};
}

/* The caller's file system may not understand "..". */
static const char *joined(load *ld, written_path path) {
    const char *whole = load_format(ld, "%s%s", path.folder, path.rest);
    return ld->options.files.open ? path_normalize(ld, whole) : whole;
}

/* ---- The operating system's files ---- */

/* For glob(3): only '*' and '?' are wild, and after the folder each letter may have either case. */
static const char *pattern_for(load *ld, written_path path) {
    char *pattern = NEW(ld, char, 4 * (strlen(path.folder) + strlen(path.rest)) + 1), *next = pattern;
    for (const char *c = path.folder; *c; c++) next += sprintf(next, strchr("*?[\\", *c) ? "\\%c" : "%c", *c);
    for (const char *c = path.rest; *c; c++) {
        const char lower = without_case(*c);
        if (lower >= 'a' && lower <= 'z')
            next += sprintf(next, "[%c%c]", lower, lower - 'a' + 'A');
        else
            next += sprintf(next, *c == '[' ? "\\%c" : "%c", *c);
    }
    return pattern;
}

static void free_matches(load *ld, void *matches) {
    (void)ld;
    globfree(matches);
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* A folder's path ends in '/'. */
static path_list matches_of(load *ld, written_path path) {
    const char *pattern = pattern_for(ld, path);
    glob_t *found = *load_defer(ld, free_matches) = NEW(ld, glob_t, 1);
    if (glob(pattern, GLOB_NOSORT | GLOB_MARK, NULL, found) == GLOB_NOSPACE)
        load_fail(ld, SKEL_ERROR_MEMORY, (place){ld->path, 0}, "out of memory");
    path_list matches = {0};
    for (size_t i = 0; i < found->gl_pathc; i++) LIST_ADD(ld, matches, found->gl_pathv[i]);
    if (matches.count) qsort(matches.items, matches.count, sizeof *matches.items, by_bytes);
    return matches;
}

static bool exists(const char *path) {
    return stat(path, &(struct stat){0}) == 0;
}

static _Noreturn void fail_missing(field of, written_path path) {
    load *ld = of.ld;
    const char *whole = joined(ld, path);
    nearest_name search = {.wanted = path_base(path.rest)};
    path.rest = load_format(ld, "%s*", path_folder(ld, path.rest));
    const path_list others = matches_of(ld, path);
    FOR_LIST (const file_path, other, others)
        if (*path_base(*other)) nearest_offer(&search, path_base(*other));
    /* A viewer is to notice when it appears. */
    if (ld->options.opened && !strpbrk(whole, "*?")) ld->options.opened(ld->options.user, whole);
    load_fail(ld, SKEL_ERROR_FILE, field_file(of), "%s: there is no file \"%s\"%s", of.path, whole,
              search.found ? load_format(ld, "; the nearest is \"%s\"", search.found) : "");
}

const char *recipe_path(field of) {
    const written_path path = path_as_written(of);
    const char *whole = joined(of.ld, path);
    if (of.ld->options.files.open || exists(whole)) return whole;
    const path_list matches = matches_of(of.ld, path);
    if (matches.count > 1) field_fail(of, "%zu files match, but it takes one", matches.count);
    if (!matches.count) fail_missing(of, path);
    return matches.items[0];
}

path_list recipe_paths(field of, bool *has_wildcards) {
    load *ld = of.ld;
    const written_path path = path_as_written(of);
    path_list files = {0};
    *has_wildcards = strpbrk(path.rest, "*?") != NULL;
    if (!*has_wildcards) {
        const char *only = recipe_path(of);
        LIST_ADD(ld, files, only);
        return files;
    }
    if (ld->options.files.open) field_fail(of, "a program's own file system cannot be searched for wildcards");
    const path_list matches = matches_of(ld, path);
    const char *watched = NULL;
    FOR_LIST (const file_path, match, matches) {
        if (!*path_base(*match)) continue;
        LIST_ADD(ld, files, *match);
        const char *folder = path_folder(ld, *match);
        if (ld->options.opened && (!watched || strcmp(folder, watched) != 0))
            ld->options.opened(ld->options.user, *folder ? folder : "./");
        watched = folder;
    }
    if (!files.count) fail_missing(of, path);
    return files;
}
