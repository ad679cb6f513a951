/* Gathers channels into clips: those that the file names, and then the takes among the animations that are in none. */
#include "collada/reader.h"

#include <math.h>

/* Takes are looked for this many levels of <animation> down. */
enum { DEEPEST_TAKE = 3 };

/* A <channel>, which is read once however many clips have it. */
typedef struct known_channel {
    const doc_channel *channel; /* NULL if it drives nothing */
    const char *numbers;        /* says which of its target's it drives */
    bool is_in_clip;
} known_channel;

/* Channels that play together. */
typedef struct group {
    const element *animation;
    LIST(known_channel *) channels;
    size_t take;
} group;

typedef LIST(group) group_list;

/* Those of an <animation>, and with `is_deep` also of all that are nested in it. */
static group group_of(reader *r, const element *animation, bool is_deep) {
    group found = {.animation = animation};
    for (const element *each = first_child(animation); each;
         each = is_deep ? next_within(animation, each) : each->next) {
        if (!is_tag(each, "channel")) continue;
        known_channel *known = map_get(&r->channels, each, NULL);
        if (!known) {
            known = map_add(r->ld, &r->channels, each, NULL, NEW(r->ld, known_channel, 1));
            known->channel = read_channel(r, each);
            if (known->channel)
                known->numbers = load_format(r->ld, "%u+%u", known->channel->first, known->channel->curve.size);
        }
        if (known->channel) LIST_ADD(r->ld, found.channels, known);
        load_tick(r->ld, 100);
    }
    return found;
}

static void add_group(reader *r, doc_clip *clip, const group *added) {
    for (size_t i = 0; i < added->channels.count; i++) {
        added->channels.items[i]->is_in_clip = true;
        LIST_ADD(r->ld, clip->channels, added->channels.items[i]->channel);
    }
}

typedef struct time_span {
    double first, last;
} time_span;

static time_span span_of_keys(const doc_clip *clip) {
    time_span keyed = {INFINITY, -INFINITY};
    for (size_t i = 0; i < clip->channels.count; i++) {
        const curve *keys = &clip->channels.items[i]->curve;
        keyed.first = fmin(keyed.first, clip_key_time(clip, keys, 0));
        keyed.last = fmax(keyed.last, clip_key_time(clip, keys, keys->key_count - 1));
    }
    return keyed;
}

static void add_clip(reader *r, doc_clip *clip, time_span played) {
    cancel_replaced_transforms(r, clip);
    clip_set_span(r->ld, clip, played.first, played.last);
    LIST_ADD(r->ld, r->doc->clips, *clip);
}

/* ---- <animation_clip> ---- */

static void add_named_clip(reader *r, const element *of, void *context) {
    (void)context;
    doc_clip clip = {.name = name_of(of), .extras = extras_of(r, of), .place = place_of(of)};
    if (!*clip.name) clip.name = load_format(r->ld, "%zu", r->doc->clips.count);
    FOR_CHILDREN (each, of, "instance_animation") {
        group added = group_of(r, follow(r, each, "url", "animation"), true);
        add_group(r, &clip, &added);
        LIST_RELEASE(r->ld, added.channels);
    }
    /* A clip with no start starts at 0, unless it would then wait for hours of time code. */
    const time_span keyed = span_of_keys(&clip);
    const double start =
        double_or(attribute_of(of, "start"), isfinite(keyed.first) && keyed.first >= LATE_TIME ? keyed.first : 0);
    const double last_key = fmax(keyed.last, start);
    double end = double_or(attribute_of(of, "end"), last_key);
    if (!(fabs(start) < LATEST_TIME && fabs(end) < LATEST_TIME))
        load_fail(r->ld, SKEL_ERROR_DATA, clip.place,
                  "<animation_clip> \"%s\" starts or ends more than 10^9 seconds from 0", clip.name);
    if (end < start) {
        load_warn(r->ld, SKEL_WARNING_VALUE, clip.place,
                  "<animation_clip> \"%s\" ends before it starts; it runs to its last key", clip.name);
        end = last_key;
    }
    add_clip(r, &clip, (time_span){start, end});
}

/* ---- Takes ---- */

/* Whether two of its channels drive the same numbers. */
static bool has_rivals(load *ld, const group *of) {
    const scratch_mark begun = load_begin_scratch(ld);
    map driven = {0};
    bool is_found = false;
    for (size_t i = 0; i < of->channels.count && !is_found; i++) {
        const known_channel *each = of->channels.items[i];
        is_found = map_add(ld, &driven, each->channel->target, each->numbers, each) != each;
    }
    load_end_scratch(ld, begun, NULL, 0);
    return is_found;
}

static group unclipped_group_of(reader *r, const element *animation, bool is_deep) {
    group found = group_of(r, animation, is_deep);
    size_t kept = 0;
    for (size_t i = 0; i < found.channels.count; i++)
        if (!found.channels.items[i]->is_in_clip) found.channels.items[kept++] = found.channels.items[i];
    found.channels.count = kept;
    return found;
}

/* An <animation> is one group, unless it cannot be played as one. */
static void find_groups(reader *r, const element *animation, int depth, group_list *groups) {
    group found = unclipped_group_of(r, animation, true);
    const bool holds_takes = depth < DEEPEST_TAKE && child(animation, "animation") && has_rivals(r->ld, &found);
    if (holds_takes) found = unclipped_group_of(r, animation, false);
    if (found.channels.count) LIST_ADD(r->ld, *groups, found);
    FOR_CHILDREN (each, holds_takes ? animation : NULL, "animation") find_groups(r, each, depth + 1, groups);
}

static void find_top_groups(reader *r, const element *animation, void *groups) {
    find_groups(r, animation, 0, groups);
}

/* Exporters write either a group for each take, or one for each joint or channel of each take. So a group joins the
 * first take after those that drive any of its numbers. If most groups then need a take of their own and all have
 * names, the rest are takes too, which happen to move other joints. Returns the number of takes. */
static size_t assign_takes(load *ld, group_list *groups) {
    map last_drivers = {0};
    size_t count = 0;
    bool all_are_named = true;
    FOR_LIST (group, each, *groups) {
        for (size_t i = 0; i < each->channels.count; i++) {
            const known_channel *own = each->channels.items[i];
            void **slot = map_slot(ld, &last_drivers, own->channel->target, own->numbers);
            const group *rival = *slot;
            if (rival && rival != each && rival->take >= each->take) each->take = rival->take + 1;
            *slot = each;
        }
        if (each->take >= count) count = each->take + 1;
        all_are_named &= attribute_of(each->animation, "name") != NULL;
    }
    if (count < 2 || 2 * count <= groups->count || !all_are_named) return count;
    for (size_t i = 0; i < groups->count; i++) groups->items[i].take = i;
    return groups->count;
}

/* A take is named after its <animation> if it has just one and the file has other clips, and else after the file. */
static void add_takes(reader *r, const char *file_name) {
    group_list groups = {0};
    for_each_in_library(r, "library_animations", "animation", find_top_groups, &groups);
    const size_t count = assign_takes(r->ld, &groups), earlier = r->doc->clips.count;
    doc_clip *takes = NEW(r->ld, doc_clip, count);
    FOR_LIST (const group, each, groups) {
        doc_clip *take = &takes[each->take];
        const bool is_alone = !take->channels.count && earlier + count > 1;
        take->name = is_alone ? name_of(each->animation) : "";
        take->place = is_alone ? place_of(each->animation) : (place){r->doc->path, 0};
        add_group(r, take, each);
    }
    for (size_t i = 0; i < count; i++) {
        if (!*takes[i].name) takes[i].name = i ? load_format(r->ld, "%s-%zu", file_name, earlier + i) : file_name;
        add_clip(r, &takes[i], span_of_keys(&takes[i]));
    }
}

void read_clips(reader *r, const char *default_name) {
    for_each_in_library(r, "library_animation_clips", "animation_clip", add_named_clip, NULL);
    add_takes(r, default_name);
}
