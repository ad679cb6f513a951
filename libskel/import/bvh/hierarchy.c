/* Reads the joints, with their offsets and the channels that they list. */
#include "bvh/reader.h"

#include "load/numbers.h"

#include <math.h>

static const struct channel_name {
    const char *word;
    value_kind kind;
} channel_names[] = {{"position", VALUE_TRANSLATE},
                     {"translation", VALUE_TRANSLATE},
                     {"rotation", VALUE_ROTATE},
                     {"scale", VALUE_SCALE}};

/* Each axis of each kind, once. */
enum { MOST_CHANNELS = 9 };

static bvh_channel take_channel(bvh_reader *r) {
    static const char *const axes[] = {"x", "y", "z"};
    skip_space(r);
    char *const start = r->next;
    for (uint32_t axis = 0; axis < 3 && r->next == start; axis++) {
        if (!take_words(r, axes[axis])) continue;
        for (size_t i = 0; i < COUNT_OF(channel_names) && !is_space(*r->next); i++)
            if (take_words(r, channel_names[i].word)) return (bvh_channel){channel_names[i].kind, axis, NULL};
    }
    r->next = start;
    fail_expecting(r, "a channel, such as Xposition or Zrotation");
}

static void read_channels(bvh_reader *r, bvh_joint *joint) {
    const double count = take_number(r, "the number of channels");
    if (count < 0 || count > MOST_CHANNELS || count != floor(count))
        load_fail(r->ld, SKEL_ERROR_DATA, place_here(r), "joint \"%s\" claims %g channels, but can have from 0 to %d",
                  joint->name, count, MOST_CHANNELS);
    if (joint->channel_count)
        load_fail(r->ld, SKEL_ERROR_DATA, place_here(r), "joint \"%s\" lists its CHANNELS twice", joint->name);
    joint->first_channel = r->channels.count;
    joint->channel_count = (size_t)count;
    for (size_t i = 0; i < joint->channel_count; i++) {
        const bvh_channel channel = take_channel(r);
        LIST_ADD(r->ld, r->channels, channel);
    }
}

/* The rest of the line, since a name may have spaces. */
static const char *take_name(bvh_reader *r) {
    const char *start = r->next + strspn(r->next, " \t");
    r->next += strcspn(r->next, "{\r\n");
    const char *end = r->next;
    while (end > start && is_space(end[-1])) end--;
    return load_string(r->ld, start, (size_t)(end - start));
}

/* Returns the new joint. */
static int32_t open_joint(bvh_reader *r, int32_t parent, bool is_end_site) {
    if (r->joints.count == MOST_NODES)
        load_fail(r->ld, SKEL_ERROR_LIMIT, place_here(r), "the skeleton is past the limit of a million joints");
    bvh_joint joint = {.name = take_name(r), .parent = parent, .line = r->line};
    if (is_end_site) joint.name = load_format(r->ld, "%.200s_End", r->joints.items[parent].name);
    if (!*joint.name) joint.name = load_format(r->ld, "%zu", r->joints.count);
    if (!take_words(r, "{")) fail_expecting(r, "{");
    LIST_ADD(r->ld, r->joints, joint);
    load_tick(r->ld, 200);
    return (int32_t)r->joints.count - 1;
}

/* Reads one statement within a joint's braces, and returns the joint that is then open. */
static int32_t read_statement(bvh_reader *r, int32_t open) {
    if (take_words(r, "joint")) return open_joint(r, open, false);
    if (take_words(r, "end")) return open_joint(r, open, true);
    bvh_joint *joint = &r->joints.items[open];
    if (take_words(r, "}")) return joint->parent;
    if (take_words(r, "channels"))
        read_channels(r, joint);
    else if (take_words(r, "offset"))
        for (int axis = 0; axis < 3; axis++)
            joint->offset[axis] = (float)take_number(r, "the three numbers of an OFFSET");
    else
        fail_expecting(r, "OFFSET, CHANNELS, JOINT, End Site or }");
    return open;
}

void read_hierarchy(bvh_reader *r) {
    if (!take_words(r, "hierarchy")) fail_expecting(r, "HIERARCHY");
    while (take_words(r, "root"))
        for (int32_t open = open_joint(r, SKEL_NONE, false); open != SKEL_NONE;) open = read_statement(r, open);
    if (!r->joints.count) fail_expecting(r, "ROOT");
    if (!take_words(r, "motion") && *r->next) fail_expecting(r, "MOTION");
}
