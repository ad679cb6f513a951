in vec3 view_position, view_normal;
in vec4 painted;

layout(location = 0) out vec4 pixel;

// Blue, cyan, green, yellow and red, as artists know them from weight painting.
vec3 heat(float weight) {
    vec3 ramp = clamp(vec3(4.0 * weight - 2.0, 2.0 - abs(4.0 * weight - 2.0), 2.0 - 4.0 * weight), 0.03, 1.0);
    return ramp * ramp;
}

void main() {
    bool shows_all = painted.w < -0.5;
    vec3 color = shows_all ? painted.rgb : heat(painted.w);
    float cover = shows_all ? 1.0 : smoothstep(0.0, 0.03, painted.w); // what the joint does not move keeps its own look
    float facing = abs(dot(normalize(view_normal), normalize(view_position)));
    pixel = 0.96 * cover * vec4(color * (0.3 + 0.7 * facing), 1.0);
}
