/* Gathers channels into clips. */
#include "collada/reader.h"

#include <math.h>

/* Adds the channels of an <animation> and of all those nested in it. */
static void add_animation(reader *r, const element *animation, void *context) {
    doc_clip *clip = context;
    for (const element *each = animation; each; each = next_within(animation, each)) {
        if (!is_tag(each, "channel")) continue;
        const doc_channel *channel = map_get(&r->channels, each, NULL);
        if (!channel) channel = map_add(r->ld, &r->channels, each, NULL, read_channel(r, each));
        if (!channel) continue;
        LIST_ADD(r->ld, clip->channels, channel);
        clip->start = fminf(clip->start, channel->curve.times[0]);
        clip->end = fmaxf(clip->end, channel->curve.times[channel->curve.key_count - 1]);
        load_tick(r->ld, 100);
    }
}

static void add_named_clip(reader *r, const element *of, void *context) {
    (void)context;
    doc_clip clip = {.name = name_of(of), .end = -INFINITY, .place = place_of(of)};
    if (!*clip.name) clip.name = load_format(r->ld, "%zu", r->doc->clips.count);
    FOR_CHILDREN (each, of, "instance_animation") add_animation(r, follow(r, each, "url", "animation"), &clip);

    clip.start = float_or(attribute_of(of, "start"), 0);
    const float last_key = fmaxf(clip.end, clip.start);
    clip.end = float_or(attribute_of(of, "end"), last_key);
    if (!(fabsf(clip.start) < LATEST_TIME && fabsf(clip.end) < LATEST_TIME))
        load_fail(r->ld, SKEL_ERROR_DATA, clip.place,
                  "<animation_clip> \"%s\" starts or ends more than 10^9 seconds from 0", clip.name);
    if (clip.end < clip.start) {
        load_warn(r->ld, SKEL_WARNING_VALUE, clip.place,
                  "<animation_clip> \"%s\" ends before it starts; it runs to its last key", clip.name);
        clip.end = last_key;
    }
    LIST_ADD(r->ld, r->doc->clips, clip);
}

void read_clips(reader *r, const char *default_name) {
    for_each_in_library(r, "library_animation_clips", "animation_clip", add_named_clip, NULL);
    if (r->doc->clips.count) return;
    doc_clip clip = {.name = default_name, .start = INFINITY, .end = -INFINITY, .place = {r->doc->path, 0}};
    for_each_in_library(r, "library_animations", "animation", add_animation, &clip);
    if (clip.channels.count) LIST_ADD(r->ld, r->doc->clips, clip);
}
