/* Reads a material as Lambert or Phong, which is what FBX has. Of the physically based ones that Maya and 3ds Max add
 * as properties of their own, it takes what fits those. */
#include "fbx/animation.h"

#include "maths.h"

static const struct colour_map {
    skel_map_slot slot;
    const char *track, *color, *factor;
} colour_maps[] = {{SKEL_MAP_DIFFUSE, "diffuse", "DiffuseColor", "DiffuseFactor"},
                   {SKEL_MAP_EMISSION, "emission", "EmissiveColor", "EmissiveFactor"},
                   {SKEL_MAP_AMBIENT, "ambient", "AmbientColor", "AmbientFactor"},
                   {SKEL_MAP_SPECULAR, "specular", "SpecularColor", "SpecularFactor"}};

/* The properties that a texture can be on, by what follows their last '|'. The first that has one counts. */
static const struct texture_place {
    skel_map_slot slot;
    skel_bump bump;
    const char *properties[8];
} texture_places[] = {
    {SKEL_MAP_DIFFUSE,
     0,
     {"DiffuseColor", "TEX_color_map", "baseColor", "base_color", "base_color_map", "baseColorMap"}},
    {SKEL_MAP_EMISSION, 0, {"EmissiveColor", "TEX_emissive_map", "emissionColor", "emit_color_map", "emissionMap"}},
    {SKEL_MAP_SPECULAR, 0, {"SpecularColor", "SpecularFactor"}},
    {SKEL_MAP_TRANSPARENT, 0, {"TransparentColor", "TransparencyFactor", "opacity_map", "cutout_map", "AlphaMap"}},
    {SKEL_MAP_BUMP, SKEL_BUMP_NORMALS, {"TEX_normal_map", "norm_map", "normalMap"}},
    /* Exporters put normal maps and height maps on either of these. */
    {SKEL_MAP_BUMP, SKEL_BUMP_UNKNOWN, {"NormalMap", "Bump", "bump_map", "normalCamera"}},
    {SKEL_MAP_OCCLUSION, 0, {"TEX_ao_map", "ao_map", "ambientOcclusionMap"}}};

/* Where such materials have their plain colour. */
static const char *const base_colors[] = {"Maya|base_color", "Maya|baseColor", "3dsMax|Parameters|base_color",
                                          "3dsMax|main|basecolor", "3dsMax|main|baseColor"};

typedef struct material_reading {
    fbx_reader *r;
    track_owner owner;
    skel_material *material;
    fbx_material *result;
    bool has_alpha_texture; /* as opposed to one whose brightness is the opacity */
} material_reading;

static byte_range last_part(byte_range name) {
    size_t start = name.size;
    while (start && name.bytes[start - 1] != '|') start--;
    return start ? (byte_range){name.bytes + start, name.size - start} : name;
}

static void find_texture(material_reading *work, const struct texture_place *where) {
    skel_map *out = &work->material->maps[where->slot];
    for (const char *const *name = where->properties; *name && out->image == SKEL_NONE; name++) {
        FOR_SOURCES (link, work->owner.object, OBJECT_TEXTURE) {
            if (!is_word(last_part(link->property), *name)) continue;
            if (!apply_texture(work->r, link->source, out, &work->result->uv_sets[where->slot])) continue;
            glm_vec4_one(out->color);
            if (where->slot == SKEL_MAP_BUMP) work->material->bump = where->bump;
            work->has_alpha_texture |= strcmp(*name, "TransparencyFactor") == 0;
            break;
        }
    }
}

bool has_bump_texture(const object *material) {
    for (const struct texture_place *where = texture_places; where < texture_places + COUNT_OF(texture_places); where++)
        for (const char *const *name = where->properties; where->slot == SKEL_MAP_BUMP && *name; name++)
            FOR_SOURCES (link, material, OBJECT_TEXTURE)
                if (is_word(last_part(link->property), *name)) return true;
    return false;
}

/* A texture replaces the colour. */
static void read_colour(material_reading *work, const struct colour_map *which) {
    fbx_reader *r = work->r;
    const object *from = work->owner.object;
    skel_map *out = &work->material->maps[which->slot];
    const char *name = which->color;
    for (size_t i = 0; which->slot == SKEL_MAP_DIFFUSE && i < COUNT_OF(base_colors); i++)
        if (own_property(r->graph, from, base_colors[i])) name = base_colors[i];
    const float factor = name == which->color ? number_property(r->graph, from, which->factor, 1) : 1;
    if (out->image == SKEL_NONE)
        read_tracks(r, &work->owner, name, out->color, 3, factor, which->track);
    else if (which->slot == SKEL_MAP_SPECULAR)
        glm_vec3_fill(out->color, factor);
}

/* FBX's own rule is 1 - TransparentColor * TransparencyFactor. Exporters disagree on it, but also write the result as
 * Opacity. */
static void read_opacity(material_reading *work) {
    fbx_reader *r = work->r;
    const object *from = work->owner.object;
    skel_material *material = work->material;
    skel_map *transparent = &material->maps[SKEL_MAP_TRANSPARENT];
    if (transparent->image != SKEL_NONE) {
        const bool is_alpha = work->has_alpha_texture || transparent->image == material->maps[SKEL_MAP_DIFFUSE].image;
        material->opacity = is_alpha ? SKEL_OPACITY_ALPHA : SKEL_OPACITY_COLOR;
        return;
    }
    vec3 color = {0, 0, 0};
    read_property_numbers(r->graph, from, "TransparentColor", color, 3);
    const float share = glm_clamp_zo(glm_vec3_dot(color, GLM_VEC3_ONE) / 3);
    const bool is_animated = map_get(&r->animated, from, "TransparencyFactor") != NULL;
    material->transparency = 0;
    read_tracks(r, &work->owner, "TransparencyFactor", &material->transparency, 1, share, "transparency");
    if (!is_animated && own_property(r->graph, from, "Opacity"))
        material->transparency = 1 - number_property(r->graph, from, "Opacity", 1);
    else if (!is_animated && material->transparency >= 1)
        material->transparency = 0; /* no one means a surface to be invisible */
    if (is_animated || material->transparency > 0)
        material->opacity = SKEL_OPACITY_INVERSE_ALPHA;
    else
        material->transparency = 1;
}

static void read_material(material_reading *work) {
    fbx_reader *r = work->r;
    const object *from = work->owner.object;
    const byte_range model = find_value(r->file, from->record, "ShadingModel").bytes;
    const bool is_lambert = is_word(model, "lambert") || is_word(model, "Lambert");
    work->material->shading = is_lambert ? SKEL_SHADING_LAMBERT : SKEL_SHADING_PHONG;
    for (size_t i = 0; !r->clips_only && i < COUNT_OF(texture_places); i++) find_texture(work, &texture_places[i]);
    for (size_t i = 0; i < COUNT_OF(colour_maps); i++)
        if (!is_lambert || colour_maps[i].slot != SKEL_MAP_SPECULAR) read_colour(work, &colour_maps[i]);
    if (!is_lambert) {
        work->material->shininess = 20;
        read_tracks(r, &work->owner, "ShininessExponent", &work->material->shininess, 1, 1, "shininess");
    }
    read_opacity(work);
}

const fbx_material *material_from(fbx_reader *r, object *material) {
    if (material->made) return material->made;
    fbx_material *result = material->made = NEW(r->ld, fbx_material, 1);
    result->index = (int32_t)r->doc->materials.count;
    doc_material made = {.name = material->record ? object_name(r->graph, material) : "default"};
    material_set_defaults(&made.material);
    const track_owner owner = {SKEL_TRACK_MATERIAL, result->index, made.name, &made.material, material};
    if (material->record) read_material(&(material_reading){r, owner, &made.material, result, false});
    LIST_ADD(r->ld, r->doc->materials, made);
    label_object(r, material, LABEL_MATERIAL, (size_t)result->index);
    load_tick(r->ld, 1000);
    return result;
}
