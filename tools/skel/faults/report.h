/* Turns the occurrences of one kind of fault in one clip into one warning. */
#ifndef SKEL_TOOL_REPORT_H
#define SKEL_TOOL_REPORT_H

#include "motion.h"

typedef enum fault_kind { FAULT_FLIP, FAULT_POP, FAULT_LOOP, FAULT_SLIDE } fault_kind;

/* Frees them. There may be none. */
void report_motion(scene *subject, const survey *of, fault_kind kind, occurrences found);

#endif
