#include "bones.h"

#include "base/allocate.h"
#include "bones.frag.h"
#include "bones.vert.h"
#include "outline.h"

#include <stdlib.h>

/* The attributes of one instance in bones.vert. */
typedef struct octahedron {
    vec3s head;
    float waist; /* how far along it is widest, from 0 to 1 */
    vec3s tail;
    float radius;
} octahedron;

enum { OCTAHEDRON_VERTICES = 24 };

static void find_bones(bones *self, const skel_skeleton *skeleton) {
    int node_count = skel_skeleton_node_count(skeleton);
    bool any_marked = false;
    for (int i = 0; i < node_count; i++) any_marked |= skel_skeleton_node(skeleton, i).is_bone;

    int *nearest = NEW(int, node_count); /* the bone at or above each node */
    self->list = NEW(bone, node_count);
    for (int i = 0; i < node_count; i++) {
        skel_node node = skel_skeleton_node(skeleton, i);
        nearest[i] = node.parent == SKEL_NONE ? SKEL_NONE : nearest[node.parent];
        if (any_marked && !node.is_bone) continue;
        self->list[self->count++] = (bone){.node = i, .above = nearest[i]};
        nearest[i] = i;
    }
    free(nearest);
}

bool bones_create(bones *self, const skel_skeleton *skeleton) {
    find_bones(self, skeleton);
    self->shapes = NEW(octahedron, 2 * self->count);
    if (!shader_create(&self->program, bones_vert, bones_frag)) return false;
    glGenBuffers(1, &self->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(octahedron), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(octahedron), (const void *)offsetof(octahedron, tail));
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
    }
    return true;
}

void bones_bound(const bones *self, const scene *subject, box *bounds) {
    for (int i = 0; i < self->count; i++) box_add(bounds, scene_node_origin(subject, self->list[i].node));
}

/* Returns how many shapes it made. Short bones get small ones, so that fingers stay apart. `only` is a node, or
 * SKEL_NONE for all. */
static int make_shapes(const bones *self, const scene *subject, float rig_size, int only) {
    float thickest = 0.02f * rig_size;
    int count = 0;
    for (int i = 0; i < self->count; i++) {
        vec3s origin = scene_node_origin(subject, self->list[i].node);
        float radius = thickest;
        if (self->list[i].above != SKEL_NONE) {
            vec3s head = scene_node_origin(subject, self->list[i].above);
            radius = fminf(0.1f * glms_vec3_distance(head, origin), thickest);
            if (radius > 0 && (only == SKEL_NONE || only == self->list[i].above))
                self->shapes[count++] = (octahedron){head, 0.15f, origin, radius};
        }
        if (only != SKEL_NONE && only != self->list[i].node) continue;
        float gem = glm_clamp(radius, 0.25f * thickest, 0.75f * thickest);
        vec3s up = {{0, gem, 0}};
        self->shapes[count++] = (octahedron){glms_vec3_sub(origin, up), 0.5f, glms_vec3_add(origin, up), gem};
    }
    return count;
}

static int upload(const bones *self, const scene *subject, const viewpoint *eye, float rig_size, int only) {
    int count = make_shapes(self, subject, rig_size, only);
    shader_bind(&self->program, eye);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof(octahedron), self->shapes, GL_STREAM_DRAW);
    glClear(GL_DEPTH_BUFFER_BIT);
    return count;
}

/* `tint` replaces as much of the colour as its alpha says. `shift` is in clip space. */
static void draw(const bones *self, int count, vec4s tint, vec2s shift) {
    glUniform4fv(shader_uniform(&self->program, "tint"), 1, tint.raw);
    glUniform2fv(shader_uniform(&self->program, "shift"), 1, shift.raw);
    glDrawArraysInstanced(GL_TRIANGLES, 0, OCTAHEDRON_VERTICES, count);
}

void bones_draw(const bones *self, const scene *subject, const viewpoint *eye, float rig_size, bool as_ghost) {
    const vec4s grey = {{0.45f, 0.42f, 0.55f, as_ghost ? 1 : 0}};
    draw(self, upload(self, subject, eye, rig_size, SKEL_NONE), grey, (vec2s){0});
}

typedef struct uploaded {
    const bones *rig;
    int count;
} uploaded;

static bool draw_white(const void *user, vec2s shift) {
    const uploaded *shapes = user;
    draw(shapes->rig, shapes->count, (vec4s){{4, 4, 4, 1}}, shift);
    return true;
}

void bones_draw_selected(const bones *self, const scene *subject, const viewpoint *eye, float rig_size, vec2s outline) {
    const uploaded shapes = {self, upload(self, subject, eye, rig_size, subject->selected)};
    draw(self, shapes.count, (vec4s){{1, 0.45f, 0.05f, 1}}, GLMS_VEC2_ZERO);
    outline_draw(draw_white, &shapes, outline);
}

void bones_free(bones *self) {
    shader_free(&self->program);
    glDeleteBuffers(1, &self->buffer);
    free(self->list);
    free(self->shapes);
}
