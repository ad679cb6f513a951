/* Writes materials. COLLADA's become metallic-roughness materials that are no metal, or unlit ones. */
#include "gltf/write/writer.h"

typedef struct material_writing {
    gltf_writer *w;
    const char *name;
    const skel_material *source;
    const skel_binding *binding;
    json_t *json, *surface;
    const material_origin *origin; /* NULL unless it is from glTF */
} material_writing;

/* ---- Textures ---- */

static int32_t sampler_for(gltf_writer *w, const skel_map *from, const char *owner) {
    const int mip = from->mip_filter == SKEL_FILTER_NONE ? 0 : from->mip_filter == SKEL_FILTER_NEAREST ? 1 : 2;
    int codes[] = {0, 0, from->mag_filter ? filter_codes[0][from->mag_filter != SKEL_FILTER_NEAREST] : 0,
                   from->min_filter || from->mip_filter ? filter_codes[mip][from->min_filter != SKEL_FILTER_NEAREST]
                                                        : 0};
    for (int axis = 0; axis < 2; axis++) {
        const bool has_border = from->wrap[axis] == SKEL_WRAP_BORDER;
        if (has_border) LOSE(w, "material \"%s\" loses the border of a texture, which is clamped instead", owner);
        if (from->wrap[axis] != SKEL_WRAP_REPEAT)
            codes[axis] = wrap_codes[has_border ? SKEL_WRAP_CLAMP : from->wrap[axis]];
    }
    if (from->min_filter == SKEL_FILTER_ANISOTROPIC || from->mag_filter == SKEL_FILTER_ANISOTROPIC)
        LOSE(w, "material \"%s\" loses the anisotropic filter of a texture, which is linear instead", owner);
    const char *content = hash_name(w->ld, codes, sizeof codes);
    int32_t index = map_index(&w->made, &w->doc->images, content);
    if (index != SKEL_NONE) return index;
    static const char *const keys[] = {"wrapS", "wrapT", "magFilter", "minFilter"};
    json_t *sampler = add_object(w, w->root, "samplers", NULL, &index);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (codes[i]) put_index(w, sampler, keys[i], (size_t)codes[i]);
    return map_add_index(w->ld, &w->made, &w->doc->images, content, index);
}

/* An image that is neither PNG nor JPEG is named through an extension, without which the file is of no use. */
static json_t *holder_of_source(gltf_writer *w, json_t *texture, int32_t image) {
    const char *type = json_string_value(json_object_get(listed_object(w, "images", (size_t)image), "mimeType"));
    for (size_t i = 0; i < COUNT_OF(image_extensions); i++) {
        if (strcmp(type, image_extensions[i].mime_type) != 0) continue;
        declare_extension(w, "extensionsRequired", image_extensions[i].name);
        return extension_in(w, texture, image_extensions[i].name);
    }
    return texture;
}

int32_t texture_for(gltf_writer *w, int32_t image, const skel_map *from, const char *owner) {
    const int32_t sampler = sampler_for(w, from, owner);
    const char *content = load_format(w->ld, "%d %d", image, sampler);
    int32_t index = map_index(&w->made, &w->doc->images, content);
    if (index != SKEL_NONE) return index;
    json_t *texture = add_object(w, w->root, "textures", NULL, &index);
    put_index(w, holder_of_source(w, texture, image), "source", (size_t)image);
    put_index(w, texture, "sampler", (size_t)sampler);
    return map_add_index(w->ld, &w->made, &w->doc->images, content, index);
}

void label_image(gltf_writer *w, int32_t image, int32_t source) {
    json_t *object = listed_object(w, "images", (size_t)image);
    if (map_get(&w->made, object, "has its label")) return;
    put_label(w, map_add(w->ld, &w->made, object, "has its label", object), LABEL_IMAGE, (size_t)source);
}

/* glTF scales and then turns, so the matrix's columns must be perpendicular. */
static void put_uv_transform(material_writing *work, json_t *use, const float (*rows)[3]) {
    if (glm_vec3_eqv(in(rows[0]), GLM_XUP) && glm_vec3_eqv(in(rows[1]), GLM_YUP)) return;
    const float angle = atan2f(-rows[1][0], rows[0][0]), cosine = cosf(angle), sine = sinf(angle);
    const vec2 scale = {hypotf(rows[0][0], rows[1][0]), sine * rows[0][1] + cosine * rows[1][1]};
    if (fabsf(cosine * rows[0][1] - sine * rows[1][1]) > 1e-4f * fabsf(scale[1]))
        LOSE(work->w, "material \"%s\" loses the skew of a texture's placement", work->name);
    json_t *transform = extension_in(work->w, use, TRANSFORM_EXTENSION);
    put_numbers(work->w, transform, "offset", (vec2){rows[0][2], rows[1][2]}, 2, GLM_VEC2_ZERO);
    put_numbers(work->w, transform, "scale", scale, 2, GLM_VEC2_ONE);
    if (angle != 0) put_number(work->w, transform, "rotation", angle);
}

/* Shows an image of the file as the source's map in `slot` is shown. Returns NULL if `image` is SKEL_NONE. */
static json_t *put_texture(material_writing *work, json_t *holder, const char *key, skel_map_slot slot, int32_t image) {
    gltf_writer *w = work->w;
    if (image == SKEL_NONE) return NULL;
    const skel_map *from = &work->source->maps[slot];
    label_image(w, image, from->image);
    json_t *use = object_in(w, holder, key);
    put_index(w, use, "index", (size_t)texture_for(w, image, from, work->name));
    if (work->binding->uv_sets[slot]) put_index(w, use, "texCoord", (size_t)work->binding->uv_sets[slot]);
    put_uv_transform(work, use, from->uv_transform);
    return use;
}

/* The document's image in a slot, unless the mesh has no UVs for it. */
static int32_t image_in(const material_writing *work, skel_map_slot slot) {
    return work->binding->uv_sets[slot] == SKEL_NONE ? SKEL_NONE : work->source->maps[slot].image;
}

static json_t *put_plain_texture(material_writing *work, json_t *holder, const char *key, skel_map_slot slot) {
    const int32_t image = image_in(work, slot);
    if (image == SKEL_NONE) return NULL;
    return put_texture(work, holder, key, slot,
                       copied_image(work->w, &work->w->doc->images.items[image], work->origin != NULL));
}

/* ---- Base colour and opacity ---- */

void clamp_color(gltf_writer *w, float *numbers, size_t count, const char *owner) {
    bool has_changed = false;
    for (size_t i = 0; i < count; i++) {
        has_changed |= fabsf(numbers[i] - glm_clamp_zo(numbers[i])) > 1e-3f;
        numbers[i] = glm_clamp_zo(numbers[i]);
    }
    if (has_changed) LOSE(w, "\"%s\" loses its colours below 0 or above 1, which are clamped", owner);
}

float opacity_for(const skel_material *material, const float transparent[4]) {
    const skel_opacity mode = material->opacity;
    const bool is_of_alpha = mode == SKEL_OPACITY_ALPHA || mode == SKEL_OPACITY_INVERSE_ALPHA;
    const float amount = material->transparency * (is_of_alpha ? transparent[3] : glm_luminance(in(transparent)));
    return glm_clamp_zo(mode == SKEL_OPACITY_ALPHA || mode == SKEL_OPACITY_COLOR ? amount : 1 - amount);
}

static bool is_placed_alike(const material_writing *work, skel_map_slot a, skel_map_slot b) {
    const skel_map *maps = work->source->maps;
    return work->binding->uv_sets[a] == work->binding->uv_sets[b] &&
           glm_vec3_eqv(in(maps[a].uv_transform[0]), in(maps[b].uv_transform[0])) &&
           glm_vec3_eqv(in(maps[a].uv_transform[1]), in(maps[b].uv_transform[1]));
}

/* Writes the base texture with the transparent map as its alpha, if that can be done, and returns the mode. */
static skel_opacity put_combined_texture(material_writing *work, skel_map_slot base) {
    const int32_t diffuse = image_in(work, base);
    if (diffuse != SKEL_NONE && !is_placed_alike(work, base, SKEL_MAP_TRANSPARENT))
        LOSE(work->w, "material \"%s\" has its transparent texture placed as its diffuse one, since glTF joins them",
             work->name);
    skel_opacity mode = SKEL_OPACITY_SOLID;
    const int32_t image = image_with_opacity(work->w, diffuse, work->source, &mode);
    if (!put_texture(work, work->surface, "baseColorTexture", diffuse == SKEL_NONE ? SKEL_MAP_TRANSPARENT : base,
                     image))
        put_plain_texture(work, work->surface, "baseColorTexture", base);
    return mode;
}

/* That of a glTF file is carried over as it is. */
static void put_transmission(material_writing *work) {
    if (work->origin) return;
    json_t *glass = extension_in(work->w, work->json, "KHR_materials_transmission");
    const float share = work->source->transparency * work->source->maps[SKEL_MAP_TRANSPARENT].color[0];
    put_number(work->w, glass, "transmissionFactor", glm_clamp_zo(share));
    put_plain_texture(work, glass, "transmissionTexture", SKEL_MAP_TRANSPARENT);
}

static void put_base(material_writing *work, skel_map_slot base) {
    const skel_material *source = work->source;
    skel_opacity mode = source->opacity;
    const bool is_of_gltf = mode >= SKEL_OPACITY_BLEND;
    const bool has_transparent = !is_of_gltf && mode != SKEL_OPACITY_SOLID;
    vec4 color;
    glm_vec4(in(source->maps[base].color), is_of_gltf ? source->maps[base].color[3] : 1, color);
    if (has_transparent && image_in(work, SKEL_MAP_TRANSPARENT) != SKEL_NONE) {
        mode = put_combined_texture(work, base);
    } else {
        put_plain_texture(work, work->surface, "baseColorTexture", base);
        if (has_transparent && source->maps[SKEL_MAP_TRANSPARENT].image == SKEL_NONE)
            color[3] = opacity_for(source, source->maps[SKEL_MAP_TRANSPARENT].color);
        if (has_transparent) mode = color[3] < 1 ? SKEL_OPACITY_BLEND : SKEL_OPACITY_SOLID;
    }
    const float *tint = source->maps[SKEL_MAP_TRANSPARENT].color;
    const bool is_by_color = source->opacity == SKEL_OPACITY_COLOR || source->opacity == SKEL_OPACITY_INVERSE_COLOR;
    if (is_by_color && mode != SKEL_OPACITY_SOLID && !glm_vec3_eq_all(in(tint)))
        LOSE(work->w, "material \"%s\" loses the tint of its transparency, of which only the luminance counts",
             work->name);
    if (mode == SKEL_OPACITY_GLASS || mode == SKEL_OPACITY_BLENDED_GLASS) put_transmission(work);
    if (mode == SKEL_OPACITY_GLASS) mode = SKEL_OPACITY_SOLID;
    clamp_color(work->w, color, 4, work->name);
    put_numbers(work->w, work->surface, "baseColorFactor", color, 4, GLM_VEC4_ONE);
    if (mode != SKEL_OPACITY_SOLID)
        put_value(work->w, work->json, "alphaMode", json_string(mode == SKEL_OPACITY_MASK ? "MASK" : "BLEND"));
    if (mode == SKEL_OPACITY_MASK) put_number(work->w, work->json, "alphaCutoff", fmaxf(source->alpha_cutoff, 0));
}

/* ---- Lighting ---- */

static void put_emission(material_writing *work) {
    const skel_map *from = &work->source->maps[SKEL_MAP_EMISSION];
    /* Without the image that picks the glowing spots, the whole surface would glow. */
    if (!put_plain_texture(work, work->json, "emissiveTexture", SKEL_MAP_EMISSION) && from->image != SKEL_NONE) return;
    const float strength = fmaxf(fmaxf(glm_vec3_max(in(from->color)), work->w->brightest[work->binding->material]), 1);
    vec3 color;
    for (int i = 0; i < 3; i++) color[i] = glm_clamp_zo(from->color[i] / strength);
    put_numbers(work->w, work->json, "emissiveFactor", color, 3, GLM_VEC3_ZERO);
    if (strength > 1)
        put_number(work->w, extension_in(work->w, work->json, STRENGTH_EXTENSION), "emissiveStrength", strength);
}

/* Blinn's exponent n gives the highlight of a microfacet slope of sqrt(2 / (n + 2)), which is the roughness squared.
 * Phong's angle is twice Blinn's, so its exponent counts four times. */
static float roughness_of_highlight(material_writing *work) {
    const skel_material *source = work->source;
    const skel_map *specular = &source->maps[SKEL_MAP_SPECULAR];
    if (source->shading == SKEL_SHADING_LAMBERT || glm_vec3_max(in(specular->color)) <= 0) return 1;
    LOSE(work->w, "material \"%s\" loses its specular %s; its shininess becomes a roughness", work->name,
         specular->image == SKEL_NONE ? "colour" : "texture");
    return powf(2 / (fmaxf(source->shininess, 0) * (source->shading == SKEL_SHADING_PHONG ? 4.0f : 1.0f) + 2), 0.25f);
}

static void put_lighting(material_writing *work) {
    gltf_writer *w = work->w;
    const skel_material *source = work->source;
    const float *factors = source->maps[SKEL_MAP_METALLIC_ROUGHNESS].color;
    const bool has_factors = source->shading == SKEL_SHADING_METALLIC_ROUGHNESS || work->origin;
    put_number(w, work->surface, "metallicFactor", glm_clamp_zo(factors[2]));
    put_number(w, work->surface, "roughnessFactor",
               has_factors ? glm_clamp_zo(factors[1]) : roughness_of_highlight(work));
    put_plain_texture(work, work->surface, "metallicRoughnessTexture", SKEL_MAP_METALLIC_ROUGHNESS);
    put_emission(work);

    json_t *use = source->bump == SKEL_BUMP_NORMALS
                      ? put_plain_texture(work, work->json, "normalTexture", SKEL_MAP_BUMP)
                      : put_texture(work, work->json, "normalTexture", SKEL_MAP_BUMP,
                                    normal_image(w, image_in(work, SKEL_MAP_BUMP), source->bump));
    if (use && source->bump_scale != 1) put_number(w, use, "scale", source->bump_scale);
    use = put_plain_texture(work, work->json, "occlusionTexture", SKEL_MAP_OCCLUSION);
    if (use && source->occlusion_strength != 1)
        put_number(w, use, "strength", glm_clamp_zo(source->occlusion_strength));
    if (glm_vec3_max(in(source->maps[SKEL_MAP_AMBIENT].color)) > 0)
        LOSE(w, "material \"%s\" loses its ambient colour, which glTF does not have", work->name);
}

/* A glTF material names its UV sets, so each choice of them is a material of its own. */
int32_t material_for_binding(gltf_writer *w, const skel_binding *binding) {
    const doc_material *source = &w->doc->materials.items[binding->material];
    int8_t sets[SKEL_MAP_COUNT] = {0};
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++)
        if (source->material.maps[slot].image != SKEL_NONE) sets[slot] = binding->uv_sets[slot];
    const char *choice = hash_name(w->ld, sets, sizeof sets);
    int32_t index = map_index(&w->made, source, choice);
    if (index != SKEL_NONE) return index;

    material_writing work = {w,
                             source->name,
                             &source->material,
                             binding,
                             add_object(w, w->root, "materials", source->name, &index),
                             NULL,
                             origin_of_material(w->doc, (size_t)binding->material)};
    put_label(w, work.json, LABEL_MATERIAL, (size_t)binding->material);
    work.surface = object_in(w, work.json, "pbrMetallicRoughness");
    const skel_shading shading = source->material.shading;
    put_base(&work, shading == SKEL_SHADING_CONSTANT ? SKEL_MAP_EMISSION : SKEL_MAP_DIFFUSE);
    /* An unlit material of glTF's may have lighting to fall back on, which MToon uses too. */
    if ((shading == SKEL_SHADING_CONSTANT || shading == SKEL_SHADING_UNLIT) && !work.origin) {
        extension_in(w, work.json, UNLIT_EXTENSION);
        put_number(w, work.surface, "metallicFactor", 0);
    } else {
        put_lighting(&work);
    }
    if (source->material.double_sided) put_value(w, work.json, "doubleSided", json_true());
    if (work.origin) carry_material(w, work.json, work.origin);
    const json_t *strength = json_object_get(
        json_object_get(json_object_get(work.json, "extensions"), STRENGTH_EXTENSION), "emissiveStrength");
    const float gain = json_number_value(strength) > 0 ? (float)fmin(json_number_value(strength), FLT_MAX) : 1;
    LIST_ADD(w->ld, w->owners, (written_owner){SKEL_TRACK_MATERIAL, (size_t)binding->material, index, work.json, gain});
    return map_add_index(w->ld, &w->made, source, choice, index);
}
