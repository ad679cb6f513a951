#include "intent.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Whether a word stands by itself in a name, as "walk" does in "Hero_walk2" and "HeroWalk" but not in "sidewalk". */
static bool has_word(const char *name, const char *word) {
    for (const char *at = name; (at = strcasestr(at, word)); at++)
        if ((at == name || !isalpha((unsigned char)at[-1]) || isupper((unsigned char)*at)) &&
            !islower((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

static bool has_any_word(const char *name, const char *const *words) {
    while (*words && !has_word(name, *words)) words++;
    return *words != NULL;
}

#define HAS_ANY_WORD(name, ...) has_any_word(name, (const char *const[]){__VA_ARGS__, NULL})

intent intent_of(const scene *subject, int clip, unsigned uses) {
    /* A file of one take may say more by its own name than by the take's. */
    const bool is_alone = skel_asset_clip_count(subject->asset) == 1;
    char *name = text_format("%s %s", scene_clip_name(subject, clip), is_alone ? basename(subject->path) : "");
    const bool falls = HAS_ANY_WORD(name, "death", "die", "dying", "roll", "jump", "land", "landing", "dodge");
    intent meant = {.has_impacts = falls || HAS_ANY_WORD(name, "attack", "hit", "kick", "punch"),
                    .drags_feet =
                        falls || HAS_ANY_WORD(name, "sit", "lie", "crawl", "dash", "skid", "skate", "skating")};
    if (uses) {
        meant.loops = uses & PLAYED_AS_LOOP;
        meant.plays_once = !meant.loops;
    } else {
        meant.plays_once = meant.has_impacts || HAS_ANY_WORD(name, "to", "start", "stop", "end", "turn");
        meant.loops = HAS_ANY_WORD(name, "loop", "cycle") ||
                      (!meant.plays_once && HAS_ANY_WORD(name, "idle", "walk", "walking", "run", "running"));
        meant.plays_once &= !meant.loops;
    }
    free(name);
    return meant;
}
