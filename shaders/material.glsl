// A material, and the models by which it reflects. It follows lighting.glsl, in both stages of the mesh shaders.

#define UNLIT 0
#define LAMBERT 1
#define PHONG 2
#define BLINN 3
#define COOK_TORRANCE 4
#define OREN_NAYAR 5

// With METALLIC, AMBIENT holds the occlusion and SPECULAR the roughness and metalness.
const int BASE = 0, GLOW = 1, AMBIENT = 2, SPECULAR = 3, OPACITY = 4, BUMP = 5;

// As surface.c packs it: four rows for each map, and then four more.
uniform vec4 material[28];

#define MAP_COLOR(map) material[4 * map]
#define MAP_U(map) material[4 * map + 1] // of the UV transform; w is 1 if the axis has a border
#define MAP_V(map) material[4 * map + 2]
#define MAP_BORDER(map) material[4 * map + 3]
#define OPACITY_BIAS material[24] // for red, green, blue and alpha
#define OPACITY_WEIGHTS material[25]
#define SHININESS material[26].x
#define CUTOFF material[26].y
#define BUMP_SCALE material[26].z
#define OCCLUSION_STRENGTH material[26].w
#define TRANSMISSION material[27].x

// What every model needs to know of a surface, whichever kind of material it came from.
struct finish {
    float shininess, roughness, metalness;
    vec3 specular; // for Cook-Torrance, when seen from straight on
};

finish finish_of(vec3 base, vec3 specular_map) {
#if METALLIC
    float roughness = clamp(specular_map.g, 0.04, 1.0), alpha = roughness * roughness;
    return finish(max(2.0 / (alpha * alpha) - 2.0, 1.0), roughness, specular_map.b,
                  mix(vec3(0.04), base, specular_map.b));
#else
    float shininess = max(SHININESS, 0.0);
    vec3 specular = MODEL == COOK_TORRANCE ? vec3(0.04) : specular_map;
    return finish(shininess, max(pow(2.0 / (shininess + 2.0), 0.25), 0.04), 0.0, specular);
#endif
}

// The light that the diffuse colour multiplies, and the highlights. Those of Cook-Torrance are already coloured.
struct reflection {
    vec3 diffuse, specular;
};

// Zero for a light that is exactly opposite the eye, where normalize is undefined.
vec3 halfway(vec3 l, vec3 e) {
    return (l + e) * inversesqrt(max(dot(l + e, l + e), 1e-12));
}

// GGX with height-correlated Smith shadowing and Schlick's Fresnel term, as glTF specifies.
reflection cook_torrance(finish surface, vec3 n, vec3 l, vec3 e) {
    vec3 h = halfway(l, e);
    float nl = max(dot(n, l), 0.0), ne = max(dot(n, e), 1e-4), nh = max(dot(n, h), 0.0);
    float alpha = surface.roughness * surface.roughness, a2 = alpha * alpha, spread = nh * nh * (a2 - 1.0) + 1.0;
    float seen = 0.5 / (nl * sqrt(a2 + (1.0 - a2) * ne * ne) + ne * sqrt(a2 + (1.0 - a2) * nl * nl));
    float grazing = pow(clamp(1.0 - dot(e, h), 0.0, 1.0), 5.0);
    return reflection(vec3(nl * (1.0 - mix(0.04, 1.0, grazing))),
                      mix(surface.specular, vec3(1.0), grazing) * (nl * seen * a2 / (spread * spread)));
}

// The qualitative model, with a deviation in radians of half the roughness.
float oren_nayar(finish surface, vec3 n, vec3 l, vec3 e) {
    float variance = 0.25 * surface.roughness * surface.roughness;
    float nl = max(dot(n, l), 0.0), ne = max(dot(n, e), 1e-4);
    float backscatter = max(dot(l, e) - nl * ne, 0.0) / max(nl, ne);
    return nl * (1.0 - 0.5 * variance / (variance + 0.33) + 0.45 * variance / (variance + 0.09) * backscatter);
}

// Of a light of 1 from the direction l, towards the eye at e.
reflection reflect_lamp(finish surface, vec3 n, vec3 l, vec3 e) {
#if MODEL == COOK_TORRANCE
    return cook_torrance(surface, n, l, e);
#elif MODEL == OREN_NAYAR
    return reflection(vec3(oren_nayar(surface, n, l, e)), vec3(0.0));
#elif MODEL == PHONG || MODEL == BLINN
    float cosine = MODEL == PHONG ? dot(reflect(-l, n), e) : dot(n, halfway(l, e));
    float highlight = cosine > 0.0 && dot(n, l) > 0.0 ? pow(cosine, surface.shininess) : 0.0;
    return reflection(vec3(max(dot(n, l), 0.0)), vec3(highlight));
#else
    return reflection(vec3(max(dot(n, l), 0.0)), vec3(0.0));
#endif
}

// Of every lamp and of the sky. Shadows go by `outwards`, which leaves the surface however `n` is bent.
reflection reflect_all(finish surface, vec3 position, vec3 n, vec3 outwards, float occlusion) {
    vec3 e = skel_towards_eye(position), l;
    vec4 shadows = skel_shadows(position, outwards);
    reflection sum = reflection(occlusion * skel_sky_light(n), vec3(0.0));
    for (int i = 0; i < skel_lamp_count; i++) {
        vec3 light = skel_lamp_light(i, position, l) * skel_visibility(shadows, i);
        reflection one = reflect_lamp(surface, n, l, e);
        sum.diffuse += light * one.diffuse;
        sum.specular += light * one.specular;
    }
#if MODEL == COOK_TORRANCE
    // A rough lobe leans towards the normal, and hides most of the Fresnel term's rise at the edge.
    float smoothness = 1.0 - surface.roughness;
    float grazing = pow(clamp(1.0 - dot(n, e), 0.0, 1.0), 5.0) * smoothness * smoothness;
    vec3 mirrored = normalize(mix(reflect(-e, n), n, surface.roughness * surface.roughness));
    sum.specular += occlusion * skel_studio_light(mirrored, surface.roughness) * mix(surface.specular, vec3(1.0), grazing);
#else
    // Exporters pair a white specular colour with exponents near 0. The studio dims such a wide glare.
    if (skel_in_studio) sum.specular *= min(0.6, (surface.shininess + 1.0) / (MODEL == BLINN ? 120.0 : 40.0));
#endif
    return sum;
}
