/* Names of clips, in which '*' stands for any part and '?' for one character. */
#ifndef SKEL_WILDCARDS_H
#define SKEL_WILDCARDS_H

#include <stdbool.h>
#include <string.h>

static inline const char *next_character(const char *text) {
    do text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

static inline bool is_other_case(char a, char b) {
    return (a ^ b) == 'a' - 'A' && (a | b) >= 'a' && (a | b) <= 'z';
}

/* Unlike fnmatch, this takes '[' and '\' as they stand, and UTF-8 under any locale. After a mismatch, the latest '*'
 * takes one more character. */
static inline bool fits_wildcards(const char *pattern, const char *name, bool in_any_case) {
    const char *after_star = NULL, *taken = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = name;
        } else if (*pattern == '?' || *pattern == *name || (in_any_case && is_other_case(*pattern, *name))) {
            name = *pattern++ == '?' ? next_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = taken = next_character(taken);
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

#endif
