#include "edit/match.h"

#include "retarget/names.h"

/* The nodes of a document, with their roles. */
typedef struct cast {
    const document *doc;
    node_role *roles;
} cast;

/* As in an asset, a node moves if it or any below it is a bone or is animated. */
static cast cast_of(load *ld, const document *doc) {
    const cast made = {doc, NEW(ld, node_role, doc->nodes.count)};
    for (size_t i = doc->nodes.count; i-- > 0;) {
        const doc_node *node = &doc->nodes.items[i];
        if (node->is_bone)
            made.roles[i] = ROLE_BONE;
        else if (stack_is_driven(node->stack))
            made.roles[i] = ROLE_MOVING;
        if (made.roles[i] != ROLE_FIXED && node->parent != SKEL_NONE) made.roles[node->parent] = ROLE_MOVING;
    }
    return made;
}

static named node_at(const void *context, int index) {
    const cast *of = context;
    return (named){of->doc->nodes.items[index].name, of->roles[index]};
}

static void match_lists(load *ld, name_list ours, name_list theirs, int32_t *matches) {
    const size_t count = (size_t)ours.count + (size_t)theirs.count;
    name_key *scratch = NEW_RAW(ld, name_key, count);
    skel_match_names(ours, theirs, scratch, matches);
    RELEASE(ld, scratch, count);
    load_tick(ld, 100 * count);
}

/* Whether a bone has found only a namesake that stands still and hangs elsewhere: a mesh, in a file without that bone.
 */
static bool is_false_match(const side *model, const cast *theirs, int32_t node) {
    const doc_node *own = &model->doc->nodes.items[node];
    const int32_t match = model->match[node];
    return own->is_bone && theirs->roles[match] == ROLE_FIXED && own->parent != SKEL_NONE &&
           model->doc->nodes.items[own->parent].is_bone &&
           model->match[own->parent] != theirs->doc->nodes.items[match].parent;
}

/* With `is_for_clips`, the model's bones are to move as their matches do. */
static void match_names(load *ld, bool is_for_clips, side *model, side *source) {
    const cast ours = cast_of(ld, model->doc), theirs = cast_of(ld, source->doc);
    const int count = (int)model->doc->nodes.count;
    match_lists(ld, (name_list){node_at, &ours, count}, (name_list){node_at, &theirs, (int)source->doc->nodes.count},
                model->match);
    for (int32_t i = 0; i < count; i++) {
        if (model->match[i] == SKEL_NONE || source->match[model->match[i]] != SKEL_NONE) continue;
        if (is_for_clips && is_false_match(model, &theirs, i))
            model->match[i] = SKEL_NONE;
        else
            source->match[model->match[i]] = i;
    }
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

int32_t match_one_name(load *ld, const document *doc, const char *name) {
    const cast nodes = cast_of(ld, doc);
    name_key *scratch = NEW_RAW(ld, name_key, doc->nodes.count + 1);
    const int32_t found = skel_find_name(name, (name_list){node_at, &nodes, (int)doc->nodes.count}, scratch);
    RELEASE(ld, scratch, doc->nodes.count + 1);
    RELEASE(ld, nodes.roles, doc->nodes.count);
    load_tick(ld, 100 * doc->nodes.count);
    return found;
}

/* The pairs are for every further file, and those may be of several rigs. */
static void match_pairs(load *ld, side *model, side *source) {
    const skel_import_retargeting *settings = &ld->options.retarget;
    for (int i = 0; i < settings->pair_count; i++) {
        const skel_joint_pair pair = settings->pairs[i];
        const int32_t ours = match_one_name(ld, model->doc, pair.target),
                      theirs = match_one_name(ld, source->doc, pair.source);
        if (ours == SKEL_NONE)
            load_fail(ld, SKEL_ERROR_DATA, (place){model->doc->path, 0}, "there is no joint \"%s\" to pair",
                      pair.target);
        if (theirs == SKEL_NONE) {
            load_warn(ld, SKEL_WARNING_JOINT, (place){source->doc->path, 0}, "there is no joint \"%s\" to pair",
                      pair.source);
            continue;
        }
        model->match[ours] = theirs;
        model->is_paired[ours] = true;
        source->match[theirs] = ours;
    }
}

void match_nodes(load *ld, bool is_for_clips, side *model, side *source) {
    model->match = NEW_RAW(ld, int32_t, model->doc->nodes.count);
    model->is_paired = NEW(ld, bool, model->doc->nodes.count);
    source->match = NEW_RAW(ld, int32_t, source->doc->nodes.count);
    clear_matches(model->match, (int)model->doc->nodes.count);
    clear_matches(source->match, (int)source->doc->nodes.count);
    if (is_for_clips) match_pairs(ld, model, source);
    match_names(ld, is_for_clips, model, source);
    match_parents(model, source);
}

const int32_t *match_by_names(load *ld, const document *wanted, const document *offered) {
    side ours = {.doc = wanted}, theirs = {.doc = offered};
    match_nodes(ld, false, &ours, &theirs);
    return ours.match;
}

static named track_at(const void *doc, int index) {
    return (named){((const document *)doc)->tracks.items[index].track.name, ROLE_FIXED};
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
