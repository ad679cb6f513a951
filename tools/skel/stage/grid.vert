// One square on the floor, from four vertices with no attributes.

uniform mat4 view_from_model, clip_from_view;
uniform vec3 center;
uniform float reach, cell;

out vec2 from_center; // 1 at the square's edge
out vec2 in_cells;
out vec3 view_position, view_up;

void main() {
    from_center = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec3 position = center + reach * vec3(from_center.x, 0.0, from_center.y);
    in_cells = position.xz / cell;
    view_position = (view_from_model * vec4(position, 1.0)).xyz;
    view_up = view_from_model[1].xyz;
    gl_Position = clip_from_view * vec4(view_position, 1.0);
}
