#include "retarget/hints.h"

#include <stdbool.h>
#include <string.h>

enum { MOST_LETTERS = 96, FINGER = HINT_ARM | HINT_NO_KEY };

/* The first that a name contains counts. A space stands for the edge of a word. */
static const struct {
    const char *text;
    uint32_t hints;
} clues[] = {{"twist", HINT_TWIST | HINT_NO_KEY},
             {" roll", HINT_TWIST | HINT_NO_KEY},
             {" ik", HINT_EXTRA},
             {"pole", HINT_EXTRA},
             {"target", HINT_EXTRA},
             {"slot", HINT_EXTRA},
             {"socket", HINT_EXTRA},
             {"weapon", HINT_EXTRA},
             {"hair", HINT_EXTRA},
             {"skirt", HINT_EXTRA},
             {" cape", HINT_EXTRA},
             {" wing", HINT_EXTRA},
             {" tail", HINT_EXTRA},
             {" toe", HINT_LEG | HINT_NO_KEY},
             {"thumb", HINT_NO_KEY | HINT_THUMB},
             {"index", FINGER | HINT_THUMB << 1},
             {"pinky", FINGER | HINT_THUMB << 4},
             {"little", FINGER | HINT_THUMB << 4},
             {"middle", FINGER | HINT_THUMB << 2},
             {" ring", FINGER | HINT_THUMB << 3},
             {"finger", FINGER},
             {" nub ", HINT_NO_KEY},
             {" end ", HINT_NO_KEY},
             {"clavicle", HINT_ARM | HINT_NO_KEY},
             {"collar", HINT_ARM | HINT_NO_KEY},
             {"forearm", HINT_ARM | HINT_LOWER},
             {"fore arm", HINT_ARM | HINT_LOWER},
             {"lowerarm", HINT_ARM | HINT_LOWER},
             {"lower arm", HINT_ARM | HINT_LOWER},
             {"elbow", HINT_ARM | HINT_LOWER},
             {"upperarm", HINT_ARM | HINT_UPPER},
             {"upper arm", HINT_ARM | HINT_UPPER},
             {"wrist", HINT_ARM | HINT_END},
             {"hand ", HINT_ARM | HINT_END},
             {"palm", HINT_ARM | HINT_END},
             {"arm ", HINT_ARM},
             {"shoulder", HINT_ARM | HINT_SHOULDER},
             {"thigh", HINT_LEG | HINT_UPPER},
             {"up leg", HINT_LEG | HINT_UPPER},
             {"upperleg", HINT_LEG | HINT_UPPER},
             {"upper leg", HINT_LEG | HINT_UPPER},
             {"lowerleg", HINT_LEG | HINT_LOWER},
             {"lower leg", HINT_LEG | HINT_LOWER},
             {"shin ", HINT_LEG | HINT_LOWER},
             {"calf", HINT_LEG | HINT_LOWER},
             {"knee", HINT_LEG | HINT_LOWER},
             {"ankle", HINT_LEG | HINT_END},
             {"foot ", HINT_LEG | HINT_END},
             {"leg ", HINT_LEG},
             {"neck", HINT_NECK},
             {"head ", HINT_HEAD}};

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* "rig:LeftUpLeg.001" becomes " rig left up leg ". Of a long name, the end says most. */
static void split_words(const char *name, char *words) {
    const size_t length = strlen(name);
    const char *start = name + (length > MOST_LETTERS ? length - MOST_LETTERS : 0);
    *words++ = ' ';
    for (const char *c = start; *c; c++) {
        const bool is_capital = *c >= 'A' && *c <= 'Z', is_letter = is_capital || is_lower(*c);
        const bool starts_word = is_capital && c > start && (is_lower(c[-1]) || is_lower(c[1]));
        if ((starts_word || !is_letter) && words[-1] != ' ') *words++ = ' ';
        if (is_letter) *words++ = (char)(is_capital ? *c - 'A' + 'a' : *c);
    }
    memcpy(words, " ", 2);
}

uint32_t skel_name_hints(const char *name) {
    char words[2 * MOST_LETTERS + 3];
    split_words(name, words);
    uint32_t side = 0;
    if (strstr(words, "left") || strstr(words, " l ")) side |= HINT_LEFT;
    if (strstr(words, "right") || strstr(words, " r ")) side |= HINT_RIGHT;
    for (size_t i = 0; i < sizeof clues / sizeof *clues; i++)
        if (strstr(words, clues[i].text)) return side | clues[i].hints;
    return side;
}
