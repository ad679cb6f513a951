#include "bones.h"

#include "../allocate.h"
#include "bones.frag.h"
#include "bones.vert.h"

#include <stdlib.h>

typedef struct bone {
    int node;
    int above; /* the nearest ancestor that is a bone, or SKEL_NONE */
} bone;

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
    if (!overlay_create(&self->shader, bones_vert, bones_frag)) return false;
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

static vec3s origin_of(const scene *subject, int node) {
    skel_matrix model_from_node = scene_model_from_node(subject, node);
    return matrix_column(&model_from_node, 3);
}

void bones_bound(const bones *self, const scene *subject, box *bounds) {
    for (int i = 0; i < self->count; i++) box_add(bounds, origin_of(subject, self->list[i].node));
}

/* Returns how many shapes it made. Short bones get small ones, so that fingers stay apart. */
static int make_shapes(const bones *self, const scene *subject, float rig_size) {
    float thickest = 0.02f * rig_size;
    int count = 0;
    for (int i = 0; i < self->count; i++) {
        vec3s origin = origin_of(subject, self->list[i].node);
        float radius = thickest;
        if (self->list[i].above != SKEL_NONE) {
            vec3s head = origin_of(subject, self->list[i].above);
            radius = fminf(0.1f * glms_vec3_distance(head, origin), thickest);
            if (radius > 0) self->shapes[count++] = (octahedron){head, 0.15f, origin, radius};
        }
        float gem = glm_clamp(radius, 0.25f * thickest, 0.75f * thickest);
        vec3s up = {{0, gem, 0}};
        self->shapes[count++] = (octahedron){glms_vec3_sub(origin, up), 0.5f, glms_vec3_add(origin, up), gem};
    }
    return count;
}

void bones_draw(const bones *self, const scene *subject, const viewpoint *eye, box extent) {
    int count = make_shapes(self, subject, box_radius(extent));
    overlay_bind(&self->shader, eye);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof(octahedron), self->shapes, GL_STREAM_DRAW);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDrawArraysInstanced(GL_TRIANGLES, 0, OCTAHEDRON_VERTICES, count);
}

void bones_free(bones *self) {
    overlay_free(&self->shader);
    glDeleteBuffers(1, &self->buffer);
    free(self->list);
    free(self->shapes);
}
