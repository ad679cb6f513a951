/* What the parts of the BVH reader share: the text, and the joints and frames as the file has them. */
#ifndef SKEL_BVH_READER_H
#define SKEL_BVH_READER_H

#include "document/document.h"
#include "load/text.h"

typedef struct bvh_joint {
    const char *name;
    int32_t parent; /* an earlier joint, or SKEL_NONE */
    float offset[3];
    size_t first_channel, channel_count;
    int line;
} bvh_joint;

/* One column of the frames. */
typedef struct bvh_channel {
    value_kind kind; /* VALUE_TRANSLATE, VALUE_ROTATE or VALUE_SCALE */
    uint32_t axis;
    float *values; /* one for each frame */
} bvh_channel;

typedef struct bvh_reader {
    load *ld;
    const char *path;
    text_file text;
    char *next; /* in the text */
    int line;   /* of `next` */

    LIST(bvh_joint) joints;
    LIST(bvh_channel) channels;
    size_t frame_count;
    double frame_time;
} bvh_reader;

static inline place place_here(const bvh_reader *r) {
    return (place){r->path, r->line};
}

/* ---- words.c ---- */

void skip_space(bvh_reader *r);

/* Passes over some words if they come next, in any case and with any space or none between them. They are given in
 * lower case. */
bool take_words(bvh_reader *r, const char *words);

/* The next word, which must be a finite number. `what` names it in the error. */
double take_number(bvh_reader *r, const char *what);

/* Says what should come next, and what does. */
_Noreturn void fail_expecting(bvh_reader *r, const char *what);

/* ---- hierarchy.c, frames.c and size.c ---- */

/* Reads up to and including the word MOTION, if there is one. */
void read_hierarchy(bvh_reader *r);
void read_frames(bvh_reader *r);

/* Whether it is a person's skeleton whose offsets, unturned, are no pose of a body. */
bool lacks_rest_pose(const bvh_reader *r);

/* The metres in one of the file's units. Tells the user how it chose. */
float choose_unit(const bvh_reader *r);

#endif
