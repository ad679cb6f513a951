#include "load/text.h"

#include "load/numbers.h"

#include <iconv.h>

enum { PADDING = 1 + NUMBERS_PADDING, LONGEST_QUOTE = 40 };

bool is_utf16(const input *from) {
    return memcmp(from->head, "\xff\xfe", 2) == 0 || memcmp(from->head, "\xfe\xff", 2) == 0;
}

/* Replaces the bytes. Two of UTF-16 make at most three of UTF-8. */
static char *from_utf16(const input *from, char *bytes, size_t *size) {
    load *ld = from->ld;
    const size_t room = *size / 2 * 3;
    char *converted = NEW_RAW(ld, char, room), *unread = bytes, *unwritten = converted;
    size_t left = *size, room_left = room;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) load_fail(ld, SKEL_ERROR_FORMAT, (place){from->path, 0}, "iconv cannot read UTF-16");
    iconv(converter, &unread, &left, &unwritten, &room_left);
    iconv_close(converter);
    if (left)
        load_fail(ld, SKEL_ERROR_FORMAT, (place){from->path, 0}, "the text is UTF-16, but is broken at byte %zu",
                  *size - left);
    RELEASE(ld, bytes, *size);
    *size = room - room_left;
    return load_resize(ld, converted, room, *size, 1);
}

text_file text_file_read(input *from) {
    size_t size;
    char *bytes = input_read_all(from, &size);
    if (is_utf16(from)) bytes = from_utf16(from, bytes, &size);
    bytes = load_resize(from->ld, bytes, size, size + PADDING, 1);
    memset(bytes + size, 0, PADDING);
    const size_t length = strlen(bytes);
    if (length < size)
        load_fail(from->ld, SKEL_ERROR_FORMAT, (place){from->path, 1 + count_line_ends(bytes, bytes + length)},
                  "the text has a zero byte in it, so the file is damaged");
    const byte_range text = without_mark((byte_range){(unsigned char *)bytes, size});
    return (text_file){bytes + size - text.size, bytes + size, bytes, size + PADDING};
}

void text_file_release(load *ld, const text_file *text) {
    RELEASE(ld, text->memory, text->capacity);
}

int count_line_ends(const char *start, const char *end) {
    int count = 0;
    for (const char *c = start; (c = memchr(c, '\n', (size_t)(end - c))); c++) count++;
    for (const char *c = start; (c = memchr(c, '\r', (size_t)(end - c))); c++) count += ends_line(c);
    return count;
}

int quoted_length(const char *word) {
    int length = 0;
    while (length < LONGEST_QUOTE && word[length] && !is_space(word[length])) length++;
    while (length && (word[length] & 0xc0) == 0x80) length--; /* not within a character */
    return length;
}
