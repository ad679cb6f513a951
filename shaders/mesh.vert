// Places the vertices of any mesh. It follows skinning.glsl, and the features that libskel/gl/gpu/variant.c defines.

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec4 entries;
layout(location = 3) in vec4 weights;
layout(location = 4) in ivec2 further_influences;
layout(location = 5) in ivec2 deltas;
layout(location = 6) in vec4 mesh_color;
layout(location = 7) in vec4 mesh_tangent;
layout(location = 8) in ivec4 record; // one for each copy that is drawn, as copies.h has it
layout(location = 9) in vec2 mesh_base_uv;
layout(location = 10) in vec2 mesh_glow_uv;
layout(location = 11) in vec2 mesh_ambient_uv;
layout(location = 12) in vec2 mesh_specular_uv;
layout(location = 13) in vec2 mesh_opacity_uv;
layout(location = 14) in vec2 mesh_bump_uv;

uniform mat4 clip_from_view, view_from_model;
uniform highp sampler2D places; // a table of where each character stands

invariant gl_Position;
out vec3 view_position;
out vec3 view_normal;

#if PAINTED
flat out int skel_instance;
flat out int skel_character;

float skel_weight(int entry) {
#if SKINNED
    float sum = dot(weights, vec4(equal(ivec4(entries), ivec4(entry))));
#else
    float sum = float(entry == 0);
#endif
#if FURTHER_INFLUENCES
    for (int i = further_influences.x; i < further_influences.y; i++) {
        vec2 influence = skel_fetch(skel_influences, i).xy;
        if (int(influence.x) == entry) sum += influence.y;
    }
#endif
    return sum;
}

void skel_paint();
#else
out vec4 view_tangent;
out vec4 color;
out vec2 base_uv, glow_uv, ambient_uv, specular_uv, opacity_uv, bump_uv;
out vec3 vertex_diffuse, vertex_specular;
flat out int turn;

vec2 transform(int map, vec2 uv) {
    return vec2(dot(MAP_U(map).xyz, vec3(uv, 1.0)), dot(MAP_V(map).xyz, vec3(uv, 1.0)));
}

void pass_material_on(mat4 view_from_mesh) {
    if (BLENDED == 1) turn = gl_InstanceID & 1;
    if (COLORED == 1) color = mesh_color;
    if (BASE_IMAGE == 1) base_uv = transform(BASE, mesh_base_uv);
    if (GLOW_IMAGE == 1) glow_uv = transform(GLOW, mesh_glow_uv);
    if (AMBIENT_IMAGE == 1) ambient_uv = transform(AMBIENT, mesh_ambient_uv);
    if (SPECULAR_IMAGE == 1) specular_uv = transform(SPECULAR, mesh_specular_uv);
    if (OPACITY_IMAGE == 1) opacity_uv = transform(OPACITY, mesh_opacity_uv);
    if (BUMP_IMAGE == 1) bump_uv = transform(BUMP, mesh_bump_uv);
#if TANGENTS
    vec4 tangent = skel_skin_tangent(view_from_mesh, mesh_tangent);
    view_tangent = vec4(normalize(tangent.xyz), tangent.w);
#endif
#if GOURAUD
    // The margin keeps a curved surface's outline from counting as its back.
    vec3 normal = dot(view_normal, skel_towards_eye(view_position)) < -0.3 ? -view_normal : view_normal;
    finish surface = finish_of(MAP_COLOR(BASE).rgb, MAP_COLOR(SPECULAR).rgb);
    reflection light = reflect_all(surface, view_position, normal, normal, 1.0);
    vertex_diffuse = light.diffuse;
    vertex_specular = light.specular;
#endif
}
#endif

bool is_orthographic() {
    return clip_from_view[2][3] == 0.0;
}

// Away from the camera, in clip space: some dozens of steps of a 24-bit depth buffer. libskel/gl/gpu/state.c derives the
// test for a reversed projection.
float depth_nudge() {
    bool reversed = (is_orthographic() ? clip_from_view[2][2] : clip_from_view[3][2]) > 0.0;
    return reversed ? -4e-6 : 4e-6;
}

mat4 skin() {
#if SKINNED_ON_CPU
    return mat4(1.0);
#elif DUAL && FURTHER_INFLUENCES
    return skel_blend_dual_further(entries, weights, further_influences.x, further_influences.y);
#elif DUAL
    return skel_blend_dual(entries, weights);
#elif FURTHER_INFLUENCES
    return skel_blend(entries, weights) + skel_blend_further(further_influences.x, further_influences.y);
#elif SKINNED
    return skel_blend(entries, weights);
#else
    return skel_entry(0);
#endif
}

mat4 place_of(int character) {
    int first = 3 * character;
    return skel_from_rows(skel_fetch(places, first), skel_fetch(places, first + 1), skel_fetch(places, first + 2));
}

// Where two faces lie back to back, as in SketchUp's files, and neither is culled, the one that faces away must lose.
bool faces_away() {
    return dot(view_normal, is_orthographic() ? vec3(0.0, 0.0, -1.0) : view_position) > 0.0;
}

void main() {
    skel_first_entry = record.x;
    skel_first_morph_track = record.y;
    bool keeps_angles = DUAL == 0 && (record.w & 1) == 1;

    vec3 position = mesh_position, normal = mesh_normal;
#if MORPHED
    skel_morph(deltas.x, deltas.y, position, normal);
#endif
    mat4 character_from_mesh = skin(), view_from_character = view_from_model * place_of(record.z);
    view_position = (view_from_character * vec4((character_from_mesh * vec4(position, 1.0)).xyz, 1.0)).xyz;
    gl_Position = clip_from_view * vec4(view_position, 1.0);
#if !SHADOW
    normal = skel_skin_normal(character_from_mesh, normal, keeps_angles);
    view_normal = skel_skin_normal(view_from_character, normal, false);
#if LINES
    gl_Position.z -= depth_nudge() * gl_Position.w;
#else
    if (faces_away()) gl_Position.z += depth_nudge() * gl_Position.w;
#endif
#endif

#if PAINTED
    skel_instance = record.w >> 1;
    skel_character = record.z;
    skel_paint();
#else
    pass_material_on(view_from_character * character_from_mesh);
#endif
}
