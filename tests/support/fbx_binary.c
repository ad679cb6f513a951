#include "support/fbx_binary.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 2000, LONGEST_NAME = 255 };

typedef struct writer {
    fbx_form form;
    const char *next;
    uint8_t *bytes;
    size_t size, capacity;
} writer;

static void reserve(writer *w, size_t extra) {
    if (w->size + extra <= w->capacity) return;
    w->capacity = 2 * (w->size + extra);
    w->bytes = realloc(w->bytes, w->capacity);
    if (!w->bytes) abort();
}

static void put_bytes(writer *w, const void *bytes, size_t size) {
    reserve(w, size + 1);
    memcpy(w->bytes + w->size, bytes, size);
    w->size += size;
}

static void set_word(writer *w, size_t at, uint64_t word, size_t width) {
    for (size_t i = 0; i < width; i++)
        w->bytes[at + (w->form.is_big_endian ? width - 1 - i : i)] = (uint8_t)(word >> 8 * i);
}

static void put_word(writer *w, uint64_t word, size_t width) {
    reserve(w, width);
    set_word(w, w->size, word, width);
    w->size += width;
}

static void skip_separators(writer *w) {
    while (*(w->next += strspn(w->next, " \t\r\n,")) == ';') w->next += strcspn(w->next, "\n");
}

static size_t word_length(const writer *w) {
    return strcspn(w->next, " \t\r\n,;:{}\"");
}

/* Writes the next word as a number of that type, without its letter. */
static void put_number(writer *w, char type, size_t length) {
    const double real = strtod(w->next, NULL);
    const float single = (float)real;
    uint64_t bits = length == 1 && *w->next > '9' ? (uint64_t)*w->next : (uint64_t)strtoll(w->next, NULL, 10);
    uint32_t single_bits;
    memcpy(&single_bits, &single, sizeof single);
    if (type == 'd') memcpy(&bits, &real, sizeof real);
    put_word(w, type == 'f' ? single_bits : bits, type == 'd' || type == 'l' ? 8 : 4);
    w->next += length;
}

static void deflate_from(writer *w, size_t start) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    const size_t size = w->size - start, room = libdeflate_zlib_compress_bound(compressor, size);
    reserve(w, room);
    const size_t packed = libdeflate_zlib_compress(compressor, w->bytes + start, size, w->bytes + w->size, room);
    memmove(w->bytes + start, w->bytes + w->size, packed);
    w->size = start + packed;
    libdeflate_free_compressor(compressor);
}

/* It keeps the count that the text states. The attributes of keys are floats whose bits the text has as integers. */
static void put_array(writer *w, const char *name) {
    const bool has_bits = strcmp(name, "KeyAttrDataFloat") == 0;
    const bool has_ints = strstr(name, "Index") || strstr(name, "KeyAttr") || strcmp(name, "Materials") == 0;
    const char *type = has_ints ? "i" : strcmp(name, "KeyTime") == 0 ? "l" : strstr(name, "Float") ? "f" : "d";
    put_bytes(w, has_bits ? "f" : type, 1);
    put_word(w, strtoull(w->next + 1, NULL, 10), 4);
    put_word(w, w->form.is_deflated, 4);
    put_word(w, 0, 4);
    const size_t start = w->size;
    w->next += strcspn(w->next, ":}");
    w->next += *w->next == ':';
    for (skip_separators(w); word_length(w); skip_separators(w)) put_number(w, *type, word_length(w));
    w->next += *w->next == '}';
    if (w->form.is_deflated) deflate_from(w, start);
    set_word(w, start - 4, w->size - start, 4);
}

/* "Class::Name" becomes "Name\0\1Class". */
static void put_string(writer *w) {
    const char *start = ++w->next, *end = start + strcspn(start, "\""), *split = strstr(start, "::");
    put_bytes(w, "S", 1);
    put_word(w, (size_t)(end - start), 4);
    if (split && split < end) {
        put_bytes(w, split + 2, (size_t)(end - split - 2));
        put_bytes(w, "\0\1", 2);
    }
    put_bytes(w, start, (size_t)((split && split < end ? split : end) - start));
    w->next = end + (*end == '"');
}

/* Returns how many. */
static uint64_t put_values(writer *w, const char *name) {
    for (uint64_t count = 0;; count++) {
        skip_separators(w);
        const size_t length = word_length(w);
        if (*w->next == '"') {
            put_string(w);
        } else if (*w->next == '*') {
            put_array(w, name);
        } else if (length && w->next[length] != ':') {
            const bool is_whole = length == 1 || strspn(w->next, "-0123456789") == length;
            put_bytes(w, is_whole ? "L" : "D", 1);
            put_number(w, is_whole ? 'l' : 'd', length);
        } else {
            return count;
        }
    }
}

static void put_records(writer *w, int depth) {
    const size_t width = w->form.version >= 7500 ? 8 : 4;
    for (skip_separators(w);; skip_separators(w)) {
        const size_t start = w->size, length = word_length(w);
        for (int i = 0; i < 3; i++) put_word(w, 0, width);
        const bool is_record = length && length <= LONGEST_NAME && w->next[length] == ':';
        put_word(w, is_record ? length : 0, 1);
        if (!is_record) return;
        char name[LONGEST_NAME + 1] = {0};
        put_bytes(w, memcpy(name, w->next, length), length);
        w->next += length + 1;
        const size_t values = w->size;
        set_word(w, start + width, put_values(w, name), width);
        set_word(w, start + 2 * width, w->size - values, width);
        if (*w->next == '{' && depth < DEEPEST) {
            w->next++;
            put_records(w, depth + 1);
            w->next += *w->next == '}';
        }
        set_word(w, start, w->size, width);
    }
}

uint8_t *fbx_to_binary(const char *text, size_t length, fbx_form form, size_t *size) {
    char *ended = calloc(length + 1, 1);
    if (!ended) abort();
    writer w = {.form = form, .next = memcpy(ended, text, length)};
    put_bytes(&w, "Kaydara FBX Binary  \0\x1a", 22);
    put_word(&w, form.is_big_endian, 1);
    put_word(&w, (uint64_t)form.version, 4);
    put_records(&w, 0);
    put_bytes(&w, "\n", 1); /* in place of the footer, which no reader needs */
    free(ended);
    *size = w.size;
    return w.bytes;
}
