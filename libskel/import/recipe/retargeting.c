/* What a recipe says of retargeting, beyond the load's options: the model's body, and settings for single files. */
#include "recipe/recipe.h"

#include "edit/match.h"

#include <skel/body.h>

const char *const recipe_retarget_keys[] = {"retarget", "pair", "reference", "align_bones", "body", NULL};

void recipe_correct_body(field owner, document *doc) {
    const field body = field_member(owner, "body");
    if (!body.json) return;
    const char *names[SKEL_BODY_PART_COUNT + 1] = {0};
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++) names[part] = skel_body_part_name((skel_body_part)part);
    CHECK_KEYS(body, names);
    FOR_MEMBERS (each, body) {
        const char *name = json_is_null(each.json) ? NULL : field_text(each);
        int32_t node = name ? match_one_name(owner.ld, doc, name) : SKEL_NONE;
        if (name && node == SKEL_NONE) node = document_node_named(owner.ld, doc, name, field_file(each), each.path);
        document_set_part(owner.ld, doc, index_among(each.key, names), node);
    }
}

void recipe_note_settings(field entry, field *of_file) {
    for (const char *const *key = recipe_retarget_keys; *key; key++) {
        const field setting = field_member(entry, *key);
        if (!setting.json || of_file->json == entry.json) continue;
        if (of_file->json) field_fail(setting, "%s has the settings for that file already", of_file->path);
        *of_file = entry;
    }
}

skel_import_retargeting recipe_settings(field entry, skel_import_retargeting all) {
    const field pairs = field_member(entry, "pair"), reference = field_member(entry, "reference");
    const field wish = field_member(entry, "retarget");
    all.align_bones = field_switch(field_member(entry, "align_bones"), all.align_bones);
    if (reference.json) all.reference_file = recipe_path(reference);
    /* Later pairs count over earlier ones. */
    skel_joint_pair *joined = NEW(entry.ld, skel_joint_pair, (size_t)all.pair_count + field_count(pairs));
    for (int i = 0; i < all.pair_count; i++) joined[i] = all.pairs[i];
    for (size_t i = 0; i < field_count(pairs); i++) {
        const char *text = field_text(field_item(pairs, i)), *equals = strchr(text, '=');
        if (!equals || equals == text || !equals[1])
            field_fail(field_item(pairs, i),
                       "expected two names of joints, such as LeftArm=upper_arm_l, but found \"%s\"", text);
        joined[all.pair_count++] = (skel_joint_pair){load_string(entry.ld, text, (size_t)(equals - text)), equals + 1};
    }
    all.pairs = joined;
    all.enabled |= all.pair_count || all.reference_file || all.align_bones || field_switch(wish, false);
    all.disabled = !field_switch(wish, !all.disabled);
    return all;
}
