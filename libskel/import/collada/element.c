#include "collada/element.h"

#include "load/numbers.h"

#include <math.h>
#include <stdlib.h>

const element *next_with_tag(const element *from, const char *tag) {
    while (from && !is_tag(from, tag)) from = from->next;
    return from;
}

const element *next_within(const element *top, const element *current) {
    if (current->first_child) return current->first_child;
    while (current != top && !current->next) current = current->parent;
    return current == top ? NULL : current->next;
}

const element *extra(const element *of, const char *tag) {
    FOR_EACH_CHILD (holder, of) {
        if (!is_tag(holder, "extra") && !(is_tag(holder, "technique") && attribute_of(holder, "profile"))) continue;
        for (const element *each = holder; each; each = next_within(holder, each))
            if (is_tag(each, tag)) return each;
    }
    return NULL;
}

const char *attribute_of(const element *of, const char *name) {
    for (uint32_t i = 0; of && i < of->attribute_count; i++)
        if (same_text(of->attributes[i].name, name)) return of->attributes[i].value;
    return NULL;
}

const char *name_of(const element *of) {
    const char *name = attribute_of(of, "name"), *id = attribute_of(of, "id");
    return name ? name : id ? id : "";
}

const char *text_of(const element *of) {
    return of && of->content == CONTENT_TEXT && of->data ? of->data : "";
}

int word_index(const char *word, const char *const *words, int otherwise) {
    for (int i = 0; word && words[i]; i++) {
        size_t same = 0;
        while (word[same] && words[i][same] && (word[same] | ' ') == (words[i][same] | ' ')) same++;
        if (!word[same] && !words[i][same]) return i;
    }
    return otherwise;
}

/* ---- Ids ---- */

/* A scope that stands for a tag, whichever copy of its text is at hand. */
static const void *tag_scope(const xml_file *file, const char *tag) {
    return map_get(&file->ids, file, tag);
}

static void add_repeated_id(load *ld, xml_file *file, const element *of, const char *id) {
    map_add(ld, &file->ids, of->parent, id, of);
    map_add(ld, &file->ids, map_add(ld, &file->ids, file, of->tag, of->tag), id, of);
}

void add_id(load *ld, xml_file *file, element *of, const char *id) {
    element *first = map_add(ld, &file->ids, NULL, id, of);
    if (first == of) return;
    if (!first->shares_id) add_repeated_id(ld, file, first, id);
    first->shares_id = true;
    add_repeated_id(ld, file, of, id);
}

const element *find_id(const xml_file *file, const char *id, const element *from, const char *tag) {
    const element *first = map_get(&file->ids, NULL, id);
    if (!first || !first->shares_id) return first;
    for (int level = 0; from && level < 4; level++, from = from->parent) {
        const element *near = map_get(&file->ids, from, id);
        if (near && (!tag || is_tag(near, tag))) return near;
    }
    const void *scope = tag ? tag_scope(file, tag) : NULL;
    const element *tagged = scope ? map_get(&file->ids, scope, id) : NULL;
    return tagged ? tagged : first;
}

/* ---- Numbers ---- */

/* How much of a bad value a message shows, in whole UTF-8 characters. */
static int shown_length(const char *text, size_t length) {
    if (length > LONGEST_SHOWN) length = LONGEST_SHOWN;
    while (length && (text[length] & 0xc0) == 0x80) length--;
    return (int)length;
}

static _Noreturn void fail_on_word(load *ld, const element *in, const char *word, const char *wanted) {
    const int length = shown_length(word, strcspn(word, " \t\r\n"));
    const bool has_commas = memchr(word, ',', (size_t)length) != NULL;
    load_fail(ld, SKEL_ERROR_DATA, place_of(in), "<%s> has \"%.*s\", which is not %s%s", in->tag, length, word, wanted,
              has_commas ? "; numbers must be separated by spaces" : "");
}

void xml_release_numbers(load *ld, xml_file *file) {
    for (const element *each = file->root; each; each = next_within(file->root, each))
        if (each->content == CONTENT_FLOATS || each->content == CONTENT_INTEGERS)
            load_release(ld, (void *)each->data, each->count, sizeof(float));
}

const float *floats_of(load *ld, const element *of, size_t *count) {
    *count = 0;
    if (!of || !of->data) return NULL;
    if (of->content == CONTENT_FLOATS) {
        *count = of->count;
        return of->data;
    }
    float *numbers = NEW_RAW(ld, float, of->count / 2 + 1);
    const char *bad = of->content == CONTENT_TEXT         ? read_floats(of->data, numbers, count)
                      : of->content == CONTENT_BAD_NUMBER ? of->data
                                                          : "";
    if (bad) fail_on_word(ld, of, bad, "a number");
    return numbers;
}

const int32_t *integers_of(load *ld, const element *of, size_t *count) {
    if (of && of->content == CONTENT_BAD_NUMBER) fail_on_word(ld, of, of->data, "a whole number of 32 bits");
    *count = of && of->content == CONTENT_INTEGERS ? of->count : 0;
    return *count ? of->data : NULL;
}

void exact_floats(load *ld, const element *of, float *out, size_t count) {
    size_t found;
    const float *numbers = floats_of(ld, of, &found);
    if (found != count)
        load_fail(ld, SKEL_ERROR_DATA, place_of(of), "<%s> has %zu numbers, but needs %zu", of->tag, found, count);
    for (size_t i = 0; i < count; i++) {
        if (isnan(numbers[i]))
            load_fail(ld, SKEL_ERROR_DATA, place_of(of), "<%s> has a number that is not finite", of->tag);
        out[i] = numbers[i];
    }
}

double double_or(const char *text, double otherwise) {
    char padded[64 + NUMBERS_PADDING] = {0};
    double numbers[33];
    size_t count = 0;
    if (text) read_doubles(strncat(padded, text, 63), numbers, &count);
    return count && !isnan(numbers[0]) ? numbers[0] : otherwise;
}

bool flag_or(const element *of, bool otherwise) {
    static const char *const words[] = {"false", "true", NULL};
    return of ? float_or(text_of(of), (float)word_index(text_of(of), words, otherwise)) >= 0.5f : otherwise;
}

size_t count_attribute(load *ld, const element *of, const char *name, size_t otherwise) {
    const char *text = attribute_of(of, name);
    if (!text) return otherwise;
    char *end;
    const long long count = strtoll(text, &end, 10);
    if (end == text || count < 0 || (uint64_t)count > of->file->size)
        load_fail(ld, SKEL_ERROR_DATA, place_of(of), "<%s> has %s=\"%.*s\", which cannot be so in a file of %llu bytes",
                  of->tag, name, shown_length(text, strlen(text)), text, (unsigned long long)of->file->size);
    return (size_t)count;
}

void check_count(load *ld, const element *of, size_t found) {
    const size_t stated = count_attribute(ld, of, "count", found);
    if (stated != found)
        load_warn(ld, SKEL_WARNING_VALUE, place_of(of), "<%s> has count=\"%zu\", but data for %zu", of->tag, stated,
                  found);
}
