// Shades any part of a mesh. It follows material.glsl, and the features that libskel/gl/gpu/variant.c defines.

in vec3 view_position;
in vec3 view_normal;
in vec4 view_tangent;
in vec4 color;
in vec2 base_uv, glow_uv, ambient_uv, specular_uv, opacity_uv, bump_uv;
in vec3 vertex_diffuse, vertex_specular;
flat in int turn;

uniform mediump sampler2D base_image, glow_image, ambient_image, specular_image, opacity_image, bump_image;
const int EDGE_HARD = 0, EDGE_COVERAGE = 1, EDGE_MADE_SOLID = 2;
uniform int edge; // of a cut-out
uniform bool sides_take_turns; // back faces in turn 0, and front faces in turn 1
uniform bool filters;          // glass gives the colour by which to multiply what is behind it

layout(location = 0) out vec4 pixel;

// OpenGL ES 3.0 cannot clamp to a border by itself.
vec4 texel(int map, mediump sampler2D image, vec2 uv) {
    vec4 inside = texture(image, uv);
    vec2 outside = vec2(greaterThan(abs(uv - 0.5), vec2(0.5)));
    return dot(outside, vec2(MAP_U(map).w, MAP_V(map).w)) > 0.0 ? MAP_BORDER(map) : inside;
}

#define READ(map, has_image, image, uv) (has_image == 1 ? MAP_COLOR(map) * texel(map, image, uv) : MAP_COLOR(map))

// The directions to the right and up the bump map.
mat2x3 tangent_frame(vec3 normal) {
#if TANGENTS
    vec3 right = normalize(view_tangent.xyz - normal * dot(normal, view_tangent.xyz));
    return mat2x3(right, (view_tangent.w < 0.0 ? -1.0 : 1.0) * cross(normal, right));
#else
    // Where the mesh has no tangents that fit, they are found from how the UVs run across the screen.
    vec3 x = dFdx(view_position), y = dFdy(view_position);
    vec2 along_x = dFdx(bump_uv), along_y = dFdy(bump_uv);
    float area = along_x.x * along_y.y - along_x.y * along_y.x;
    if (area == 0.0) return mat2x3(0.0);
    vec3 right = (x * along_y.y - y * along_x.y) / area, up = (x * along_y.x - y * along_x.x) / area;
    right = normalize(right - normal * dot(normal, right));
    return mat2x3(right, sign(dot(cross(normal, right), up)) * cross(normal, right));
#endif
}

vec3 bumped(vec3 normal) {
#if BUMP_IMAGE
    vec3 bump = texture(bump_image, bump_uv).xyz * (255.0 / 127.0) - 128.0 / 127.0;
    return normalize(tangent_frame(normal) * (BUMP_SCALE * bump.xy) + max(bump.z, 1e-3) * normal);
#else
    return normal;
#endif
}

// `scattered` is the share of the diffuse light that does not go through.
vec3 shade(vec3 base, float scattered) {
    vec3 ambient = READ(AMBIENT, AMBIENT_IMAGE, ambient_image, ambient_uv).rgb;
    finish surface = finish_of(base, READ(SPECULAR, SPECULAR_IMAGE, specular_image, specular_uv).rgb);
    float occlusion = METALLIC == 1 ? mix(1.0, ambient.r, OCCLUSION_STRENGTH) : 1.0;
    if (METALLIC == 1) ambient = occlusion * base;

    vec3 face = normalize(cross(normalize(dFdx(view_position)), normalize(dFdy(view_position))));
    if (dot(face, skel_towards_eye(view_position)) < 0.0) face = -face;
    vec3 normal = FLAT == 1 ? face : normalize(view_normal);
    // A front keeps its normals wherever its artist has pointed them, as on grass and hair. A back reverses them,
    // unless they are already on its side: then only the winding is reversed, as by a skin that mirrors in part.
    float side = gl_FrontFacing || dot(normal, face) > 0.1 ? 1.0 : -1.0;
#if GOURAUD
    reflection light = reflection(vertex_diffuse, vertex_specular);
#else
    vec3 outwards = side * normal + face * max(0.5 - side * dot(normal, face), 0.0);
    reflection light = reflect_all(surface, view_position, side * bumped(normal), outwards, occlusion);
#endif

#if MODEL == COOK_TORRANCE
    vec3 reflected = (1.0 - surface.metalness) * scattered * base * light.diffuse + light.specular;
#else
    // The studio adds the little that any real surface reflects, which shows the shape of a black model.
    float grazing = clamp(1.0 - side * normal.z, 0.0, 1.0);
    float sheen = skel_in_studio ? 0.012 + 0.04 * grazing * grazing * grazing : 0.0;
    vec3 reflected = (scattered * base + sheen) * light.diffuse + surface.specular * light.specular;
#endif
    return reflected + scattered * ambient * skel_ambient.rgb;
}

// For red, green, blue and alpha.
vec4 opacity_of(vec4 base) {
    vec4 source = BASE_ALPHA == 1 ? base : READ(OPACITY, OPACITY_IMAGE, opacity_image, opacity_uv);
    return clamp(OPACITY_BIAS + dot(OPACITY_WEIGHTS, source), 0.0, 1.0);
}

// Of glass: the share that is let through. Where it is a metal, nothing is.
float transmission() {
    return clamp(TRANSMISSION * READ(OPACITY, OPACITY_IMAGE, opacity_image, opacity_uv).r, 0.0, 1.0);
}

// What a thin sheet of glass leaves of the light from behind, after it has reflected its share, as Schlick has it.
vec3 let_through(vec3 base, float covered) {
    float metalness = READ(SPECULAR, SPECULAR_IMAGE, specular_image, specular_uv).b;
    float facing = SHADOW == 1 ? 1.0 : abs(dot(normalize(view_normal), skel_towards_eye(view_position)));
    float reflected = 0.04 + 0.96 * pow(clamp(1.0 - facing, 0.0, 1.0), 5.0);
    return mix(vec3(1.0), clamp(base * (transmission() * (1.0 - metalness) * (1.0 - reflected)), 0.0, 1.0), covered);
}

void main() {
#if BLENDED
    if (sides_take_turns && int(gl_FrontFacing) != turn) discard;
#endif
    vec4 base = READ(BASE, BASE_IMAGE, base_image, base_uv);
    if (COLORED == 1) base *= color;
    vec4 opacity = CUT_OUT == 1 || BLENDED == 1 ? opacity_of(base) : vec4(1.0);
    float scattered = 1.0;
#if GLASS
    float covered = opacity.a;
    vec3 behind = let_through(base.rgb, covered);
    opacity.a = 1.0 - dot(behind, vec3(0.2126, 0.7152, 0.0722));
    scattered -= transmission();
#endif

#if !SHADOW
#if MODEL == UNLIT
    vec3 light = scattered * base.rgb;
#else
    vec3 light = shade(base.rgb, scattered);
#endif
    light += READ(GLOW, GLOW_IMAGE, glow_image, glow_uv).rgb;
    pixel = vec4(skel_finish(light, view_position), 1.0);
    if (BLENDED == 1) pixel *= opacity;
#if GLASS
    // What shows through has its fog already.
    pixel.rgb -= skel_finish(vec3(0.0), view_position) * (behind - 1.0 + covered);
    if (filters) pixel = vec4(skel_linear_output ? behind : pow(behind, vec3(1.0 / 2.2)), 1.0);
#endif
#endif

#if CUT_OUT
    // Coverage rises over one pixel across the edge, so that multisampling smooths it like a triangle's.
    float coverage = clamp(0.5 + (opacity.a - CUTOFF + 1e-4) / max(fwidth(opacity.a), 1e-5), 0.0, 1.0);
    if (edge == EDGE_HARD ? opacity.a < CUTOFF : coverage == 0.0) discard;
    if (edge == EDGE_MADE_SOLID && coverage == 1.0) discard;
    if (edge == EDGE_COVERAGE) pixel.a = coverage;
#endif
}
