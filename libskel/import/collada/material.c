/* Reads a material through its effect's COMMON profile. */
#include "collada/reader.h"

#include "maths.h"

static const char *const shading_tags[] = {"constant", "lambert", "phong", "blinn", NULL};
static const char *const map_tags[] = {"diffuse", "emission", "ambient", "specular", "transparent", "bump"};

typedef struct material_reading {
    reader *r;
    effect_scope scope;
    const element *shader;
    owner owner;
    skel_material *material;
    read_material *result;
} material_reading;

/* The element that holds a slot's numbers: its own child, or that of the parameter that it names. */
static const element *numbers_in(const material_reading *work, const element *slot) {
    const element *reference = child(slot, "param");
    if (reference) {
        slot = find_parameter(work->r, &work->scope, attribute_of(reference, "ref"));
        if (!slot)
            load_warn(work->r->ld, SKEL_WARNING_REFERENCE, place_of(reference),
                      "<param> names no parameter of its effect");
    }
    FOR_EACH_CHILD (each, slot) {
        if (is_tag(each, "color") || strncmp(each->tag, "float", 5) == 0) return each;
    }
    return NULL;
}

static void read_map(material_reading *work, skel_map_slot slot, const element *holder) {
    skel_map *out = &work->material->maps[slot];
    const element *texture = child(holder, "texture");
    if (texture) {
        read_texture(work->r, &work->scope, texture, out);
        work->result->texcoords[slot] = attribute_of(texture, "texcoord");
    }
    /* Some exporters write a colour beside the texture, which then replaces it. */
    if (out->image != SKEL_NONE)
        glm_vec4_one(out->color);
    else
        read_field(work->r, &work->owner, numbers_in(work, holder), out->color, 4, 1, map_tags[slot]);
}

/* An extra that exporters put at any level of an effect. */
static const element *effect_extra(const material_reading *work, const char *tag) {
    const element *found = NULL;
    for (const element *level = work->shader; !found && level && level->parent->parent; level = level->parent)
        found = extra(level, tag);
    return found;
}

static void read_bump(material_reading *work) {
    static const char *const kinds[] = {"", "NORMALMAP", "HEIGHTFIELD", NULL};
    const element *holder = effect_extra(work, "bump");
    if (!child(holder, "texture")) holder = effect_extra(work, "displacement");
    if (!child(holder, "texture")) return;
    read_map(work, SKEL_MAP_BUMP, holder);
    work->material->bump = (skel_bump)word_index(attribute_of(holder, "bumptype"), kinds, SKEL_BUMP_UNKNOWN);
}

static void read_opacity(material_reading *work) {
    static const char *const modes[] = {"", "A_ONE", "A_ZERO", "RGB_ONE", "RGB_ZERO", NULL};
    skel_material *material = work->material;
    const element *transparent = child(work->shader, "transparent"), *amount = child(work->shader, "transparency");
    if (!transparent && !amount) return;
    const size_t track_count = work->r->doc->tracks.count;
    read_field(work->r, &work->owner, numbers_in(work, amount), &material->transparency, 1, 1, "transparency");

    const char *mode = attribute_of(transparent, "opaque");
    const bool has_texture = material->maps[SKEL_MAP_TRANSPARENT].image != SKEL_NONE;
    material->opacity = (skel_opacity)word_index(mode, modes, SKEL_OPACITY_ALPHA);
    const bool mode_lies = material->transparency == 0 && material->opacity == SKEL_OPACITY_ALPHA &&
                           quirks_of(work->r, work->shader->file).writes_zero_for_solid;
    if ((mode && !mode_lies) || !amount) return;
    /* No one means a surface to be invisible: with no mode, 0 is how old exporters say "not transparent". */
    if (has_texture && material->transparency == 0) {
        material->transparency = 1;
        work->r->doc->tracks.count = track_count;
    } else if (!has_texture && quirks_of(work->r, work->shader->file).inverts_transparency) {
        material->opacity = SKEL_OPACITY_INVERSE_COLOR;
    } else if (material->transparency == 0) {
        material->opacity = SKEL_OPACITY_INVERSE_ALPHA;
    }
}

static void read_shader(material_reading *work) {
    skel_material *material = work->material;
    for (int slot = 0; slot < SKEL_MAP_BUMP; slot++)
        read_map(work, (skel_map_slot)slot, child(work->shader, map_tags[slot]));
    if (material->shading == SKEL_SHADING_CONSTANT ||
        (child(work->shader, "emission") && !child(work->shader, "diffuse") &&
         !glm_vec3_eq(material->maps[SKEL_MAP_EMISSION].color, 0)))
        glm_vec3_zero(material->maps[SKEL_MAP_DIFFUSE].color);
    read_field(work->r, &work->owner, numbers_in(work, child(work->shader, "shininess")), &material->shininess, 1, 1,
               "shininess");
    if (child(child(work->shader, "reflective"), "texture"))
        load_lose(work->r->ld, place_of(work->shader), "the reflection maps of these materials", work->owner.name);
    read_opacity(work);
    read_bump(work);
    const element *sides = effect_extra(work, "double_sided");
    material->double_sided |= flag_or(sides, false);
    work->result->states_sides = sides != NULL;
}

static void read_effect(material_reading *work, const element *of) {
    work->scope.instance = child(of, "instance_effect");
    const element *effect = follow(work->r, work->scope.instance, "url", "effect");
    work->scope.technique = child(child(effect, "profile_COMMON"), "technique");
    FOR_EACH_CHILD (each, work->scope.technique) {
        const int shading = word_index(each->tag, shading_tags, SKEL_NONE);
        if (shading == SKEL_NONE) continue;
        work->shader = each;
        work->material->shading = (skel_shading)shading;
        read_shader(work);
        return;
    }
    if (effect)
        load_warn(work->r->ld, SKEL_WARNING_SKIPPED, place_of(effect),
                  "<effect> \"%s\" has no shading in <profile_COMMON>; it is plain grey", name_of(effect));
}

const read_material *material_of(reader *r, const element *material, bool double_sided) {
    const char *variant = double_sided ? "double-sided" : NULL;
    read_material *result = map_get(&r->materials, material, variant);
    if (result) return result;
    result = map_add(r->ld, &r->materials, material, variant, NEW(r->ld, read_material, 1));
    result->index = (int32_t)r->doc->materials.count;

    doc_material made = {.name = material ? name_of(material) : "default"};
    material_set_defaults(&made.material);
    made.material.double_sided = double_sided;
    const owner of = {SKEL_TRACK_MATERIAL, result->index, made.name, &made.material};
    read_effect(&(material_reading){.r = r, .owner = of, .material = &made.material, .result = result}, material);
    label_element(r, material, LABEL_MATERIAL, r->doc->materials.count);
    LIST_ADD(r->ld, r->doc->materials, made);
    return result;
}
