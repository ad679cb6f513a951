/* Reads materials, with their textures and images. */
#include "gltf/read/reader.h"

#include "load/path.h"
#include "maths.h"

/* ---- Images ---- */

typedef struct image_reading {
    gltf_reader *r;
    item source;
    skel_image image;
} image_reading;

static void find_image(void *argument) {
    image_reading *work = argument;
    const char *uri = string_or(work->source, "uri", NULL);
    byte_range embedded;
    if (!uri) {
        embedded = view_bytes(work->r, work->source, &(size_t){0});
    } else if (!read_data_uri(work->r, work->source, uri, &embedded)) {
        work->image = links_find_image(&work->r->around, "", uri);
        return;
    }
    work->image.bytes = embedded.size ? embedded.bytes : NULL;
    work->image.size = embedded.size;
}

/* Images with the same file or bytes are one image. */
static int32_t image_of(gltf_reader *r, item source) {
    int32_t index = map_index(&r->made, source.json, NULL);
    if (index != SKEL_NONE) return index;
    image_reading work = {r, source, {.name = item_name(r, source)}};
    load_if_sound(r->ld, find_image, &work);
    const skel_image image = work.image;
    if (!image.path && !image.bytes)
        WARN(r, SKEL_WARNING_IMAGE, source, "\"%s\" was not found, or is damaged, so the plain material shows",
             uri_decode(r->ld, image.name, strlen(image.name)));

    index = (int32_t)r->doc->images.count;
    if (image.path) index = map_add_index(r->ld, &r->made, &r->doc->images, image.path, index);
    if (image.bytes) index = map_add_index(r->ld, &r->made, image.bytes, "image", index);
    if (index == (int32_t)r->doc->images.count) LIST_ADD(r->ld, r->doc->images, image);
    keep_label(r, source, LABEL_IMAGE, (size_t)index);
    return map_add_index(r->ld, &r->made, source.json, NULL, index);
}

/* ---- Textures ---- */

static void read_sampler(gltf_reader *r, item sampler, skel_map *out) {
    static const skel_filter filters[] = {SKEL_FILTER_NONE, SKEL_FILTER_NEAREST, SKEL_FILTER_LINEAR};
    const int min = (int)size_or(r, sampler, "minFilter", 0), mag = (int)size_or(r, sampler, "magFilter", 0);
    for (int blends = 0; blends < 2; blends++) {
        if (mag == filter_codes[0][blends]) out->mag_filter = filters[1 + blends];
        for (int mip = 0; mip < 3; mip++) {
            if (min != filter_codes[mip][blends]) continue;
            out->min_filter = filters[1 + blends];
            out->mip_filter = filters[mip];
        }
    }
    for (int axis = 0; axis < 2; axis++)
        for (size_t wrap = 0; wrap < COUNT_OF(wrap_codes); wrap++)
            if ((int)size_or(r, sampler, axis ? "wrapT" : "wrapS", 0) == wrap_codes[wrap])
                out->wrap[axis] = (skel_wrap)wrap;
}

static void read_uv_transform(gltf_reader *r, item transform, skel_map *out) {
    vec2 offset = {0, 0}, scale = {1, 1};
    read_numbers(r, transform, "offset", offset, 2);
    read_numbers(r, transform, "scale", scale, 2);
    const float angle = number_or(r, transform, "rotation", 0), cosine = cosf(angle), sine = sinf(angle);
    glm_vec3_copy((vec3){cosine * scale[0], sine * scale[1], offset[0]}, out->uv_transform[0]);
    glm_vec3_copy((vec3){-sine * scale[0], cosine * scale[1], offset[1]}, out->uv_transform[1]);
}

/* ---- Materials ---- */

typedef struct read_material {
    int32_t index;
    size_t uv_sets[SKEL_MAP_COUNT];
} read_material;

static void read_textures(gltf_reader *r, item source, skel_material *material, read_material *result) {
    const item surface = member(source, "pbrMetallicRoughness");
    const item uses[SKEL_MAP_COUNT] = {[SKEL_MAP_DIFFUSE] = member(surface, "baseColorTexture"),
                                       [SKEL_MAP_METALLIC_ROUGHNESS] = member(surface, "metallicRoughnessTexture"),
                                       [SKEL_MAP_EMISSION] = member(source, "emissiveTexture"),
                                       [SKEL_MAP_BUMP] = member(source, "normalTexture"),
                                       [SKEL_MAP_OCCLUSION] = member(source, "occlusionTexture")};
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) {
        const item texture = referent(r, member(uses[slot], "index"), "textures");
        const item image = referent(r, member(texture, "source"), "images");
        if (!image.json) continue;
        const item transform = extension(uses[slot], TRANSFORM_EXTENSION);
        skel_map *out = &material->maps[slot];
        out->image = image_of(r, image);
        read_sampler(r, referent(r, member(texture, "sampler"), "samplers"), out);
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

    const int mode = choice_of(source, "alphaMode", modes, COUNT_OF(modes), SKEL_NONE);
    material->opacity = mode == SKEL_NONE ? SKEL_OPACITY_SOLID : mode ? SKEL_OPACITY_MASK : SKEL_OPACITY_BLEND;
    material->alpha_cutoff = number_or(r, source, "alphaCutoff", material->alpha_cutoff);
    material->double_sided = json_is_true(member(source, "doubleSided").json);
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
    read_textures(r, source, &made.material, result);
    keep_label(r, source, LABEL_MATERIAL, r->doc->materials.count);
    LIST_ADD(r->ld, r->doc->materials, made);
    return result;
}

skel_binding bind_material(gltf_reader *r, item primitive, uint32_t uv_set_count) {
    const read_material *read = material_for(r, referent(r, member(primitive, "material"), "materials"));
    skel_binding binding = {.material = read->index};
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) {
        const size_t set = read->uv_sets[slot];
        binding.uv_sets[slot] = (int8_t)(set < uv_set_count ? (int)set : uv_set_count ? 0 : SKEL_NONE);
        if (set >= uv_set_count && r->doc->materials.items[read->index].material.maps[slot].image != SKEL_NONE)
            WARN(r, SKEL_WARNING_REFERENCE, primitive, "has no TEXCOORD_%zu, which its material uses", set);
    }
    return binding;
}
