/* Takes words and numbers from the text before the frames, however they are spaced. */
#include "bvh/reader.h"

#include "load/numbers.h"

#include <math.h>

enum { LONGEST_NUMBER = 64 };

void skip_space(bvh_reader *r) {
    for (; is_space(*r->next); r->next++) r->line += ends_line(r->next);
}

bool take_words(bvh_reader *r, const char *words) {
    skip_space(r);
    char *text = r->next;
    for (; *words; words++) {
        if (*words == ' ')
            text += strspn(text, " \t");
        else if (*text == *words || (*words >= 'a' && *words <= 'z' && *text == *words - 'a' + 'A'))
            text++;
        else
            return false;
    }
    r->next = text;
    return true;
}

void fail_expecting(bvh_reader *r, const char *what) {
    skip_space(r);
    if (!*r->next) load_fail(r->ld, SKEL_ERROR_FORMAT, place_here(r), "the file is cut short: %s should follow", what);
    load_fail(r->ld, SKEL_ERROR_FORMAT, place_here(r), "expected %s, but found \"%.*s\"", what, quoted_length(r->next),
              r->next);
}

double take_number(bvh_reader *r, const char *what) {
    skip_space(r);
    const size_t length = strcspn(r->next, " \t\r\n}");
    char word[LONGEST_NUMBER + 1 + NUMBERS_PADDING] = {0};
    double numbers[LONGEST_NUMBER / 2 + 1];
    size_t count = 0;
    if (length <= LONGEST_NUMBER) memcpy(word, r->next, length);
    if (read_doubles(word, numbers, &count) || count != 1 || !isfinite(numbers[0])) fail_expecting(r, what);
    r->next += length;
    return numbers[0];
}
