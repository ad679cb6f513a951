uniform int paint_entry; // of the palette; negative for all of them
uniform int paint_entry_count;

// With one entry, w is its weight. With all, w is negative and the rest is a colour.
out vec4 painted;

// Steps of the golden angle keep neighbouring joints far apart in hue.
vec3 color_of(int entry) {
    vec3 wave = 0.55 + 0.45 * cos(2.39996 * float(entry) + vec3(0.0, 2.094, 4.189));
    return wave * wave;
}

void skel_paint() {
    painted = vec4(0.0, 0.0, 0.0, paint_entry < 0 ? -1.0 : max(skel_weight(paint_entry), 0.0));
    for (int entry = 0; paint_entry < 0 && entry < paint_entry_count; entry++)
        painted.rgb += skel_weight(entry) * color_of(entry);
}
