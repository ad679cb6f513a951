/* Moves finished animations out of the JSON tree, which is ten times the size of its text.
 *
 * The tree and the buffer hold the model and the latest animations, and so are a whole file that can be read back. Once
 * it has been, those animations are renumbered to follow the ones before them, and become text. */
#include "gltf/write/writer.h"

/* The animations in the tree take about this many bytes at most, and this share of the memory limit. */
enum { MOST_HELD_BYTES = 32 << 20, LIMIT_PER_HELD = 16 };

/* The model is read back with each lot of animations, so a lot is at least this many times its size. */
enum { HELD_PER_MODEL = 2 };

static const char *const list_names[SPOOLED_LISTS] = {"accessors", "bufferViews", "animations"};

static json_t *list_of(const gltf_writer *w, spooled_list which) {
    return json_object_get(w->root, list_names[which]);
}

static size_t held_bytes(const gltf_writer *w) {
    return w->ld->current->charged + w->buffer.count;
}

void spool_begin(gltf_writer *w) {
    w->spool = (spool){.model_bytes = w->buffer.count, .model_charge = w->ld->current->charged};
    for (spooled_list i = 0; i < SPOOLED_LISTS; i++) w->spool.lists[i].model_count = json_array_size(list_of(w, i));
}

bool spool_is_due(const gltf_writer *w) {
    const size_t model = w->spool.model_charge + w->spool.model_bytes, animations = held_bytes(w) - model;
    return animations / HELD_PER_MODEL > model &&
           (animations > MOST_HELD_BYTES || animations > w->ld->options.memory_limit / LIMIT_PER_HELD);
}

/* The model's own numbers stay. */
static void shift_number(json_t *object, const char *key, size_t model_count, size_t by) {
    json_t *number = json_object_get(object, key);
    if ((size_t)json_integer_value(number) >= model_count)
        json_integer_set(number, json_integer_value(number) + (json_int_t)by);
}

static void renumber(const spool *self, spooled_list which, json_t *item) {
    const struct spooled *accessors = &self->lists[SPOOLED_ACCESSORS], *views = &self->lists[SPOOLED_VIEWS];
    if (which == SPOOLED_ACCESSORS) shift_number(item, "bufferView", views->model_count, views->count);
    if (which == SPOOLED_VIEWS) shift_number(item, "byteOffset", self->model_bytes, self->bytes.count);
    const json_t *samplers = which == SPOOLED_ANIMATIONS ? json_object_get(item, "samplers") : NULL;
    for (size_t i = 0; i < json_array_size(samplers); i++) {
        shift_number(json_array_get(samplers, i), "input", accessors->model_count, accessors->count);
        shift_number(json_array_get(samplers, i), "output", accessors->model_count, accessors->count);
    }
}

static void append(load *ld, byte_list *to, const void *bytes, size_t size) {
    LIST_RESERVE(ld, *to, size);
    if (size) memcpy(to->items + to->count, bytes, size);
    to->count += size;
}

static void append_item(gltf_writer *w, byte_list *to, const json_t *item) {
    const char *separator = w->options->as_text ? ",\n  " : ",";
    if (to->count) append(w->ld, to, separator, strlen(separator));
    size_t size = 1;
    for (size_t room = 0; size > room;) {
        LIST_RESERVE(w->ld, *to, size);
        room = to->capacity - to->count;
        size = json_dumpb(item, (char *)to->items + to->count, room, JSON_COMPACT | number_format(w));
        if (!size) load_fail(w->ld, SKEL_ERROR_MEMORY, w->file, "out of memory");
    }
    to->count += size;
    load_tick(w->ld, size);
}

void spool_animations(gltf_writer *w) {
    spool *self = &w->spool;
    for (spooled_list which = 0; which < SPOOLED_LISTS; which++) {
        struct spooled *list = &self->lists[which];
        const json_t *items = list_of(w, which);
        for (size_t i = list->text.count ? list->model_count : 0; i < json_array_size(items); i++) {
            renumber(self, which, json_array_get(items, i));
            append_item(w, &list->text, json_array_get(items, i));
        }
    }
    for (spooled_list which = 0; which < SPOOLED_LISTS; which++) {
        struct spooled *list = &self->lists[which];
        json_t *items = list_of(w, which);
        for (; json_array_size(items) > list->model_count; list->count++)
            json_array_remove(items, json_array_size(items) - 1);
    }
    append(w->ld, &self->bytes, w->buffer.items + self->model_bytes, w->buffer.count - self->model_bytes);
    w->buffer.count = self->model_bytes;
    load_refund(w->ld, w->ld->current->charged - self->model_charge);
    table_release(w->ld, &w->times.index);
    LIST_RELEASE(w->ld, w->times.entries);
    w->times = (map){0};
}

byte_range spool_finish_file(gltf_writer *w) {
    load *ld = w->ld;
    append(ld, &w->buffer, w->spool.bytes.items, w->spool.bytes.count);
    LIST_RELEASE(ld, w->spool.bytes);
    byte_range members[2 * SPOOLED_LISTS];
    for (size_t which = 0; which < SPOOLED_LISTS; which++) {
        const char *opening = load_format(ld, ",\"%s\":[", list_names[which]);
        byte_list *text = &w->spool.lists[which].text;
        append(ld, text, "]", 1);
        members[2 * which] = (byte_range){(const unsigned char *)opening, strlen(opening)};
        members[2 * which + 1] = (byte_range){text->items, text->count};
        json_object_del(w->root, list_names[which]);
    }
    const byte_range file = finish_file(w, members, COUNT_OF(members));
    for (size_t which = 0; which < SPOOLED_LISTS; which++) LIST_RELEASE(ld, w->spool.lists[which].text);
    return file;
}
