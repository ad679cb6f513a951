/* Builds the nodes, tracks and clips. */
#include "builder/building.h"

#include "maths.h"

static doc_stack *stack_of(building *b, size_t node, const char *owner) {
    load *ld = b->ld;
    const skel_transform *rest = &b->model->nodes[node].rest;
    float *rotation = checked_floats(b, rest->rotation, 4, owner, "rest.rotation");
    float *scale = checked_floats(b, rest->scale, 3, owner, "rest.scale");
    if (glm_vec4_eq(rotation, 0)) rotation[3] = 1;
    if (glm_vec3_eq(scale, 0)) glm_vec3_one(scale);
    skel_transform shear = skel_transform_identity();
    glm_vec3_copy(checked_floats(b, rest->shear, 3, owner, "rest.shear"), shear.shear);

    doc_value **parts = b->parts[node];
    const doc_value **values = NEW_RAW(ld, const doc_value *, 4);
    doc_stack stack = {.values = values};
    values[stack.count++] = parts[SKEL_CHANNEL_TRANSLATION] =
        document_new_value(ld, VALUE_TRANSLATE, checked_floats(b, rest->translation, 3, owner, "rest.translation"), 3);
    values[stack.count++] = parts[SKEL_CHANNEL_ROTATION] = document_new_value(ld, VALUE_QUATERNION, rotation, 4);
    if (!glm_vec3_eq(shear.shear, 0))
        values[stack.count++] = document_matrix_value(ld, skel_matrix_from_transform(&shear));
    values[stack.count++] = parts[SKEL_CHANNEL_SCALE] = document_new_value(ld, VALUE_SCALE, scale, 3);
    return load_copy(ld, &stack, 1, sizeof stack);
}

void build_nodes(building *b) {
    const size_t count = checked_count(b, b->model->nodes, b->model->node_count, "model", "nodes");
    if (count > MOST_NODES)
        load_fail(b->ld, SKEL_ERROR_LIMIT, b->whole, "the model has %zu nodes, past the limit of a million", count);
    b->parts = load_alloc(b->ld, count, sizeof *b->parts);
    for (size_t i = 0; i < count; i++) {
        const skel_builder_node *node = &b->model->nodes[i];
        const char *owner = load_format(b->ld, "nodes[%zu]", i);
        if (node->parent < SKEL_NONE || node->parent >= (int)i)
            REFUSE(b, "%s.parent is %d, which is neither an earlier node nor SKEL_NONE", owner, node->parent);
        document_add_node(b->ld, b->doc,
                          (doc_node){.name = name_or_index(b, node->name, i),
                                     .parent = node->parent,
                                     .is_bone = true,
                                     .stack = stack_of(b, i, owner),
                                     .place = b->whole});
    }
}

void build_track_values(building *b) {
    const size_t count = checked_count(b, b->model->tracks, b->model->track_count, "model", "tracks");
    b->track_values = NEW(b->ld, doc_value *, count);
    b->is_added = NEW(b->ld, bool, count);
    for (size_t i = 0; i < count; i++) {
        const float *rest =
            checked_floats(b, &b->model->tracks[i].rest, 1, load_format(b->ld, "tracks[%zu]", i), "rest");
        b->track_values[i] = document_new_value(b->ld, VALUE_NUMBERS, rest, 1);
    }
}

void build_track(building *b, size_t index, int instance) {
    const skel_builder_track *source = &b->model->tracks[index];
    const skel_track_kind kind = instance == SKEL_NONE ? SKEL_TRACK_USER : SKEL_TRACK_MORPH;
    const skel_track track = {name_or_index(b, source->name, index), kind, instance, 0, source->rest};
    LIST_ADD(b->ld, b->doc->tracks, (doc_track){track, b->track_values[index], 0, 1, true});
    b->is_added[index] = true;
}

void build_free_tracks(building *b) {
    for (size_t i = 0; i < (size_t)b->model->track_count; i++)
        if (!b->is_added[i]) build_track(b, i, SKEL_NONE);
}

static doc_channel channel_of(building *b, const skel_builder_channel *source, const char *owner) {
    const size_t kind = checked_index(b, source->kind, SKEL_CHANNEL_TRACK + 1, owner, "kind");
    doc_value *target = kind == SKEL_CHANNEL_TRACK
                            ? b->track_values[checked_index(b, source->target, b->model->track_count, owner, "target")]
                            : b->parts[checked_index(b, source->target, b->model->node_count, owner, "target")][kind];
    if (source->key_count < 1) REFUSE(b, "%s has no keys", owner);
    const size_t count = (size_t)source->key_count;
    curve keys = {.key_count = (uint32_t)count,
                  .size = target->count,
                  .times = checked_floats(b, source->times, count, owner, "times"),
                  .values = checked_floats(b, source->values, count * target->count, owner, "values"),
                  .segments =
                      memset(NEW_RAW(b->ld, uint8_t, count), source->steps ? SEGMENT_STEP : SEGMENT_LINEAR, count)};
    for (size_t key = 0; key < count; key++) {
        if (fabsf(keys.times[key]) >= LATEST_TIME) REFUSE(b, "%s.times[%zu] is past the limit of 10^9 s", owner, key);
        if (key && keys.times[key] < keys.times[key - 1])
            REFUSE(b, "%s.times[%zu] is before the key before it", owner, key);
        if (kind == SKEL_CHANNEL_ROTATION && glm_vec4_eq(keys.values + 4 * key, 0))
            REFUSE(b, "%s has a rotation of length 0, at key %zu", owner, key);
    }
    target->is_driven = true;
    return (doc_channel){.target = target, .curve = keys, .place = b->whole};
}

void build_clips(building *b) {
    load *ld = b->ld;
    const size_t count = checked_count(b, b->model->clips, b->model->clip_count, "model", "clips");
    for (size_t i = 0; i < count; i++) {
        const skel_builder_clip *source = &b->model->clips[i];
        const char *owner = load_format(ld, "clips[%zu]", i);
        if (!(source->duration >= 0 && source->duration < LATEST_TIME))
            REFUSE(b, "%s.duration is not from 0 to 10^9 s", owner);
        doc_clip clip = {.name = name_or_index(b, source->name, i), .place = b->whole};
        float last_key = 0;
        for (size_t c = 0; c < checked_count(b, source->channels, source->channel_count, owner, "channels"); c++) {
            const doc_channel channel =
                channel_of(b, &source->channels[c], load_format(ld, "%s.channels[%zu]", owner, c));
            const doc_channel *kept = load_copy(ld, &channel, 1, sizeof channel);
            LIST_ADD(ld, clip.channels, kept);
            last_key = fmaxf(last_key, channel.curve.times[channel.curve.key_count - 1]);
        }
        clip_set_span(ld, &clip, 0, source->duration > 0 ? source->duration : last_key);
        LIST_ADD(ld, b->doc->clips, clip);
        load_progress(ld, i + 1, count);
    }
}
