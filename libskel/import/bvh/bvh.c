/* Makes a document of the joints and their frames. */
#include "bvh/bvh.h"

#include "bvh/reader.h"
#include "document/axes.h"
#include "load/path.h"
#include "maths.h"

enum { ANGLE = 3 };

typedef struct building {
    bvh_reader *r;
    document *doc;
    float meter;
    bool rests_in_first_frame;
    const doc_value *axes; /* NULL unless the options turn the model */
    curve frames;          /* the times and segments that all channels share */
    doc_clip clip;
} building;

static void start_clip(building *work) {
    const bvh_reader *r = work->r;
    curve *frames = &work->frames;
    *frames = (curve){.key_count = (uint32_t)r->frame_count,
                      .size = 1,
                      .times = NEW_RAW(r->ld, float, r->frame_count),
                      .segments = NEW(r->ld, uint8_t, r->frame_count)};
    for (size_t i = 0; i < r->frame_count; i++) frames->times[i] = (float)((double)i * r->frame_time);
    if ((double)r->frame_count * r->frame_time >= LATE_TIME) {
        double *exact = NEW_RAW(r->ld, double, r->frame_count);
        for (size_t i = 0; i < r->frame_count; i++) exact[i] = (double)i * r->frame_time;
        frames->exact_times = exact;
    }
    work->clip = (doc_clip){.name = path_stem(r->ld, r->path),
                            .end = r->frame_count ? frames->times[r->frame_count - 1] : 0,
                            .place = {r->path, 0}};
}

static void drive(building *work, const bvh_channel *source, doc_value *target, place where) {
    load *ld = work->r->ld;
    doc_channel channel = {target, source->kind == VALUE_ROTATE ? ANGLE : source->axis, work->frames, where};
    const size_t count = channel.curve.key_count;
    if (!count) return;
    float *values = channel.curve.values = source->values;
    for (size_t i = 0; source->kind == VALUE_TRANSLATE && i < count; i++) values[i] *= work->meter;
    /* Many files give every joint a position, which never changes. */
    if (memcmp(values, values + 1, (count - 1) * sizeof *values) == 0) {
        channel.curve.values = load_resize(ld, values, count, 1, sizeof *values);
        channel.curve.key_count = 1;
    }
    target->is_driven = true;
    const doc_channel *kept = load_copy(ld, &channel, 1, sizeof channel);
    LIST_ADD(ld, work->clip.channels, kept);
    load_tick(ld, count);
}

/* The position comes first and the scale last, wherever they are listed, and the rotations in their own order. */
static const doc_stack *stack_of(building *work, const bvh_joint *joint, place where) {
    static const float unscaled[3] = {1, 1, 1};
    load *ld = work->r->ld;
    float *offset = NEW_RAW(ld, float, 3);
    glm_vec3_scale(in(joint->offset), work->meter, offset);
    doc_value *position = document_new_value(ld, VALUE_TRANSLATE, offset, 3), *scale = NULL;

    const doc_value **values = NEW_RAW(ld, const doc_value *, 2 + joint->channel_count);
    size_t count = 0;
    if (joint->parent == SKEL_NONE && work->axes) values[count++] = work->axes;
    values[count++] = position;
    for (size_t i = 0; i < joint->channel_count; i++) {
        const bvh_channel *channel = &work->r->channels.items[joint->first_channel + i];
        if (channel->kind == VALUE_SCALE && !scale) scale = document_new_value(ld, VALUE_SCALE, unscaled, 3);
        doc_value *target = channel->kind == VALUE_SCALE ? scale : position;
        if (channel->kind == VALUE_ROTATE) {
            float *turn = NEW(ld, float, 4);
            turn[channel->axis] = 1;
            turn[ANGLE] = work->rests_in_first_frame ? channel->values[0] : 0;
            values[count++] = target = document_new_value(ld, VALUE_ROTATE, turn, 4);
        }
        drive(work, channel, target, where);
    }
    if (scale) values[count++] = scale;
    return load_copy(ld, &(doc_stack){values, count, NULL}, 1, sizeof(doc_stack));
}

document *bvh_read(input *from, bool clips_only) {
    (void)clips_only; /* there is nothing else */
    load *ld = from->ld;
    bvh_reader r = {.ld = ld, .path = from->path, .text = text_file_read(from), .line = 1};
    r.next = r.text.start;
    read_hierarchy(&r);
    read_frames(&r);
    text_file_release(ld, &r.text);

    building work = {.r = &r, .doc = NEW(ld, document, 1), .meter = choose_unit(&r)};
    work.rests_in_first_frame = lacks_rest_pose(&r);
    work.doc->path = from->path;
    const skel_axis up = ld->options.up == SKEL_AXIS_DEFAULT ? SKEL_AXIS_Y : ld->options.up;
    if (up != SKEL_AXIS_Y || ld->options.facing != SKEL_AXIS_DEFAULT)
        work.axes = document_matrix_value(ld, axes_for_load(ld, from->path, up, up));
    start_clip(&work);
    FOR_LIST (const bvh_joint, joint, r.joints) {
        const place where = {r.path, joint->line};
        const doc_node node = {.name = joint->name,
                               .parent = joint->parent,
                               .is_bone = true,
                               .stack = stack_of(&work, joint, where),
                               .place = where};
        document_add_node(ld, work.doc, node);
    }
    if (work.clip.channels.count) LIST_ADD(ld, work.doc->clips, work.clip);
    return work.doc;
}
