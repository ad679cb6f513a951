#include "exact.h"

#include "collada/collada.h"
#include "evaluate/motion.h"
#include "evaluate/stack.h"

#include <stdio.h>

typedef struct exact {
    load ld;
    text file;
    const document *doc;
    motion *motions[MOST_POSED];
} exact;

static void read_exactly(void *argument) {
    exact *self = argument;
    self->doc = collada_read(input_from_memory(&self->ld, "rig.dae", self->file.chars, self->file.length), false);
    playback play = playback_of(&self->ld, self->doc, self->doc->clips.items);
    for (size_t i = 0; i < self->doc->nodes.count; i++) self->motions[i] = motion_of_node(&play, i);
}

static void pose_exactly(exact *self, float time, skel_matrix *world) {
    for (size_t i = 0; i < self->doc->nodes.count; i++) {
        const doc_node *node = &self->doc->nodes.items[i];
        const skel_transform local = self->motions[i] ? motion_at(self->motions[i], (moment){time, false}) : node->rest;
        world[i] = skel_matrix_from_transform(&local);
        if (node->parent != SKEL_NONE) world[i] = skel_matrix_multiply(&world[node->parent], &world[i]);
    }
}

void find_exact_poses(const text *file, uint64_t seed, exact_poses *out) {
    exact self = {.file = *file};
    load_begin(&self.ld, "rig.dae", NULL);
    assert_true(load_try(&self.ld, read_exactly, &self));
    const size_t count = self.doc->nodes.count;
    if (!count) abort();
    out->node_count = (int32_t)count;
    for (size_t i = 0; i < count; i++)
        snprintf(out->names[i], sizeof out->names[i], "%s", self.doc->nodes.items[i].name);
    for (size_t i = 0; i < TIMES; i++) {
        const break_list *breaks = motion_breaks(self.motions[self.motions[i % count] ? i % count : 0]);
        out->times[i] =
            i % 3 ? (float)random_between(&seed, 0, 2) : breaks->items[random_below(&seed, (int)breaks->count)].time;
        pose_exactly(&self, out->times[i], out->world[i]);
    }
    load_end(&self.ld);
}
