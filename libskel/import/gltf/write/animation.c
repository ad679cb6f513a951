/* Writes each clip as an animation that starts at 0. */
#include "gltf/write/keys.h"
#include "gltf/write/pointer.h"
#include "gltf/write/shear.h"

#include <assert.h>

typedef struct written_channel {
    size_t sampler;
    int32_t node;
    property driven;
} written_channel;

typedef struct clip_writing {
    gltf_writer *w;
    playback play;
    lane_set *set;
    LIST(curve) samplers;
    LIST(written_channel) channels;
    json_t *json;
} clip_writing;

/* The samplers of one of the document's nodes, each plus one. */
typedef struct node_samplers {
    size_t parts[PROPERTY_WEIGHTS], inner_rotation;
} node_samplers;

/* Returns its index plus one, or 0 if it has no keys. */
static size_t add_sampler(clip_writing *work, curve keys) {
    if (keys.key_count) LIST_ADD(work->w->ld, work->samplers, keys);
    return keys.key_count ? work->samplers.count : 0;
}

static void add_channel(clip_writing *work, size_t sampler_plus_one, int32_t node, property driven) {
    if (sampler_plus_one) LIST_ADD(work->w->ld, work->channels, (written_channel){sampler_plus_one - 1, node, driven});
}

/* ---- Finding the keys ---- */

static node_samplers sample_joint(clip_writing *work, uint32_t at) {
    gltf_writer *w = work->w;
    lane *own = &work->set->lanes[at];
    const size_t source = w->joints.sources[own->index];
    const skel_transform *rest = &w->doc->nodes.items[source].rest, *constant = &work->set->constants[at];
    node_samplers result = {0};
    if (!own->motion && clip_stack(w->doc, work->play.clip, source) == w->doc->nodes.items[source].stack) return result;

    const lane_frames found = frames_of_lane(w->ld, work->play.clip, own);
    for (property driven = 0; driven < (w->is_split[source] ? PROPERTY_ROTATION : PROPERTY_WEIGHTS); driven++) {
        const trace part = {&work->play, driven, driven == PROPERTY_ROTATION ? 4 : 3, source, own, constant};
        result.parts[driven] = add_sampler(work, keys_for(&part, &found, part_of(rest, stream_of(driven))));
    }
    if (w->is_split[source]) {
        const split at_rest = split_transform(rest, NULL);
        const split_curves curves = split_motion(w->ld, own, &found.thin, constant, &at_rest);
        result.parts[PROPERTY_ROTATION] = add_sampler(work, curves.rotation);
        result.parts[PROPERTY_SCALE] = add_sampler(work, curves.scale);
        result.inner_rotation = add_sampler(work, curves.inner_rotation);
    }
    LIST_RELEASE(w->ld, found.fine);
    LIST_RELEASE(w->ld, found.thin);
    return result;
}

static void add_node_channels(clip_writing *work) {
    gltf_writer *w = work->w;
    const uint32_t joint_count = work->set->joint_count;
    node_samplers *samplers = NEW_RAW(w->ld, node_samplers, joint_count);
    for (uint32_t at = 0; at < joint_count; at++) samplers[at] = sample_joint(work, at);
    FOR_LIST (const follower, each, w->followers) {
        const uint32_t joint = (uint32_t)w->joints.numbers[each->source];
        const int32_t at = joint < w->joints.joint_count ? lane_of_joint(work->set, joint) : SKEL_NONE;
        if (at == SKEL_NONE) continue;
        for (property driven = 0; driven < PROPERTY_WEIGHTS; driven++)
            add_channel(work, samplers[at].parts[driven], each->outer, driven);
        add_channel(work, samplers[at].inner_rotation, each->node, PROPERTY_ROTATION);
    }
    load_tick(w->ld, w->followers.count);
    RELEASE(w->ld, samplers, joint_count);
}

/* All of a mesh's weights share their keys. */
static size_t sample_weights(clip_writing *work, size_t first_track, uint32_t count) {
    gltf_writer *w = work->w;
    const size_t first_lane = work->set->joint_count + (size_t)w->joints.track_numbers[first_track];
    lane *lanes = &work->set->lanes[first_lane];
    float *rest = NEW_RAW(w->ld, float, count);
    lane_frames all = {0};
    for (uint32_t i = 0; i < count; i++) {
        const lane_frames found = frames_of_lane(w->ld, work->play.clip, &lanes[i]);
        breaks_merge(w->ld, &all.fine, &found.fine);
        breaks_merge(w->ld, &all.thin, &found.thin);
        all.moves[STREAM_TRANSLATION] |= found.moves[STREAM_TRANSLATION];
        rest[i] = w->doc->tracks.items[first_track + i].track.rest;
    }
    const trace weights = {&work->play, PROPERTY_WEIGHTS, count, first_track, lanes, &work->set->constants[first_lane]};
    return add_sampler(work, keys_for(&weights, &all, rest));
}

static void add_weight_channels(clip_writing *work) {
    gltf_writer *w = work->w;
    size_t *samplers = NEW_RAW(w->ld, size_t, w->doc->tracks.count); /* by an instance's first track */
    memset(samplers, 0xff, w->doc->tracks.count * sizeof *samplers);
    for (size_t i = 0; i < w->doc->instances.count; i++) {
        const doc_instance *instance = &w->doc->instances.items[i];
        const uint32_t count = (uint32_t)w->doc->meshes.items[instance->mesh]->morphs.count;
        if (!count || w->instance_nodes[i] == SKEL_NONE) continue;
        size_t *sampler = &samplers[instance->first_morph_track];
        if (*sampler == SIZE_MAX) *sampler = sample_weights(work, (size_t)instance->first_morph_track, count);
        add_channel(work, *sampler, w->instance_nodes[i], PROPERTY_WEIGHTS);
    }
    RELEASE(w->ld, samplers, w->doc->tracks.count);
}

/* An animation must have a channel, so one that moves nothing gets one that holds a node still. */
static void add_idle_channel(clip_writing *work) {
    curve still = curve_create(work->w->ld, 1, 3, false);
    still.times[0] = work->play.clip->start;
    glm_vec3_copy(work->w->doc->nodes.items[0].rest.translation, still.values);
    add_channel(work, add_sampler(work, still), work->w->followers.items[0].outer, PROPERTY_TRANSLATION);
}

/* An animation ends at its last key. If none is at the clip's end, a sampler holds its last value until then. */
static void reach_end(clip_writing *work) {
    curve *padded = work->samplers.items;
    assert(padded);
    FOR_LIST (curve, each, work->samplers) {
        if (each->times[each->key_count - 1] >= work->play.clip->end) return;
        if (each->key_count < padded->key_count) padded = each;
    }
    const curve old = *padded;
    const size_t count = old.key_count, size = old.size;
    *padded = curve_create(work->w->ld, old.key_count + 1, old.size, old.handles != NULL);
    memset(padded->segments, old.segments[0], count + 1);
    memcpy(padded->times, old.times, count * sizeof(float));
    padded->times[count] = work->play.clip->end;
    for (size_t i = 0; i < (count + 1) * size; i++) {
        const float value = padded->values[i] = old.values[i < count * size ? i : i - size];
        if (old.handles) padded->handles[i] = i + size < count * size ? old.handles[i] : (handles){0, value, 0, value};
    }
}

/* ---- Writing them ---- */

/* glTF's times must increase, so a jump starts at the float before its time. Equal arrays are written once. */
static int32_t write_times(gltf_writer *w, const curve *keys, float start) {
    const size_t count = keys->key_count;
    float *times = NEW_RAW(w->ld, float, count);
    for (size_t i = count; i-- > 0;) {
        times[i] = keys->times[i] - start + 0.0f;
        if (i + 1 < count && times[i] >= times[i + 1]) times[i] = nextafterf(times[i + 1], 0);
    }
    for (size_t i = 1; i < count; i++)
        if (times[i] <= times[i - 1]) times[i] = nextafterf(times[i - 1], INFINITY);
    const char *name = hash_name(w->ld, times, count * sizeof *times);
    int32_t index = map_index(&w->times, NULL, name);
    if (index == SKEL_NONE)
        index = map_add_index(w->ld, &w->times, NULL, name, add_floats(w, times, count, 1, FOR_TIMES));
    RELEASE(w->ld, times, count);
    return index;
}

/* For each key, the slopes into it, its values and the slopes out of it. */
static float *spline_numbers(load *ld, const curve *keys) {
    const size_t size = keys->size;
    float *numbers = NEW(ld, float, 3 * size * keys->key_count);
    for (size_t key = 0; key < keys->key_count; key++) {
        const float *values = keys->values + key * size;
        float *out = memcpy(numbers + (3 * key + 1) * size, values, size * sizeof *values);
        for (size_t i = 0; key + 1 < keys->key_count && i < size; i++) {
            const handles *inner = &keys->handles[key * size + i];
            const float third = (keys->times[key + 1] - keys->times[key]) / 3;
            out[size + i] = (inner->out_value - values[i]) / third;
            out[2 * size + i] = (values[size + i] - inner->in_value) / third;
        }
    }
    return numbers;
}

static void write_sampler(clip_writing *work, const curve *keys, property driven) {
    gltf_writer *w = work->w;
    const segment shape = (segment)keys->segments[0];
    /* Some engines blend quaternions without looking for the short arc. */
    for (size_t key = 1; driven == PROPERTY_ROTATION && shape == SEGMENT_LINEAR && key < keys->key_count; key++) {
        float *rotation = keys->values + 4 * key;
        if (glm_vec4_dot(rotation, rotation - 4) < 0) glm_vec4_negate(rotation);
    }
    const uint32_t size = driven == PROPERTY_WEIGHTS ? 1 : keys->size;
    const size_t count = (size_t)keys->key_count * keys->size / size * (shape == SEGMENT_BEZIER ? 3 : 1);
    float *numbers = shape == SEGMENT_BEZIER ? spline_numbers(w->ld, keys) : keys->values;
    json_t *sampler = append_value(w, work->json, "samplers", json_object());
    put_index(w, sampler, "input", (size_t)write_times(w, keys, work->play.clip->start));
    put_index(w, sampler, "output", (size_t)add_floats(w, numbers, count, size, FOR_OTHER));
    put_value(w, sampler, "interpolation", json_string(interpolation_names[shape]));
    if (numbers != keys->values) RELEASE(w->ld, numbers, count * size);
}

static void write_channel(clip_writing *work, const written_channel *from) {
    json_t *channel = append_value(work->w, work->json, "channels", json_object());
    put_index(work->w, channel, "sampler", from->sampler);
    put_value(work->w, channel, "target",
              json_pack("{si ss}", "node", from->node, "path", property_names[from->driven]));
}

void write_animation(gltf_writer *w, size_t clip_index) {
    const doc_clip *clip = &w->doc->clips.items[clip_index];
    if (!w->doc->nodes.count) {
        LOSE(w, "clip \"%s\" is left out, since there is no node for it to move", clip->name);
        return;
    }
    const scratch_mark begun = load_begin_scratch(w->ld);
    lane_set set = lanes_of_clip(w->ld, &w->finder, clip_index, clip);
    w->tolerances[clip_index] = set.tolerance;
    clip_writing work = {.w = w, .play = playback_of(w->ld, w->doc, clip), .set = &set};
    add_node_channels(&work);
    const size_t first_of_weights = work.samplers.count;
    add_weight_channels(&work);
    const size_t end_of_weights = work.samplers.count;
    const pointer_channels pointed = find_pointer_channels(w, clip, &set);
    /* Programs that lack the extension must still find the animation's length. */
    if (!work.samplers.count) add_idle_channel(&work);
    reach_end(&work);

    load_suspend_scratch(w->ld, begun);
    work.json = add_object(w, w->root, "animations", clip->name, &(int32_t){0});
    put_extras(w, work.json, clip->extras);
    json_t *extras = extras_in(w, work.json);
    put_value(w, extras, START_EXTRA, json_real(clip->origin + clip->start));
    FOR_LIST (const written_channel, each, work.channels) write_channel(&work, each);
    for (size_t i = 0; i < work.samplers.count; i++) {
        const curve *keys = &work.samplers.items[i];
        const bool is_of_weights = i >= first_of_weights && i < end_of_weights;
        write_sampler(&work, keys,
                      is_of_weights     ? PROPERTY_WEIGHTS
                      : keys->size == 4 ? PROPERTY_ROTATION
                                        : PROPERTY_TRANSLATION);
    }
    FOR_LIST (const pointer_channel, each, pointed)
        write_pointer_channel(w, work.json, each, write_times(w, &each->keys, clip->start));
    clip_check_times(w->ld, clip);
    load_end_scratch(w->ld, begun, NULL, 0);
}
