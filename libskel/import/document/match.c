#include "document/match.h"

#include "names.h"

static named node_at(const void *doc, int index) {
    const doc_node *node = &((const document *)doc)->nodes.items[index];
    return (named){node->name, node->is_bone || stack_is_driven(node->stack)};
}

static void match_lists(load *ld, name_list ours, name_list theirs, int32_t *matches) {
    const size_t count = (size_t)ours.count + (size_t)theirs.count;
    name_key *scratch = NEW_RAW(ld, name_key, count);
    skel_match_names(ours, theirs, scratch, matches);
    RELEASE(ld, scratch, count);
    load_tick(ld, 100 * count);
}

static void match_names(load *ld, side *model, side *source) {
    const name_list ours = {node_at, model->doc, (int)model->doc->nodes.count},
                    theirs = {node_at, source->doc, (int)source->doc->nodes.count};
    match_lists(ld, ours, theirs, model->match);
    for (int32_t i = 0; i < ours.count; i++)
        if (model->match[i] != SKEL_NONE && source->match[model->match[i]] == SKEL_NONE)
            source->match[model->match[i]] = i;
}

/* Parents of matched nodes are the same node under two names, such as "Armature" and "Armature.001". */
static void match_parents(side *model, side *source) {
    for (size_t i = model->doc->nodes.count; i-- > 0;) {
        if (model->match[i] == SKEL_NONE) continue;
        const int32_t ours = model->doc->nodes.items[i].parent,
                      theirs = source->doc->nodes.items[model->match[i]].parent;
        if (ours == SKEL_NONE || theirs == SKEL_NONE) continue;
        if (model->match[ours] != SKEL_NONE || source->match[theirs] != SKEL_NONE) continue;
        model->match[ours] = theirs;
        source->match[theirs] = ours;
    }
}

static int32_t find_node(load *ld, const document *doc, const char *name) {
    load_tick(ld, doc->nodes.count);
    for (size_t i = 0; i < doc->nodes.count; i++)
        if (strcmp(doc->nodes.items[i].name, name) == 0) return (int32_t)i;
    return SKEL_NONE;
}

/* The pairs are for every further file, and those may be of several rigs. */
static void match_pairs(load *ld, side *model, side *source) {
    const skel_import_retargeting *settings = &ld->options.retarget;
    for (int i = 0; i < settings->pair_count; i++) {
        const skel_joint_pair pair = settings->pairs[i];
        const int32_t ours = find_node(ld, model->doc, pair.target), theirs = find_node(ld, source->doc, pair.source);
        if (ours == SKEL_NONE)
            load_fail(ld, SKEL_ERROR_DATA, (place){model->doc->path, 0}, "there is no joint \"%s\" to pair",
                      pair.target);
        if (theirs == SKEL_NONE) {
            load_warn(ld, SKEL_WARNING_JOINT, (place){source->doc->path, 0}, "there is no joint \"%s\" to pair",
                      pair.source);
            continue;
        }
        model->match[ours] = theirs;
        source->match[theirs] = ours;
    }
}

void match_nodes(load *ld, bool takes_pairs, side *model, side *source) {
    model->match = NEW_RAW(ld, int32_t, model->doc->nodes.count);
    source->match = NEW_RAW(ld, int32_t, source->doc->nodes.count);
    clear_matches(model->match, (int)model->doc->nodes.count);
    clear_matches(source->match, (int)source->doc->nodes.count);
    if (takes_pairs) match_pairs(ld, model, source);
    match_names(ld, model, source);
    match_parents(model, source);
}

const int32_t *match_by_names(load *ld, const document *wanted, const document *offered) {
    side ours = {wanted, NULL}, theirs = {offered, NULL};
    match_nodes(ld, false, &ours, &theirs);
    return ours.match;
}

static named track_at(const void *doc, int index) {
    return (named){((const document *)doc)->tracks.items[index].track.name, false};
}

const doc_track **match_tracks(load *ld, const document *wanted, const document *offered) {
    const name_list ours = {track_at, wanted, (int)wanted->tracks.count},
                    theirs = {track_at, offered, (int)offered->tracks.count};
    int32_t *matches = NEW_RAW(ld, int32_t, wanted->tracks.count);
    clear_matches(matches, ours.count);
    match_lists(ld, ours, theirs, matches);
    /* The morph weight of an attached piece shares the name of the one that it follows. */
    map first_of_name = {0};
    const doc_track **tracks = NEW(ld, const doc_track *, wanted->tracks.count);
    for (int32_t i = 0; i < ours.count; i++) {
        const int32_t first = map_add_index(ld, &first_of_name, NULL, wanted->tracks.items[i].track.name, i);
        tracks[i] = matches[i] == SKEL_NONE ? tracks[first] : &offered->tracks.items[matches[i]];
    }
    return tracks;
}
