/* Reads a <channel>: finds the numbers that it drives, and puts its curve into their unit and axes. */
#include "collada/reader.h"

#include "evaluate/stack.h"

#include <stdlib.h>

enum { WHOLE = -1, NO_SUCH_NUMBER = -2 };

/* An id may have this many slashes in it. */
enum { MOST_SLASHES = 16 };

/* Follows "id/sid/sid". Exporters make ids of names, slashes and all, so the longest id that fits is tried first. */
static const element *element_at(reader *r, const element *channel, const char *path) {
    const char *ends[MOST_SLASHES];
    size_t count = 0;
    for (const char *end = strchr(path, '/'); end && *end && count < MOST_SLASHES;)
        ends[count++] = end += 1 + strcspn(end + 1, "/");
    while (count--) {
        const element *found =
            find_id(channel->file, load_string(r->ld, path, (size_t)(ends[count] - path)), NULL, "node");
        for (const char *step = ends[count]; found && *step; step += 1 + strcspn(step + 1, "/"))
            found = find_sid(r, found, load_string(r->ld, step + 1, strcspn(step + 1, "/")));
        if (found) return found;
    }
    return find_sid_path(r, channel, path);
}

/* A sid is looked for all the way down. But exporters give every node the same few, and start a channel with the id of
 * the node that it is for, so one of those in a node below `scope` is not what the channel means. */
static bool is_of_another_node(const element *of, const element *scope) {
    static const char *const usual[] = {"transform", "matrix",    "translate",  "translation", "location", "scale",
                                        "rotate",    "rotation",  "rotateX",    "rotateY",     "rotateZ",  "rotationX",
                                        "rotationY", "rotationZ", "visibility", NULL};
    if (word_index(attribute_of(of, "sid"), usual, SKEL_NONE) == SKEL_NONE) return false;
    while (of && of != scope && !is_tag(of, "node")) of = of->parent;
    return of != scope && attribute_of(of, "id");
}

static target target_of(reader *r, const element *found) {
    /* A parameter stands for the numbers inside it, and an array for its source. */
    const target *known = found ? map_get(&r->targets, found, NULL) : NULL;
    if (!known && found && is_tag(found->parent, "source")) known = map_get(&r->targets, found->parent, NULL);
    for (const element *each = is_tag(found, "newparam") || is_tag(found, "setparam") ? found->first_child : NULL;
         each && !known; each = each->next)
        known = map_get(&r->targets, each, NULL);
    return known ? *known : (target){0};
}

/* What a path addresses, or a target with no value. `is_whole` says that no selector followed it. */
static target target_at(reader *r, const element *channel, const char *path, bool is_whole) {
    const char *last_step = strrchr(path, '/');
    const element *found = element_at(r, channel, path),
                  *scope =
                      last_step ? element_at(r, channel, load_string(r->ld, path, (size_t)(last_step - path))) : NULL;
    scene_node *node = is_tag(scope, "node") ? map_get(&r->scene_nodes, scope, NULL) : NULL;
    const target known = target_of(r, node && is_of_another_node(found, scope) ? NULL : found);
    if (known.value || !node || !node->copies.count) return known;

    /* Exporters animate these whether or not they have written such an element. */
    if (same_text(last_step, "/visibility")) return (target){visibility_of(r, node), node->convention};
    if (is_whole && (same_text(last_step, "/transform") || same_text(last_step, "/matrix")))
        return (target){whole_transform_of(r, node), node->convention};
    return known;
}

static long member_index(const char *member, value_kind kind) {
    static const char *const members[] = {"X", "Y", "Z", "W", "R", "G", "B", "A", "S", "T", "P", "Q", "U", "V", NULL};
    static const char *const angle[] = {"ANGLE", NULL};
    if (word_index(member, angle, SKEL_NONE) == 0) return kind == VALUE_SKEW ? 0 : 3;
    const int found = word_index(member, members, SKEL_NONE);
    return found == SKEL_NONE ? NO_SUCH_NUMBER : found % 4;
}

/* "(i)" counts in written order. "(i)(j)" is column i and row j, as the files that exist have it. */
static long subscript_index(const char *text) {
    char *end;
    const long first = strtol(text + 1, &end, 10);
    if (end == text + 1 || first < 0 || *end != ')') return NO_SUCH_NUMBER;
    if (!end[1]) return first;
    const long second = end[1] == '(' ? strtol(end + 2, &end, 10) : -1;
    return first < 4 && second >= 0 && second < 4 && same_text(end, ")") ? first + 4 * second : NO_SUCH_NUMBER;
}

/* Ids and sids may hold dots and brackets, so the path is tried whole before a selector is split off. */
static target find_target(reader *r, const element *channel, const char *path, long *index) {
    *index = WHOLE;
    target found = target_at(r, channel, path, true);
    if (found.value) return found;

    const char *step = strrchr(path, '/') ? strrchr(path, '/') : path, *selector = strrchr(step, '.');
    if (path[strlen(path) - 1] == ')') {
        selector = strrchr(step, '(');
        if (selector && selector > step && selector[-1] == ')') do
                selector--;
            while (selector > step && *selector != '(');
    }
    if (!selector) return found;
    found = target_at(r, channel, load_string(r->ld, path, (size_t)(selector - path)), false);
    if (!found.value) return found;
    *index = *selector == '.' ? member_index(selector + 1, found.value->kind) : subscript_index(selector);
    return *index >= 0 && *index < found.value->count ? found : (target){0};
}

/* Scales a curve's numbers to metres, and moves them to where the target's axes have them. */
static void convert(doc_channel *channel, convention written, skel_axis target_up) {
    const value_kind kind = channel->target->kind;
    curve *keys = &channel->curve;
    const bool can_turn = written.up != target_up && (keys->size == 1 || keys->size == channel->target->count);
    if (kind == VALUE_NUMBERS || (written.meter == 1 && !can_turn)) return;

    const skel_matrix axes = can_turn ? axes_between(written.up, target_up) : skel_matrix_identity();
    uint32_t places[MOST_TRANSFORM_NUMBERS] = {0};
    float factors[MOST_TRANSFORM_NUMBERS];
    for (uint32_t i = 0; i < keys->size; i++) {
        places[i] = turned_index(kind, channel->first + i, &axes, &factors[i]);
        factors[i] *= unit_factor(kind, channel->first + i, written.meter);
    }
    if (keys->size == 1) channel->first = places[0];
    if (!can_turn && !keys->handles) {
        for (uint32_t i = 0; i < keys->size; i++)
            for (size_t at = i; factors[i] != 1 && at < (size_t)keys->key_count * keys->size; at += keys->size)
                keys->values[at] *= factors[i];
        return;
    }

    for (size_t row = 0; row < (size_t)keys->key_count * keys->size; row += keys->size) {
        float values[MOST_TRANSFORM_NUMBERS];
        memcpy(values, keys->values + row, keys->size * sizeof *values);
        for (uint32_t i = 0; i < keys->size; i++)
            keys->values[row + places[i] - channel->first] = values[i] * factors[i];
        if (!keys->handles) continue;
        handles inner[MOST_TRANSFORM_NUMBERS];
        memcpy(inner, keys->handles + row, keys->size * sizeof *inner);
        for (uint32_t i = 0; i < keys->size; i++)
            keys->handles[row + places[i] - channel->first] = (handles){
                inner[i].out_time, inner[i].out_value * factors[i], inner[i].in_time, inner[i].in_value * factors[i]};
    }
}

const doc_channel *read_channel(reader *r, const element *of) {
    const char *path = attribute_of(of, "target");
    long index = WHOLE;
    const target found = path ? find_target(r, of, path + (path[0] == '#' && path[1]), &index) : (target){0};
    if (!found.value) {
        load_warn(r->ld, SKEL_WARNING_CHANNEL, place_of(of),
                  "<channel> drives nothing: \"%s\" is not among what the scene plays", path ? path : "");
        return NULL;
    }
    doc_channel channel = {.target = found.value, .first = index == WHOLE ? 0 : (uint32_t)index, .place = place_of(of)};
    const element *sampler = follow(r, of, "source", "sampler"), *output;
    if (!sampler || !read_sampler(r, sampler, index == WHOLE ? found.value->count : 1, &channel.curve, &output))
        return NULL;

    const value_kind kind = found.value->kind;
    const uint32_t size = channel.curve.size;
    if (index == WHOLE && kind == VALUE_ROTATE && size == 1) {
        channel.first = 3; /* the angle alone, with ".ANGLE" left out */
    } else if (index == WHOLE && kind != VALUE_NUMBERS && size < (kind == VALUE_MATRIX ? 12 : found.value->count)) {
        load_warn(r->ld, SKEL_WARNING_CHANNEL, place_of(of),
                  "<channel> is skipped: \"%s\" needs %u numbers a key, not %u", path, found.value->count, size);
        return NULL;
    }
    convert(&channel, convention_of(r, output, &found.convention), found.convention.up);
    found.value->is_driven = true;
    return load_copy(r->ld, &channel, 1, sizeof channel);
}

/* A channel that holds a transform at the identity. */
static const doc_channel *cancelling(reader *r, const doc_value *value, place where) {
    static const float identities[][MOST_TRANSFORM_NUMBERS] = {[VALUE_ROTATE] = {1, 0, 0, 0},
                                                               [VALUE_SCALE] = {1, 1, 1},
                                                               [VALUE_MATRIX] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                                                               [VALUE_LOOKAT] = {0, 0, 0, 0, 0, -1, 0, 1, 0},
                                                               [VALUE_SKEW] = {0, 1, 0, 0, 0, 1, 0}};
    const doc_channel made = {value, 0, curve_create(r->ld, 1, value->count, false), where};
    made.curve.times[0] = 0;
    memcpy(made.curve.values, identities[value->kind], value->count * sizeof(float));
    ((doc_value *)value)->is_driven = true;
    return load_copy(r->ld, &made, 1, sizeof made);
}

void cancel_replaced_transforms(reader *r, doc_clip *clip) {
    for (size_t i = 0, count = clip->channels.count; i < count; i++) {
        const doc_channel *keyed = clip->channels.items[i];
        const scene_node *node = map_get(&r->nodes_by_whole_transform, keyed->target, NULL);
        for (size_t own = 0; node && own + 1 < node->stack.count; own++) {
            const doc_channel *added = cancelling(r, node->stack.values[own], keyed->place);
            LIST_ADD(r->ld, clip->channels, added);
        }
    }
}
