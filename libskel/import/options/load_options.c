#include "options/load_options.h"

#include "typed.h"

#include <float.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <strings.h>

/* ---- Types ---- */

/* NOLINTBEGIN(readability-non-const-parameter): they all have the type of those that do write to the text. */
static bool read_switch(char *text, void *out) {
    (void)text;
    return *(bool *)out = true;
}

static bool read_left_hand(char *text, void *out) {
    (void)text;
    *(skel_hand *)out = SKEL_HAND_LEFT;
    return true;
}

static bool read_name(char *text, void *out) {
    *(const char **)out = text;
    return true;
}
/* NOLINTEND(readability-non-const-parameter) */

static bool read_length(char *text, void *out) {
    return read_positive(text, out);
}

static bool read_whole_number(char *text, void *out) {
    return read_count(text, INT_MAX, out);
}

static bool read_crease(char *text, void *out) {
    float *degrees = out;
    if (!read_float(text, degrees) || *degrees < 0 || *degrees > 180) return false;
    if (*degrees == 0) *degrees = FLT_MIN; /* 0 would mean the default */
    return true;
}

static bool read_axis(char *text, void *out) {
    static const char *const names[] = {"x", "y", "z", "-x", "-y", "-z", NULL};
    int axis = 0;
    while (names[axis] && strcasecmp(text + (*text == '+'), names[axis]) != 0) axis++;
    if (names[axis]) *(skel_axis *)out = (skel_axis)(SKEL_AXIS_X + axis);
    return names[axis] != NULL;
}

static bool read_bytes(char *text, void *out) {
    static const char *const suffixes[] = {"", "K", "M", "G", NULL};
    char *end;
    double bytes = strtod(text, &end);
    for (const char *const *suffix = suffixes; *suffix; suffix++, bytes *= 1024)
        if (strcasecmp(end, *suffix) == 0 && bytes >= 1 && bytes < (double)SIZE_MAX) {
            *(size_t *)out = (size_t)bytes;
            return true;
        }
    return false;
}

static bool read_range(const char *text, float *from, float *to) {
    char *end;
    *from = strtof(text, &end);
    return end != text && *end == ':' && read_float(end + 1, to) && *from <= *to;
}

/* NAME=START:END, or NAME=TAKE@START:END. */
static bool read_cut(char *text, void *out) {
    skel_cut *cut = out;
    char *equals = strchr(text, '=');
    if (!equals || equals == text) return false;
    char *at = strrchr(equals, '@'), *range = (at ? at : equals) + 1;
    *cut = (skel_cut){.name = text, .take = at ? equals + 1 : NULL};
    if (!read_range(range, &cut->from_seconds, &cut->to_seconds)) return false;
    *equals = range[-1] = '\0';
    return true;
}

static bool read_pair(char *text, void *out) {
    char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1]) return false;
    *equals = '\0';
    *(skel_joint_pair *)out = (skel_joint_pair){text, equals + 1};
    return true;
}

/* Each of these reads an edit whose kind is set. */

static bool read_target(char *text, void *out) { /* NOLINT(readability-non-const-parameter) */
    ((skel_edit *)out)->target = text;
    return *text != '\0';
}

/* TARGET=NAME */
static bool read_naming(char *text, void *out) {
    skel_edit *edit = out;
    skel_joint_pair names;
    if (!read_pair(text, &names)) return false;
    edit->target = names.source;
    edit->name = edit->kind == SKEL_EDIT_BODY && strcmp(names.target, "none") == 0 ? NULL : names.target;
    return true;
}

static bool read_mirroring(char *text, void *out) {
    return (strchr(text, '=') ? read_naming : read_target)(text, out);
}

/* TARGET=FROM:TO */
static bool read_trim(char *text, void *out) {
    skel_edit *edit = out;
    char *equals = strrchr(text, '=');
    if (!equals || equals == text || !read_range(equals + 1, &edit->from_seconds, &edit->to_seconds)) return false;
    *equals = '\0';
    edit->target = text;
    return true;
}

/* TARGET=NAME@AT, or TARGET=NAME@FROM:TO. A contact is always the second, and may end before it begins. */
static bool read_mark(char *text, void *out) {
    skel_edit *edit = out;
    char *at = strrchr(text, '@'), *equals = strchr(text, '='), *end;
    if (!equals || equals == text || !at || at <= equals + 1) return false;
    edit->from_seconds = edit->to_seconds = strtof(at + 1, &end);
    const bool is_contact = edit->kind == SKEL_EDIT_CONTACT;
    const bool has_times = *end == ':' ? read_float(end + 1, &edit->to_seconds) : !*end && !is_contact;
    if (end == at + 1 || !has_times ||
        !(edit->from_seconds >= 0 && edit->to_seconds >= (is_contact ? 0 : edit->from_seconds)))
        return false;
    *at = '\0';
    return read_naming(text, out);
}

#define AXES "x, y, z, -x, -y or -z"

static const option_type a_switch = {NULL, sizeof(bool), read_switch, false};
static const option_type left_hand = {NULL, sizeof(skel_hand), read_left_hand, false};
static const option_type a_name = {"a name", sizeof(char *), read_name, false};
static const option_type a_path = {"a path", sizeof(char *), read_name, true};
static const option_type a_length = {"a length above 0, such as 0.01 for a centimetre", sizeof(float), read_length,
                                     false};
static const option_type a_count = {"a whole number above 0", sizeof(int), read_whole_number, false};
static const option_type a_crease = {"an angle from 0 to 180", sizeof(float), read_crease, false};
static const option_type an_axis = {AXES, sizeof(skel_axis), read_axis, false};
static const option_type a_size = {"a size such as 512M or 4G", sizeof(size_t), read_bytes, false};
static const option_type a_cut = {"a name and times in seconds, such as walk=0:1.2 or walk=TAKE@0:1.2",
                                  sizeof(skel_cut), read_cut, false};
static const option_type a_pair = {"two names of joints, such as LeftArm=upper_arm_l", sizeof(skel_joint_pair),
                                   read_pair, false};

#define EDIT_TYPE(expected, read)                                                                                      \
    { expected, sizeof(skel_edit), read, false }
static const option_type some_clips = EDIT_TYPE("the name of a clip", read_target);
static const option_type a_renaming = EDIT_TYPE("two names, such as Take1=walk", read_naming);
static const option_type a_mirroring = EDIT_TYPE("a clip and perhaps a name, such as left=right", read_mirroring);
static const option_type a_trim = EDIT_TYPE("a clip and times in seconds, such as walk=0.5:1.2", read_trim);
static const option_type an_event =
    EDIT_TYPE("a clip, a name and seconds, such as slash=swoosh@0.2 or slash=hit@0.3:0.5", read_mark);
static const option_type a_contact = EDIT_TYPE("a clip, a joint and seconds, such as walk=foot_l@0.1:0.6", read_mark);
static const option_type a_part = EDIT_TYPE("a part and a joint, such as hips=pelvis", read_naming);

/* ---- The table ---- */

#define ONE(field) .offset = offsetof(skel_import_options, field)
#define MANY(list, count) ONE(list), .count_offset = offsetof(skel_import_options, count)
#define EDIT(kind) MANY(edits, edit_count), .use = USE_OUTPUTS, .edit = SKEL_EDIT_##kind

static const load_option options[] = {
    {"compact", NULL, "make clips smaller still, and slower to sample", &a_switch, ONE(compact), .use = USE_ASSETS},
    {"clips-only", NULL, "write only the clips of the further files, for a shipped model", &a_switch, ONE(clips_only),
     .use = USE_ASSETS},
    {"max-influences", "N", "keep only each vertex's N heaviest joints", &a_count, ONE(max_influences),
     .use = USE_OUTPUTS},
    {"drop-unused", NULL, "drop nodes that carry no vertex, light or camera", &a_switch, ONE(drop_unused_nodes),
     .use = USE_ASSETS},
    {"keep", "NODE", "a node that --drop-unused must keep; may be repeated", &a_name, MANY(kept_nodes, kept_node_count),
     .use = USE_ASSETS},
    {"left-handed", NULL, "for Direct3D: Z negated, and clockwise front faces", &left_hand, ONE(hand),
     .use = USE_ASSETS},
    {"cut", "NAME=FROM:TO", "make a clip of part of the take of that name, else of the longest; may be repeated",
     &a_cut, MANY(cuts, cut_count)},
    {"trim", "CLIP=FROM:TO", "keep only that part; this and the next nine apply in their order", &a_trim, EDIT(TRIM)},
    {"rename", "CLIP=NAME", "give a clip another name", &a_renaming, EDIT(RENAME)},
    {"delete", "CLIP", "leave a clip out; a CLIP may have the wildcards * and ?", &some_clips, EDIT(DELETE)},
    {"clips", "CLIP,...", "keep only these clips, in this order", &some_clips, EDIT(CHOOSE)},
    {"mirror", "CLIP[=NAME]", "exchange left and right; with a NAME, in a copy", &a_mirroring, EDIT(MIRROR)},
    {"in-place", "CLIP", "take out its travel over the ground", &some_clips, EDIT(IN_PLACE)},
    {"loop", "CLIP", "bend it so that it ends in the pose in which it starts", &some_clips, EDIT(LOOP)},
    {"event", "CLIP=NAME@TIME", "add an event, or with @FROM:TO a window", &an_event, EDIT(EVENT)},
    {"contact", "CLIP=JOINT@A:B", "say when a joint is planted, in place of what is found", &a_contact, EDIT(CONTACT)},
    {"body", "PART=JOINT", "correct the body map; JOINT may be none", &a_part, EDIT(BODY)},
    {"attach", "FILE", "add a skinned piece, such as armour; may be repeated", &a_path,
     MANY(attached_files, attached_file_count)},
    {"hide", "NODE", "hide a node and all that is below it; may be repeated", &a_name,
     MANY(hidden_nodes, hidden_node_count)},
    {"retarget", NULL, "retarget even where a rig is no humanoid and has no skin", &a_switch, ONE(retarget.enabled)},
    {"no-retarget", NULL, "copy the further files' clips, whatever their rigs", &a_switch, ONE(retarget.disabled)},
    {"pair", "FROM=TO", "retarget a clip's joint to one of the model's; may be repeated", &a_pair,
     MANY(retarget.pairs, retarget.pair_count), .implies_retargeting = true},
    {"reference", "FILE", "retarget from this file's bind pose, not the clips' own", &a_path,
     ONE(retarget.reference_file), .implies_retargeting = true},
    {"align-bones", NULL, "retarget with limbs pointed alike, as a humanoid's always are", &a_switch,
     ONE(retarget.align_bones), .implies_retargeting = true},
    {"unit", "METRES", "the length of one unit, in place of the file's", &a_length, ONE(unit)},
    {"up", "AXIS", "the file's axis that points up: " AXES, &an_axis, ONE(up)},
    {"facing", "AXIS", "the file's axis that the model faces; it is turned to +Z", &an_axis, ONE(facing)},
    {"angles-as-written", NULL, "interpolate Euler angles one by one, and never slerp", &a_switch,
     ONE(angles_as_written)},
    {"compensate-scale", NULL, "joints do not inherit their parent's scale, as in Maya", &a_switch,
     ONE(compensate_scale)},
    {"crease", "DEGREES", "missing normals keep sharper edges hard (default: 60)", &a_crease, ONE(crease_degrees)},
    {"tolerance", "METRES", "how far baking may move a vertex (default: size / 10,000)", &a_length, ONE(tolerance)},
    {"images", "FOLDER", "also look for textures here; may be repeated", &a_path,
     MANY(image_folders, image_folder_count)},
    {"memory-limit", "BYTES", "the most that loading may use (default: 2G)", &a_size, ONE(memory_limit)},
    {0}};

const load_option *skel_load_options(void) {
    return options;
}

bool skel_load_option_set(const load_option *option, char *text, skel_import_options *into) {
    void *value = option_field(option, into);
    if (option->count_offset)
        value = (char *)*option_list(option, into) + option->type->size * (size_t)(*option_count(option, into))++;
    if (option->edit) *(skel_edit *)value = (skel_edit){.kind = option->edit};
    into->retarget.enabled |= option->implies_retargeting;

    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    const bool is_read = option->type->read(text, value);
    uselocale(before);
    if (plain) freelocale(plain);
    return is_read;
}
