// Sand, grass and snow by height, and rock on the slopes. It follows lighting.glsl.

in vec3 view_position, view_normal;
in vec2 uv;
in float height, light_map, level;

layout(location = 0) out vec4 pixel;

float lattice(vec2 corner) {
    uvec2 bits = uvec2(ivec2(corner)) * uvec2(1597334673u, 3812015801u);
    return float(((bits.x ^ bits.y) * 1597334673u) >> 8) / 16777216.0;
}

// From -0.5 to 0.5. It fades out before it is fine enough to shimmer.
float noise(vec2 at) {
    vec2 corner = floor(at), t = smoothstep(0.0, 1.0, at - corner);
    float value = mix(mix(lattice(corner), lattice(corner + vec2(1.0, 0.0)), t.x),
                      mix(lattice(corner + vec2(0.0, 1.0)), lattice(corner + 1.0), t.x), t.y);
    return (value - 0.5) * (1.0 - smoothstep(0.4, 1.2, length(fwidth(at))));
}

vec3 ground_color() {
    vec2 turned = mat2(0.8, 0.6, -0.6, 0.8) * uv;
    float patches = noise(24.0 * uv) + 0.5 * noise(90.0 * turned), grain = noise(320.0 * uv) + noise(900.0 * turned);
    vec3 sand = vec3(0.56, 0.45, 0.27) * (1.0 + 0.15 * grain);
    vec3 grass = mix(vec3(0.08, 0.2, 0.04), vec3(0.22, 0.31, 0.06), 0.5 + 0.6 * patches) * (1.0 + 0.35 * grain);
    vec3 snow = vec3(0.86, 0.89, 0.95) * (1.0 + 0.05 * grain);
    vec3 rock = vec3(0.25, 0.22, 0.2) * (1.0 + 0.4 * patches + 0.3 * grain);

    float ragged = height + 0.06 * patches;
    vec3 cover = mix(mix(sand, grass, smoothstep(0.1, 0.18, ragged)), snow, smoothstep(0.76, 0.84, ragged));
    return mix(rock, cover, smoothstep(0.72, 0.84, level + 0.05 * patches));
}

void main() {
    vec3 normal = normalize(view_normal);
    vec4 shadows = skel_shadows(view_position, normal);
    // In the studio, a shadow takes the light map down to what a slope that faces away from the sun has.
    vec3 light = skel_in_studio ? vec3(mix(0.4, light_map, shadows.x))
                                : skel_matt_light(view_position, normal, shadows) + skel_ambient.rgb;
    pixel = vec4(skel_finish(ground_color() * light, view_position), 1.0);
}
