uniform vec4 paint_color;

layout(location = 0) out vec4 pixel;

void main() {
    pixel = paint_color;
}
