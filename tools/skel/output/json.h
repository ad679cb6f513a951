/* What commands have to say is built once, as JSON, and then printed as that or as tables. */
#ifndef SKEL_TOOL_JSON_H
#define SKEL_TOOL_JSON_H

#include <jansson.h>

/* Call it first. Afterwards no jansson call fails for want of memory. */
void json_start(void);

/* A string, repaired if it is not UTF-8, or null for NULL. */
json_t *json_text(const char *text);

/* A number that prints with the fewest digits that give the float back, or null if it is not finite. */
json_t *json_float(float value);
json_t *json_floats(const float *values, int count);

/* Prints one line to standard output. */
void json_print(const json_t *value);

#endif
