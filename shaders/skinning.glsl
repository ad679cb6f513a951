// Morphing and skinning for a vertex shader of your own. Put this file after the #version line, then:
//
//     mat4 model_from_mesh = skel_blend(entries, weights);
//     vec3 model_position = (model_from_mesh * vec4(position, 1.0)).xyz;
//     vec3 model_normal = skel_skin_normal(model_from_mesh, normal, keeps_angles);
//
// It works in GLSL 3.30 and GLSL ES 3.00. Define SKEL_PALETTE_SIZE first to keep a palette of that many entries in
// uniforms instead of a texture; that also works in GLSL ES 1.00, and has neither morphs nor more than four influences.
//
// For Vulkan, or a palette in a buffer, first define SKEL_OWN_PALETTE and `vec4 skel_palette_row(int entry, int row)`.
// This file then declares no uniform, and has the same limits.

#if defined(SKEL_OWN_PALETTE)

#elif defined(SKEL_PALETTE_SIZE)

// The skel_matrix array from skel_skin_palette, as it is.
uniform vec4 skel_palette[3 * SKEL_PALETTE_SIZE];

vec4 skel_palette_row(int entry, int row) {
    return skel_palette[3 * entry + row];
}

#else

// Define SKEL_INSTANCED to make the two skel_first_ values below plain variables, which main sets for each instance.
#ifdef SKEL_INSTANCED
#define SKEL_PER_DRAW
#else
#define SKEL_PER_DRAW uniform
#endif

// Each sampler here is a table: an array laid out in rows of 1,024 texels, the widest that all drivers must accept.
vec4 skel_fetch(highp sampler2D table, int index) {
    return texelFetch(table, ivec2(index & 1023, index >> 10), 0);
}

// RGBA32F: skel_matrix arrays from skel_skin_palette, as they are. This draw's palette starts at skel_first_entry.
uniform highp sampler2D skel_palette;
SKEL_PER_DRAW int skel_first_entry;

vec4 skel_palette_row(int entry, int row) {
    return skel_fetch(skel_palette, 3 * (skel_first_entry + entry) + row);
}

#endif

mat4 skel_from_rows(vec4 x, vec4 y, vec4 z) {
    return mat4(x.x, y.x, z.x, 0.0, x.y, y.y, z.y, 0.0, x.z, y.z, z.z, 0.0, x.w, y.w, z.w, 1.0);
}

// One matrix of the palette. A static mesh needs only entry 0.
mat4 skel_entry(int entry) {
    return skel_from_rows(skel_palette_row(entry, 0), skel_palette_row(entry, 1), skel_palette_row(entry, 2));
}

// The sum of a vertex's first four influences. An unused one has weight 0 and any valid entry.
mat4 skel_blend(vec4 entries, vec4 weights) {
    return weights.x * skel_entry(int(entries.x)) + weights.y * skel_entry(int(entries.y)) +
           weights.z * skel_entry(int(entries.z)) + weights.w * skel_entry(int(entries.w));
}

// ---- Dual quaternions, from the same palette and with the result of skel_mesh_skin_dual ----

// The rotation of a matrix's normalised columns; of their opposites, if it mirrors.
vec4 skel_rotation_of(mat4 m) {
    vec3 x = m[0].xyz * inversesqrt(dot(m[0].xyz, m[0].xyz) + 1e-36);
    vec3 y = m[1].xyz * inversesqrt(dot(m[1].xyz, m[1].xyz) + 1e-36);
    vec3 z = m[2].xyz * inversesqrt(dot(m[2].xyz, m[2].xyz) + 1e-36);
    if (dot(x, cross(y, z)) < 0.0) { x = -x; y = -y; z = -z; }
    // Each of four rows is a multiple of the quaternion, and the one with the largest diagonal is the most exact.
    vec4 diagonal = 1.0 + vec4(x.x - y.y - z.z, y.y - x.x - z.z, z.z - x.x - y.y, x.x + y.y + z.z);
    vec3 sums = vec3(y.z + z.y, z.x + x.z, x.y + y.x), differences = vec3(y.z - z.y, z.x - x.z, x.y - y.x);
    float largest = max(max(diagonal.x, diagonal.y), max(diagonal.z, diagonal.w));
    return normalize(largest == diagonal.w   ? vec4(differences, largest)
                     : largest == diagonal.x ? vec4(largest, sums.z, sums.y, differences.x)
                     : largest == diagonal.y ? vec4(sums.z, largest, sums.x, differences.y)
                                             : vec4(sums.y, sums.x, largest, differences.z));
}

// A sum over influences: of their rotations, and of each column of their matrices times the rotation.
struct skel_dual_sum {
    vec4 heaviest, rotation;
    mat4 columns;
};

void skel_dual_add(inout skel_dual_sum sum, float entry, float weight) {
    if (weight == 0.0) return;
    mat4 m = skel_entry(int(entry));
    vec4 q = skel_rotation_of(m);
    if (sum.heaviest == vec4(0.0)) sum.heaviest = q;
    q *= dot(q, sum.heaviest) < 0.0 ? -weight : weight;
    sum.rotation += q;
    for (int i = 0; i < 4; i++) sum.columns[i] += vec4(q.w * m[i].xyz + cross(m[i].xyz, q.xyz), -dot(m[i].xyz, q.xyz));
}

// A vertex's first four influences, the heaviest first.
skel_dual_sum skel_dual_begin(vec4 entries, vec4 weights) {
    skel_dual_sum sum = skel_dual_sum(vec4(0.0), vec4(0.0), mat4(0.0));
    for (int i = 0; i < 4; i++) skel_dual_add(sum, entries[i], weights[i]);
    return sum;
}

mat4 skel_dual_end(skel_dual_sum sum) {
    vec4 q = sum.rotation / dot(sum.rotation, sum.rotation);
    mat4 m = sum.columns;
    for (int i = 0; i < 4; i++) m[i] = vec4(q.w * m[i].xyz - m[i].w * q.xyz - cross(m[i].xyz, q.xyz), float(i == 3));
    return m;
}

// Stands in for skel_blend. Skin normals by its result with `keeps_angles` false.
mat4 skel_blend_dual(vec4 entries, vec4 weights) {
    return skel_dual_end(skel_dual_begin(entries, weights));
}

// ---- Normals and tangents ----

// Returns a normal of length 1 that points outwards. `keeps_angles` is the result of skel_palette_keeps_angles.
vec3 skel_skin_normal(mat4 model_from_mesh, vec3 normal, bool keeps_angles) {
    vec3 x = model_from_mesh[0].xyz, y = model_from_mesh[1].xyz, z = model_from_mesh[2].xyz;
    mat3 turn = mat3(x, y, z);
    if (!keeps_angles) {
        // Cofactors are the inverse transpose times the determinant, and survive a scale of zero on one axis.
        turn = mat3(cross(y, z), cross(z, x), cross(x, y));
        if (dot(x, turn[0]) < 0.0) turn = -turn;
    }
    vec3 turned = turn * normal;
    // Dividing by the largest part first keeps the square of a very small or large scale within a float.
    float largest = max(abs(turned.x), max(abs(turned.y), abs(turned.z)));
    return largest > 0.0 ? normalize(turned / largest) : normal;
}

// Returns a tangent of any length, with the handedness in w, which a mirror reverses.
vec4 skel_skin_tangent(mat4 model_from_mesh, vec4 tangent) {
    float volume = dot(model_from_mesh[0].xyz, cross(model_from_mesh[1].xyz, model_from_mesh[2].xyz));
    return vec4((model_from_mesh * vec4(tangent.xyz, 0.0)).xyz, volume < 0.0 ? -tangent.w : tangent.w);
}

#if !defined(SKEL_PALETTE_SIZE) && !defined(SKEL_OWN_PALETTE)

// RG32F: the entry and weight of each influence past a vertex's fourth.
uniform highp sampler2D skel_influences;

// The sum of influences `first` up to `end`, to be added to the result of skel_blend.
mat4 skel_blend_further(int first, int end) {
    mat4 sum = mat4(0.0);
    for (int i = first; i < end; i++) {
        vec2 influence = skel_fetch(skel_influences, i).xy;
        sum += influence.y * skel_entry(int(influence.x));
    }
    return sum;
}

// skel_blend_dual, with influences `first` up to `end` as well.
mat4 skel_blend_dual_further(vec4 entries, vec4 weights, int first, int end) {
    skel_dual_sum sum = skel_dual_begin(entries, weights);
    for (int i = first; i < end; i++) {
        vec2 influence = skel_fetch(skel_influences, i).xy;
        skel_dual_add(sum, influence.x, influence.y);
    }
    return skel_dual_end(sum);
}

// RGBA32F: morph deltas, ordered by vertex. Each takes two texels: (position, target) and (normal, unused).
uniform highp sampler2D skel_deltas;

// R32F: the values from skel_pose_tracks. This draw's morph weights start at skel_first_morph_track.
uniform highp sampler2D skel_tracks;
SKEL_PER_DRAW int skel_first_morph_track;

// Adds deltas `first` up to `end` to a vertex, before it is skinned.
void skel_morph(int first, int end, inout vec3 position, inout vec3 normal) {
    for (int i = first; i < end; i++) {
        vec4 delta = skel_fetch(skel_deltas, 2 * i);
        float weight = skel_fetch(skel_tracks, skel_first_morph_track + int(delta.w)).x;
        position += weight * delta.xyz;
        normal += weight * skel_fetch(skel_deltas, 2 * i + 1).xyz;
    }
}

#endif
