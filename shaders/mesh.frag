// Shades any part of a mesh. It follows studio.glsl, and the features that libskel/gl/program.c defines.

in vec3 view_position;
in vec3 view_normal;
in vec4 color;
in vec2 base_uv;
in vec2 glow_uv;

struct map {
    vec4 color;
    mat2x3 uv_transform;
    bvec2 has_border; // OpenGL ES 3.0 cannot clamp to a border by itself
    vec4 border;
};

uniform map base, glow;
uniform mediump sampler2D base_image, glow_image;
uniform bool linear_output;

layout(location = 0) out vec4 pixel;

vec4 texel(map source, mediump sampler2D image, vec2 mesh_uv) {
    vec2 uv = vec3(mesh_uv, 1.0) * source.uv_transform;
    vec4 inside = texture(image, uv);
    bvec2 outside = greaterThan(abs(uv - 0.5), vec2(0.5));
    return (outside.x && source.has_border.x) || (outside.y && source.has_border.y) ? source.border : inside;
}

// The normal of the side that the camera sees. Winding is not asked, since mirrors and careless exporters reverse it.
vec3 visible_normal() {
    vec3 towards_camera = cross(dFdx(view_position), dFdy(view_position));
    return normalize(dot(view_normal, towards_camera) < 0.0 ? -view_normal : view_normal);
}

vec3 srgb_from_linear(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

void main() {
    vec3 light = base.color.rgb;
#if BASE_IMAGE
    light *= texel(base, base_image, base_uv).rgb;
#endif
#if COLORED
    light *= color.rgb;
#endif
#if LIT
    vec3 normal = visible_normal();
    light = light * studio_diffuse(normal) + studio_sheen(normal);
#endif
#if GLOW_IMAGE
    light += glow.color.rgb * texel(glow, glow_image, glow_uv).rgb;
#else
    light += glow.color.rgb;
#endif
    pixel = vec4(linear_output ? light : srgb_from_linear(max(light, 0.0)), 1.0);
}
