in vec3 view_position;
flat in vec3 color;

layout(location = 0) out vec4 pixel;

const vec3 LIGHT_DIRECTION = normalize(vec3(-0.5, 0.6, 0.6));

void main() {
    vec3 normal = normalize(cross(normalize(dFdx(view_position)), normalize(dFdy(view_position))));
    pixel = vec4(color * (0.25 + 0.75 * max(dot(normal, LIGHT_DIRECTION), 0.0)), 1.0);
}
