// The lights, shadows and fog of the scene that is being drawn. Places and directions are in view space, normals have
// length 1, and light is linear: at 1, a white matt surface that faces it is white.

struct skel_lamp {
    vec4 place;       // w is 1 for a position, and 0 for the direction towards a directional light
    vec4 color;       // w: 1 / range
    vec4 attenuation; // constant, linear and quadratic
    vec4 axis;
    vec4 cone; // the cosine at its edge, how fast it brightens from there, the exponent, and 1 for a point light
};

// A bright rectangle of the studio.
struct skel_panel {
    vec4 axis;
    vec4 across, along; // w: the sine of half the angle that it spans
    vec4 color;
};

layout(std140) uniform skel_lighting {
    mat4 skel_shadow_from_view[4];
    vec4 skel_shadow_texel; // the width of each map's texels in metres; for a spot, at a distance of 1 m
    vec4 skel_sky[9];       // spherical harmonics up to band 2, convolved with the cosine
    vec4 skel_ambient;      // the sum of the ambient lights
    vec4 skel_fog;          // w: density
    vec4 skel_studio_up;
    skel_panel skel_panels[4];
    int skel_lamp_count;
    int skel_shadow_count; // the first lamps have shadows
    bool skel_in_studio;
    bool skel_linear_output;
    bool skel_orthographic;
    float skel_shadow_size;
    float skel_fog_start;
    int skel_shadow_taps; // always 9, but a loop that cannot be unrolled compiles much sooner on llvmpipe
    int skel_panel_count;
    skel_lamp skel_lamps[64];
};

uniform highp sampler2DArrayShadow skel_shadow_maps;

vec3 skel_towards_eye(vec3 position) {
    return skel_orthographic ? vec3(0.0, 0.0, 1.0) : normalize(-position);
}

// The light from the studio's walls and soft boxes on a surface.
vec3 skel_sky_light(vec3 n) {
    return (skel_sky[0] + skel_sky[1] * n.x + skel_sky[2] * n.y + skel_sky[3] * n.z + skel_sky[4] * (n.x * n.y) +
            skel_sky[5] * (n.y * n.z) + skel_sky[6] * (n.z * n.x) + skel_sky[7] * (n.x * n.x - n.y * n.y) +
            skel_sky[8] * (3.0 * n.z * n.z - 1.0)).rgb;
}

// How much of a blur of some width lies beyond an edge that is x away. This is the integral of 1 / (1 + x^2)^(3/2),
// which has the long tails of GGX's lobe.
vec2 skel_past_edge(vec2 x, float width) {
    return 0.5 + 0.5 * x * inversesqrt(x * x + width * width);
}

// The studio as a surface of some roughness mirrors it in a direction: a floor, walls that brighten upwards, and
// panels. Since each edge is blurred by a formula, there is no image to load and none to filter.
vec3 skel_studio_light(vec3 direction, float roughness) {
    float blur = 0.012 + 1.3 * roughness * roughness, height = dot(direction, skel_studio_up.xyz);
    vec3 ground = vec3(0.035, 0.033, 0.03) + vec3(0.2, 0.18, 0.155) * max(-height, 0.0);
    vec3 walls = vec3(0.2, 0.205, 0.22) + vec3(0.22, 0.24, 0.28) * max(height, 0.0);
    vec3 sum = mix(ground, walls, skel_past_edge(vec2(height + 0.15), blur).x);
    for (int i = 0; i < skel_panel_count; i++) {
        skel_panel panel = skel_panels[i];
        vec2 at = vec2(dot(direction, panel.across.xyz), dot(direction, panel.along.xyz));
        vec2 size = vec2(panel.across.w, panel.along.w);
        vec2 inside = skel_past_edge(at + size, blur) - skel_past_edge(at - size, blur);
        sum += panel.color.rgb * (inside.x * inside.y * smoothstep(-0.2, 0.5, dot(direction, panel.axis.xyz)));
    }
    return skel_in_studio ? sum : vec3(0.0);
}

// The light of one lamp that reaches a place, shadows aside, and the direction towards the lamp.
vec3 skel_lamp_light(int index, vec3 position, out vec3 towards) {
    skel_lamp lamp = skel_lamps[index];
    vec3 offset = lamp.place.xyz - lamp.place.w * position;
    float far = max(length(offset), 1e-12);
    towards = offset / far;

    float cosine = -dot(towards, lamp.axis.xyz), edge = clamp((cosine - lamp.cone.x) * lamp.cone.y, 0.0, 1.0);
    float beam = edge * edge * pow(max(cosine, 1e-9), lamp.cone.z);
    float reach = far * far * lamp.color.w * lamp.color.w;
    float divisor = max(dot(lamp.attenuation.xyz, vec3(1.0, far, far * far)), 1e-12);
    return lamp.color.rgb * (beam * max(1.0 - reach * reach, 0.0) / divisor);
}

// How much of a lamp a surface sees, from 0 to 1. Nine bilinear taps make a smooth filter of five by five texels.
float skel_lamp_visibility(int index, vec3 position, vec3 normal) {
    // Standing a little off the surface keeps the filter from finding the surface itself.
    float texel = skel_shadow_texel[index] * (skel_shadow_from_view[index] * vec4(position, 1.0)).w;
    vec4 clip = skel_shadow_from_view[index] * vec4(position + 2.0 * texel * normal, 1.0);
    vec3 at = 0.5 + 0.5 * clip.xyz / max(clip.w, 1e-12);

    vec2 in_texels = at.xy * skel_shadow_size + 0.5, corner = floor(in_texels), f = in_texels - corner;
    vec2 low = 4.0 - 3.0 * f, high = 1.0 + 3.0 * f;
    vec4 first = vec4(low, (3.0 - 2.0 * f) / low - 2.0), middle = vec4(7.0, 7.0, (3.0 + f) / 7.0);
    vec4 last = vec4(high, f / high + 2.0); // each has the weights in x and y, and then the offsets
    float sum = 0.0;
    for (int i = 0; i < skel_shadow_taps; i++) {
        int row = int(i >= 3) + int(i >= 6);
        ivec4 tap = ivec2(i - 3 * row, row).xyxy;
        vec4 chosen = mix(mix(middle, first, equal(tap, ivec4(0))), last, equal(tap, ivec4(2)));
        vec2 uv = (corner - 0.5 + chosen.zw) / skel_shadow_size;
        sum += chosen.x * chosen.y * texture(skel_shadow_maps, vec4(uv, float(index), clamp(at.z, 0.0, 1.0)));
    }
    bool covered = clip.w > 0.0 && all(lessThan(abs(at.xy - 0.5), vec2(0.5)));
    return covered ? sum / 144.0 : 1.0;
}

// That of each lamp with a shadow, to be passed to skel_visibility.
vec4 skel_shadows(vec3 position, vec3 normal) {
    vec4 seen = vec4(1.0);
    for (int i = 0; i < skel_shadow_count; i++)
        seen = mix(seen, vec4(skel_lamp_visibility(i, position, normal)), equal(ivec4(i), ivec4(0, 1, 2, 3)));
    return seen;
}

float skel_visibility(vec4 shadows, int index) {
    return 1.0 - dot(1.0 - shadows, vec4(equal(ivec4(index), ivec4(0, 1, 2, 3))));
}

// All the light on a matt surface but that of ambient lamps.
vec3 skel_matt_light(vec3 position, vec3 normal, vec4 shadows) {
    vec3 sum = skel_sky_light(normal), towards;
    for (int i = 0; i < skel_lamp_count; i++) {
        vec3 light = skel_lamp_light(i, position, towards);
        sum += light * (skel_visibility(shadows, i) * max(dot(normal, towards), 0.0));
    }
    return sum;
}

// Adds the fog, and encodes as the framebuffer needs.
vec3 skel_finish(vec3 light, vec3 position) {
    float depth = skel_fog.w * max(length(position) - skel_fog_start, 0.0);
    light = mix(skel_fog.rgb, max(light, 0.0), exp(-depth * depth));
    if (skel_linear_output) return light;
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}
