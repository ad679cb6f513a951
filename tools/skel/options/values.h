/* The readers of option_row. Each is named after what it reads, and its comment gives the type of its field. */
#ifndef SKEL_TOOL_VALUES_H
#define SKEL_TOOL_VALUES_H

#include "table.h"

typedef bool value_reader(char *text, const option_row *row, void *field);

value_reader read_switch;  /* bool */
value_reader read_text;    /* const char * */
value_reader read_integer; /* int, from 1 to `most` */
value_reader read_bounded; /* float, from `least` to `most` */
value_reader read_choice;  /* int */
value_reader read_either;  /* bool: whether it is the second of two choices */
value_reader read_flags;   /* unsigned: adds a bit for each choice, with commas between them */
value_reader read_size;    /* two ints */
value_reader read_color;   /* three bytes */

/* settings */
value_reader read_angle, read_cue, read_node, read_ground, read_skeleton;

#endif
