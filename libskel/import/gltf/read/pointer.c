/* Finds what the channels of KHR_animation_pointer drive, and makes tracks of what is not a node's transform. */
#include "gltf/read/reader.h"

#include "maths.h"

#include <stdlib.h>

/* A pointer that some channel has. */
typedef struct pointed {
    const char *path; /* from its owner */
    item output;      /* the accessor of one such channel */
    channel_target target;
    const char *fault;
    struct pointed *next; /* of the same owner */
} pointed;

/* The number that follows `list` and a slash, or SIZE_MAX. `rest` gets what follows the number and another slash. */
static size_t index_after(const char *pointer, const char *list, const char **rest) {
    const size_t length = strlen(list);
    if (strncmp(pointer, list, length) != 0 || pointer[length] != '/') return SIZE_MAX;
    const char *digits = pointer + length + 1;
    const size_t count = strspn(digits, "0123456789");
    if (!count || count > 9 || (digits[count] && digits[count] != '/')) return SIZE_MAX;
    *rest = digits + count + (digits[count] == '/');
    return strtoul(digits, NULL, 10);
}

/* ---- Listing the pointers ---- */

/* Each goes under its own text, and in a chain under its owner's JSON. */
static void list_pointer(gltf_reader *r, const char *pointer, item sampler) {
    static const struct {
        skel_track_kind kind;
        const char *list;
    } owners[] = {{SKEL_TRACK_MATERIAL, "materials"},
                  {SKEL_TRACK_LIGHT, "lights"},
                  {SKEL_TRACK_CAMERA, "cameras"},
                  {SKEL_TRACK_VISIBILITY, "nodes"}};
    for (size_t i = 0; i < COUNT_OF(owners) && !map_get(&r->pointed, NULL, pointer); i++) {
        pointed found = {.fault = "points to a property that is not played"};
        const item owner =
            listed_item(r, owners[i].list, index_after(pointer, pointer_list(owners[i].kind), &found.path));
        if (!is_object(owner)) continue;
        if (owners[i].kind == SKEL_TRACK_MATERIAL && r->clips_only) binding_of(r, owner, 0);
        found.output = referent(r, member(sampler, "output"), "accessors");
        found.next = map_get(&r->pointed, owner.json, NULL);
        pointed *kept = map_add(r->ld, &r->pointed, NULL, pointer, load_copy(r->ld, &found, 1, sizeof found));
        *map_slot(r->ld, &r->pointed, owner.json, NULL) = kept;
        map_add(r->ld, &r->pointed, owner.json, found.path, kept);
    }
}

static void list_pointers(gltf_reader *r) {
    for (size_t i = 0; i < listed_count(r, "animations"); i++) {
        const item animation = listed_item(r, "animations", i), channels = member(animation, "channels");
        for (size_t c = 0; c < length_of(channels); c++) {
            const item channel = element_at(channels, c);
            const char *pointer = string_or(extension(member(channel, "target"), POINTER_EXTENSION), "pointer", NULL);
            if (pointer)
                list_pointer(r, pointer,
                             element_at(member(animation, "samplers"), size_or(r, channel, "sampler", SIZE_MAX)));
            load_tick(r->ld, 20);
        }
    }
}

/* ---- Tracks ---- */

static float float_at(const gltf_reader *r, const track_owner *owner, size_t offset) {
    const document *doc = r->doc;
    if (owner->kind == SKEL_TRACK_VISIBILITY) return doc->nodes.items[owner->index].is_hidden ? 0 : 1;
    const void *fields = owner->kind == SKEL_TRACK_MATERIAL ? (const void *)&doc->materials.items[owner->index].material
                         : owner->kind == SKEL_TRACK_LIGHT  ? (const void *)&doc->lights.items[owner->index]
                                                            : (const void *)&doc->cameras.items[owner->index];
    float number;
    memcpy(&number, (const char *)fields + offset, sizeof number);
    return number;
}

static item holder_of(gltf_reader *r, const track_owner *owner, const char *path) {
    item holder = owner->source;
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        holder = member(holder, load_string(r->ld, path, (size_t)(slash - path)));
    return holder;
}

/* One float of a struct is one number of a value, times a factor. */
typedef struct term {
    uint32_t index;
    float factor;
} term;

/* The first two columns of a uv_transform are  cos * x,  sin * y  over  -sin * x,  cos * y  for the scale x and y. */
static term uv_term(gltf_reader *r, item transform, pointer_rule rule, uint32_t at) {
    vec2 scale = {1, 1};
    read_numbers(r, transform, "scale", scale, 2);
    const float angle = number_or(r, transform, "rotation", 0), sign = at == 2 ? -1.0f : 1.0f;
    const bool has_sine = at == 1 || at == 2;
    return rule == RULE_UV_SCALE ? (term){at % 2, sign * (has_sine ? sinf(angle) : cosf(angle))}
                                 : (term){has_sine, sign * scale[at % 2]};
}

static term term_of(gltf_reader *r, const track_owner *owner, const pointer_row *row, uint32_t at) {
    vec3 glow = {0};
    switch (row->rule) {
    case RULE_LENGTH: return (term){at, r->meter};
    case RULE_INTENSITY: return (term){at, 1 / GLM_PIf};
    case RULE_EMISSION:
        return (term){at, number_or(r, extension(owner->source, STRENGTH_EXTENSION), "emissiveStrength", 1)};
    case RULE_STRENGTH: read_numbers(r, owner->source, "emissiveFactor", glow, 3); return (term){0, glow[at]};
    case RULE_UV_SCALE:
    case RULE_UV_ROTATION: return uv_term(r, holder_of(r, owner, row->path), row->rule, at);
    default: return (term){at, 1};
    }
}

static const char *track_name(load *ld, const track_owner *owner, const pointer_row *row, uint32_t at) {
    static const char *const colors[] = {".r", ".g", ".b", ".a"}, *const axes[] = {".u", ".v"},
                             *const cells[] = {".uu", ".uv", ".vu", ".vv"};
    const char *const *parts = row->rule >= RULE_UV_SCALE ? cells : row->rule == RULE_UV_OFFSET ? axes : colors;
    return load_format(ld, "%s.%s%s", owner->name, row->name, pointer_float_count(row) > 1 ? parts[at] : "");
}

/* `named` is NULL if only a further file could drive them. The copies of a light share its value. */
static void add_tracks(gltf_reader *r, const track_owner *owner, const pointer_row *row, pointed *named) {
    const bool is_angle = row->rule == RULE_UV_ROTATION;
    float *numbers = NEW(r->ld, float, 4);
    doc_value *value = named ? named->target.value : NULL;
    if (!value) value = document_new_value(r->ld, VALUE_NUMBERS, numbers, is_angle ? 2 : row->count);
    for (uint32_t at = 0; at < pointer_float_count(row); at++) {
        const size_t offset = pointer_float_offset(row, at);
        const term own = term_of(r, owner, row, at);
        const skel_track track = {track_name(r->ld, owner, row, at), owner->kind, owner->index, offset,
                                  float_at(r, owner, offset)};
        if (fabsf(own.factor) > 1e-6f) numbers[own.index] = track.rest / own.factor;
        LIST_ADD(r->ld, r->doc->tracks, (doc_track){track, value, own.index, own.factor, false});
    }
    if (named)
        named->target =
            (channel_target){value, 0, row->count, row->count, is_angle, row->kind == SKEL_TRACK_VISIBILITY};
}

/* In a conversion, any numbers can be tracks, since they are only to be written again. */
static void carry_property(gltf_reader *r, const track_owner *owner, pointed *named) {
    const int count = choice_of(named->output, "type", accessor_types, 5, SKEL_NONE);
    if (count == SKEL_NONE) return;
    if (!named->target.value) {
        doc_value *value = document_new_value(r->ld, VALUE_NUMBERS, NEW(r->ld, float, 4), (uint32_t)count);
        named->target = (channel_target){.value = value, .count = value->count, .size = value->count};
    }
    LIST_ADD(r->ld, r->origin->properties, (carried_property){named->path, r->doc->tracks.count, (uint32_t)count});
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const char *name = load_format(r->ld, "%s.%s.%u", owner->name, named->path, i);
        LIST_ADD(r->ld, r->doc->tracks,
                 (doc_track){{name, owner->kind, owner->index, SIZE_MAX, 0}, named->target.value, i, 1, false});
    }
}

/* Whether the clips of further files could drive a property that none of the model's own does. */
static bool is_open_to_clip_files(gltf_reader *r, const track_owner *owner, const pointer_row *row) {
    if (!r->ld->options.clip_file_count || r->clips_only || row->rule == RULE_STRENGTH || row->rule == RULE_UV_SCALE)
        return false;
    /* The next row has the same floats. */
    if (row[1].path && strcmp(row[1].name, row->name) == 0 && map_get(&r->pointed, owner->source.json, row[1].path))
        return false;
    return row->kind == SKEL_TRACK_VISIBILITY || row->rule == RULE_FRACTION || holder_of(r, owner, row->path).json;
}

/* A track is one number times a constant, so of two properties that multiply, the first that is animated plays. */
static void add_owner_tracks(gltf_reader *r, const track_owner *owner) {
    const pointer_row *last_named = NULL;
    for (const pointer_row *row = pointer_rows; row->path; row++) {
        if (row->kind != owner->kind ||
            (row->rule >= RULE_STRENGTH && r->origin && map_get(&r->pointed, owner->source.json, row->path)))
            continue;
        pointed *named = map_get(&r->pointed, owner->source.json, row->path);
        if (named && last_named && strcmp(last_named->name, row->name) == 0) {
            named->fault = "points to a property that multiplies another animated one";
        } else if (named) {
            add_tracks(r, owner, row, named);
            last_named = row;
        } else if (is_open_to_clip_files(r, owner, row)) {
            add_tracks(r, owner, row, NULL);
        }
    }
    if (!r->origin || owner->kind != SKEL_TRACK_MATERIAL) return;
    for (pointed *each = map_get(&r->pointed, owner->source.json, NULL); each; each = each->next)
        if (!each->target.value) carry_property(r, owner, each);
}

void add_pointer_tracks(gltf_reader *r) {
    list_pointers(r);
    if (!r->pointed.entries.count && (!r->ld->options.clip_file_count || r->clips_only)) return;
    for (size_t i = 0; i < listed_count(r, "nodes"); i++) {
        const int32_t node = r->node_numbers[i];
        if (node == SKEL_NONE) continue;
        LIST_ADD(
            r->ld, r->owners,
            (track_owner){SKEL_TRACK_VISIBILITY, node, listed_item(r, "nodes", i), r->doc->nodes.items[node].name});
    }
    FOR_LIST (const track_owner, owner, r->owners) {
        add_owner_tracks(r, owner);
        load_tick(r->ld, 500);
    }
}

/* ---- Channels ---- */

const char *target_in_node(gltf_reader *r, size_t node, property driven, channel_target *out) {
    doc_value *value = r->targets[node][driven];
    if (r->node_numbers[node] == SKEL_NONE) return "drives a node outside the scene";
    if (!value) return "drives the weights of a node without morph targets";
    *out =
        (channel_target){.value = value, .count = value->count, .size = driven == PROPERTY_WEIGHTS ? 1 : value->count};
    return NULL;
}

const char *follow_pointer(gltf_reader *r, const char *pointer, channel_target *out) {
    const pointed *named = map_get(&r->pointed, NULL, pointer);
    if (!named) return "points to no node, material, light or camera";
    *out = named->target;
    if (out->value) return NULL;

    const char *path, *rest;
    const size_t node = index_after(pointer, "/nodes", &path);
    if (node == SIZE_MAX) return named->fault;
    for (property driven = 0; driven < PROPERTY_COUNT; driven++)
        if (strcmp(path, property_names[driven]) == 0) return target_in_node(r, node, driven, out);
    const size_t weight = index_after(path, "weights", &rest);
    if (weight == SIZE_MAX || target_in_node(r, node, PROPERTY_WEIGHTS, out) || weight >= out->count)
        return named->fault;
    *out = (channel_target){.value = out->value, .first = (uint32_t)weight, .count = 1, .size = 1};
    return NULL;
}

/* A chord over the angle a strays a^2 / 8 from its arc, so steps of 1/40 keep within 1/10,000. */
curve curve_of_turn(load *ld, const curve *angles) {
    enum { STEPS_PER_RADIAN = 40, MOST_STEPS = 1 << 14 };
    LIST(float) times = {0}, values = {0};
    for (uint32_t key = 0; key < angles->key_count; key++) {
        const bool turns = key + 1 < angles->key_count && angles->segments[key] != SEGMENT_STEP;
        const double wanted = turns ? curve_travel(angles, key, 0) * STEPS_PER_RADIAN : 0;
        const int steps = 1 + (int)fmin(wanted, MOST_STEPS);
        const double start = angles->times[key], span = turns ? angles->times[key + 1] - start : 0;
        for (int i = 0; i < steps; i++) {
            const double time = start + span * i / steps;
            const double angle = i && span > 0 ? curve_value(angles, (int32_t)key, time, 0) : angles->values[key];
            LIST_ADD(ld, times, (float)time);
            LIST_ADD(ld, values, (float)cos(angle));
            LIST_ADD(ld, values, (float)sin(angle));
        }
        load_tick(ld, 50 * (size_t)steps);
    }
    curve made = {.key_count = (uint32_t)times.count, .size = 2, .times = times.items, .values = values.items};
    const segment shape = angles->segments[0] == SEGMENT_STEP ? SEGMENT_STEP : SEGMENT_LINEAR;
    made.segments = memset(NEW_RAW(ld, uint8_t, times.count), (int)shape, times.count);
    return made;
}
