#include "values.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PICTURE = 8192 };

bool read_either(const char *text, const char *no, const char *yes, bool *out) {
    *out = strcmp(text, yes) == 0;
    return *out || strcmp(text, no) == 0;
}

/* The place of the first `length` bytes of `text` among the `names`, which end with NULL; or -1. */
static int find_name(const char *text, size_t length, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == length && strncmp(text, names[i], length) == 0) return i;
    return -1;
}

bool read_choice(const char *text, const char *const *names, int *out) {
    *out = find_name(text, strlen(text), names);
    return *out >= 0;
}

bool read_overlays(const char *text, unsigned *overlays) {
    static const char *const bits[] = {"skeleton",  "axes",    "names",  "bind-pose",
                                       "wireframe", "normals", "bounds", NULL};
    for (size_t length;; text += length + 1) {
        length = strcspn(text, ",");
        const int bit = find_name(text, length, bits);
        if (bit < 0) return false;
        *overlays |= 1U << bit;
        if (!text[length]) return true;
    }
}

bool read_size(const char *text, int *out_width, int *out_height) {
    char *end;
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    *out_width = (int)width;
    *out_height = (int)height;
    return !*end && width > 0 && height > 0 && width <= LARGEST_PICTURE && height <= LARGEST_PICTURE;
}

bool read_color(const char *text, uint8_t out[3]) {
    if (*text == '#') text++;
    unsigned long color = strtoul(text, NULL, 16);
    for (int i = 0; i < 3; i++) out[i] = (uint8_t)(color >> (16 - 8 * i));
    return strspn(text, "0123456789abcdefABCDEF") == 6 && !text[6];
}

bool read_graph_time(const char *text, float *out) {
    return read_float(text, out) && *out >= 0 && *out <= LONGEST_GRAPH_SECONDS;
}

/* NAME=VALUE or NAME=VALUE@SECONDS; a trigger needs no value. Cuts the text into pieces, unless it is wrong. */
bool read_cue(char *text, cue *out) {
    char *at = strrchr(text, '@'), *equals = text + strcspn(text, "=@");
    *out = (cue){.name = text, .value = *equals == '=' ? equals + 1 : ""};
    if (equals == text || (at && !read_graph_time(at + 1, &out->seconds))) return false;
    *equals = '\0';
    if (at) *at = '\0';
    return true;
}

/* A word that cannot be a file's name is more likely a slip. */
bool read_ground(const char *text, settings *chosen) {
    chosen->height_map = read_either(text, "none", "grid", &chosen->shows_ground) ? NULL : text;
    chosen->shows_ground |= chosen->height_map != NULL;
    return !chosen->height_map || strpbrk(text, "./");
}
