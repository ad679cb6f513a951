/* Parses the binary form. After a header, each record is
 *
 *     where it ends | its number of values | their bytes | its name's length | name | values | records within it
 *
 * The first three have 32 bits, or 64 from FBX 7.5 on, and the fourth has 8. A list of records ends in one of zeros. */
#include "fbx/record.h"

#include <float.h>
#include <math.h>

enum { BYTE_ORDER_AT = 22, VERSION_AT = 23, HEADER_SIZE = 27, FIRST_WIDE_VERSION = 7500 };

static inline uint64_t word_at(const fbx_file *file, const unsigned char *bytes, size_t width) {
    uint64_t word = 0;
    if (file->is_big_endian)
        for (size_t i = 0; i < width; i++) word = word << 8 | bytes[i];
    else
        word =
            width == 8 ? unsigned_at(bytes, 4) | (uint64_t)unsigned_at(bytes + 4, 4) << 32 : unsigned_at(bytes, width);
    return word;
}

/* ---- Records ---- */

/* Reads a list of records that must end by `limit`. */
static void parse_list(fbx_file *file, size_t at, size_t limit, size_t depth) {
    const unsigned char *bytes = (const unsigned char *)file->text.start;
    const size_t width = file->version >= FIRST_WIDE_VERSION ? 8 : 4, header_size = 3 * width + 1;
    while (limit - at >= header_size) {
        const uint64_t end = word_at(file, bytes + at, width),
                       values_size = word_at(file, bytes + at + 2 * width, width);
        if (!end) return;
        const size_t name = at + header_size, values = name + bytes[name - 1];
        if (end > limit && !depth) break;
        if (end > limit || end < values || values_size > end - values)
            load_fail(file->ld, SKEL_ERROR_FORMAT, (place){file->path, 0},
                      "the record at byte %zu is damaged: its sizes do not fit in what holds it", at);
        const record found = {bytes + name, bytes + values, bytes[name - 1], (uint32_t)values_size, 0, 0};
        const size_t index = add_record(file, found, depth);
        if (values + values_size < end) parse_list(file, (size_t)(values + values_size), (size_t)end, depth + 1);
        file->records.items[index].descendants = (uint32_t)(file->records.count - index - 1);
        at = (size_t)end;
    }
    if (!depth)
        load_fail(file->ld, SKEL_ERROR_FORMAT, (place){file->path, 0},
                  "the file is cut short: it has %zu bytes, and ends within the record at byte %zu", limit, at);
}

void parse_binary(fbx_file *file) {
    const unsigned char *bytes = (const unsigned char *)file->text.start;
    const size_t size = (size_t)(file->text.end - file->text.start);
    if (size < HEADER_SIZE)
        load_fail(file->ld, SKEL_ERROR_FORMAT, (place){file->path, 0}, "the file is cut short inside its header");
    file->is_big_endian = bytes[BYTE_ORDER_AT] == 1;
    file->version = (int64_t)word_at(file, bytes + VERSION_AT, 4);
    check_version(file);
    parse_list(file, HEADER_SIZE, size, 0);
}

/* ---- Values, each a letter for its type and then its bytes ---- */

static inline const unsigned char *take_bytes(value_list *from, uint64_t size) {
    if (size > (size_t)(from->end - from->next))
        fail_at(from->file, SKEL_ERROR_FORMAT, from->of, "has a value that runs past the record's end");
    from->next += size;
    return from->next - size;
}

static inline uint64_t take_word(value_list *from, size_t width) {
    return word_at(from->file, take_bytes(from, width), width);
}

static byte_range take_sized(value_list *from) {
    const size_t size = (size_t)take_word(from, 4);
    return (byte_range){take_bytes(from, size), size};
}

static fbx_value whole(int64_t integer) {
    return (fbx_value){.type = NUMBER_VALUE, .number = (float)integer, .integer = integer};
}

static fbx_value real(double number) {
    return (fbx_value){.type = NUMBER_VALUE,
                       .number = fabs(number) <= FLT_MAX ? (float)number : NAN,
                       .integer = fabs(number) < 0x1p63 ? (int64_t)number : 0};
}

size_t element_size(char element) {
    switch (element) {
    case 'b':
    case 'c': return 1;
    case 'i':
    case 'f': return 4;
    case 'l':
    case 'd': return 8;
    default: return 0;
    }
}

static fbx_value take_array(value_list *from, char element) {
    if (!element_size(element))
        fail_at(from->file, SKEL_ERROR_FORMAT, from->of, "has a value of the unknown type %d", (unsigned char)element);
    fbx_value array = {.type = ARRAY_VALUE, .element = element, .count = take_word(from, 4)};
    array.is_deflated = take_word(from, 4) != 0;
    array.bytes = take_sized(from);
    return array;
}

fbx_value next_binary_value(value_list *from) {
    const char letter = (char)take_word(from, 1);
    float single;
    double twice;
    switch (letter) {
    case 'S':
    case 'R': return (fbx_value){.type = STRING_VALUE, .bytes = take_sized(from)};
    case 'B':
    case 'C':
    case 'Z': return whole((int64_t)take_word(from, 1));
    case 'Y': return whole((int16_t)take_word(from, 2));
    case 'I': return whole((int32_t)take_word(from, 4));
    case 'L': return whole((int64_t)take_word(from, 8));
    case 'F': memcpy(&single, &(uint32_t){(uint32_t)take_word(from, 4)}, sizeof single); return real(single);
    case 'D': memcpy(&twice, &(uint64_t){take_word(from, 8)}, sizeof twice); return real(twice);
    default: return take_array(from, letter);
    }
}
