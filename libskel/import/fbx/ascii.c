/* Parses the ASCII form. A word before a colon starts a record, and its values run up to the next record or brace, so
 * lines and commas mean nothing. An array is one value, `*3 { a: 1,2,3 }`, and a semicolon starts a comment. */
#include "fbx/record.h"

#include "load/numbers.h"

#include <math.h>

static bool is_separator(char c) {
    return is_space(c) || c == ',';
}

static bool ends_word(char c) {
    return is_separator(c) || !c || c == ':' || c == ';' || c == '"' || c == '{' || c == '}';
}

static const char *end_of_word(const char *text) {
    while (!ends_word(*text)) text++;
    return text;
}

const char *skip_separators(const char *text) {
    for (;; text += strcspn(text, "\r\n")) {
        while (is_separator(*text)) text++;
        if (*text != ';') return text;
    }
}

const char *read_ascii_float(const char *text, float *out) {
    const char *end = read_number(text, out);
    if (end && ends_word(*end)) return end;
    *out = NAN;
    return is_non_finite(text) ? end_of_word(text) : NULL;
}

const char *read_ascii_integer(const char *text, int64_t *out) {
    const char *end = read_whole_number(text, out);
    return end && ends_word(*end) ? end : NULL;
}

/* The end of the value that starts here, or NULL if it has none. It is `text` itself where no value starts. */
static const char *end_of_value(const char *text) {
    if (*text == '"' || *text == '*') {
        const char *last = strchr(text + 1, *text == '"' ? '"' : '}');
        return last ? last + 1 : NULL;
    }
    const char *end = end_of_word(text);
    return *end == ':' ? text : end;
}

/* ---- Values ---- */

static fbx_value array_between(const value_list *from, const char *start, const char *end) {
    int64_t count;
    const char *text = read_ascii_integer(start + 1, &count);
    if (text) text = skip_separators(text);
    if (!text || text >= end || *text != '{' || count < 0)
        fail_at(from->file, SKEL_ERROR_FORMAT, from->of, "has an array that does not start as `*COUNT {`");
    text = skip_separators(text + 1);
    if (text[0] == 'a' && text[1] == ':') text += 2;
    const size_t size = text < end ? (size_t)(end - 1 - text) : 0;
    return (fbx_value){.type = ARRAY_VALUE, .count = (uint64_t)count, .bytes = {(const unsigned char *)text, size}};
}

/* A bare word is a string, except that a letter alone stands for its code, as it does in a binary file. */
static fbx_value word_between(const char *start, const char *end) {
    fbx_value found = {.type = NUMBER_VALUE};
    if (read_ascii_integer(start, &found.integer))
        found.number = (float)found.integer;
    else if (read_ascii_float(start, &found.number))
        found.integer = fabsf(found.number) < 0x1p63f ? (int64_t)found.number : 0;
    else if (end - start == 1)
        found.number = (float)(found.integer = (unsigned char)*start);
    else
        found = (fbx_value){.type = STRING_VALUE, .bytes = {(const unsigned char *)start, (size_t)(end - start)}};
    return found;
}

/* The parser has seen to it that a record's values are whole, and that the last ends where they do. */
fbx_value next_ascii_value(value_list *from) {
    const char *start = skip_separators((const char *)from->next), *end = end_of_value(start);
    from->next = (const unsigned char *)end;
    if (*start == '*') return array_between(from, start, end);
    if (*start != '"') return word_between(start, end);
    return (fbx_value){.type = STRING_VALUE, .bytes = {(const unsigned char *)start + 1, (size_t)(end - start - 2)}};
}

/* ---- Records ---- */

typedef struct parsing {
    fbx_file *file;
    const char *next;
    const char *counted; /* lines have been counted up to here */
    int line;
} parsing;

static int line_at(parsing *work, const char *text) {
    work->line += count_line_ends(work->counted, text);
    work->counted = text;
    return work->line;
}

static _Noreturn void fail_here(parsing *work, const char *cause) {
    load_fail(work->file->ld, SKEL_ERROR_FORMAT, (place){work->file->path, line_at(work, work->next)}, "%s", cause);
}

static record take_record(parsing *work) {
    const char *name = work->next, *colon = end_of_word(name), *end = colon + 1;
    if (!*colon) fail_here(work, "the file is cut short inside the name of a record");
    if (*colon != ':' || colon == name)
        fail_here(work, load_format(work->file->ld, "expected a name and a colon, but found \"%.*s\"",
                                    quoted_length(name), name));
    for (const char *after; work->next = skip_separators(end), (after = end_of_value(work->next)) != work->next;) {
        if (!after) fail_here(work, "the file is cut short inside a string or an array");
        end = after;
    }
    load_tick(work->file->ld, (size_t)(end - name) / 16);
    return (record){(const unsigned char *)name,
                    (const unsigned char *)colon + 1,
                    (uint32_t)(colon - name),
                    (uint32_t)(end - colon - 1),
                    0,
                    line_at(work, name)};
}

/* The header comes first, so an old file is refused before its other syntax can be taken for damage. */
static void read_version(fbx_file *file, const record *header) {
    const fbx_value version = find_value(file, header, "FBXVersion");
    if (version.type != NUMBER_VALUE) fail_at(file, SKEL_ERROR_FORMAT, header, "has no FBXVersion");
    file->version = version.integer;
    check_version(file);
}

/* Reads records up to a closing brace or the end of the text. */
static void parse_list(parsing *work, size_t depth) {
    fbx_file *file = work->file;
    while (*(work->next = skip_separators(work->next)) && *work->next != '}') {
        const size_t index = add_record(file, take_record(work), depth);
        if (!*work->next) fail_here(work, "the file is cut short after the name or values of a record");
        if (*work->next != '{') continue;
        work->next++;
        parse_list(work, depth + 1);
        record *closed = &file->records.items[index];
        if (!*work->next) fail_at(file, SKEL_ERROR_FORMAT, closed, "is never closed: the file is cut short");
        work->next++;
        closed->descendants = (uint32_t)(file->records.count - index - 1);
        if (!depth && is_word(record_name(closed), "FBXHeaderExtension")) read_version(file, closed);
    }
}

void parse_ascii(fbx_file *file) {
    parsing work = {file, file->text.start, file->text.start, 1};
    parse_list(&work, 0);
    if (*work.next) fail_here(&work, "this } closes nothing");
    if (!file->version)
        load_fail(file->ld, SKEL_ERROR_FORMAT, (place){file->path, 0},
                  "the file has no FBXHeaderExtension: it is cut short, or older than FBX 6, or no FBX file");
}
