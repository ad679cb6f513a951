/* Reads blend shapes. A channel has one weight, in percent, and a shape for each of its full weights. Every shape
 * becomes a morph target with a track of its own. */
#include "fbx/animation.h"
#include "fbx/geometry.h"

#include "evaluate/stack.h"
#include "maths.h"

/* A weight at which a channel shows just one shape. */
typedef struct stop {
    float percent;
    const record *shape; /* NULL for the base mesh, at 0 */
    size_t order;
} stop;

typedef LIST(stop) stop_list;

static int by_percent(const void *left, const void *right) {
    const stop *a = left, *b = right;
    return a->percent != b->percent ? (a->percent < b->percent ? -1 : 1) : (a->order < b->order ? -1 : 1);
}

/* A weight blends the two stops around it, or goes on from the last two. Writes the share of each shape. */
static void share_among_stops(const void *context, float percent, float *shares) {
    const stop_list *stops = context;
    size_t below = 0;
    while (below + 2 < stops->count && stops->items[below + 1].percent <= percent) below++;
    const double gap = (double)stops->items[below + 1].percent - stops->items[below].percent;
    const float along = gap > 1e-6 ? (float)fmax(fmin((percent - stops->items[below].percent) / gap, 1e9), -1e9) : 0;
    for (size_t i = 0; i < stops->count; i++)
        if (stops->items[i].shape) *shares++ = i == below ? 1 - along : i == below + 1 ? along : 0;
}

/* Blender has no in-betweens, and lists a weight for each vertex in their place. */
static stop_list stops_of(fbx_reader *r, const object *channel) {
    const float_array percents =
        floats_in(r->file, r->is_from_blender ? NULL : find_record(channel->record, "FullWeights"));
    stop_list stops = {0};
    LIST_ADD(r->ld, stops, (stop){0});
    FOR_SOURCES (link, channel, OBJECT_SHAPE) {
        const size_t index = stops.count - 1;
        const float stated = index < percents.count ? fabsf(percents.items[index]) : 0;
        const float percent = stated > 1e-3f && stated < 1e9f ? percents.items[index] : 100;
        LIST_ADD(r->ld, stops, (stop){percent, link->source->record, index + 1});
    }
    qsort(stops.items, stops.count, sizeof *stops.items, by_percent);
    ARRAY_RELEASE(r->ld, percents);
    return stops;
}

/* The last shape has the channel's name, and the others add their percent to it. */
static void add_in_betweens(fbx_reader *r, fbx_geometry *of, const track_owner *owner, const char *name,
                            const stop_list *stops) {
    property weight = {.owner = owner->object, .name = "DeformPercent", .count = 1};
    weight.rest[0] = glm_clamp(find_value(r->file, owner->object->record, "DeformPercent").number, -1e9f, 1e9f);
    const doc_value *shares = mapped_value(r, &weight, (mapping){(uint32_t)stops->count - 1, share_among_stops, stops});
    uint32_t index = 0;
    FOR_LIST (const stop, each, *stops) {
        if (!each->shape) continue;
        const char *own = index + 1 == shares->count
                              ? load_format(r->ld, "%s.%s", owner->name, name)
                              : load_format(r->ld, "%s.%s@%ld", owner->name, name, lroundf(each->percent));
        const skel_track track = {own, SKEL_TRACK_MORPH, owner->index, 0, shares->numbers[index]};
        LIST_ADD(r->ld, r->doc->tracks, (doc_track){track, shares, index++, 1, false});
        LIST_ADD(r->ld, of->shapes, each->shape);
    }
}

/* Maya puts the deformer's name before the channel's. */
static const char *channel_name(fbx_reader *r, const object *deformer, const object *channel) {
    const size_t length = deformer->name.size;
    const byte_range name = channel->name;
    const bool has_prefix = !r->is_from_blender && name.size > length + 1 && name.bytes[length] == '.' &&
                            same_bytes((byte_range){name.bytes, length}, deformer->name);
    return string_of(r->file, has_prefix ? (byte_range){name.bytes + length + 1, name.size - length - 1} : name);
}

static void add_channel(fbx_reader *r, fbx_geometry *of, const track_owner *owner, const char *name) {
    const stop_list stops = stops_of(r, owner->object);
    if (stops.count > 2) add_in_betweens(r, of, owner, name, &stops);
    if (stops.count != 2) return;
    /* Blender states the weight in a record, and not as a property. */
    const stop *only = &stops.items[stops.items[0].shape ? 0 : 1];
    const float stated = find_value(r->file, owner->object->record, "DeformPercent").number;
    float weight = fabsf(stated) < 1e9f ? stated / only->percent : 0;
    read_tracks(r, owner, "DeformPercent", &weight, 1, 1 / only->percent, name);
    LIST_ADD(r->ld, of->shapes, only->shape);
}

void list_shapes(fbx_reader *r, fbx_geometry *of, const char *prefix) {
    const int32_t first_track = (int32_t)r->doc->tracks.count;
    track_owner owner = {SKEL_TRACK_MORPH, (int)r->doc->instances.count, prefix, NULL, of->object};
    /* Before FBX 2012, shapes lie within their geometry, which has a property for each. */
    FOR_RECORDS (each, of->object->record) {
        if (!is_word(record_name(each), "Shape")) continue;
        const byte_range name = nth_value(r->file, each, 0).bytes;
        read_tracks(r, &owner, load_string(r->ld, (const char *)name.bytes, name.size), &(float){0}, 1, 0.01f,
                    string_of(r->file, name));
        LIST_ADD(r->ld, of->shapes, each);
    }
    FOR_SOURCES (in_geometry, of->object, OBJECT_BLEND_SHAPE) {
        FOR_SOURCES (in_deformer, in_geometry->source, OBJECT_BLEND_CHANNEL) {
            owner.object = in_deformer->source;
            add_channel(r, of, &owner, channel_name(r, in_geometry->source, owner.object));
            load_tick(r->ld, 200);
        }
    }
    of->first_morph_track = of->shapes.count ? first_track : SKEL_NONE;
}

static bool is_shifted_already(const doc_mesh *mesh, size_t point) {
    const doc_shift *last = mesh_last_shift(mesh, point);
    return last && last->target + 1 == mesh->morphs.count;
}

/* The shapes' own normals are mostly zeros, so those follow from the faces. */
void read_shapes(fbx_reader *r, fbx_geometry *of) {
    doc_mesh *mesh = of->mesh;
    for (size_t shape = 0; shape < of->shapes.count; shape++) {
        const record *stored = of->shapes.items[shape];
        const int_array points = ints_in(r->file, find_record(stored, "Indexes"));
        const float_array offsets = floats_in(r->file, find_record(stored, "Vertices"));
        if (offsets.count != 3 * points.count)
            fail_at(r->file, SKEL_ERROR_DATA, stored, "is a shape of \"%s\" with %zu Indexes, but %zu numbers for them",
                    mesh->name, points.count, offsets.count);
        mesh_add_morph(r->ld, mesh, false);
        for (size_t i = 0; i < points.count; i++) {
            const size_t point = (size_t)points.items[i];
            vec3 offset;
            glm_vec3_scale(offsets.items + 3 * i, r->meter, offset);
            if (point < mesh->point_count && glm_vec3_norm(offset) < LARGEST_LENGTH && !is_shifted_already(mesh, point))
                mesh_add_shifts(r->ld, mesh, point, 1, offset, NULL);
            else
                load_warn(r->ld, SKEL_WARNING_VALUE, record_place(r->file, stored),
                          "a shape of \"%s\" has offsets that are not finite or have no vertex of their own; they are "
                          "left out",
                          mesh->name);
        }
        ARRAY_RELEASE(r->ld, points);
        ARRAY_RELEASE(r->ld, offsets);
    }
}
