// One octahedron for each instance, from 24 vertices with no attributes of their own.

layout(location = 0) in vec4 head_and_waist;
layout(location = 1) in vec4 tail_and_radius;

uniform mat4 view_from_model, clip_from_view;
uniform vec4 tint;
uniform vec2 shift;

out vec3 view_position;
flat out vec3 color;

const vec3 GEM_COLOR = vec3(0.85, 0.93, 1.0);
const vec3 SPIKE_COLOR = vec3(0.16, 0.55, 1.0);
const float QUARTER_TURN = 1.5707963;

void main() {
    vec3 head = head_and_waist.xyz, tail = tail_and_radius.xyz;
    float waist = head_and_waist.w, radius = tail_and_radius.w;
    vec3 along = normalize(tail - head);
    vec3 across = normalize(cross(along, abs(along.x) < 0.99 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0)));

    // Each face has one corner at the head or the tail, and two on the waist.
    int face = gl_VertexID / 3, corner = gl_VertexID % 3;
    float angle = QUARTER_TURN * float((face + corner) % 4);
    vec3 on_waist = mix(head, tail, waist) + radius * (cos(angle) * across + sin(angle) * cross(along, across));
    vec3 position = corner > 0 ? on_waist : face < 4 ? head : tail;

    color = mix(waist == 0.5 ? GEM_COLOR : SPIKE_COLOR, tint.rgb, tint.a);
    view_position = (view_from_model * vec4(position, 1.0)).xyz;
    gl_Position = clip_from_view * vec4(view_position, 1.0);
    gl_Position.xy += shift * gl_Position.w;
}
