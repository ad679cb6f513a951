// Places the vertices of any mesh. It follows skinning.glsl, and the features that libskel/gl/program.c defines.

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec4 entries;
layout(location = 3) in vec4 weights;
layout(location = 4) in ivec2 further_influences;
layout(location = 5) in ivec2 deltas;
layout(location = 6) in vec4 mesh_color;
layout(location = 7) in vec2 mesh_base_uv;
layout(location = 8) in vec2 mesh_glow_uv;

uniform mat4 clip_from_view;
uniform mat3x4 view_from_model; // these two hold rows, so vectors go on their left
uniform mat3x4 model_from_view;
uniform bool keeps_angles;

out vec3 view_position;
out vec3 view_normal;
out vec4 color;
out vec2 base_uv;
out vec2 glow_uv;

// In clip space: some dozens of steps of a 24-bit depth buffer.
const float DEPTH_NUDGE = 4e-6;

mat4 skin() {
#if FURTHER_INFLUENCES
    return skel_blend(entries, weights) + skel_blend_further(further_influences.x, further_influences.y);
#elif SKINNED
    return skel_blend(entries, weights);
#else
    return skel_entry(0);
#endif
}

// Nothing is culled, so where two faces lie back to back, as in SketchUp's files, the one that faces away must lose.
bool faces_away() {
    bool orthographic = clip_from_view[2][3] == 0.0;
    return dot(view_normal, orthographic ? vec3(0.0, 0.0, -1.0) : view_position) > 0.0;
}

void main() {
    vec3 position = mesh_position, normal = mesh_normal;
#if MORPHED
    skel_morph(deltas.x, deltas.y, position, normal);
#endif
    mat4 model_from_mesh = skin();
    view_position = vec4((model_from_mesh * vec4(position, 1.0)).xyz, 1.0) * view_from_model;
    view_normal = normalize(mat3(model_from_view) * skel_skin_normal(model_from_mesh, normal, keeps_angles));

    gl_Position = clip_from_view * vec4(view_position, 1.0);
#if LINES
    gl_Position.z -= DEPTH_NUDGE * gl_Position.w;
#else
    if (faces_away()) gl_Position.z += DEPTH_NUDGE * gl_Position.w;
#endif

    color = mesh_color;
    base_uv = mesh_base_uv;
    glow_uv = mesh_glow_uv;
}
