/* Turns a specular-glossiness surface into the metallic-roughness one that looks most like it. */
#include "gltf/read/reader.h"

#include "maths.h"

/* The share of light that a surface which is no metal mirrors. */
static const float dielectric = 0.04f;

/* With F for that share, a base colour c of metalness m has
 *     diffuse = c (1 - m) (1 - F) / (1 - the greatest specular)   and   specular = F (1 - m) + c m.
 * So with d = c (1 - m), known from the first, the second times (1 - m) gives
 *     F m^2 + (d + specular - 2 F) m + (F - specular) = 0,
 * which is solved for the colours' luminances. */
static float metalness_of(float d, float specular) {
    if (specular <= dielectric) return 0;
    const float b = d + specular - 2 * dielectric, c = dielectric - specular;
    return glm_clamp_zo((sqrtf(b * b - 4 * dielectric * c) - b) / (2 * dielectric));
}

void read_glossiness(gltf_reader *r, item surface, skel_material *material) {
    float *base = material->maps[SKEL_MAP_DIFFUSE].color, *factors = material->maps[SKEL_MAP_METALLIC_ROUGHNESS].color;
    float *specular = material->maps[SKEL_MAP_SPECULAR].color;
    glm_vec4_one(base);
    glm_vec4_one(specular);
    read_numbers(r, surface, "diffuseFactor", base, 4);
    read_numbers(r, surface, "specularFactor", specular, 3);
    specular[3] = glm_clamp_zo(number_or(r, surface, "glossinessFactor", 1));

    /* Then the factors are only bounds, and the pixels are not known: it is taken as half glossy, and no metal. */
    const bool has_texture = member(surface, "specularGlossinessTexture").json != NULL;
    factors[1] = 1 - specular[3] * (has_texture ? 0.5f : 1);
    factors[2] = 0;
    if (has_texture) return;

    const float diffused = (1 - glm_clamp_zo(glm_vec3_max(specular))) / (1 - dielectric);
    const float metalness = factors[2] = metalness_of(glm_luminance(base) * diffused, glm_luminance(specular));
    /* c = c (1 - m) + c m, of which the first equation gives one term and the second the other. */
    for (int i = 0; i < 3; i++) {
        const float of_metal = metalness > 0 ? specular[i] - dielectric * (1 - metalness) : 0;
        base[i] = glm_clamp_zo(base[i] * diffused + of_metal);
    }
}
