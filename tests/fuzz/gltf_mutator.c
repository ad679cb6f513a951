/* Mutates a GLB file a JSON value at a time, so that it stays well-formed and the fuzzer gets past the parser. */
#include <jansson.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_LENGTH_AT = 12, JSON_AT = 20, CHUNK_HEADER = 8 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

static const double numbers[] = {0,    1,     2,     3,    4,    5,    6,     8,          12,
                                 16,   -1,    0.5,   255,  5120, 5121, 5122,  5123,       5125,
                                 5126, 65536, 1e-30, 1e-7, 1e9,  1e17, -1e17, 4294967295, 1e300};

static const char *const words[] = {"SCALAR",      "VEC2",
                                    "VEC3",        "VEC4",
                                    "MAT4",        "LINEAR",
                                    "STEP",        "CUBICSPLINE",
                                    "translation", "rotation",
                                    "scale",       "weights",
                                    "matrix",      "children",
                                    "mesh",        "skin",
                                    "camera",      "mode",
                                    "indices",     "targets",
                                    "NORMAL",      "TANGENT",
                                    "COLOR_0",     "TEXCOORD_0",
                                    "JOINTS_1",    "WEIGHTS_1",
                                    "byteStride",  "byteOffset",
                                    "normalized",  "sparse",
                                    "texCoord",    "uri",
                                    "other.dae",   "data:;base64,AAAAAA==",
                                    "data:#0",     "MASK",
                                    "spot",        ""};

#define ANY_OF(array, seed) ((array)[(size_t)rand_r(seed) % (sizeof(array) / sizeof *(array))])

/* A value with the place that holds it. */
typedef struct spot {
    json_t *holder, *value;
    const char *key; /* NULL in an array */
    size_t index;
} spot;

/* Leaves each value below `holder` in `chosen` with the same chance. */
static void choose(json_t *holder, unsigned *seed, int *seen, spot *chosen) {
    void *member = json_object_iter(holder);
    for (size_t i = 0; member || i < json_array_size(holder); i++, member = json_object_iter_next(holder, member)) {
        const spot each = {holder, member ? json_object_iter_value(member) : json_array_get(holder, i),
                           json_object_iter_key(member), i};
        if (rand_r(seed) % ++*seen == 0) *chosen = each;
        choose(each.value, seed, seen, chosen);
    }
}

static json_t *replacement(const json_t *old, const json_t *other, unsigned *seed) {
    const int choice = rand_r(seed) % 8;
    if (choice == 0) return json_boolean(rand_r(seed) % 2);
    if (choice == 1 || json_is_array(old) || json_is_object(old)) return json_deep_copy(other);
    if (json_is_string(old)) return json_string(ANY_OF(words, seed));
    return json_real(choice < 5 ? ANY_OF(numbers, seed) : json_number_value(old) + rand_r(seed) % 5 - 2);
}

static void mutate_json(json_t *root, unsigned *seed) {
    spot at = {0}, other = {0};
    choose(root, seed, &(int){0}, &at);
    choose(root, seed, &(int){0}, &other);
    if (!at.value) return;
    const int choice = rand_r(seed) % 8;
    if (choice == 0 && at.key)
        json_object_del(at.holder, at.key);
    else if (choice == 0)
        json_array_remove(at.holder, at.index);
    else if (choice < 3 && at.key)
        json_object_set_new(at.holder, choice == 1 && other.key ? other.key : ANY_OF(words, seed),
                            json_deep_copy(other.value));
    else if (choice < 3)
        json_array_append_new(at.holder, json_deep_copy(at.value));
    else if (at.key)
        json_object_set_new(at.holder, at.key, replacement(at.value, other.value, seed));
    else
        json_array_set_new(at.holder, at.index, replacement(at.value, other.value, seed));
}

/* Replaces the JSON chunk, unless there is no room. One byte follows the file, and chooses the options. */
static size_t replace_json(uint8_t *data, size_t size, size_t capacity, uint32_t old_length, const char *text) {
    const uint32_t length = (uint32_t)strlen(text);
    const size_t rest = size - JSON_AT - old_length, new_size = JSON_AT + length + rest;
    if (new_size > capacity) return size;
    memmove(data + JSON_AT + length, data + JSON_AT + old_length, rest);
    memcpy(data + JSON_AT, text, length);
    memcpy(data + JSON_LENGTH_AT, &length, sizeof length);
    memcpy(data + JSON_LENGTH_AT - sizeof length, &(uint32_t){(uint32_t)new_size - 1}, sizeof length);
    return new_size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    uint32_t length = 0;
    if (size > JSON_AT) memcpy(&length, data + JSON_LENGTH_AT, sizeof length);
    const int choice = rand_r(&seed) % 10;
    if (choice == 0 || !length || length >= size - JSON_AT) return LLVMFuzzerMutate(data, size, capacity);

    const size_t binary_at = JSON_AT + (size_t)length + CHUNK_HEADER;
    if (choice == 1) {
        data[size - 1] = (uint8_t)rand_r(&seed);
    } else if (choice < 4 && binary_at < size) {
        LLVMFuzzerMutate(data + binary_at, size - binary_at, size - binary_at);
    } else {
        json_t *root = json_loadb((const char *)data + JSON_AT, length, 0, NULL);
        mutate_json(root, &seed);
        char *text = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(10));
        size = text ? replace_json(data, size, capacity, length, text) : LLVMFuzzerMutate(data, size, capacity);
        free(text);
        json_decref(root);
    }
    return size;
}
