/* How the file's stacks, layers and curves become the channels of clips. */
#ifndef SKEL_FBX_ANIMATION_H
#define SKEL_FBX_ANIMATION_H

#include "evaluate/breaks.h"
#include "fbx/reader.h"

/* A property of one to three numbers. */
typedef struct property {
    const object *owner;
    const char *name;
    int count;
    float rest[3];
    value_kind kind;     /* layers combine VALUE_ROTATE and VALUE_SCALE in ways of their own */
    const uint8_t *axes; /* of VALUE_ROTATE, in the order in which they apply */
} property;

/* What a property does in one clip, in the file's units. A curve without keys leaves its number at rest. */
typedef struct take {
    size_t clip;
    curve numbers[3];
    curve quaternion; /* of a rotation that has several layers; its numbers are then 0 */
    place place;
} take;

typedef LIST(take) take_list;

/* ---- stacks.c ---- */

typedef enum blend_mode { BLEND_ADD, BLEND_REPLACE, BLEND_OVER } blend_mode;

/* A layer, as one stack has it. */
typedef struct layer {
    size_t clip;
    blend_mode mode;
    bool composes_rotations, composes_scales; /* or else they go number by number */
    float weight;                             /* in percent */
    object *weight_node;                      /* the curve node that animates it, or NULL */
} layer;

typedef struct layer_input {
    const layer *layer;
    object *curve_node;
} layer_input;

/* By clip, and then from the lowest layer up. */
typedef LIST(layer_input) input_list;

/* Adds a clip without channels for each stack, and notes which properties its layers animate. */
void read_stacks(fbx_reader *r);

/* ---- keys.c and extrapolation.c ---- */

key_times times_of_curve(fbx_reader *r, const object *of, double origin);

/* A curve object, with its extrapolation written out for the length of a clip. It may have no keys. */
curve curve_in_clip(fbx_reader *r, object *of, const doc_clip *clip);

/* Its own keys alone. */
const curve *keys_of(fbx_reader *r, object *of, double origin);

curve constant_curve(load *ld, float number);

/* ---- layers.c ---- */

/* One for each clip that animates the property. */
take_list takes_of(fbx_reader *r, const property *of);

/* ---- fit.c ---- */

/* Numbers that depend on time in a way that a document has no curve for. */
typedef struct time_function {
    uint32_t size;
    bool is_quaternion;
    void (*at)(void *context, moment when, float *out);
    void *context;
    break_list breaks; /* it is smooth between these */
} time_function;

/* Linear keys that follow it through a clip, to 1/100,000 of its size or of 1. */
curve curve_fit(load *ld, const time_function *of, const doc_clip *clip);

/* A curve of one number at any moment. */
float curve_number_at(const curve *keys, moment when);

/* ---- channels.c ---- */

/* Reads the property's numbers into `rest`, which holds their defaults, and returns what clips do with them. */
take_list read_property(fbx_reader *r, property *of);

/* Makes a take's curve, times a factor, drive a value from its number `first` on. */
void drive(fbx_reader *r, const take *from, const curve *keys, float factor, doc_value *target, uint32_t first);

/* The struct whose floats some tracks drive. */
typedef struct track_owner {
    skel_track_kind kind;
    int index;
    const char *name;
    const void *fields; /* NULL if there is no such struct */
    const object *object;
} track_owner;

/* Sets `count` floats to a property times a factor, unless the object lacks it, and gives each a track. Returns whether
 * a clip drives those. */
bool read_tracks(fbx_reader *r, const track_owner *of, const char *property_name, float *field, int count, float factor,
                 const char *track_name);

/* A function from the one number of a property to some numbers of a document. */
typedef struct mapping {
    uint32_t size;
    void (*apply)(const void *context, float number, float *out);
    const void *context;
} mapping;

/* The value that follows a property through a mapping. */
const doc_value *mapped_value(fbx_reader *r, property *from, mapping through);

#endif
