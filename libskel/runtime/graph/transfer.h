/* Turns values into bytes and back. One walk over a thing serves both ways, so the two cannot differ.
 *
 * Each pass_ function takes the present value, and returns the one to go on with: the same when writing, the one that
 * was read when reading, and a harmless one after a failure. Numbers are little-endian, and nothing depends on an
 * address or on padding. */
#ifndef SKEL_TRANSFER_H
#define SKEL_TRANSFER_H

#include "failure.h"
#include "graph/clock.h"

#include <float.h>

typedef struct transfer {
    const uint8_t *from; /* NULL when writing */
    uint8_t *to;         /* NULL to measure only */
    size_t position, size;
    const char *path, *subject; /* for messages */
    skel_error *error;
    bool failed;
} transfer;

static inline void require(transfer *self, bool condition, const char *otherwise) {
    if (self->from && !condition && !self->failed)
        self->failed = !skel_fail(self->error, SKEL_ERROR_FORMAT, self->path, "%s %s", self->subject, otherwise);
}

/* Whether so many more bytes can be read. */
static inline bool has_bytes(transfer *self, uint64_t count) {
    require(self, count <= self->size - self->position, "is cut short");
    return !self->failed;
}

static inline uint64_t pass_bits(transfer *self, uint64_t bits, size_t size) {
    if (self->from) {
        if (!has_bytes(self, size)) return 0;
        bits = 0;
        for (size_t i = 0; i < size; i++) bits |= (uint64_t)self->from[self->position + i] << 8 * i;
    }
    for (size_t i = 0; self->to && i < size; i++) self->to[self->position + i] = (uint8_t)(bits >> 8 * i);
    self->position += size;
    return bits;
}

static inline uint32_t pass_word(transfer *self, uint32_t value) {
    return (uint32_t)pass_bits(self, value, sizeof value);
}

/* It takes one byte if `most` fits in one, and else four. */
static inline int pass_count(transfer *self, int value, int most) {
    const uint64_t count = pass_bits(self, (uint64_t)value, most > UINT8_MAX ? 4 : 1);
    require(self, count <= (uint64_t)most, "is damaged");
    return self->failed ? 0 : (int)count;
}

static inline bool pass_bool(transfer *self, bool value) {
    return pass_count(self, value, 1);
}

static inline float pass_float(transfer *self, float value, float least, float most) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = pass_word(self, bits);
    memcpy(&value, &bits, sizeof bits);
    require(self, value >= least && value <= most, "is damaged");
    return self->failed ? 0 : value;
}

static inline float pass_finite(transfer *self, float value) {
    return pass_float(self, value, -FLT_MAX, FLT_MAX);
}

static inline ticks pass_ticks(transfer *self, ticks value, ticks most) {
    const uint64_t count = pass_bits(self, (uint64_t)value, sizeof value);
    require(self, count <= (uint64_t)most, "is damaged");
    return self->failed ? 0 : (ticks)count;
}

static inline timer pass_timer(transfer *self, timer value) {
    value.seconds = pass_float(self, value.seconds, 0, LONGEST_FADE);
    value.elapsed = pass_float(self, value.elapsed, 0, value.seconds);
    return value;
}

/* A size that counts the final NUL, and the text; or 0 for NULL. What is read points into the bytes. */
static inline const char *pass_text(transfer *self, const char *text) {
    const size_t size = pass_word(self, text && !self->from ? (uint32_t)strlen(text) + 1 : 0);
    if (self->from) text = (const char *)self->from + self->position;
    if (!text || !size || !has_bytes(self, size)) return NULL;
    if (self->to) memcpy(self->to + self->position, text, size);
    self->position += size;
    require(self, text[size - 1] == '\0', "is damaged");
    return self->failed ? NULL : text;
}

/* A record starts with its size, so that a reader can pass over it, or over what a later release has added to it. */
typedef struct record {
    size_t start, end;
} record;

static inline record begin_record(transfer *self) {
    const size_t start = self->position, size = pass_word(self, 0);
    return (record){start, self->position + (has_bytes(self, size) ? size : 0)};
}

static inline void end_record(transfer *self, record begun) {
    const size_t end = self->from ? begun.end : self->position;
    require(self, self->position <= end, "is damaged");
    if (!self->from) {
        self->position = begun.start;
        pass_word(self, (uint32_t)(end - begun.end));
    }
    if (!self->failed) self->position = end;
}

#endif
