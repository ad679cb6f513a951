#include "load/path.h"

#include <string.h>

const char *path_base(const char *path) {
    const char *base = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\') base = path + 1;
    return base;
}

const char *path_folder(load *ld, const char *path) {
    return load_string(ld, path, (size_t)(path_base(path) - path));
}

const char *path_stem(load *ld, const char *path) {
    const char *base = path_base(path), *dot = strrchr(base, '.');
    return dot && dot != base ? load_string(ld, base, (size_t)(dot - base)) : base;
}

char *path_normalize(load *ld, const char *path) {
    char *result = NEW(ld, char, strlen(path) + 2);
    size_t length = 0, removable = 0;
    if (*path == '/') result[length++] = '/';
    while (*path) {
        const size_t part = strcspn(path, "/");
        const bool is_up = part == 2 && strncmp(path, "..", 2) == 0;
        if (is_up && removable) {
            removable--;
            do length--;
            while (length && result[length - 1] != '/');
        } else if (part > 1 || (part == 1 && *path != '.')) {
            removable += !is_up;
            memcpy(result + length, path, part);
            length += part;
            result[length++] = '/';
        }
        path += part + (path[part] == '/');
    }
    result[length > 1 ? length - 1 : length] = '\0';
    return result;
}

const char *path_within(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0) return NULL;
    const char *rest = path + length;
    const bool needs_separator = length && folder[length - 1] != '/';
    if (needs_separator && *rest++ != '/') return NULL;
    const bool climbs = strncmp(rest, "../", 3) == 0 || strcmp(rest, "..") == 0;
    return *rest && *rest != '/' && !climbs ? rest : NULL;
}

int hex_digit(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    const int lower = digit | ' ';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

char *uri_decode(load *ld, const char *uri, size_t length) {
    char *result = NEW(ld, char, length + 1), *next = result;
    for (size_t i = 0; i < length; i++) {
        int high = uri[i] == '%' && i + 2 < length ? hex_digit(uri[i + 1]) : -1;
        int low = high >= 0 ? hex_digit(uri[i + 2]) : -1;
        if (low >= 0 && high + low > 0) {
            *next++ = (char)(16 * high + low);
            i += 2;
        } else {
            *next++ = uri[i];
        }
    }
    return result;
}

char *uri_to_path(load *ld, const char *uri, bool decode, bool *absolute) {
    char *path = decode ? uri_decode(ld, uri, strlen(uri)) : load_string(ld, uri, strlen(uri));
    for (char *c = path; *c; c++)
        if (*c == '\\') *c = '/';
    /* Exporters write "file://" before relative paths too, so what follows it is never taken for a host. */
    if (strncmp(lower_case(ld, path), "file:", 5) == 0) path += strncmp(path + 5, "//", 2) == 0 ? 7 : 5;
    if (strncmp(path, "/./", 3) == 0 || strncmp(path, "/../", 4) == 0) path++;
    *absolute = path[0] == '/' || path[strcspn(path, ":/")] == ':';
    return path;
}

char *lower_case(load *ld, const char *text) {
    char *result = load_string(ld, text, strlen(text));
    for (char *c = result; *c; c++)
        if (*c >= 'A' && *c <= 'Z') *c = (char)(*c - 'A' + 'a');
    return result;
}
