/* Finds the root joint of a clip in a graph, and samples its path. */
#include "graph/build.h"
#include "graph/marks.h"
#include "maths.h"

#include <skel/body.h>

enum { LONGEST_TRUNK = 8, PROBES = 8, FRAMES_PER_SECOND = 60, MOST_INTERVALS = 1 << 18 };

typedef struct known_path {
    const skel_clip *clip;
    unsigned parts;
    bool wants_steady;
    const root_path *path;
    const struct known_path *next;
} known_path;

/* Only a joint that carries much of the body can be the root: the armature, a root bone or the hips, and never a hand
 * or an IK control, however far that goes. */
typedef struct root_search {
    int trunk[LONGEST_TRUNK], trunk_length;
    vec3 at_rest[LONGEST_TRUNK];
    float height; /* of the rig at rest */
    const known_path *known;
} root_search;

static root_search *find_trunk(builder *with) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    const int count = skel_skeleton_joint_count(skeleton);
    root_search *search = BUILD_NEW(with, root_search, 1);
    int32_t *sizes = search ? BUILD_NEW(with, int32_t, count) : NULL;
    skel_matrix *model = sizes ? BUILD_NEW(with, skel_matrix, count) : NULL;
    if (!model) return NULL;
    skel_pose_reset(with->poses[0], skeleton);
    skel_pose_to_model(with->poses[0], skeleton, model);
    for (int joint = count - 1; joint >= 0; joint--) {
        sizes[joint]++;
        if (parent_of(skeleton, joint) != SKEL_NONE) sizes[parent_of(skeleton, joint)] += sizes[joint];
        search->height = fmaxf(search->height, fabsf(model[joint].rows[1][3]));
    }
    for (int parent = SKEL_NONE; search->trunk_length < LONGEST_TRUNK;) {
        int largest = SKEL_NONE;
        for (int joint = parent + 1; joint < count; joint++)
            if (parent_of(skeleton, joint) == parent && (largest == SKEL_NONE || sizes[joint] > sizes[largest]))
                largest = joint;
        if (largest == SKEL_NONE) break;
        const bool is_only_child = parent == SKEL_NONE || sizes[largest] + 1 == sizes[parent];
        if (!is_only_child && (sizes[largest] < 2 || 3 * sizes[largest] < sizes[search->trunk[0]])) break;
        for (int i = 0; i < 3; i++) search->at_rest[search->trunk_length][i] = model[largest].rows[i][3];
        search->trunk[search->trunk_length++] = parent = largest;
    }
    return search;
}

static bool is_on_ground(const root_search *search, int trunk_index) {
    return fabsf(search->at_rest[trunk_index][1]) < 0.05f * search->height;
}

static bool ends_turned(const skel_pose *first, const skel_pose *last, int joint) {
    versor from, to;
    pose_rotation(first, joint, from);
    pose_rotation(last, joint, to);
    return fabsf(glm_quat_dot(from, to)) < 0.9999f; /* 1.6 degrees */
}

/* The highest joint of the trunk that ends elsewhere than it starts. Or one that goes and comes back, if it is a root
 * bone, which lies on the ground, or if the clip was asked for root motion; hips that only sway are left alone. */
static int find_root(builder *with, const skel_clip *clip, unsigned parts, bool is_asked) {
    const root_search *search = with->roots;
    const skel_skeleton *skeleton = with->graph->skeleton;
    skel_pose *first = with->poses[0], *later = with->poses[1];
    int travels = search->trunk_length, returns = travels;
    skel_clip_sample(clip, 0, first);
    for (int probe = 1; probe <= PROBES; probe++) {
        skel_clip_sample(clip, clip->duration * (float)probe / PROBES, later);
        for (int i = search->trunk_length - 1; i >= 0; i--) {
            const int joint = search->trunk[i];
            if (!skel_root_travels(skeleton, clip, first, later, joint) &&
                !(parts & SKEL_ROOT_YAW && ends_turned(first, later, joint)))
                continue;
            if ((probe == PROBES || is_on_ground(search, i)) && i < travels) travels = i;
            if (is_asked && i < returns) returns = i;
        }
    }
    const int found = travels < search->trunk_length ? travels : returns;
    return found < search->trunk_length ? search->trunk[found] : SKEL_NONE;
}

/* A part of a long take may stand still, but far from the origin. */
static int find_stray(builder *with, const skel_clip *clip) {
    const root_search *search = with->roots;
    skel_clip_sample(clip, 0, with->poses[0]);
    for (int i = 0; i < search->trunk_length; i++) {
        const skel_matrix at = skel_pose_world_from_node(with->poses[0], with->graph->skeleton, search->trunk[i], NULL);
        const float distance = hypotf(at.rows[0][3] - search->at_rest[i][0], at.rows[2][3] - search->at_rest[i][2]);
        skel_pose_reset(with->poses[1], with->graph->skeleton);
        if (distance > 0.25f * search->height &&
            skel_root_travels(with->graph->skeleton, clip, with->poses[0], with->poses[1], search->trunk[i]))
            return search->trunk[i];
    }
    return SKEL_NONE;
}

/* The joint is left over where it rests, at the height and heading of the clip's start. */
static root_choice choose(builder *with, const skel_clip *clip, int joint, unsigned parts) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    root_choice choice = skel_root_choose(skeleton, joint, parts, with->poses[0]);
    const skel_matrix at_rest = skel_pose_world_from_node(with->poses[0], skeleton, joint, NULL);
    for (int i = 0; i < 3; i++) choice.home[i] = at_rest.rows[i][3];
    skel_clip_sample(clip, 0, with->poses[0]);
    const skel_matrix at_start = skel_pose_world_from_node(with->poses[0], skeleton, joint, NULL);
    skel_matrix_invert(&at_start, &choice.joint_from_ahead);
    choice.home[1] = at_start.rows[1][3];
    return choice;
}

static bool are_alike(const skel_matrix *a, const skel_matrix *b) {
    for (int i = 0; i < 12; i++)
        if (!(fabsf(a->rows[i / 4][i % 4] - b->rows[i / 4][i % 4]) <= 1e-6f * (1 + fabsf(a->rows[i / 4][i % 4]))))
            return false;
    return true;
}

static bool is_upside_down(const root_choice *choice, const skel_skeleton *skeleton, const skel_pose *pose) {
    const skel_matrix own = skel_pose_world_from_node(pose, skeleton, choice->joint, NULL);
    return skel_matrix_multiply(&own, &choice->joint_from_ahead).rows[1][1] < 0;
}

/* Yaw is unwrapped, so that frames can be interpolated. It is held through the top of a roll, where it would swing
 * round. */
static void sample_frames(builder *with, const skel_clip *clip, const root_choice *choice, root_path *path,
                          float (*frames)[4]) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    path->has_fixed_parent = true;
    for (uint32_t i = 0; i <= path->interval_count; i++) {
        ground_frame frame = skel_root_sample(choice, skeleton, clip, LAP * i / path->interval_count, with->poses[0]);
        if (!(fabs(frame.x + frame.y + frame.z + frame.yaw) <= FLT_MAX)) frame = (ground_frame){0};
        if (i && frame.yaw != 0 && is_upside_down(choice, skeleton, with->poses[0])) frame.yaw = frames[i - 1][3];
        if (i) frame.yaw = frames[i - 1][3] + remainder(frame.yaw - frames[i - 1][3], FULL_TURN);
        ground_store(frame, frames[i]);
        path->turns |= fabs(frame.yaw) > 1e-5;

        root_parent parent;
        path->has_fixed_parent &=
            skel_root_parent(skeleton, with->poses[0], path->joint, i ? &parent : &path->parent) &&
            (!i || are_alike(&parent.model_from_parent, &path->parent.model_from_parent));
    }
    for (uint32_t i = 0; !path->turns && i <= path->interval_count; i++) frames[i][3] = 0;
}

/* To a fifth of a millimetre, as the root bone of a gait usually is. */
static bool is_straight(const root_path *path, float (*frames)[4]) {
    const uint32_t count = path->interval_count;
    for (uint32_t i = 1; i < count; i++) {
        vec3 on_line;
        glm_vec3_lerp(frames[0], frames[count], (float)i / (float)count, on_line);
        if (glm_vec3_distance(frames[i], on_line) > 2e-4f) return false;
    }
    return true;
}

/* Replaces the frames with the line from the first to the last, or with none of that way, through their mean. */
static void straighten(root_path *path, float (*frames)[4], bool travels) {
    const uint32_t count = path->interval_count;
    for (int axis = 0; axis < 3; axis++) {
        const float first = frames[0][axis], last = frames[count][axis], way = travels ? last - first : 0;
        double sum = ((double)first + last) / 2;
        for (uint32_t i = 1; i < count; i++) sum += frames[i][axis];
        frames[0][axis] = (float)(sum / count) - way / 2;
        frames[1][axis] = frames[0][axis] + way;
    }
    path->interval_count = 1;
}

/* The first joint of the trunk that is off the ground, or SKEL_NONE. */
static int raised_joint(const root_search *search) {
    for (int i = 0; i < search->trunk_length; i++)
        if (!is_on_ground(search, i)) return search->trunk[i];
    return SKEL_NONE;
}

/* A layer has its say in root motion as it has in the hips, or in a root that is lower in the hierarchy still. */
static void note_root(builder *with, int joint) {
    if (raised_joint(with->roots) > joint) joint = raised_joint(with->roots);
    if (joint > with->graph->root_joint) with->graph->root_joint = joint;
}

bool skel_build_hips(builder *with, int32_t *out) {
    static const skel_body_part carried[] = {SKEL_BODY_LEFT_UPPER_LEG, SKEL_BODY_RIGHT_UPPER_LEG,
                                             SKEL_BODY_LEFT_UPPER_ARM};
    if (!with->roots && !(with->roots = find_trunk(with))) return false;
    *out = skel_asset_body_joint(with->asset, SKEL_BODY_HIPS);
    for (size_t i = 0; i < sizeof carried / sizeof *carried; i++)
        *out = common_ancestor(with->graph->skeleton, *out, skel_asset_body_joint(with->asset, carried[i]));
    if (*out == SKEL_NONE) *out = raised_joint(with->roots);
    if (*out == SKEL_NONE && with->roots->trunk_length) *out = with->roots->trunk[0];
    note_root(with, *out);
    return true;
}

static bool make_path(builder *with, const skel_clip *clip, unsigned parts, bool is_asked, bool wants_steady,
                      const root_path **out) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    const clip_origin_of origin = clip_origin(clip);
    if (!skel_build_spend(with, 4 * PROBES * ((int64_t)skeleton->joint_count + skeleton->tracks.count))) return false;
    const bool is_named = origin.clip->notes.root_joint && skel_clip_fits(origin.clip, skeleton);
    int joint = is_named ? (int)origin.clip->notes.root_joint - 1 : find_root(with, clip, parts, is_asked);
    const bool travels = joint != SKEL_NONE;
    if (!travels) joint = find_stray(with, clip);
    const bool has_way = joint != SKEL_NONE;
    if (!has_way && !(wants_steady && with->roots->trunk_length)) return true;

    root_path *path = BUILD_NEW(with, root_path, 1);
    if (!path) return false;
    path->joint = has_way ? joint : with->roots->trunk[0];
    path->interval_count =
        has_way ? (uint32_t)held_up_to(clip->duration * FRAMES_PER_SECOND + 0.5f, MOST_INTERVALS) : 1;
    if (!path->interval_count) path->interval_count = 1;
    float(*frames)[4] = skel_build_allocate(with, path->interval_count + 2, sizeof *frames);
    if (!frames || !skel_build_spend(with, path->interval_count * (path->joint + 64 + (int64_t)skeleton->tracks.count)))
        return false;
    const root_choice choice = choose(with, clip, path->joint, !has_way ? 0 : travels ? parts : SKEL_ROOT_GROUND);
    sample_frames(with, clip, &choice, path, frames);
    if ((wants_steady || !travels || is_straight(path, frames)) && !path->turns) straighten(path, frames, travels);

    memcpy(frames[path->interval_count + 1], frames[path->interval_count], sizeof *frames);
    glm_vec3_sub(frames[path->interval_count], frames[0], path->lap);
    for (int i = 0; wants_steady && !path->turns && i < 2; i++)
        path->lap[2 * i] += treadmill_of(clip)[i] * clip->duration;
    note_root(with, has_way ? joint : 0);
    path->frames = (const float(*)[4])frames;
    *out = path;
    return true;
}

bool skel_build_path(builder *with, const skel_clip *clip, unsigned parts, bool wants_steady, const root_path **out) {
    *out = NULL;
    if (!parts) parts = clip_origin(clip).clip->notes.root_parts;
    if (parts & SKEL_ROOT_NOTHING) return true;
    if (!with->roots && !(with->roots = find_trunk(with))) return false;
    for (const known_path *each = with->roots->known; each; each = each->next) {
        if (!skel_build_spend(with, 1)) return false;
        if (each->clip != clip || each->parts != parts || each->wants_steady != wants_steady) continue;
        *out = each->path;
        return true;
    }
    known_path *added = BUILD_NEW(with, known_path, 1);
    if (!added || !make_path(with, clip, parts ? parts : SKEL_ROOT_GROUND, parts != 0, wants_steady, out)) return false;
    *added = (known_path){clip, parts, wants_steady, *out, with->roots->known};
    with->roots->known = added;
    return true;
}
