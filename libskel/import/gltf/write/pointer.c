#include "gltf/write/pointer.h"

#include "gltf/pointers.h"
#include "gltf/write/keys.h"

/* A track that moves in the clip. */
typedef struct moving_track {
    const skel_track *track;
    lane *lane;
    break_list times;
    bool is_written;
    struct moving_track *next; /* of the same owner */
} moving_track;

typedef struct owner_writing {
    gltf_writer *w;
    const written_owner *owner;
    moving_track *first;
    pointer_channels *found;
} owner_writing;

/* An owner's struct, as its tracks leave it at some moment. */
typedef union fields {
    skel_material material;
    skel_light light;
    skel_camera camera;
    float visibility;
    float floats[sizeof(skel_material) / sizeof(float)];
} fields;

/* ---- The numbers of a property ---- */

static fields fields_at_rest(const document *doc, skel_track_kind kind, size_t index) {
    if (kind == SKEL_TRACK_MATERIAL) return (fields){.material = doc->materials.items[index].material};
    if (kind == SKEL_TRACK_LIGHT) return (fields){.light = doc->lights.items[index]};
    if (kind == SKEL_TRACK_CAMERA) return (fields){.camera = doc->cameras.items[index]};
    return (fields){.visibility = doc->nodes.items[index].is_hidden ? 0 : 1};
}

static float value_of(const moving_track *of, moment when) {
    return motion_at(of->lane->motion, when).translation[0];
}

static bool is_base_color(const pointer_row *row) {
    return row->kind == SKEL_TRACK_MATERIAL && row->count == 4;
}

static bool sets_opacity(const skel_material *material, size_t offset) {
    const size_t color = offsetof(skel_material, maps[SKEL_MAP_TRANSPARENT].color);
    return material->opacity >= SKEL_OPACITY_ALPHA && material->opacity <= SKEL_OPACITY_INVERSE_COLOR &&
           material->maps[SKEL_MAP_TRANSPARENT].image == SKEL_NONE &&
           (offset == offsetof(skel_material, transparency) || offset - color < sizeof(vec4));
}

/* Where the floats of a row are. Constant shading is written as unlit, with its emission as the base colour. */
static size_t offset_of(const pointer_row *row, const fields *rest, uint32_t at) {
    if (is_base_color(row) && rest->material.shading == SKEL_SHADING_CONSTANT)
        return offsetof(skel_material, maps[SKEL_MAP_EMISSION].color) + at * sizeof(float);
    return pointer_float_offset(row, at);
}

static bool is_part_of(const pointer_row *row, const fields *rest, size_t offset) {
    for (uint32_t at = 0; at < pointer_float_count(row); at++)
        if (offset_of(row, rest, at) == offset) return true;
    return is_base_color(row) && sets_opacity(&rest->material, offset);
}

static float base_alpha(const skel_material *material) {
    if (material->opacity >= SKEL_OPACITY_BLEND) return material->maps[SKEL_MAP_DIFFUSE].color[3];
    const bool is_plain = sets_opacity(material, offsetof(skel_material, transparency));
    return is_plain ? opacity_for(material, material->maps[SKEL_MAP_TRANSPARENT].color) : 1;
}

/* Undoes what reading does. `before` are the numbers of the key before, or NULL. */
static void numbers_of(const owner_writing *work, const pointer_row *row, const fields *now, const float *before,
                       float *out) {
    vec4 own = {0};
    for (uint32_t at = 0; at < pointer_float_count(row); at++)
        own[at] = now->floats[offset_of(row, now, at) / sizeof(float)];
    if (is_base_color(row)) own[3] = base_alpha(&now->material);
    const float angle = atan2f(-own[2], own[0]);
    for (uint32_t i = 0; i < row->count; i++) {
        switch (row->rule) {
        case RULE_EMISSION: out[i] = own[i] / work->owner->gain; break;
        case RULE_INTENSITY: out[i] = fmaxf(own[i] * work->owner->gain, 0); break;
        case RULE_UV_ROTATION: out[i] = before ? *before + remainderf(angle - *before, 2 * GLM_PIf) : angle; break;
        case RULE_UV_SCALE: out[i] = i ? sinf(angle) * own[1] + cosf(angle) * own[3] : hypotf(own[0], own[2]); break;
        default: out[i] = own[i];
        }
    }
}

/* ---- Keys ---- */

static float greatest_key(const playback *play, const doc_track *track) {
    const doc_channel *channel = playback_channel(play, track->value, track->index);
    float most = 0;
    for (size_t key = 0; channel && key < channel->curve.key_count; key++)
        most = fmaxf(most,
                     track->factor * channel->curve.values[key * channel->curve.size + track->index - channel->first]);
    return most;
}

const float *brightest_emissions(load *ld, const document *doc) {
    float *brightest = NEW(ld, float, doc->materials.count);
    LIST(size_t) emitting = {0};
    for (size_t i = 0; i < doc->tracks.count; i++) {
        const skel_track *track = &doc->tracks.items[i].track;
        if (track->kind == SKEL_TRACK_MATERIAL && track->owner != SKEL_NONE &&
            track->offset - offsetof(skel_material, maps[SKEL_MAP_EMISSION].color) < sizeof(vec3))
            LIST_ADD(ld, emitting, i);
    }
    for (size_t clip = 0; emitting.count && clip < doc->clips.count; clip++) {
        const scratch_mark begun = load_begin_scratch(ld);
        const playback play = playback_of(ld, doc, &doc->clips.items[clip]);
        FOR_LIST (const size_t, i, emitting) {
            float *most = &brightest[doc->tracks.items[*i].track.owner];
            *most = fmaxf(*most, fminf(greatest_key(&play, clip_track(doc, play.clip, *i)), FLT_MAX));
        }
        load_tick(ld, 100 * emitting.count);
        load_end_scratch(ld, begun, NULL, 0);
    }
    return brightest;
}

/* A key at each time, and one more before each jump, with no values yet. */
static curve keys_at(load *ld, const break_list *times, uint32_t size) {
    uint32_t count = 0;
    FOR_LIST (const break_point, each, *times) count += 1 + each->jumps;
    curve keys = curve_create(ld, count, size, false);
    count = 0;
    FOR_LIST (const break_point, each, *times)
        for (int i = 0; i <= each->jumps; i++) keys.times[count++] = each->time;
    load_tick(ld, 200 * (size_t)count);
    return keys;
}

static moment moment_of(const curve *keys, uint32_t key) {
    return (moment){keys->times[key], key + 1 < keys->key_count && keys->times[key + 1] == keys->times[key]};
}

/* glTF's visibility is a flag, so it gets a key wherever the track crosses a half. */
static curve as_flags(load *ld, const curve *keys) {
    curve flags = curve_create(ld, keys->key_count, 1, false);
    memset(flags.segments, SEGMENT_STEP, keys->key_count);
    flags.key_count = 0;
    for (uint32_t key = 0; key < keys->key_count; key++) {
        const float *value = &keys->values[key], *time = &keys->times[key], flag = *value >= 0.5f ? 1 : 0;
        if (key && flag == flags.values[flags.key_count - 1]) continue;
        flags.times[flags.key_count] =
            key ? glm_lerp(time[-1], *time, (0.5f - value[-1]) / (*value - value[-1])) : *time;
        flags.values[flags.key_count++] = flag;
    }
    return flags;
}

static void add_row(owner_writing *work, const pointer_row *row) {
    load *ld = work->w->ld;
    fields now = fields_at_rest(work->w->doc, row->kind, work->owner->source);
    break_list times = {0};
    for (moving_track *each = work->first; each; each = each->next) {
        if (!is_part_of(row, &now, each->track->offset)) continue;
        breaks_merge(ld, &times, &each->times);
        each->is_written = true;
    }
    if (!times.count) return;
    curve keys = keys_at(ld, &times, row->count);
    for (uint32_t key = 0; key < keys.key_count; key++) {
        for (const moving_track *each = work->first; each; each = each->next)
            if (is_part_of(row, &now, each->track->offset))
                now.floats[each->track->offset / sizeof(float)] = value_of(each, moment_of(&keys, key));
        float *out = keys.values + (size_t)key * row->count;
        numbers_of(work, row, &now, key ? out - row->count : NULL, out);
    }
    if (row->rule == RULE_FRACTION || row->rule == RULE_EMISSION)
        clamp_color(work->w, keys.values, (size_t)keys.key_count * keys.size, work->first->track->name);
    if (row->kind == SKEL_TRACK_VISIBILITY) keys = as_flags(ld, &keys);
    LIST_ADD(ld, *work->found, (pointer_channel){work->owner, row->path, keys});
}

/* Whether the written owner has the texture or lens that a path leads through. Extensions can be added. */
static bool has_place_for(const owner_writing *work, const char *path) {
    const char *extensions = strstr(path, "extensions/");
    const size_t length = !extensions ? parent_length(path) : extensions > path ? (size_t)(extensions - path) - 1 : 0;
    return json_is_object(value_at_path(work->w->ld, work->owner->json, path, length));
}

static void add_carried(owner_writing *work, const carried_property *carried, moving_track **by_source) {
    load *ld = work->w->ld;
    moving_track **own = &by_source[carried->first_track];
    for (uint32_t i = 0; i < carried->count; i++)
        if (!own[i]) return;
    if (!has_place_for(work, carried->path)) return;
    break_list times = {0};
    for (uint32_t i = 0; i < carried->count; i++) {
        breaks_merge(ld, &times, &own[i]->times);
        own[i]->is_written = true;
    }
    const curve keys = keys_at(ld, &times, carried->count);
    for (uint32_t key = 0; key < keys.key_count; key++)
        for (uint32_t i = 0; i < keys.size; i++)
            keys.values[(size_t)key * keys.size + i] = value_of(own[i], moment_of(&keys, key));
    LIST_ADD(ld, *work->found, (pointer_channel){work->owner, carried->path, keys});
}

static const void *scope_of(const document *doc, skel_track_kind kind, size_t index) {
    if (kind == SKEL_TRACK_MATERIAL) return &doc->materials.items[index];
    if (kind == SKEL_TRACK_LIGHT) return &doc->lights.items[index];
    return kind == SKEL_TRACK_CAMERA ? (const void *)&doc->cameras.items[index] : &doc->nodes.items[index];
}

/* Returns them by the document's number, and chains those of each owner in `by_owner`. */
static moving_track **list_moving_tracks(gltf_writer *w, const doc_clip *clip, lane_set *set, map *by_owner) {
    moving_track **by_source = NEW(w->ld, moving_track *, w->doc->tracks.count);
    for (size_t i = 0; i < w->joints.tracks.count; i++) {
        const size_t source = w->joints.tracks.items[i].source, at = set->joint_count + i;
        const skel_track *track = &w->doc->tracks.items[source].track;
        if (!set->lanes[at].motion || (track->kind == SKEL_TRACK_MORPH && track->owner != SKEL_NONE)) continue;
        moving_track *added = by_source[source] = NEW(w->ld, moving_track, 1);
        *added = (moving_track){.track = track, .lane = &set->lanes[at]};
        if (track->owner == SKEL_NONE) continue;
        added->times = frames_of_lane(w->ld, clip, added->lane).thin;
        void **first = map_slot(w->ld, by_owner, scope_of(w->doc, track->kind, (size_t)track->owner), NULL);
        added->next = *first;
        *first = added;
    }
    return by_source;
}

pointer_channels find_pointer_channels(gltf_writer *w, const doc_clip *clip, lane_set *set) {
    pointer_channels found = {0};
    map by_owner = {0};
    moving_track **by_source = list_moving_tracks(w, clip, set, &by_owner);
    map carried = {0}; /* by the first of their tracks */
    for (size_t i = 0; w->doc->origin && i < w->doc->origin->properties.count; i++) {
        const carried_property *each = &w->doc->origin->properties.items[i];
        if (by_source[each->first_track]) map_add(w->ld, &carried, by_source[each->first_track], NULL, each);
    }
    for (size_t i = 0; by_owner.entries.count && i < w->owners.count; i++) {
        const written_owner *owner = &w->owners.items[i];
        owner_writing work = {w, owner, map_get(&by_owner, scope_of(w->doc, owner->kind, owner->source), NULL), &found};
        for (const pointer_row *row = pointer_rows; work.first && row->path; row++)
            if (row->kind == owner->kind && row->rule != RULE_STRENGTH && has_place_for(&work, row->path))
                add_row(&work, row);
        for (const moving_track *each = work.first; each; each = each->next)
            if (map_get(&carried, each, NULL)) add_carried(&work, map_get(&carried, each, NULL), by_source);
    }
    for (size_t i = 0; i < w->doc->tracks.count; i++)
        if (by_source[i] && !by_source[i]->is_written)
            LOSE(w, "clip \"%s\" loses its track \"%s\", for which glTF has no property", clip->name,
                 by_source[i]->track->name);
    return found;
}

/* ---- Writing ---- */

/* A pointer may name a property that is left at its default, but the object that would hold it must be there. */
static void make_holders(gltf_writer *w, json_t *object, const char *path) {
    bool is_extension = false;
    for (size_t length; json_is_object(object) && path[length = strcspn(path, "/")]; path += length + 1) {
        const char *key = load_string(w->ld, path, length);
        if (is_extension) declare_extension(w, "extensionsUsed", key);
        is_extension = strcmp(key, "extensions") == 0;
        object = object_in(w, object, key);
    }
}

static int32_t write_flags(gltf_writer *w, const curve *keys) {
    uint32_t *flags = NEW_RAW(w->ld, uint32_t, keys->key_count);
    for (uint32_t key = 0; key < keys->key_count; key++) flags[key] = keys->values[key] != 0;
    return add_integers(w, flags, keys->key_count, 1, FOR_OTHER);
}

/* A material that is solid at rest must blend if a clip fades it. */
static void allow_fading(gltf_writer *w, const pointer_channel *from) {
    json_t *material = from->owner->json;
    if (!strstr(from->path, "baseColorFactor") || from->keys.size != 4 || json_object_get(material, "alphaMode"))
        return;
    bool fades = false;
    for (size_t key = 0; key < from->keys.key_count; key++) fades |= from->keys.values[4 * key + 3] < 1;
    if (fades) put_value(w, material, "alphaMode", json_string("BLEND"));
}

void write_pointer_channel(gltf_writer *w, json_t *animation, const pointer_channel *from, int32_t times) {
    const written_owner *owner = from->owner;
    const curve *keys = &from->keys;
    make_holders(w, owner->json, from->path);
    allow_fading(w, from);
    int32_t index;
    json_t *sampler = add_object(w, animation, "samplers", NULL, &index);
    put_index(w, sampler, "input", (size_t)times);
    put_index(w, sampler, "output",
              (size_t)(owner->kind == SKEL_TRACK_VISIBILITY
                           ? write_flags(w, keys)
                           : add_floats(w, keys->values, keys->key_count, keys->size, FOR_OTHER)));
    put_value(w, sampler, "interpolation", json_string(interpolation_names[keys->segments[0]]));

    json_t *channel = append_value(w, animation, "channels", json_object());
    put_index(w, channel, "sampler", (size_t)index);
    json_t *target = put_value(w, channel, "target", json_pack("{ss}", "path", "pointer"));
    const char *pointer = load_format(w->ld, "%s/%d/%s", pointer_list(owner->kind), owner->index, from->path);
    json_t *holder = extension_in(w, target, POINTER_EXTENSION);
    put_value(w, holder, "pointer", new_text(w, pointer));
}
