flat in int skel_instance;

layout(location = 0) out vec4 pixel;

void main() {
    pixel = vec4(vec3((ivec3(skel_instance) >> ivec3(0, 8, 16)) & 255) / 255.0, 1.0);
}
