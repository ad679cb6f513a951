/* Prints JSON for people. */
#ifndef SKEL_TOOL_TABLE_H
#define SKEL_TOOL_TABLE_H

#include <jansson.h>

/* Prints an array of objects that have the same keys, one to a numbered row, under `title`; nothing if it is empty. */
void table_print(const char *title, json_t *rows);

/* A value as a cell shows it, for the caller to free. */
char *table_cell(json_t *value);

#endif
