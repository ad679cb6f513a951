/* Mutates BVH or ASCII FBX a word or a line at a time, so that the fuzzer gets past the parser. An FBX file is now and
 * then made binary, and is mutated as bytes from there on. */
#include "mutator.h"

#ifdef MUTATES_FBX
#include "support/fbx_binary.h"

/* Key flags, ticks and the like. */
static const char *const keywords[] = {
    "2",  "258", "4", "264", "520",         "1032",         "24840",          "50332680",
    "R",  "A",   "M", "K",   "46186158000", "-46186158000", "46186158000000", "9223372036854775807",
    "100"};
#else
static const char *const keywords[] = {"Xposition", "Yrotation", "Zscale", "JOINT", "ROOT", "End Site", "{", "}", "6"};
#endif

/* A word, or the inside of a string. It starts with a digit or a sign if `is_number`, and may be empty. */
static span pick_word(span in, bool is_number, unsigned *seed) {
    const char *borders = is_number ? " \t\r\n,*" : "\t\r\n,\"";
    for (int attempt = 0; attempt < 200 && in.size; attempt++) {
        size_t first = below(seed, in.size), end = first;
        while (first && !is_among(in.start[first - 1], borders)) first--;
        while (end < in.size && !is_among(in.start[end], borders)) end++;
        const bool fits =
            end > first && (is_number ? is_among(in.start[first], "-.0123456789") : in.start[first] > ' ');
        if (fits) return (span){in.start + first, end - first};
    }
    return (span){in.start, 0};
}

/* A line, with all the lines up to the end of any brace that it opens. */
static span pick_lines(span in, unsigned *seed) {
    size_t first = below(seed, in.size);
    while (first && in.start[first - 1] != '\n') first--;
    int depth = 0;
    for (size_t i = first; i < in.size && depth >= 0; i++) {
        depth += (in.start[i] == '{') - (in.start[i] == '}');
        if (in.start[i] == '\n' && depth == 0) return (span){in.start + first, i + 1 - first};
    }
    return (span){in.start, 0};
}

/* The last byte chooses the options. A comment keeps it from an FBX reader, and a BVH reader takes it for a cut. */
static size_t choose_options(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    const size_t old = size >= 2 && data[size - 2] == ';' ? 2 : 0;
    return replace(data, size, capacity, (span){data + size - old, old}, (span){(uint8_t[]){';', (uint8_t)seed}, 2});
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    const span all = {data, size}, lines = pick_lines(all, &seed);
    const size_t choice = lines.size && !memchr(data, 0, size) ? below(&seed, 24) : 0;
    if (choice < 1) return LLVMFuzzerMutate(data, size, capacity);
#ifdef MUTATES_FBX
    if (choice < 2 && below(&seed, 4) == 0) {
        const fbx_form form = {below(&seed, 2) ? 7400 : 7500, below(&seed, 4) == 0, below(&seed, 4) == 0};
        size_t made_size;
        uint8_t *made = fbx_to_binary((const char *)data, size, form, &made_size);
        size = replace(data, size, capacity, all, (span){made, made_size});
        free(made);
        return size;
    }
#endif
    if (choice < 3) return choose_options(data, size, capacity, seed);
    if (choice < 5) return replace(data, size, capacity, lines, span_of(""));
    if (choice < 7) return replace(data, size, capacity, (span){pick_lines(all, &seed).start, 0}, lines);
    if (choice < 8) return replace(data, size, capacity, (span){lines.start, 0}, lines);
    const span word = pick_word(all, choice >= 10, &seed);
    if (choice < 14) return replace(data, size, capacity, word, pick_word(all, choice >= 10, &seed));
    return replace(data, size, capacity, word, span_of(choice < 17 ? PICK(&seed, keywords) : PICK(&seed, numbers)));
}

/* Grafts some lines of the second file into the first. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *out, size_t capacity, unsigned seed) {
    if (first_size > capacity) return 0;
    const span host = {memcpy(out, first, first_size), first_size}, at = {pick_lines(host, &seed).start, 0};
    return replace(out, first_size, capacity, at, pick_lines((span){second, second_size}, &seed));
}
