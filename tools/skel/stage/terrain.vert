uniform mat4 view_from_model, clip_from_view;
uniform float width;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 height_and_light;

out vec3 view_position, view_normal;
out vec2 uv;
out float height, light_map, level;

void main() {
    view_position = (view_from_model * vec4(position, 1.0)).xyz;
    view_normal = mat3(view_from_model) * normal;
    uv = (position.xz + 0.4 * position.y) / width;
    height = height_and_light.x;
    light_map = height_and_light.y;
    level = normal.y;
    gl_Position = clip_from_view * vec4(view_position, 1.0);
}
