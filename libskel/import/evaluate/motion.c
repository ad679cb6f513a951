#include "evaluate/motion.h"

#include "evaluate/factor.h"
#include "evaluate/stack.h"
#include "maths.h"

struct motion {
    LIST(factor) factors;
    motion *scale_to_cancel; /* the parent's, or NULL */
    break_list breaks;
    bool is_straight, is_mirrored;
    unsigned moving_parts;

    /* Mostly each factor has parts of its own, in their order, and nothing need be multiplied. `fixed` then has the
     * parts that stay, and `factors` are those that change. */
    bool is_in_parts;
    skel_transform fixed;

    /* For a track, which has no factors. */
    live_channel channel;
    uint32_t index;
    float factor;
};

/* The channel that counts for each number of a value, or NULL. */
typedef const doc_channel *driver;

playback playback_of(load *ld, const document *doc, const doc_clip *clip) {
    playback play = {.ld = ld, .doc = doc, .clip = clip};
    for (size_t i = 0; i < clip->channels.count; i++) {
        const doc_channel *channel = clip->channels.items[i];
        void **slot = map_slot(ld, &play.channels, channel->target, NULL);
        if (!*slot) *slot = NEW(ld, driver, channel->target->count);
        driver *drivers = (driver *)*slot + channel->first;
        if (drivers[0] && drivers[0] != channel)
            load_warn(ld, SKEL_WARNING_CHANNEL, drivers[0]->place,
                      "a channel is overridden in clip \"%s\" by a later one with the same target", clip->name);
        for (uint32_t number = 0; number < channel->curve.size; number++) drivers[number] = channel;
    }
    return play;
}

static driver *drivers_of(const playback *play, const doc_value *value) {
    return value->is_driven ? map_get(&play->channels, value, NULL) : NULL;
}

const doc_channel *playback_channel(const playback *play, const doc_value *value, uint32_t number) {
    driver *drivers = drivers_of(play, value);
    return drivers ? drivers[number] : NULL;
}

static live_channel bring_to_life(const playback *play, const doc_channel *channel) {
    return (live_channel){.curve = curve_unroll(play->ld, &channel->curve, play->clip->start, play->clip->end),
                          .first = channel->first,
                          .place = channel->place};
}

/* A channel drives a whole value or one number, so a whole one goes first and the others then overwrite it. */
static live_value live_value_of(const playback *play, const doc_value *value) {
    driver *drivers = drivers_of(play, value), whole = NULL, found[MOST_TRANSFORM_NUMBERS + 1];
    size_t count = 0;
    for (uint32_t i = 0; drivers && i < value->count; i++)
        if (drivers[i] && drivers[i]->curve.size > 1) whole = drivers[i];
    if (whole) found[count++] = whole;
    for (uint32_t i = 0; drivers && i < value->count; i++)
        if (drivers[i] && drivers[i] != whole) found[count++] = drivers[i];

    live_value live = {.value = value, .channels = NEW_RAW(play->ld, live_channel, count), .channel_count = count};
    for (size_t i = 0; i < count; i++) live.channels[i] = bring_to_life(play, found[i]);
    return live;
}

static void add_factor(load *ld, motion *to, const factor *next) {
    const size_t count = to->factors.count;
    if (count && !to->factors.items[count - 1].value_count && !next->value_count)
        transform_append(&to->factors.items[count - 1].fixed, &next->fixed);
    else if (!count || next->value_count || !transform_is_identity(&next->fixed))
        LIST_ADD(ld, to->factors, *next);
}

/* A product of straight factors is straight if it keeps the order translate, rotate, scale: nothing may translate
 * after a changing rotation or scale, only one factor may turn and one scale, and nothing turns after uneven scale. */
static bool product_is_straight(const motion *of) {
    bool turning = false, scaling = false, uneven = false;
    FOR_LIST (const factor, each, of->factors) {
        const bool is_fixed = !each->value_count;
        const value_kind kind = is_fixed ? VALUE_NUMBERS : each->values[0].value->kind;
        const bool turns = kind == VALUE_ROTATE || kind == VALUE_QUATERNION || kind == VALUE_MATRIX;
        const bool scales = kind == VALUE_SCALE || kind == VALUE_MATRIX;
        const bool translates =
            is_fixed ? !glm_vec3_eq(in(each->fixed.translation), 0) : kind == VALUE_MATRIX || !(turns || scales);
        const bool rotates =
            turns || (is_fixed && !(glm_vec3_eq(in(each->fixed.rotation), 0) && glm_vec3_eq(in(each->fixed.shear), 0)));
        if (!each->is_straight || (translates && (turning || scaling)) || (turns && turning) || (scales && scaling) ||
            (rotates && uneven))
            return false;
        turning |= turns;
        scaling |= scales;
        uneven |= scales || (is_fixed && !transform_is_even(&each->fixed));
    }
    return true;
}

static bool are_in_parts(const motion *of) {
    unsigned earlier = 0;
    FOR_LIST (const factor, each, of->factors) {
        const unsigned parts = factor_parts(each), first_part = parts & (~parts + 1);
        if (parts && (first_part <= earlier || (each->value_count && parts != first_part))) return false;
        earlier |= parts;
    }
    return true;
}

static void split_into_parts(motion *of) {
    size_t kept = 0;
    of->fixed = skel_transform_identity();
    of->moving_parts = 0;
    FOR_LIST (const factor, each, of->factors) {
        if (each->value_count) {
            of->moving_parts |= factor_parts(each);
            of->factors.items[kept++] = *each;
        } else {
            transform_append(&of->fixed, &each->fixed);
        }
    }
    of->factors.count = kept;
}

static motion *motion_of_stack(playback *play, const doc_stack *stack) {
    load *ld = play->ld;
    motion *made = NEW(ld, motion, 1);
    LIST_RESERVE(ld, made->factors, 1);
    live_value *values = NEW_RAW(ld, live_value, stack->count);
    for (size_t i = 0; i < stack->count; i++) values[i] = live_value_of(play, stack->values[i]);
    for (size_t first = 0, end; first < stack->count; first = end) {
        for (end = first + 1; end < stack->count; end++)
            if (stack->values[first]->kind != VALUE_ROTATE || stack->values[end]->kind != VALUE_ROTATE) break;
        factor next = factor_create(ld, values + first, end - first, play->clip->start, play->clip->end, &made->breaks);
        add_factor(ld, made, &next);
    }
    if (!stack->count) add_factor(ld, made, &(factor){.fixed = skel_transform_identity(), .is_straight = true});
    made->is_straight = product_is_straight(made);
    made->moving_parts = ALL_PARTS;
    made->is_in_parts = are_in_parts(made);
    if (made->is_in_parts) split_into_parts(made);
    return made;
}

static bool drives(const playback *play, const doc_stack *stack) {
    for (size_t i = 0; stack && i < stack->count; i++)
        if (drivers_of(play, stack->values[i])) return true;
    return false;
}

motion *motion_of_node(playback *play, size_t node) {
    const doc_stack *stack = clip_stack(play->doc, play->clip, node);
    if (!drives(play, stack) && !drives(play, stack->cancel_scale_of)) return NULL;
    motion *made = motion_of_stack(play, stack);
    made->is_mirrored = play->doc->is_left_handed;
    if (stack->cancel_scale_of) {
        made->scale_to_cancel = motion_of_stack(play, stack->cancel_scale_of);
        made->is_straight = false;
        made->moving_parts = ALL_PARTS;
        breaks_merge(play->ld, &made->breaks, &made->scale_to_cancel->breaks);
    }
    return made;
}

motion *motion_of_track(playback *play, size_t track) {
    const doc_track *source = clip_track(play->doc, play->clip, track);
    driver *drivers = drivers_of(play, source->value);
    if (!drivers || !drivers[source->index]) return NULL;
    motion *made = NEW(play->ld, motion, 1);
    made->channel = bring_to_life(play, drivers[source->index]);
    made->index = source->index - made->channel.first;
    made->factor = source->factor;
    made->moving_parts = PART_TRANSLATION;
    made->is_straight = !made->channel.curve.handles;
    breaks_add_keys(play->ld, &made->breaks, &made->channel.curve, play->clip->start, play->clip->end);
    return made;
}

static inline void write_product(motion *of, moment when, skel_transform *out) {
    if (of->is_in_parts) {
        *out = of->fixed;
        FOR_LIST (factor, each, of->factors) factor_write_part(each, when, out);
        return;
    }
    *out = factor_at(&of->factors.items[0], when);
    for (size_t i = 1; i < of->factors.count; i++) {
        const skel_transform next = factor_at(&of->factors.items[i], when);
        transform_append(out, &next);
    }
}

void motion_write(motion *of, moment when, skel_transform *out) {
    if (of->channel.curve.key_count) {
        *out = skel_transform_identity();
        out->translation[0] = (float)(of->factor * channel_value(&of->channel, when, of->index));
        return;
    }
    write_product(of, when, out);
    if (of->scale_to_cancel) {
        skel_transform parent;
        write_product(of->scale_to_cancel, when, &parent);
        transform_cancel_scale(out, &parent);
    }
    if (of->is_mirrored) transform_mirror(out);
}

unsigned motion_parts(const motion *of) {
    return of->moving_parts;
}

const break_list *motion_breaks(const motion *of) {
    return &of->breaks;
}

bool motion_is_straight(const motion *of) {
    return of->is_straight;
}
