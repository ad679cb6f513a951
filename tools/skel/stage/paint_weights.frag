in vec3 view_position, view_normal;
in vec4 painted;

layout(location = 0) out vec4 pixel;

// Blue, cyan, green, yellow and red, as artists know them from weight painting.
vec3 heat(float weight) {
    vec3 ramp = clamp(vec3(4.0 * weight - 2.0, 2.0 - abs(4.0 * weight - 2.0), 2.0 - 4.0 * weight), 0.03, 1.0);
    return ramp * ramp;
}

void main() {
    const vec3 UNWEIGHTED = vec3(0.2, 0.22, 0.3);
    vec3 color = painted.w < -0.5 ? painted.rgb : mix(UNWEIGHTED, heat(painted.w), smoothstep(0.0, 0.03, painted.w));
    float facing = abs(dot(normalize(view_normal), normalize(view_position)));
    pixel = 0.96 * vec4(color * (0.3 + 0.7 * facing), 1.0);
}
