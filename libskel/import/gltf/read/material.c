/* Reads materials. */
#include "gltf/read/reader.h"

#include "maths.h"

static void read_uv_transform(gltf_reader *r, item transform, skel_map *out) {
    vec2 offset = {0, 0}, scale = {1, 1};
    read_numbers(r, transform, "offset", offset, 2);
    read_numbers(r, transform, "scale", scale, 2);
    const float angle = number_or(r, transform, "rotation", 0), cosine = cosf(angle), sine = sinf(angle);
    glm_vec3_copy((vec3){cosine * scale[0], sine * scale[1], offset[0]}, out->uv_transform[0]);
    glm_vec3_copy((vec3){-sine * scale[0], cosine * scale[1], offset[1]}, out->uv_transform[1]);
}

typedef struct read_material {
    int32_t index;
    size_t uv_sets[SKEL_MAP_COUNT];
} read_material;

/* The material's specular-glossiness surface, unless it has a metallic-roughness one that is as detailed. */
static item glossy_surface(item source) {
    const bool has_both = member(member(source, "pbrMetallicRoughness"), "metallicRoughnessTexture").json != NULL;
    return extension(has_both ? (item){0} : source, GLOSSINESS_EXTENSION);
}

static void read_textures(gltf_reader *r, item source, skel_material *material, read_material *result) {
    const item surface = member(source, "pbrMetallicRoughness"), glossy = glossy_surface(source);
    const item diffuse = member(glossy, "diffuseTexture");
    const item uses[SKEL_MAP_COUNT] = {
        [SKEL_MAP_DIFFUSE] = diffuse.json ? diffuse : member(surface, "baseColorTexture"),
        [SKEL_MAP_SPECULAR] = member(glossy, "specularGlossinessTexture"),
        [SKEL_MAP_METALLIC_ROUGHNESS] = member(surface, "metallicRoughnessTexture"),
        [SKEL_MAP_EMISSION] = member(source, "emissiveTexture"),
        [SKEL_MAP_TRANSPARENT] = member(extension(source, TRANSMISSION_EXTENSION), "transmissionTexture"),
        [SKEL_MAP_BUMP] = member(source, "normalTexture"),
        [SKEL_MAP_OCCLUSION] = member(source, "occlusionTexture")};
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) {
        skel_map *out = &material->maps[slot];
        if (!read_texture_map(r, referent(r, member(uses[slot], "index"), "textures"), out)) continue;
        const item transform = extension(uses[slot], TRANSFORM_EXTENSION);
        if (transform.json) read_uv_transform(r, transform, out);
        result->uv_sets[slot] = size_or(r, transform, "texCoord", size_or(r, uses[slot], "texCoord", 0));
    }
    if (material->maps[SKEL_MAP_BUMP].image != SKEL_NONE) glm_vec4_one(material->maps[SKEL_MAP_BUMP].color);
    material->bump = SKEL_BUMP_NORMALS;
    material->bump_scale = number_or(r, uses[SKEL_MAP_BUMP], "scale", 1);
    material->occlusion_strength = number_or(r, uses[SKEL_MAP_OCCLUSION], "strength", 1);
}

static void read_factors(gltf_reader *r, item source, skel_material *material) {
    static const char *const modes[] = {"BLEND", "MASK"};
    const item surface = member(source, "pbrMetallicRoughness");
    float *base = material->maps[SKEL_MAP_DIFFUSE].color, *glow = material->maps[SKEL_MAP_EMISSION].color;
    material->shading = extension(source, UNLIT_EXTENSION).json ? SKEL_SHADING_UNLIT : SKEL_SHADING_METALLIC_ROUGHNESS;
    glm_vec4_one(base);
    read_numbers(r, surface, "baseColorFactor", base, 4);
    read_numbers(r, source, "emissiveFactor", glow, 3);
    glm_vec3_scale(glow, number_or(r, extension(source, STRENGTH_EXTENSION), "emissiveStrength", 1), glow);
    material->maps[SKEL_MAP_METALLIC_ROUGHNESS].color[1] = number_or(r, surface, "roughnessFactor", 1);
    material->maps[SKEL_MAP_METALLIC_ROUGHNESS].color[2] = number_or(r, surface, "metallicFactor", 1);

    if (glossy_surface(source).json) read_glossiness(r, glossy_surface(source), material);

    const int mode = choice_of(source, "alphaMode", modes, COUNT_OF(modes), SKEL_NONE);
    material->opacity = mode == SKEL_NONE ? SKEL_OPACITY_SOLID : mode ? SKEL_OPACITY_MASK : SKEL_OPACITY_BLEND;
    material->alpha_cutoff = number_or(r, source, "alphaCutoff", material->alpha_cutoff);
    material->double_sided = parsed_is(member(source, "doubleSided").json, PARSED_TRUE);
}

/* A cut-out stays one. */
static void read_transmission(gltf_reader *r, item source, skel_material *material) {
    const float share = number_or(r, extension(source, TRANSMISSION_EXTENSION), "transmissionFactor", 0);
    if (!(share > 0) || material->opacity == SKEL_OPACITY_MASK || material->shading == SKEL_SHADING_UNLIT) return;
    material->opacity = material->opacity == SKEL_OPACITY_SOLID ? SKEL_OPACITY_GLASS : SKEL_OPACITY_BLENDED_GLASS;
    material->transparency = share;
    glm_vec4_one(material->maps[SKEL_MAP_TRANSPARENT].color);
}

/* Where there is none, the result is glTF's default material. */
static const read_material *material_for(gltf_reader *r, item source) {
    read_material *result = map_get(&r->made, source.json, "material");
    if (result) return result;
    result = map_add(r->ld, &r->made, source.json, "material", NEW(r->ld, read_material, 1));
    result->index = (int32_t)r->doc->materials.count;
    doc_material made = {.name = source.json ? item_name(r, source) : "default"};
    material_set_defaults(&made.material);
    read_factors(r, source, &made.material);
    read_transmission(r, source, &made.material);
    read_textures(r, source, &made.material, result);
    keep_label(r, source, LABEL_MATERIAL, r->doc->materials.count);
    const material_origin origin = {r->origin, source.index, r->origin ? jansson_copy(r->ld, source.json) : NULL};
    if (r->origin)
        LIST_ADD(r->ld, r->doc->material_origins, source.json ? load_copy(r->ld, &origin, 1, sizeof origin) : NULL);
    LIST_ADD(r->ld, r->doc->materials, made);
    if (!source.json) return result;
    LIST_ADD(r->ld, r->owners, (track_owner){SKEL_TRACK_MATERIAL, result->index, source, made.name});
    read_referents(r, source, "");
    return result;
}

skel_binding binding_of(gltf_reader *r, item source, uint32_t uv_set_count) {
    const read_material *read = material_for(r, source);
    skel_binding binding = {.material = read->index};
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) {
        const size_t set = read->uv_sets[slot];
        binding.uv_sets[slot] = (int8_t)(set < uv_set_count ? (int)set : uv_set_count ? 0 : SKEL_NONE);
    }
    return binding;
}

skel_binding bind_material(gltf_reader *r, item primitive, uint32_t uv_set_count) {
    const item source = referent(r, member(primitive, "material"), "materials");
    const read_material *read = material_for(r, source);
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) {
        const size_t set = read->uv_sets[slot];
        if (set >= uv_set_count && r->doc->materials.items[read->index].material.maps[slot].image != SKEL_NONE)
            WARN(r, SKEL_WARNING_REFERENCE, primitive, "has no TEXCOORD_%zu, which its material uses", set);
    }
    const skel_binding binding = binding_of(r, source, uv_set_count);
    if (r->origin && source.json) r->origin->materials[source.index] = binding;
    return binding;
}
