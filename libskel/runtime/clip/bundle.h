/* How a clip's keys are stored. docs/format.md says the same in words, with an example.
 *
 * A *channel* is one float of a pose that differs from the rest pose. A *bundle* holds channels that share their frame
 * times, in *groups* of eight that need about as many bits, whatever their joints. A *row* is one integer for each
 * channel of a group, so a row of `width` bits takes `width` bytes.
 *
 * A rotation's four floats are not its quaternion but its *turn* from rest: see turn_w. */
#ifndef SKEL_BUNDLE_H
#define SKEL_BUNDLE_H

#include "pose/pose_layout.h"

enum {
    GROUP_SIZE = 8,
    WIDEST_INTEGERS = 24,
    FLOAT_WIDTH = 32, /* a group whose keys have this width holds floats, and has no bases, steps or waves */
    LONGEST_SEGMENT = 8,
    ROW_OVERREAD = 32,  /* bytes after a row's start that may be loaded with it */
    WINDOW_LANES = 4096 /* the joints or tracks of one bundle lie within so many, so that a place fits in 16 bits */
};

/* A rotation is rest * normalise(x, y, z, turn_w(w, x^2 + y^2 + z^2)), and w is 1 unless it is stored.
 *
 * With three channels that is the stereographic projection (v, 1 - |v|^2 / 4), in which a straight line keeps four
 * times closer to a slerp than it does in (v, 1), and which reaches past half a turn. A unit quaternion stored whole
 * passes unchanged, since its w = sqrt(1 - |v|^2) is the smaller of the two. */
static inline float turn_w(float w, float square) {
    const float projected = 1 - square / 4;
    return w < projected ? w : projected;
}

typedef enum bundle_kind {
    BUNDLE_CONSTANTS, /* then `count` floats and `count` uint16_t places */
    BUNDLE_EVEN,      /* then `count` groups, their widths, the keys and the details */
    BUNDLE_UNEVEN     /* the same, with the frames' times after the groups. A jump is two frames at one time. */
} bundle_kind;

/* The intervals between frames come in segments. A segment has a *key* at either end, which it shares with its
 * neighbours, and *details*: for each group, a row for each of `segment_length - 1` sine waves that are added to the
 * straight line between the keys, and two rows of *bends* for each interval. */
typedef struct bundle {
    uint32_t size; /* with its arrays; a multiple of 4 */
    uint8_t kind, of_tracks, segment_length, reserved;
    uint16_t count;
    uint16_t window; /* its places count from joint or track window * WINDOW_LANES */

    /* Constants end before these. */
    uint32_t interval_count, segment_count;
    uint32_t key_bytes, detail_bytes; /* of one key and one segment, for all groups */
    float start, rate;                /* the first frame's time, and the mean number of intervals in a second */
} bundle;

enum { CONSTANTS_HEADER = offsetof(bundle, interval_count) };

/* A channel is base + step * integer. Its `scale` holds both: the low STEP_BITS are the top of the step's float, and
 * the others the top of the base's. */
typedef struct group {
    uint32_t scales[GROUP_SIZE];
    uint16_t places[GROUP_SIZE]; /* floats into the window, never decreasing; a channel may be repeated as filling */
} group;

enum { STEP_BITS = 11 };

/* A group's widths, in this order. */
enum { WIDTH_OF_KEYS, WIDTH_OF_BENDS, BEND_COUNT = 2, WIDTH_OF_WAVES = WIDTH_OF_BENDS + BEND_COUNT };

static inline uint32_t widths_per_group(uint32_t segment_length) {
    return WIDTH_OF_WAVES + segment_length - 1;
}

/* Where a float of a joint's transform, or a track, lies in its window. */
static inline uint16_t place_of(bool of_tracks, uint32_t index, uint32_t number) {
    const uint32_t own = index % WINDOW_LANES;
    return (uint16_t)(of_tracks ? own : (own / LANES * PLANES_SHEARED + number) * LANES + own % LANES);
}

/* How many of a bundle's places lie in a pose of so many joints or tracks, which are padded to whole planes. */
static inline int64_t places_within(const bundle *of, uint32_t lanes) {
    return ((int64_t)blocks_for(lanes) * LANES - (int64_t)of->window * WINDOW_LANES) *
           (of->of_tracks ? 1 : PLANES_SHEARED);
}

/* The arrays that follow a bundle's header, as offsets from it. */
typedef struct bundle_parts {
    uint64_t times, widths, keys, details, end;
} bundle_parts;

static inline bundle_parts parts_of_bundle(const bundle *of) {
    bundle_parts parts;
    parts.times = sizeof *of + (uint64_t)of->count * sizeof(group);
    parts.widths = parts.times + (of->kind == BUNDLE_UNEVEN ? ((uint64_t)of->interval_count + 1) * sizeof(float) : 0);
    parts.keys = parts.widths + (uint64_t)of->count * widths_per_group(of->segment_length);
    parts.details = parts.keys + ((uint64_t)of->segment_count + 1) * of->key_bytes;
    parts.end = parts.details + (uint64_t)of->segment_count * of->detail_bytes;
    return parts;
}

static inline const group *groups_of(const bundle *of) {
    return (const group *)(of + 1);
}

static inline const float *constants_of(const bundle *of) {
    return (const float *)((const char *)of + CONSTANTS_HEADER);
}

static inline const uint16_t *constant_places_of(const bundle *of) {
    return (const uint16_t *)(constants_of(of) + of->count);
}

static inline bundle constants_header(bool of_tracks, uint32_t any_lane, uint16_t count) {
    return (bundle){.size = (uint32_t)(CONSTANTS_HEADER + count * sizeof(float) + (count + 1u) / 2 * sizeof(uint32_t)),
                    .kind = BUNDLE_CONSTANTS,
                    .of_tracks = of_tracks,
                    .count = count,
                    .window = (uint16_t)(any_lane / WINDOW_LANES)};
}

/* Writes one of the `count` constants of the bundle at `bytes`. */
static inline void set_constant(char *bytes, size_t count, size_t index, uint16_t where, float value) {
    memcpy(bytes + CONSTANTS_HEADER + index * sizeof value, &value, sizeof value);
    memcpy(bytes + CONSTANTS_HEADER + count * sizeof value + index * sizeof where, &where, sizeof where);
}

static inline float intervals_per_second(uint32_t count, float seconds) {
    return seconds > 1e-20f ? (float)count / seconds : 0;
}

static inline const bundle *next_bundle(const bundle *after) {
    return (const bundle *)((const char *)after + after->size);
}

typedef struct bundle_run {
    const bundle *first, *end;
} bundle_run;

/* The bundles of a page, or with -1 those that play throughout. */
static inline bundle_run bundles_of_page(const skel_clip *clip, int64_t page) {
    const clip_page *pages = ITEMS(clip_page, clip->pages);
    const char *bytes = ITEMS(char, clip->bundles);
    return (bundle_run){
        (const bundle *)(bytes + (page < 0 ? 0 : pages[page].offset)),
        (const bundle *)(bytes + (page + 1 < clip->pages.count ? pages[page + 1].offset : clip->bundles.count))};
}

static inline float step_of_scale(uint32_t scale) {
    const uint32_t bits = scale << (32 - STEP_BITS);
    float step;
    memcpy(&step, &bits, sizeof step);
    return step;
}

static inline float base_of_scale(uint32_t scale) {
    const uint32_t bits = scale >> STEP_BITS << STEP_BITS;
    float base;
    memcpy(&base, &bits, sizeof base);
    return base;
}

/* Integer `index` of a row. They are in two's complement, and packed from the lowest bit of the first byte up. */
static inline int32_t row_integer(const uint8_t *row, uint32_t width, uint32_t index) {
    uint32_t word;
    memcpy(&word, row + index * width / 8, sizeof word);
    const uint32_t sign = 1u << width >> 1, bits = word >> index * width % 8 & ((1u << width) - 1);
    return (int32_t)(bits ^ sign) - (int32_t)sign;
}

#endif
