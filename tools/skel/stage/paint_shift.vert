uniform vec2 paint_shift;

void skel_paint() {
    gl_Position.xy += paint_shift * gl_Position.w;
}
