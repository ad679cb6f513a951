/* Reads the values of options. Each function returns false if the text is not what its option takes. */
#ifndef SKEL_TOOL_VALUES_H
#define SKEL_TOOL_VALUES_H

#include "common/typed.h"
#include "settings.h"

bool read_either(const char *text, const char *no, const char *yes, bool *out);
bool read_choice(const char *text, const char *const *names, int *out); /* `names` end with NULL */
bool read_overlays(const char *text, unsigned *overlays);
bool read_size(const char *text, int *out_width, int *out_height);
bool read_color(const char *text, uint8_t out[3]);
bool read_graph_time(const char *text, float *out);
bool read_cue(char *text, cue *out);
bool read_ground(const char *text, settings *chosen);

#endif
