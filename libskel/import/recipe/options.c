/* A recipe's load options, which are the command's, with '_' or '-' between their words. */
#include "recipe/recipe.h"

#include "options/load_options.h"

#include <math.h>

static const char *key_of(load *ld, const load_option *option) {
    char *key = load_string(ld, option->name, strlen(option->name));
    for (char *dash = key; (dash = strchr(dash, '-'));) *dash = '_';
    return key;
}

const char *const *recipe_option_keys(load *ld) {
    LIST(const char *) keys = {0};
    for (const load_option *option = skel_load_options(); option->name; option++) {
        if (option->edit) continue;
        const char *key = key_of(ld, option);
        LIST_ADD(ld, keys, key);
        LIST_ADD(ld, keys, option->name);
    }
    LIST_ADD(ld, keys, NULL);
    return keys.items;
}

/* As it would be on the command line. */
static char *text_of(const load_option *option, field value) {
    char number[32] = "";
    if (json_is_number(value.json) && !option->type->is_path && !option->count_offset) {
        const double amount = json_number_value(value.json);
        if (amount == floor(amount) && fabs(amount) < 1e18) return load_format(value.ld, "%.0f", amount);
        json_dumpb(value.json, number, sizeof number - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    }
    const char *text = *number ? number : option->type->is_path ? recipe_path(value) : field_text(value);
    return load_string(value.ld, text, strlen(text));
}

static void set_one(const load_option *option, field value, skel_import_options *into) {
    if (!option->type->expected && !field_switch(value, false)) return;
    char *text = option->type->expected ? text_of(option, value) : NULL;
    if (!skel_load_option_set(option, text, into))
        field_fail(value, "expected %s, but found \"%s\"", option->type->expected, text);
}

/* The recipe's come first, so that a message about one of them has the index that it has there. */
static void set_list(const load_option *option, field values, skel_import_options *into) {
    const size_t size = option->type->size, count = field_count(values), asked = (size_t)*option_count(option, into);
    char *items = load_alloc(values.ld, count + asked, size);
    if (asked) memcpy(items + count * size, *option_list(option, into), asked * size);
    *option_list(option, into) = items;
    *option_count(option, into) = 0;
    for (size_t i = 0; i < count; i++) set_one(option, field_item(values, i), into);
    *option_count(option, into) += (int)asked;
}

static bool is_given(const load_option *option, skel_import_options *options) {
    const char *bytes = option_field(option, options);
    for (size_t i = 0; i < option->type->size; i++)
        if (bytes[i]) return true;
    return false;
}

/* Of two pairs or cuts for one name, the caller's counts. */
static void drop_overridden(skel_import_options *all, const skel_import_options *asked) {
    skel_joint_pair *pairs = (skel_joint_pair *)all->retarget.pairs;
    const int own_pairs = all->retarget.pair_count - asked->retarget.pair_count;
    for (int i = own_pairs; i-- > 0;) {
        bool is_overridden = false;
        for (const skel_joint_pair *each = pairs + all->retarget.pair_count - asked->retarget.pair_count;
             each < pairs + all->retarget.pair_count; each++)
            is_overridden |= strcmp(each->source, pairs[i].source) == 0 || strcmp(each->target, pairs[i].target) == 0;
        if (is_overridden) memmove(pairs + i, pairs + i + 1, (size_t)(--all->retarget.pair_count - i) * sizeof *pairs);
    }
    skel_cut *cuts = (skel_cut *)all->cuts;
    for (int i = all->cut_count - asked->cut_count; i-- > 0;) {
        bool is_overridden = false;
        for (int k = 0; k < asked->cut_count; k++) is_overridden |= strcmp(asked->cuts[k].name, cuts[i].name) == 0;
        if (is_overridden) memmove(cuts + i, cuts + i + 1, (size_t)(--all->cut_count - i) * sizeof *cuts);
    }
}

void recipe_add_options(field root, const skel_import_options *asked) {
    load *ld = root.ld;
    skel_import_options callers = *asked, unused = {0};
    for (const load_option *option = skel_load_options(); option->name; option++) {
        if (option->edit) continue;
        field value = field_member(root, key_of(ld, option));
        const field dashed = field_member(root, option->name);
        if (value.json && dashed.json && strchr(option->name, '-'))
            field_fail(dashed, "it is given as \"%s\" too", value.key);
        if (!value.json) value = dashed;
        if (!value.json) continue;
        const bool is_ignored =
            (ld->is_conversion && option->use == USE_ASSETS) || (!option->count_offset && is_given(option, &callers));
        (option->count_offset ? set_list : set_one)(option, value, is_ignored ? &unused : &ld->options);
    }
    drop_overridden(&ld->options, asked);
    const skel_axis up = ld->options.up, facing = ld->options.facing;
    if (up && facing && up % 3 == facing % 3) field_fail(root, "\"facing\" must not lie along \"up\"");
    load_check_limit(ld);
}
