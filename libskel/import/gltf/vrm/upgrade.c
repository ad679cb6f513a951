/* Says what a VRM 0 file says in VRM 1's words. */
#include "gltf/vrm/vrm.h"

/* An old word and its new one. Lists of them end with NULL. */
typedef const char *const renaming[2];

static const char *renamed(const renaming *words, const char *old, const char *fallback) {
    for (; (*words)[0]; words++)
        if (strcmp((*words)[0], old) == 0) return (*words)[1];
    return fallback;
}

static void copy_members(gltf_reader *r, json_t *to, item from, const renaming *keys) {
    for (; (*keys)[0]; keys++) vrm_copy(r, to, (*keys)[1], member(from, (*keys)[0]));
}

/* UniVRM wrote offsets as Unity has them, with Z the other way. */
static void put_vector(gltf_reader *r, json_t *to, const char *key, item from, double z_sign) {
    const double x = number_or(r, from, "x", 0), y = number_or(r, from, "y", 0), z = number_or(r, from, "z", 0);
    if (from.json) vrm_put(r, to, key, json_pack("[fff]", x, y, z_sign * z + 0.0));
}

static void upgrade_meta(gltf_reader *r, item old, json_t *avatar) {
    if (!is_object(old)) return;
    json_t *meta = vrm_copy(r, avatar, "meta", old);
    vrm_copy(r, meta, "name", member(old, "title"));
    if (string_or(old, "author", NULL)) vrm_append(r, meta, "authors", json_copy(json_object_get(meta, "author")));
    json_object_del(meta, "title");
    json_object_del(meta, "author");
    json_object_del(meta, "texture");
}

static void upgrade_bones(gltf_reader *r, item old, json_t *avatar) {
    static renaming thumbs[] = {{"leftThumbProximal", "leftThumbMetacarpal"},
                                {"leftThumbIntermediate", "leftThumbProximal"},
                                {"rightThumbProximal", "rightThumbMetacarpal"},
                                {"rightThumbIntermediate", "rightThumbProximal"},
                                {NULL}};
    json_t *bones = vrm_object(r, vrm_object(r, avatar, "humanoid"), "humanBones");
    for (size_t i = 0; i < length_of(old); i++) {
        const char *name = string_or(element_at(old, i), "bone", NULL);
        const item node = member(element_at(old, i), "node");
        if (name && as_number(node) >= 0) vrm_copy(r, vrm_object(r, bones, renamed(thumbs, name, name)), "node", node);
    }
}

static void upgrade_gaze(gltf_reader *r, item old, json_t *avatar) {
    static renaming ranges[] = {{"lookAtHorizontalInner", "rangeMapHorizontalInner"},
                                {"lookAtHorizontalOuter", "rangeMapHorizontalOuter"},
                                {"lookAtVerticalDown", "rangeMapVerticalDown"},
                                {"lookAtVerticalUp", "rangeMapVerticalUp"}};
    static renaming ends[] = {{"xRange", "inputMaxValue"}, {"yRange", "outputScale"}, {NULL}};
    if (!old.json) return;
    json_t *gaze = vrm_object(r, avatar, "lookAt");
    const bool is_by_bones = strcmp(string_or(old, "lookAtTypeName", "Bone"), "Bone") == 0;
    vrm_put(r, gaze, "type", json_string(is_by_bones ? "bone" : "expression"));
    put_vector(r, gaze, "offsetFromHeadBone", member(old, "firstPersonBoneOffset"), -1);
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (member(old, ranges[i][0]).json)
            copy_members(r, vrm_object(r, gaze, ranges[i][1]), member(old, ranges[i][0]), ends);
}

/* ---- Expressions ---- */

/* A bind names a mesh, and so holds for each node that shows it. `users` has the first, and then each one's next. */
static void upgrade_morph_bind(gltf_reader *r, item old, const map *users, json_t *expression) {
    const item mesh = referent(r, member(old, "mesh"), "meshes");
    const double weight = number_or(r, old, "weight", 100) / 100.0;
    const json_int_t target = (json_int_t)size_or(r, old, "index", 0);
    for (int32_t node = mesh.json ? map_index(users, mesh.json, NULL) : SKEL_NONE; node != SKEL_NONE;
         node = map_index(users, &r->node_numbers[node], NULL))
        vrm_append(r, expression, "morphTargetBinds",
                   json_pack("{si sI sf}", "node", node, "index", target, "weight", weight));
}

static void upgrade_material_bind(gltf_reader *r, item old, json_t *expression) {
    static renaming colors[] = {
        {"_Color", "color"},       {"_EmissionColor", "emissionColor"}, {"_ShadeColor", "shadeColor"},
        {"_RimColor", "rimColor"}, {"_OutlineColor", "outlineColor"},   {NULL}};
    const char *material = string_or(old, "materialName", NULL), *changed = string_or(old, "propertyName", "");
    const char *color = renamed(colors, changed, NULL);
    float v[4];
    if (!material || !read_numbers(r, old, "targetValue", v, 4)) return;
    if (color)
        vrm_append(
            r, expression, "materialColorBinds",
            json_pack("{ss ss s[ffff]}", "material", material, "type", color, "targetValue", v[0], v[1], v[2], v[3]));
    /* Unity's scale and offset, for a V that runs upwards. */
    if (strcmp(changed, "_MainTex_ST") == 0)
        vrm_append(
            r, expression, "textureTransformBinds",
            json_pack("{ss s[ff] s[ff]}", "material", material, "scale", v[0], v[1], "offset", v[2], 1 - v[3] - v[1]));
}

static map list_mesh_users(gltf_reader *r) {
    map first_users = {0}, users = {0};
    for (size_t node = 0; node < listed_count(r, "nodes"); node++) {
        const parsed *mesh = referent(r, member(listed_item(r, "nodes", node), "mesh"), "meshes").json;
        if (!mesh) continue;
        void **last = map_slot(r->ld, &first_users, mesh, NULL);
        map_add_index(r->ld, &users, *last ? *last : (const void *)mesh, NULL, (int32_t)node);
        *last = &r->node_numbers[node];
    }
    return users;
}

static void upgrade_expressions(gltf_reader *r, item groups, json_t *avatar) {
    static renaming presets[] = {{"a", "aa"},
                                 {"i", "ih"},
                                 {"u", "ou"},
                                 {"e", "ee"},
                                 {"o", "oh"},
                                 {"blink", "blink"},
                                 {"blink_l", "blinkLeft"},
                                 {"blink_r", "blinkRight"},
                                 {"joy", "happy"},
                                 {"angry", "angry"},
                                 {"sorrow", "sad"},
                                 {"fun", "relaxed"},
                                 {"lookup", "lookUp"},
                                 {"lookdown", "lookDown"},
                                 {"lookleft", "lookLeft"},
                                 {"lookright", "lookRight"},
                                 {"neutral", "neutral"},
                                 {NULL}};
    const map users = list_mesh_users(r);
    for (size_t i = 0; i < length_of(groups); i++) {
        const item old = element_at(groups, i), morphs = member(old, "binds"), colors = member(old, "materialValues");
        const char *preset = renamed(presets, string_or(old, "presetName", ""), NULL);
        const char *name = preset ? preset : string_or(old, "name", load_format(r->ld, "%zu", i));
        json_t *list = vrm_object(r, vrm_object(r, avatar, "expressions"), preset ? "preset" : "custom");
        if (json_object_get(list, name)) continue;
        json_t *expression = vrm_object(r, list, name);
        vrm_copy(r, expression, "isBinary", member(old, "isBinary"));
        for (size_t k = 0; k < length_of(morphs); k++) upgrade_morph_bind(r, element_at(morphs, k), &users, expression);
        for (size_t k = 0; k < length_of(colors); k++) upgrade_material_bind(r, element_at(colors, k), expression);
    }
}

/* ---- Springs ---- */

static void upgrade_colliders(gltf_reader *r, item groups, json_t *all) {
    for (size_t i = 0; i < length_of(groups); i++) {
        const item old = element_at(groups, i), spheres = member(old, "colliders");
        json_t *group = vrm_append(r, all, "colliderGroups", json_pack("{s[]}", "colliders"));
        for (size_t k = 0; k < length_of(spheres); k++) {
            vrm_append(r, group, "colliders",
                       json_integer((json_int_t)json_array_size(json_object_get(all, "colliders"))));
            json_t *collider = vrm_append(r, all, "colliders", json_object());
            vrm_copy(r, collider, "node", member(old, "node"));
            json_t *sphere = vrm_object(r, vrm_object(r, collider, "shape"), "sphere");
            put_vector(r, sphere, "offset", member(element_at(spheres, k), "offset"), -1);
            vrm_copy(r, sphere, "radius", member(element_at(spheres, k), "radius"));
        }
    }
}

typedef struct spring_walk {
    bool *is_taken;     /* for each of the file's nodes */
    LIST(size_t) heads; /* of chains that have yet to be listed */
} spring_walk;

/* VRM 0 swings all that is below a bone, each towards its first child, and the last towards a tail of 7 cm. */
static void add_chain(gltf_reader *r, item old, size_t node, spring_walk *work, json_t *all) {
    static renaming of_spring[] = {{"comment", "name"}, {"colliderGroups", "colliderGroups"}, {NULL}};
    static renaming of_joint[] = {{"stiffiness", "stiffness"},
                                  {"gravityPower", "gravityPower"},
                                  {"dragForce", "dragForce"},
                                  {"hitRadius", "hitRadius"},
                                  {NULL}};
    json_t *spring = vrm_append(r, all, "springs", json_pack("{sf}", "tailLength", 0.07));
    copy_members(r, spring, old, of_spring);
    if (number_or(r, old, "center", -1) >= 0) vrm_copy(r, spring, "center", member(old, "center"));
    while (node != SIZE_MAX && !work->is_taken[node]) {
        work->is_taken[node] = true;
        json_t *joint = vrm_append(r, spring, "joints", json_pack("{sI}", "node", (json_int_t)node));
        copy_members(r, joint, old, of_joint);
        put_vector(r, joint, "gravityDir", member(old, "gravityDir"), 1);
        const item children = member(listed_item(r, "nodes", node), "children");
        node = SIZE_MAX;
        for (size_t i = length_of(children); i-- > 0;) {
            const item child = referent(r, element_at(children, i), "nodes");
            if (child.json && i) LIST_ADD(r->ld, work->heads, child.index);
            if (child.json && !i) node = child.index;
        }
    }
}

static void upgrade_springs(gltf_reader *r, item groups, json_t *all) {
    spring_walk work = {.is_taken = NEW(r->ld, bool, listed_count(r, "nodes"))};
    for (size_t i = 0; i < length_of(groups); i++) {
        const item old = element_at(groups, i), bones = member(old, "bones");
        for (size_t k = 0; k < length_of(bones); k++) {
            const item bone = referent(r, element_at(bones, k), "nodes");
            if (bone.json) LIST_ADD(r->ld, work.heads, bone.index);
            while (work.heads.count) {
                const size_t head = work.heads.items[--work.heads.count];
                if (!work.is_taken[head]) add_chain(r, old, head, &work, all);
            }
        }
    }
}

void upgrade_vrm0(gltf_reader *r, item old, json_t *avatar) {
    vrm_put(r, avatar, "specVersion", json_string("0.0"));
    upgrade_meta(r, member(old, "meta"), avatar);
    upgrade_bones(r, member(member(old, "humanoid"), "humanBones"), avatar);
    upgrade_gaze(r, member(old, "firstPerson"), avatar);
    upgrade_expressions(r, member(member(old, "blendShapeMaster"), "blendShapeGroups"), avatar);
    const item swinging = member(old, "secondaryAnimation");
    if (!swinging.json) return;
    json_t *all = vrm_object(r, avatar, "springBone");
    upgrade_colliders(r, member(swinging, "colliderGroups"), all);
    upgrade_springs(r, member(swinging, "boneGroups"), all);
}
