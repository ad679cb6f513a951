/* BVH has no unit. This tells a person's skeleton by its proportions, whatever its names and pose, and sizes it. */
#include "bvh/reader.h"

#include "maths.h"

/* In metres. */
static const float usual_height = 1.75f, least_height = 1.3f, greatest_height = 2.2f;

/* The bones from a toe to the top of the head also run sideways at the hip and forwards at the foot. */
static const float height_per_chain = 0.88f;

/* Some skeletons end at the base of the skull, but nobody is shorter than this for the bones from hips to toe. */
static const float height_per_leg = 1.45f;

/* A file that makes a person in one of these is taken at its word, so that it fits a model of the same actor. */
static const struct unit {
    const char *name;
    float metres;
} usual_units[] = {{"metres", 1}, {"centimetres", 0.01f}, {"millimetres", 0.001f}, {"inches", 0.0254f}};

/* A chain of bones, from a joint's parent down through the joint to the farthest end. */
typedef struct chain {
    float bone, length;
    int32_t longest[3]; /* the children with the longest chains, longest first, or SKEL_NONE */
} chain;

/* A joint from which two like chains hang, such as the hips. */
typedef struct fork {
    int32_t joint;
    float limb, third; /* the length of each of the two, and of the longest other */
} fork;

/* Where there are position channels, the offset is often left at zero. */
static float bone_length(const bvh_reader *r, const bvh_joint *joint) {
    vec3 offset;
    glm_vec3_copy(in(joint->offset), offset);
    for (size_t i = 0; r->frame_count && i < joint->channel_count; i++) {
        const bvh_channel *channel = &r->channels.items[joint->first_channel + i];
        if (channel->kind == VALUE_TRANSLATE) offset[channel->axis] = channel->values[0];
    }
    return glm_vec3_norm(offset);
}

static float length_of(const chain *chains, int32_t joint) {
    return joint == SKEL_NONE ? 0 : chains[joint].length;
}

static const chain *measure_chains(const bvh_reader *r) {
    chain *chains = NEW_RAW(r->ld, chain, r->joints.count);
    for (size_t i = 0; i < r->joints.count; i++)
        chains[i] = (chain){bone_length(r, &r->joints.items[i]), 0, {SKEL_NONE, SKEL_NONE, SKEL_NONE}};
    for (int32_t i = (int32_t)r->joints.count; i-- > 0;) {
        chains[i].length = chains[i].bone + length_of(chains, chains[i].longest[0]);
        const int32_t parent = r->joints.items[i].parent;
        for (int32_t rank = 0, unranked = i; parent != SKEL_NONE && rank < 3; rank++) {
            const int32_t ranked = chains[parent].longest[rank];
            if (length_of(chains, unranked) <= length_of(chains, ranked)) continue;
            chains[parent].longest[rank] = unranked;
            unranked = ranked;
        }
    }
    return chains;
}

/* Its limbs have no length if no two of the joint's chains are alike. */
static fork fork_at(const chain *chains, int32_t joint) {
    float lengths[3];
    for (int i = 0; i < 3; i++) lengths[i] = length_of(chains, chains[joint].longest[i]);
    const int first = lengths[0] - lengths[1] <= lengths[1] - lengths[2] ? 0 : 1;
    const bool are_alike = lengths[first + 1] > 0.85f * lengths[first];
    return (fork){joint, are_alike ? lengths[first] : 0, lengths[first ? 0 : 2]};
}

/* The length of the bones between two joints. */
static float path_between(const bvh_reader *r, const chain *chains, int32_t a, int32_t b) {
    float length = 0;
    while (a != b) {
        int32_t *later = a > b ? &a : &b;
        length += chains[*later].bone;
        *later = r->joints.items[*later].parent;
    }
    return length;
}

/* In the file's units, or 0 if it is no person. The two longest pairs of limbs are the legs and the arms. A person's
 * legs are three times as long as the trunk between those, and a four-legged animal's less than twice. */
static float height_of_person(const bvh_reader *r) {
    const chain *chains = measure_chains(r);
    fork hips = {0}, shoulders = {0};
    for (int32_t i = 0; i < (int32_t)r->joints.count; i++) {
        const fork found = fork_at(chains, i);
        if (found.limb > shoulders.limb) shoulders = found;
        if (found.limb <= hips.limb) continue;
        shoulders = hips;
        hips = found;
    }
    /* Arms with fingers can be the longer pair, but they branch off farther from the root. */
    if (path_between(r, chains, 0, hips.joint) > path_between(r, chains, 0, shoulders.joint)) {
        const fork arms = hips;
        hips = shoulders;
        shoulders = arms;
    }
    const float trunk = path_between(r, chains, hips.joint, shoulders.joint);
    const bool is_person = shoulders.limb > 0.4f * hips.limb && shoulders.limb < 1.3f * hips.limb &&
                           hips.limb > 1.8f * trunk && shoulders.third < hips.limb;
    return is_person ? fmaxf(height_per_chain * (hips.limb + trunk + shoulders.third), height_per_leg * hips.limb) : 0;
}

/* Maya's joints point along X, each in its own space, and some writers leave the turns between them to the frames. Then
 * nearly all bones lie along X, which is never up, or all point one way. */
bool lacks_rest_pose(const bvh_reader *r) {
    vec3 sum = {0};
    float along_x = 0, length = 0;
    FOR_LIST (const bvh_joint, joint, r->joints) {
        if (joint->parent <= 0) continue; /* it may be the hips, above a root on the ground */
        glm_vec3_add(sum, in(joint->offset), sum);
        along_x += fabsf(joint->offset[0]);
        length += glm_vec3_norm(in(joint->offset));
    }
    return r->frame_count && (along_x > 0.85f * length || glm_vec3_norm(sum) > 0.85f * length) &&
           height_of_person(r) > 0;
}

float choose_unit(const bvh_reader *r) {
    if (r->ld->options.unit > 0) return r->ld->options.unit;
    const place file = {r->path, 0};
    const float height = height_of_person(r);
    if (!(height > 1e-9f && height < 1e9f)) {
        load_warn(r->ld, SKEL_WARNING_VALUE, file,
                  "BVH has no unit, and this skeleton is not a person's, so it is read as metres; --unit sets another");
        return 1;
    }
    for (const struct unit *each = usual_units; each < usual_units + COUNT_OF(usual_units); each++) {
        if (height * each->metres < least_height || height * each->metres > greatest_height) continue;
        load_warn(r->ld, SKEL_WARNING_VALUE, file,
                  "BVH has no unit, so this is read as %s, which makes a person of about %.2f m; --unit sets another",
                  each->name, height * each->metres);
        return each->metres;
    }
    load_warn(r->ld, SKEL_WARNING_VALUE, file,
              "BVH has no unit, so this is scaled by %.4g to make a person of about %.2f m; --unit sets another",
              usual_height / height, usual_height);
    return usual_height / height;
}
