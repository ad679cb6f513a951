/* Mutates XML a word or an element at a time, so that it stays well-formed and the fuzzer gets past the parser. */
#include "mutator.h"

static const char *const keywords[] = {"STEP",     "LINEAR",    "BEZIER",   "HERMITE",        "CARDINAL", "BSPLINE",
                                       "CYCLE",    "OSCILLATE", "GRADIENT", "CYCLE_RELATIVE", "X_UP",     "Z_UP",
                                       "RELATIVE", "JOINT",     "NORMAL",   "TEXCOORD",       "COLOR",    "TEXTANGENT"};

/* A word of some text or of an attribute's value, which starts with a digit or a sign if `is_number`. May be empty. */
static span pick_word(span in, bool is_number, unsigned *seed) {
    static const char borders[] = " \t\r\n<>\"'#/()";
    for (int attempt = 0; attempt < 200 && in.size; attempt++) {
        size_t first = below(seed, in.size), end = first;
        while (first && !is_among(in.start[first - 1], borders)) first--;
        while (end < in.size && !is_among(in.start[end], borders)) end++;
        if (first < 2 || end == first || in.start[end - 1] == '=' || memchr(in.start + first - 2, '<', 2)) continue;
        if (is_number == is_among(in.start[first], "-0123456789")) return (span){in.start + first, end - first};
    }
    return (span){in.start, 0};
}

/* An element, from its start tag to its end tag. May be empty. */
static span pick_element(span in, unsigned *seed) {
    size_t first = below(seed, in.size);
    while (first + 1 < in.size && (in.start[first] != '<' || is_among(in.start[first + 1], "/?!"))) first++;
    int depth = 0;
    for (size_t i = first; i + 1 < in.size; i++) {
        if (in.start[i] == '<') depth += in.start[i + 1] == '/' ? -1 : 1;
        if (in.start[i] == '/' && in.start[i + 1] == '>') depth--;
        if (in.start[i] == '>' && depth <= 0) return (span){in.start + first, i + 1 - first};
    }
    return (span){in.start, 0};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    const span all = {data, size}, element = pick_element(all, &seed);
    const size_t choice = element.size ? below(&seed, 20) : 0;
    if (choice < 2) return LLVMFuzzerMutate(data, size, capacity);
    if (choice < 3) return replace(data, size, capacity, (span){data + size, 0}, (span){&(uint8_t){(uint8_t)seed}, 1});
    if (choice < 5) return replace(data, size, capacity, element, span_of(""));
    if (choice < 7) return replace(data, size, capacity, (span){pick_element(all, &seed).start, 0}, element);
    if (choice < 8) return replace(data, size, capacity, (span){element.start, 0}, element);
    const span word = pick_word(all, choice >= 12, &seed);
    if (choice < 11) return replace(data, size, capacity, word, pick_word(all, false, &seed));
    return replace(data, size, capacity, word, span_of(choice < 12 ? PICK(&seed, keywords) : PICK(&seed, numbers)));
}

/* Grafts an element of the second file into the first, or now and then appends the whole file. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *out, size_t capacity, unsigned seed) {
    if (first_size > capacity) return 0;
    const span host = {memcpy(out, first, first_size), first_size}, guest = {second, second_size};
    if (below(&seed, 16) == 0) return replace(out, first_size, capacity, (span){out + first_size, 0}, guest);
    const span at = {pick_element(host, &seed).start, 0};
    return replace(out, first_size, capacity, at, pick_element(guest, &seed));
}
