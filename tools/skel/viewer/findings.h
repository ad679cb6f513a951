/* A scene's warnings as the viewer goes through them: the worst first, and each occurrence in turn. */
#ifndef SKEL_TOOL_FINDINGS_H
#define SKEL_TOOL_FINDINGS_H

#include <jansson.h>
#include <stdbool.h>

/* What is broken comes first, then faults of motion by how far they show, and last what is only said in passing. */
void findings_rank(json_t *warnings);

/* The places that a warning names, each with a "clip", "node" and "time". It may have none. */
int occurrence_count(const json_t *warning);
const json_t *occurrence_at(const json_t *warning, int index);

typedef struct finding {
    int warning, occurrence;
} finding;

/* To the next (`direction` 1) or previous occurrence of any warning, going round. Returns false if there is none. */
bool findings_step(const json_t *warnings, finding *at, int direction);

#endif
