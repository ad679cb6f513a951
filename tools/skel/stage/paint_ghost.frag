in vec3 view_position, view_normal;

layout(location = 0) out vec4 pixel;

// Like glass, it shows most at its rim.
void main() {
    float rim = 1.0 - abs(dot(normalize(view_normal), normalize(view_position)));
    pixel = (0.06 + 0.5 * rim * rim) * vec4(0.6, 0.5, 1.0, 1.0);
}
