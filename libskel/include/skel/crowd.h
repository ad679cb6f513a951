/* Updates many characters of one model in a call: here each blends two clips, and in skel/player.h each is a player.
 *
 * The library starts no threads. Give each of the game's workers a skel_crowd of its own, and a range of characters. */
#ifndef SKEL_CROWD_H
#define SKEL_CROWD_H

#include <skel/clip.h>

SKEL_BEGIN_C

/* Working memory for one thread, which its players can share too. */
typedef struct skel_crowd skel_crowd;

/* What one character plays. Its clips must fit the skeleton. */
typedef struct skel_character {
    const skel_clip *clips[2]; /* the second may be NULL, or additive */
    float seconds[2];          /* from each clip's start, held at its ends */
    float weight;              /* of the second clip */
} skel_character;

/* Where one kind of result goes: that of character i starts `stride` * i matrices into `matrices`. */
typedef struct skel_crowd_output {
    const skel_skin *skin; /* for its palette; NULL for the joints' matrices in model space */
    skel_matrix *matrices; /* the caller's, from character 0 on */
    size_t stride;         /* at least the skin's entries, or the skeleton's joints */
} skel_crowd_output;

/* Returns NULL if there is no memory. `skeleton` must outlive the result, and `allocator` may be NULL. */
SKEL_API skel_crowd *skel_crowd_create(const skel_skeleton *skeleton, const skel_allocator *allocator);

/* Accepts NULL. */
SKEL_API void skel_crowd_free(skel_crowd *crowd);

/* Samples, blends and writes every output for `count` characters from number `first` on. Does not allocate. */
SKEL_API void skel_crowd_update(skel_crowd *crowd, const skel_character *characters, int first, int count,
                                const skel_crowd_output *outputs, int output_count);

SKEL_END_C

#endif
