#include "retarget/names.h"

#include "asset/checksum.h"

#include <stdlib.h>

/* Exporters swap these for one another. */
#define SEPARATORS "_-. :|"

typedef enum looseness { NAME_EXACT, NAME_PLAIN, NAME_WITHOUT_PREFIX, LOOSENESS_COUNT } looseness;

/* The first word of a name, with its separator. It is empty if the name is all one word. */
typedef struct word {
    const char *start;
    size_t length;
} word;

static word first_word(const char *name) {
    const size_t length = strcspn(name, SEPARATORS);
    return (word){name, name[length] && name[length + 1] ? length + 1 : 0};
}

static bool starts_with(const char *name, word first) {
    return first_word(name).length == first.length && memcmp(name, first.start, first.length) == 0;
}

/* The first word that more than two in three of the bones share, such as "mixamorig_" or "Bip01 ". */
static word common_prefix(name_list list) {
    word leader = {"", 0};
    size_t lead = 0, votes = 0, voters = 0;
    for (int i = 0; i < list.count; i++) {
        const named each = list.at(list.context, i);
        if (each.role == ROLE_FIXED) continue;
        if (!lead) leader = first_word(each.name);
        lead = starts_with(each.name, leader) ? lead + 1 : lead - 1;
    }
    for (int i = 0; i < list.count; i++) {
        const named each = list.at(list.context, i);
        voters += each.role != ROLE_FIXED;
        votes += each.role != ROLE_FIXED && starts_with(each.name, leader);
    }
    return list.count > 1 && 3 * votes > 2 * voters ? leader : (word){"", 0};
}

static const char *without_prefix(const char *name, word prefix) {
    if (starts_with(name, prefix)) name += prefix.length;
    for (const char *c = name; *c; c++)
        if ((*c == ':' || *c == '|') && c[1]) name = c + 1;
    /* Some programs drop the colon of Mixamo's "mixamorig:" or "mixamorig1:". */
    if (strncmp(name, "mixamorig", 9) == 0) name += 9 + strspn(name + 9, "0123456789");
    return name;
}

/* Case is folded by hand, since tolower depends on the locale. */
static uint64_t key_of(const char *name, looseness how) {
    uint64_t key = HASH_START;
    for (const char *c = name; *c; c++) {
        if (how != NAME_EXACT && strchr(SEPARATORS, *c)) continue;
        key = hash_byte(key, (uint8_t)(how != NAME_EXACT && *c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c));
    }
    return key;
}

static int compare_names(const void *first, const void *second) {
    const uint64_t a = ((const name_key *)first)->key, b = ((const name_key *)second)->key;
    return (a > b) - (a < b);
}

static int compare_keys(const void *first, const void *second) {
    const int order = compare_names(first, second);
    return order ? order : ((const name_key *)first)->index - ((const name_key *)second)->index;
}

/* Gathers those of a list that are not taken and have at least that role, and returns how many they are. */
static size_t gather_free(name_list list, node_role least, looseness how, name_key *keys) {
    const word prefix = how == NAME_WITHOUT_PREFIX ? common_prefix(list) : (word){"", 0};
    size_t count = 0;
    for (int i = 0; i < list.count; i++) {
        if (keys[i].index == SKEL_NONE) continue;
        const named each = list.at(list.context, i);
        if (each.role < least) continue;
        const char *name = each.name;
        keys[count++] = (name_key){key_of(how == NAME_WITHOUT_PREFIX ? without_prefix(name, prefix) : name, how), i};
    }
    return count;
}

static void match_free(name_list wanted, name_list offered, node_role least, looseness how, name_key *ours,
                       int32_t *matches) {
    name_key *theirs = ours + wanted.count;
    memset(ours, 0, (size_t)(wanted.count + offered.count) * sizeof *ours);
    for (int i = 0; i < wanted.count; i++)
        if (matches[i] != SKEL_NONE) ours[i].index = theirs[matches[i]].index = SKEL_NONE;
    const size_t their_count = gather_free(offered, least, how, theirs);
    qsort(theirs, their_count, sizeof *theirs, compare_keys);
    /* A clip file names few of a large scene's nodes, and only those are sorted. */
    name_key *our_end = ours, *their_end = theirs + their_count;
    for (size_t i = 0, count = their_count ? gather_free(wanted, least, how, ours) : 0; i < count; i++)
        if (bsearch(&ours[i], theirs, their_count, sizeof *theirs, compare_names)) *our_end++ = ours[i];
    qsort(ours, (size_t)(our_end - ours), sizeof *ours, compare_keys);
    while (ours < our_end && theirs < their_end) {
        const uint64_t a = ours->key, b = theirs->key;
        if (a == b) matches[ours->index] = theirs->index;
        ours += a <= b;
        theirs += b <= a;
    }
}

void skel_match_names(name_list wanted, name_list offered, name_key *scratch, int32_t *matches) {
    for (int least = ROLE_BONE; least >= ROLE_FIXED; least--)
        for (int how = 0; how < LOOSENESS_COUNT; how++)
            match_free(wanted, offered, (node_role)least, (looseness)how, scratch, matches);
}

static named lone_name(const void *name, int index) {
    (void)index;
    return (named){name, ROLE_BONE};
}

int32_t skel_find_name(const char *name, name_list offered, name_key *scratch) {
    int32_t match = SKEL_NONE;
    skel_match_names((name_list){lone_name, name, 1}, offered, scratch, &match);
    return match;
}
