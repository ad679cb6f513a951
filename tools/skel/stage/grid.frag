uniform vec3 color;

in vec2 from_center;
in vec2 in_cells;

layout(location = 0) out vec4 pixel;

// The cover of lines about a pixel wide at whole coordinates. They fade before they are dense enough to shimmer.
float lines(vec2 coordinate) {
    vec2 per_pixel = fwidth(coordinate);
    vec2 pixels_away = abs(fract(coordinate + 0.5) - 0.5) / per_pixel;
    vec2 cover = clamp(1.0 - pixels_away, 0.0, 1.0) * (1.0 - smoothstep(0.1, 0.5, per_pixel));
    return max(cover.x, cover.y);
}

void main() {
    float fade = 1.0 - smoothstep(0.0, 1.0, length(from_center));
    float cover = max(0.35 * lines(in_cells), 0.85 * lines(in_cells / 10.0));
    pixel = vec4(color, fade * (0.15 * fade + cover));
}
