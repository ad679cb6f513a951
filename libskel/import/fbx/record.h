/* An FBX file, of either form, as a tree of records. Each has a name, some values and further records:
 *
 *     Model: 1234, "Model::Hips", "LimbNode" { Version: 232 ... }
 *
 * Values stay in the file's bytes until they are asked for, so an array that nobody reads is never unpacked. */
#ifndef SKEL_FBX_RECORD_H
#define SKEL_FBX_RECORD_H

#include "load/table.h"
#include "load/text.h"

/* Records lie in one array, each followed by those within it. A property, whose record is `P: "Name", ...`, goes by
 * that name. */
typedef struct record {
    const unsigned char *name, *values;
    uint32_t name_size, values_size;
    uint32_t descendants;
    int line; /* 0 in a binary file */
} record;

typedef struct fbx_file {
    load *ld;
    const char *path;
    bool is_text, is_big_endian;
    int64_t version;      /* 7400 for FBX 7.4 */
    text_file text;       /* or the bytes of a binary file */
    LIST(record) records; /* the first stands for the file */

    struct libdeflate_decompressor *inflater;
    LIST(unsigned char) inflated; /* the last array */
    uint64_t inflated_size;       /* of all so far */
} fbx_file;

typedef enum value_type { NO_VALUE, NUMBER_VALUE, STRING_VALUE, ARRAY_VALUE } value_type;

typedef struct fbx_value {
    value_type type;
    float number;     /* NaN if it is not finite */
    int64_t integer;  /* the same, exactly, if it is whole */
    byte_range bytes; /* of a string or an array, as the file has them */

    /* Of an array. */
    uint64_t count;
    char element; /* the letter of its type in a binary file */
    bool is_deflated;
} fbx_value;

/* The values of a record that have not been taken yet. */
typedef struct value_list {
    const fbx_file *file;
    const record *of;
    const unsigned char *next, *end;
} value_list;

#define FOR_RECORDS(each, parent)                                                                                      \
    for (const record *each##_parent = (parent), *each = each##_parent ? each##_parent + 1 : NULL;                     \
         each && each <= each##_parent + each##_parent->descendants; each += 1 + each->descendants)

static inline byte_range range_of(const char *text) {
    return (byte_range){(const unsigned char *)text, strlen(text)};
}

static inline bool same_bytes(byte_range a, byte_range b) {
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline bool is_word(byte_range range, const char *word) {
    return same_bytes(range, range_of(word));
}

static inline byte_range record_name(const record *of) {
    return (byte_range){of->name, of->name_size};
}

static inline place record_place(const fbx_file *file, const record *of) {
    return (place){file->path, of ? of->line : 0};
}

/* ---- record.c. Any record that these take may be NULL, and then has no values and nothing within it. ---- */

/* Reads the whole file, and refuses one that is older than FBX 7. */
void file_read(fbx_file *file, input *from);
void file_release(fbx_file *file);

/* The first record of that name directly within `parent`, or NULL. */
const record *find_record(const record *parent, const char *name);

value_list values_of(const fbx_file *file, const record *of);

/* Past the last, the result is zeroed. */
fbx_value next_value(value_list *from);
fbx_value nth_value(const fbx_file *file, const record *of, int index);

/* The first value of find_record's result. */
fbx_value find_value(const fbx_file *file, const record *parent, const char *name);

/* A copy of a string, without the escapes of ASCII. */
char *string_of(const fbx_file *file, byte_range string);

/* Says where the record is, by its line or its byte, and what it is called. `format` goes on from there. */
_Noreturn void fail_at(const fbx_file *file, skel_error_code code, const record *of, const char *format, ...)
    PRINTF_LIKE(4);

/* For the parsers. Appends a record, whose `descendants` the caller sets later, and returns its index. */
size_t add_record(fbx_file *file, record added, size_t depth);
void check_version(const fbx_file *file);

/* ---- array.c ---- */

typedef struct float_array {
    float *items; /* NaN for what is not finite */
    size_t count;
} float_array;

typedef struct int_array {
    int32_t *items;
    size_t count;
} int_array;

typedef struct long_array {
    int64_t *items;
    size_t count;
} long_array;

/* A record's array, whatever type it is stored in. The caller may release the result. */
float_array floats_in(fbx_file *file, const record *of);
int_array ints_in(fbx_file *file, const record *of);
long_array longs_in(fbx_file *file, const record *of);

#define ARRAY_RELEASE(ld, array) RELEASE(ld, (array).items, (array).count)

/* ---- binary.c and ascii.c ---- */

void parse_binary(fbx_file *file);
fbx_value next_binary_value(value_list *from);

/* The bytes of each element of a binary array. */
size_t element_size(char element);

void parse_ascii(fbx_file *file);
fbx_value next_ascii_value(value_list *from);

/* Passes over spaces, commas and comments. */
const char *skip_separators(const char *text);

/* Reads a number that ends where its word does. Returns that end, or NULL if the word is something else. */
const char *read_ascii_float(const char *text, float *out);
const char *read_ascii_integer(const char *text, int64_t *out);

#endif
