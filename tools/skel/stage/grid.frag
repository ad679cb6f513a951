// It follows lighting.glsl, and writes premultiplied alpha.

uniform vec3 color;

in vec2 from_center;
in vec2 in_cells;
in vec3 view_position, view_up;

layout(location = 0) out vec4 pixel;

// The cover of lines about a pixel wide at whole coordinates. They fade before they are dense enough to shimmer.
float lines(vec2 coordinate) {
    vec2 per_pixel = fwidth(coordinate);
    vec2 pixels_away = abs(fract(coordinate + 0.5) - 0.5) / per_pixel;
    vec2 cover = clamp(1.0 - pixels_away, 0.0, 1.0) * (1.0 - smoothstep(0.1, 0.5, per_pixel));
    return max(cover.x, cover.y);
}

// The share of the light from lamps with shadows that does not reach the floor. From below there is none to see.
float shade() {
    vec4 shadows = skel_shadows(view_position, view_up);
    float all = 1e-9, lost = 0.0;
    for (int i = 0; i < skel_shadow_count; i++) {
        vec3 towards, light = skel_lamp_light(i, view_position, towards);
        float amount = (light.r + light.g + light.b) * max(dot(view_up, towards), 0.0);
        all += amount;
        lost += amount * (1.0 - skel_visibility(shadows, i));
    }
    return dot(view_up, skel_towards_eye(view_position)) > 0.0 ? lost / max(all, 0.2) : 0.0;
}

void main() {
    float fade = 1.0 - smoothstep(0.0, 1.0, length(from_center));
    float cover = max(0.35 * lines(in_cells), 0.85 * lines(in_cells / 10.0));
    float paint = fade * min(0.22 * fade + cover, 1.0), dark = 0.6 * sqrt(fade) * shade();
    pixel = vec4(color * paint * (1.0 - dark), 1.0 - (1.0 - paint) * (1.0 - dark));
}
