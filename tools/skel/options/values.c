#include "values.h"

#include "common/typed.h"

#include <string.h>

/* NOLINTBEGIN(readability-non-const-parameter): they all have the type of those that do write to the text. */

bool read_switch(char *text, const option_row *row, void *field) {
    (void)text, (void)row;
    return *(bool *)field = true;
}

bool read_text(char *text, const option_row *row, void *field) {
    (void)row;
    *(const char **)field = text;
    return true;
}

bool read_integer(char *text, const option_row *row, void *field) {
    return read_count(text, (int)row->most, field);
}

bool read_bounded(char *text, const option_row *row, void *field) {
    float *number = field;
    return read_float(text, number) && *number >= row->least && *number <= row->most;
}

/* The place of the first `length` bytes of `text` among the choices, or -1. */
static int find_choice(const char *text, size_t length, const option_row *row) {
    for (int i = 0; row->choices[i]; i++)
        if (strlen(row->choices[i]) == length && strncmp(text, row->choices[i], length) == 0) return i;
    return -1;
}

bool read_choice(char *text, const option_row *row, void *field) {
    return (*(int *)field = find_choice(text, strlen(text), row)) >= 0;
}

bool read_either(char *text, const option_row *row, void *field) {
    const int choice = find_choice(text, strlen(text), row);
    *(bool *)field = choice == 1;
    return choice >= 0;
}

bool read_flags(char *text, const option_row *row, void *field) {
    for (size_t length;; text += length + 1) {
        length = strcspn(text, ",");
        const int bit = find_choice(text, length, row);
        if (bit < 0) return false;
        *(unsigned *)field |= 1U << bit;
        if (!text[length]) return true;
    }
}

bool read_size(char *text, const option_row *row, void *field) {
    char *end;
    const long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    memcpy(field, (int[]){(int)width, (int)height}, sizeof(int[2]));
    return !*end && width > 0 && height > 0 && width <= (long)row->most && height <= (long)row->most;
}

bool read_color(char *text, const option_row *row, void *field) {
    (void)row;
    if (*text == '#') text++;
    const unsigned long color = strtoul(text, NULL, 16);
    for (int i = 0; i < 3; i++) ((uint8_t *)field)[i] = (uint8_t)(color >> (16 - 8 * i));
    return strspn(text, "0123456789abcdefABCDEF") == 6 && !text[6];
}

/* The choices go round the model in quarter turns, and the last is above it. */
bool read_angle(char *text, const option_row *row, void *field) {
    settings *chosen = field;
    const int side = find_choice(text, strlen(text), row);
    char *end;
    chosen->has_angle = true;
    chosen->yaw = side < 0 ? strtof(text, &end) : 90 * (float)side;
    chosen->pitch = side == 4 ? 90 : 0;
    return side >= 0 || (end != text && isfinite(chosen->yaw) &&
                         (!*end || (*end == ',' && read_float(end + 1, &chosen->pitch) && fabsf(chosen->pitch) <= 90)));
}

/* NAME=VALUE or NAME=VALUE@SECONDS; a trigger needs no value. Cuts the text into pieces, unless it is wrong. */
bool read_cue(char *text, const option_row *row, void *field) {
    settings *chosen = field;
    cue *added = &chosen->cues[chosen->cue_count++];
    char *at = strrchr(text, '@'), *equals = text + strcspn(text, "=@");
    *added = (cue){.name = text, .value = *equals == '=' ? equals + 1 : ""};
    if (equals == text || (at && !read_bounded(at + 1, row, &added->seconds))) return false;
    *equals = '\0';
    if (at) *at = '\0';
    return true;
}

bool read_node(char *text, const option_row *row, void *field) {
    settings *chosen = field;
    return read_text(text, row, (void *)&chosen->nodes[chosen->node_count++]);
}

/* A word that cannot be a file's name is more likely a slip. */
bool read_ground(char *text, const option_row *row, void *field) {
    settings *chosen = field;
    chosen->height_map = read_either(text, row, &chosen->shows_ground) ? NULL : text;
    chosen->shows_ground |= chosen->height_map != NULL;
    return !chosen->height_map || strpbrk(text, "./");
}

bool read_skeleton(char *text, const option_row *row, void *field) {
    (void)text, (void)row;
    ((settings *)field)->overlays |= OVERLAY_SKELETON;
    return true;
}

/* NOLINTEND(readability-non-const-parameter) */
