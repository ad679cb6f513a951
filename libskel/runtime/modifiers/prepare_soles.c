/* Finds the points on which each foot can stand, in the skin that it carries. */
#include "modifiers/prepare.h"

/* Each mark is the vertex that is furthest along one of these ways: ahead, aside and down. The foot's own skin has a
 * set of marks, and so has that of the joints below it, since toes bend. */
enum { WAYS = MOST_SOLE_MARKS / 2 };
static const float ways[WAYS][3] = {{-0.8f, 0, 0.6f},  {-0.2f, -0.15f, 1}, {-0.2f, 0.15f, 1},
                                    {0.2f, -0.15f, 1}, {0.2f, 0.15f, 1},   {0.85f, 0, 0.5f}};

/* In lengths of a leg. */
static const float shoe_height = 0.15f; /* above the floor */
static const float shoe_margin = 0.02f; /* at each end, which it needs to roll clear of a riser */
static const float same_place = 0.01f;  /* marks that are nearer to each other are one */

typedef struct outline {
    vec3s middle, ahead, side; /* in model space */
    float furthest[MOST_SOLE_MARKS];
    sole_mark marks[MOST_SOLE_MARKS];
    float back, front; /* ahead of the middle */
} outline;

typedef struct survey {
    leg *legs;
    outline *outlines;
    const skel_matrix *model_from_standing;
    int *leg_of_joint; /* or SKEL_NONE */
} survey;

static void add_vertex(const survey *self, int joint, vec3s in_joint) {
    const leg *of = &self->legs[self->leg_of_joint[joint]];
    outline *found = &self->outlines[self->leg_of_joint[joint]];
    const vec3s at = way(found->middle, point_by(&self->model_from_standing[joint], in_joint));
    const vec3s own = ALONG(glms_vec3_dot(at, found->ahead), glms_vec3_dot(at, found->side), -at.y);
    if (!(glms_vec3_norm(at) < 2 * of->length)) return;
    for (int i = 0, mark = joint == of->foot ? 0 : WAYS; i < WAYS; i++, mark++) {
        const float distance = glms_vec3_dot(vector_of(ways[i]), own);
        if (distance <= found->furthest[mark]) continue;
        found->furthest[mark] = distance;
        found->marks[mark] = (sole_mark){joint, {in_joint.x, in_joint.y, in_joint.z}, .ahead = own.x};
    }
    if (at.y > shoe_height * of->length) return;
    found->back = glm_min(found->back, own.x);
    found->front = glm_max(found->front, own.x);
}

/* A vertex goes with the joint that has most of it. */
static void add_instance(const survey *self, const skel_skin *skin, const skel_mesh_data *mesh) {
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++) {
        const int entry = mesh->influences ? (int)mesh->influences[mesh->first_influence[vertex]].entry : 0;
        const int joint = skel_skin_joint(skin, entry);
        if (joint == SKEL_NONE || self->leg_of_joint[joint] == SKEL_NONE) {
            if (mesh->influences) continue;
            return;
        }
        const skel_matrix joint_from_mesh = skel_skin_joint_from_mesh(skin, entry);
        add_vertex(self, joint, point_by(&joint_from_mesh, vector_of(mesh->positions + 3 * vertex)));
    }
}

static bool has_mark_near(const survey *self, const leg *of, const sole_mark *mark) {
    for (const sole_mark *each = of->sole; each < of->sole + of->sole_count; each++) {
        const vec3s apart = way(vector_of(each->at), vector_of(mark->at));
        if (each->joint == mark->joint &&
            glms_vec3_norm(direction_by(&self->model_from_standing[mark->joint], apart)) < same_place * of->length)
            return true;
    }
    return false;
}

static void keep_marks(const survey *self, const outline *found, leg *of, skel_modifiers *made) {
    of->shoe_length = found->front - found->back + 2 * shoe_margin * of->length;
    of->sole_count = 0;
    for (int i = 0; i < MOST_SOLE_MARKS; i++) {
        const sole_mark *each = &found->marks[i];
        if (found->furthest[i] == -FLT_MAX || has_mark_near(self, of, each)) continue;
        sole_mark *kept = &of->sole[of->sole_count++];
        *kept = *each;
        kept->height = made->feet.floor;
        kept->ahead -= (found->back + found->front) / 2;
        include_joint(&made->posture_joints, each->joint);
    }
}

static outline empty_outline(const leg *of, const skel_matrix *model_from_foot, float floor) {
    outline made = {point_by(model_from_foot, vector_of(of->middle)), .back = FLT_MAX, .front = -FLT_MAX};
    made.middle.y = floor;
    made.side = direction(direction_by(model_from_foot, vector_of(of->side)));
    made.ahead = glms_vec3_cross(made.side, GLMS_YUP);
    for (int i = 0; i < MOST_SOLE_MARKS; i++) made.furthest[i] = -FLT_MAX;
    return made;
}

bool skel_prepare_soles(preparer *self, leg *legs, const skel_matrix *model_from_standing) {
    const skel_asset *asset = self->with.asset;
    const feet *all = &self->made->feet;
    const survey found = {legs, BUILD_NEW(&self->with, outline, all->leg_count), model_from_standing,
                          BUILD_NEW(&self->with, int, self->skeleton->joint_count)};
    if (!found.outlines || !found.leg_of_joint) return false;
    for (int joint = 0; joint < (int)self->skeleton->joint_count; joint++) {
        const int parent = parent_of(self->skeleton, joint);
        found.leg_of_joint[joint] = parent == SKEL_NONE ? SKEL_NONE : found.leg_of_joint[parent];
        for (int i = 0; i < all->leg_count; i++)
            if (legs[i].foot == joint) found.leg_of_joint[joint] = i;
    }
    for (int i = 0; i < all->leg_count; i++)
        found.outlines[i] = empty_outline(&legs[i], &model_from_standing[legs[i].foot], all->floor);
    for (int i = 0; i < skel_asset_instance_count(asset); i++) {
        const skel_instance each = skel_asset_instance(asset, i);
        const skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(asset, each.mesh));
        if (!skel_build_spend(&self->with, 1 + (mesh.influences ? mesh.vertex_count / 8 : 0))) return false;
        add_instance(&found, each.skin, &mesh);
    }
    for (int i = 0; i < all->leg_count; i++)
        if (found.outlines[i].back < found.outlines[i].front)
            keep_marks(&found, &found.outlines[i], &legs[i], self->made);
    return true;
}
