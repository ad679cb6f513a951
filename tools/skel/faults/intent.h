/* What a clip is meant to be, as far as its name and the graph tell. */
#ifndef SKEL_TOOL_INTENT_H
#define SKEL_TOOL_INTENT_H

#include "scene/scene.h"

/* How a graph plays a clip, as bits. */
enum { PLAYED_AS_LOOP = 1, PLAYED_ONCE = 2 };

typedef struct intent {
    bool loops, plays_once; /* if neither, only its motion can tell */
    bool has_impacts;       /* so joints may well snap */
    bool drags_feet;
} intent;

intent intent_of(const scene *subject, int clip, unsigned uses);

#endif
