/* What the two forms of the file have in common. */
#include "fbx/record.h"

#include "fbx/fbx.h"

enum { OLDEST_VERSION = 7000, NEXT_MAJOR_VERSION = 8000 };

void check_version(const fbx_file *file) {
    if (file->version >= OLDEST_VERSION && file->version < NEXT_MAJOR_VERSION) return;
    load_fail(file->ld, SKEL_ERROR_FORMAT, (place){file->path, 0},
              "this is FBX %lld.%lld, and libskel reads FBX 7; export it again as FBX 2011 or later, or update it with "
              "Autodesk's FBX Converter",
              (long long)file->version / 1000, (long long)file->version % 1000 / 100);
}

void file_read(fbx_file *file, input *from) {
    *file = (fbx_file){.ld = from->ld,
                       .path = from->path,
                       .is_text = !starts_with((byte_range){from->head, from->head_size}, FBX_SIGNATURE)};
    if (file->is_text) {
        file->text = text_file_read(from);
    } else {
        size_t size;
        char *bytes = input_read_all(from, &size);
        file->text = (text_file){bytes, bytes + size, bytes, size};
    }
    LIST_ADD(file->ld, file->records, (record){0});
    (file->is_text ? parse_ascii : parse_binary)(file);
    file->records.items[0].descendants = (uint32_t)file->records.count - 1;
}

void file_release(fbx_file *file) {
    text_file_release(file->ld, &file->text);
    LIST_RELEASE(file->ld, file->records);
    LIST_RELEASE(file->ld, file->inflated);
}

size_t add_record(fbx_file *file, record added, size_t depth) {
    if (depth > DEEPEST_NESTING)
        fail_at(file, SKEL_ERROR_LIMIT, &added, "is nested past the limit of %d", DEEPEST_NESTING);
    if (is_word(record_name(&added), "P")) {
        value_list values = values_of(file, &added);
        const fbx_value name = next_value(&values);
        if (name.type == STRING_VALUE)
            added = (record){
                name.bytes.bytes, values.next, (uint32_t)name.bytes.size, (uint32_t)(values.end - values.next), 0,
                added.line};
    }
    LIST_ADD(file->ld, file->records, added);
    load_tick(file->ld, 50);
    return file->records.count - 1;
}

const record *find_record(const record *parent, const char *name) {
    const byte_range wanted = range_of(name);
    FOR_RECORDS (each, parent)
        if (same_bytes(record_name(each), wanted)) return each;
    return NULL;
}

value_list values_of(const fbx_file *file, const record *of) {
    return of ? (value_list){file, of, of->values, of->values + of->values_size} : (value_list){.file = file};
}

fbx_value next_value(value_list *from) {
    if (from->next == from->end) return (fbx_value){0};
    return from->file->is_text ? next_ascii_value(from) : next_binary_value(from);
}

fbx_value nth_value(const fbx_file *file, const record *of, int index) {
    value_list values = values_of(file, of);
    while (index--) next_value(&values);
    return next_value(&values);
}

fbx_value find_value(const fbx_file *file, const record *parent, const char *name) {
    return nth_value(file, find_record(parent, name), 0);
}

char *string_of(const fbx_file *file, byte_range string) {
    static const struct escape {
        const char *written;
        char meant;
    } escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    char *copy = load_string(file->ld, (const char *)string.bytes, string.size), *out = copy;
    for (const char *c = copy; file->is_text; c++, out++) {
        if (!(*out = *c)) break;
        for (const struct escape *each = escapes; *c == '&' && each < escapes + COUNT_OF(escapes); each++) {
            if (strncmp(c, each->written, strlen(each->written)) != 0) continue;
            c += strlen(each->written) - 1;
            *out = each->meant;
        }
    }
    return copy;
}

void fail_at(const fbx_file *file, skel_error_code code, const record *of, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    format_into(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *name = string_of(file, record_name(of));
    if (file->is_text) load_fail(file->ld, code, record_place(file, of), "%.100s %s", name, cause);
    load_fail(file->ld, code, record_place(file, of), "%.100s, at byte %td, %s", name,
              (const char *)of->name - file->text.start, cause);
}
