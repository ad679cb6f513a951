/* How time moves through a clip that loops. All times are seconds from its start. */
#ifndef SKEL_TOOL_TIMELINE_H
#define SKEL_TOOL_TIMELINE_H

float timeline_advance(float seconds, float duration, float elapsed);

/* The frame before (`direction` -1) or after (1). Frames are 1/30 s apart, and the clip's end counts as one. */
float timeline_step(float seconds, float duration, int direction);

#endif
