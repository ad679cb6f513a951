layout(triangles) in;
layout(line_strip, max_vertices = 6) out;

uniform mat4 clip_from_view;
uniform float paint_length;

in vec3 view_position[], view_normal[];

void main() {
    for (int corner = 0; corner < 3; corner++) {
        gl_Position = gl_in[corner].gl_Position;
        EmitVertex();
        gl_Position = clip_from_view * vec4(view_position[corner] + paint_length * normalize(view_normal[corner]), 1.0);
        EmitVertex();
        EndPrimitive();
    }
}
