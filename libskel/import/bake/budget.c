/* Bounds how far an error in one joint can move anything, without skinning, and shares out the tolerance. */
#include "bake/dust.h"
#include "bake/lane.h"
#include "evaluate/stack.h"

static const float tolerance_per_size = 1e-4f;

/* A joint's rotation is held as if something hung from it at this share of the clip's size. A game may attach one. */
static const float least_reach = 0.1f;

/* The share of the tolerance that goes to morph weights, when a clip animates any. */
static const float morph_share = 0.1f;

/* Errors below this share of a value drown in the rounding of floats, so no budget is smaller. */
static const float float_noise = 5e-7f;

/* The most that a local transform does during a clip. */
typedef struct extent {
    float distance, scale, shear;
    float slant; /* shear times scale, which stays small when a scale nears zero and the shear grows without bound */
} extent;

static float stretch_of(extent most) {
    return most.scale + most.slant;
}

/* Unlike fmaxf, keeps a NaN, so that it is noticed. */
static float larger(float a, float b) {
    return a > b || a != a ? a : b;
}

/* Lengths are left squared. */
static void extend(extent *most, const skel_transform *transform) {
    const float *scale = transform->scale;
    most->distance = larger(most->distance, glm_vec3_norm2(in(transform->translation)));
    most->scale = larger(larger(most->scale, fabsf(scale[0])), larger(fabsf(scale[1]), fabsf(scale[2])));
    most->shear = larger(most->shear, glm_vec3_norm2(in(transform->shear)));
    vec3 slant;
    glm_vec3_mul(in(transform->shear), (vec3){scale[1], scale[2], scale[2]}, slant);
    most->slant = larger(most->slant, glm_vec3_norm2(slant));
}

float transform_stretch(const skel_transform *transform) {
    extent most = {0};
    extend(&most, transform);
    return stretch_of((extent){.scale = most.scale, .slant = sqrtf(most.slant)});
}

static extent extent_of(load *ld, motion *moving, const skel_transform *constant, const doc_clip *clip) {
    extent most = {0};
    extend(&most, constant);
    /* Turning changes no extent. */
    const bool can_grow = moving && motion_parts(moving) != PART_ROTATION;
    const break_list *breaks = can_grow ? motion_breaks(moving) : &(break_list){0};
    const bool is_straight = moving && motion_is_straight(moving);
    double last = clip->start;
    for (size_t i = 0; breaks->count && i <= breaks->count && last < clip->end; i++) {
        const break_point next = i < breaks->count ? breaks->items[i] : (break_point){clip->end, false};
        const double time = fminf(next.time, clip->end);
        if (time <= last) continue;
        const moment moments[] = {{(last + time) / 2, false}, {time, true}, {time, false}};
        for (int m = 0; m < 3; m++) {
            if ((m == 0 && is_straight) || (m == 1 && !next.jumps)) continue;
            const skel_transform transform = motion_at(moving, moments[m]);
            extend(&most, &transform);
        }
        last = time;
    }
    load_tick(ld, 20 * breaks->count);
    return (extent){sqrtf(most.distance), most.scale, sqrtf(most.shear), sqrtf(most.slant)};
}

static void find_motions(load *ld, const doc_clip *clip, lane_set *set) {
    const rig *joints = set->joints;
    const document *doc = joints->doc;
    playback play = playback_of(ld, doc, clip);
    for (size_t i = 0; i < lane_count(set); i++) {
        const bool is_joint = i < set->joint_count;
        const size_t source =
            is_joint ? joints->sources[set->lanes[i].index] : joints->tracks.items[i - set->joint_count].source;
        motion *moving = set->lanes[i].motion =
            is_joint ? motion_of_node(&play, source) : motion_of_track(&play, source);
        if (moving) {
            set->constants[i] = motion_at(moving, (moment){clip->start, false});
        } else if (is_joint) {
            set->constants[i] = rest_in_clip(doc, clip, source);
        } else {
            set->constants[i] = skel_transform_identity();
            set->constants[i].translation[0] = clip_track(doc, clip, source)->track.rest;
        }
        set->constants[i] = transform_without_dust(set->constants[i]);
        load_tick(ld, 100);
    }
}

static lane_set choose_lanes(load *ld, joint_finder *finder, size_t index, const doc_clip *clip) {
    const rig *joints = finder->joints;
    lane_set set = {.joints = joints, .joint_count = joints->joint_count};
    joint_list touched = {0};
    if (find_touched_joints(ld, finder, index, clip, &touched))
        set = (lane_set){joints, (uint32_t)touched.count, finder->subtrees, .places = finder->places};
    set.lanes = NEW(ld, lane, lane_count(&set));
    set.constants = NEW_RAW(ld, skel_transform, lane_count(&set));
    for (uint32_t i = 0; i < set.joint_count; i++) {
        const uint32_t joint = set.lanes[i].index = set.places ? touched.items[i] : i;
        const int32_t parent = joints->parents[joint];
        set.lanes[i].parent = parent == SKEL_NONE ? SKEL_NONE : lane_of_joint(&set, (uint32_t)parent);
    }
    for (uint32_t i = 0; i < joints->tracks.count; i++)
        set.lanes[set.joint_count + i] = (lane){.index = joints->joint_count + i, .parent = SKEL_NONE};
    return set;
}

/* What is known of each joint while budgets are worked out. */
typedef struct joint_bounds {
    extent most;
    float parent_scale, distance; /* in model space */
    float rest_scale, growth;     /* its own in model space, and how many times that the clip makes it at most */
    float reach;                  /* of its farthest vertex or descendant, in its own units */
    float weight, above, below;   /* its claim on the tolerance, and the heaviest chains of claims on either side */
} joint_bounds;

static void bound_joints(load *ld, const doc_clip *clip, const lane_set *set, joint_bounds *bounds) {
    const rig *joints = set->joints;
    float farthest = set->subtrees ? set->subtrees[joints->joint_count].reach : 0;
    for (uint32_t i = 0; i < set->joint_count; i++) {
        const lane *each = &set->lanes[i];
        const doc_node *node = &joints->doc->nodes.items[joints->sources[each->index]];
        const joint_bounds *parent = each->parent == SKEL_NONE ? NULL : &bounds[each->parent];
        joint_bounds *own = &bounds[i];
        own->most = extent_of(ld, each->motion, &set->constants[i], clip);
        own->parent_scale = parent ? parent->parent_scale * stretch_of(parent->most) : 1;
        own->distance = (parent ? parent->distance : 0) + own->parent_scale * own->most.distance;
        own->reach = set->subtrees ? set->subtrees[each->index].reach : joints->payloads[each->index].radius;
        if (!(own->distance + own->parent_scale * stretch_of(own->most) * (1 + own->reach) < LARGEST_LENGTH))
            load_fail(ld, SKEL_ERROR_DATA, clip->place,
                      "clip \"%s\" makes node \"%s\" too large or too far away for a float", clip->name, node->name);
        const float scale = own->parent_scale * stretch_of(own->most);
        own->rest_scale = (parent ? parent->rest_scale : 1) * transform_stretch(&node->rest);
        own->growth = scale / (own->rest_scale > 1e-9f ? own->rest_scale : 1);
        farthest = fmaxf(farthest, own->distance + scale * own->reach);
    }
    for (uint32_t i = set->joint_count; i-- > 0;) {
        /* A skin can walk away from the node that places it. */
        const payload *carried = &joints->payloads[set->lanes[i].index];
        bounds[i].reach = fmaxf(bounds[i].reach, fminf(carried->radius + carried->placing * farthest, LARGEST_LENGTH));
        if (set->lanes[i].parent == SKEL_NONE) continue;
        float *reach = &bounds[set->lanes[i].parent].reach;
        *reach = fmaxf(*reach,
                       fminf(bounds[i].most.distance + stretch_of(bounds[i].most) * bounds[i].reach, LARGEST_LENGTH));
    }
}

/* The most that the clip enlarges a joint that places skins, or else one that carries morphs; 0 if there is none. */
static float growth_of(const lane_set *set, const joint_bounds *bounds, bool of_placements) {
    float most = 0;
    for (uint32_t i = 0; i < set->joint_count; i++) {
        const uint32_t joint = set->lanes[i].index;
        const payload *carried = &set->joints->payloads[joint];
        if (of_placements ? carried->placing > 0 : set->subtrees ? set->subtrees[joint].morphs : carried->morphs)
            most = fmaxf(most, fmaxf(bounds[i].growth, 1));
    }
    return most;
}

static void set_levers(lane *of, const joint_bounds *own, float size) {
    const float arm = fmaxf(own->parent_scale * stretch_of(own->most) * own->reach, least_reach * size);
    of->matrix_lever = own->most.scale > 1e-9f ? arm / stretch_of(own->most) : 0;
    of->levers[STREAM_ROTATION] = 2 * arm; /* a quaternion moves by half the angle */
    of->levers[STREAM_TRANSLATION] = own->parent_scale;
    of->levers[STREAM_SCALE] = of->matrix_lever * (1 + own->most.shear);
    of->levers[STREAM_SHEAR] = arm;
}

/* A motion that is straight between its keys needs its budget only for narrow keys, and a constant one needs none. */
static float claim_of(const motion *moving) {
    return !moving || !motion_breaks(moving)->count ? 0 : motion_is_straight(moving) ? 0.5f : 1;
}

/* A curve needs frames in proportion to sqrt(lever / budget), so claims grow with the lever, but slowly. */
static void share_among_joints(lane_set *set, joint_bounds *bounds, float tolerance) {
    lane *lanes = set->lanes;
    for (uint32_t i = 0; i < set->joint_count; i++) {
        set_levers(&lanes[i], &bounds[i], set->size);
        bounds[i].weight = claim_of(lanes[i].motion) * sqrtf(lanes[i].levers[STREAM_ROTATION]);
        const int32_t parent = lanes[i].parent;
        bounds[i].above = parent == SKEL_NONE ? 0 : bounds[parent].above + bounds[parent].weight;
    }
    for (uint32_t i = set->joint_count; i-- > 0;) {
        const joint_bounds *own = &bounds[i];
        const int32_t parent = lanes[i].parent;
        if (parent != SKEL_NONE) bounds[parent].below = fmaxf(bounds[parent].below, own->weight + own->below);
        if (own->weight == 0) continue;
        lanes[i].noise = float_noise * (lanes[i].levers[STREAM_ROTATION] + own->parent_scale * own->most.distance);
        lanes[i].budget = fmaxf(tolerance * own->weight / (own->above + own->weight + own->below), lanes[i].noise);
    }
}

/* Returns whether a morph weight moves. */
static bool share_among_tracks(load *ld, const doc_clip *clip, float growth, lane_set *set) {
    const rig *joints = set->joints;
    bool morphs = false;
    for (size_t i = 0; i < joints->tracks.count; i++) {
        lane *track = &set->lanes[set->joint_count + i];
        if (!track->motion) continue;
        const float largest = extent_of(ld, track->motion, &set->constants[set->joint_count + i], clip).distance;
        const float gain = growth * joints->tracks.items[i].gain;
        if (!(largest * (1 + gain) < LARGEST_LENGTH))
            load_fail(ld, SKEL_ERROR_DATA, clip->place, "clip \"%s\" makes track \"%s\" too large for a float",
                      clip->name, joints->doc->tracks.items[joints->tracks.items[i].source].track.name);
        float allowed = tolerance_per_size * (largest > 0 ? largest : 1);
        if (gain > 0) allowed = fmaxf(fminf(allowed, morph_share * set->tolerance / gain), float_noise * largest);
        track->levers[STREAM_TRANSLATION] = gain > 0 ? gain : 1;
        track->budget = allowed * track->levers[STREAM_TRANSLATION];
        track->noise = float_noise * largest * track->levers[STREAM_TRANSLATION];
        morphs |= gain > 0;
    }
    return morphs;
}

lane_set lanes_of_clip(load *ld, joint_finder *finder, size_t index, const doc_clip *clip) {
    const rig *joints = finder->joints;
    lane_set set = choose_lanes(ld, finder, index, clip);
    find_motions(ld, clip, &set);
    set.size = size_of_clip(ld, &set);
    set.tolerance = ld->options.tolerance > 0 ? ld->options.tolerance : tolerance_per_size * set.size;

    joint_bounds *bounds = NEW(ld, joint_bounds, set.joint_count);
    bound_joints(ld, clip, &set, bounds);
    /* A placed vertex is P v, where v is the skinned one, so it errs by at most |P| |dv| + |dP v|. The joints' budgets
     * hold |dv| and |dP v| each to some e, and |P| is at most its stretch at rest times its growth in the clip. That
     * gives (stretch * growth + 1) e. A placement that follows no joint has dP = 0 and no growth, and unplaced
     * vertices err by e itself, which gives max(stretch, 1) e. So e is the tolerance over that factor. */
    const float placed_growth = growth_of(&set, bounds, true);
    set.magnification = placed_growth > 0 ? joints->placing * placed_growth + 1 : fmaxf(joints->placing, 1);
    const float growth = fmaxf(growth_of(&set, bounds, false), 1) * fmaxf(placed_growth, 1);
    const float joint_share = share_among_tracks(ld, clip, growth, &set) ? 1 - morph_share : 1;
    share_among_joints(&set, bounds, joint_share * set.tolerance / set.magnification);
    RELEASE(ld, bounds, set.joint_count);
    return set;
}

float morph_error(const lane_set *set) {
    const rig *joints = set->joints;
    float most = 0;
    for (size_t i = 0; i < joints->tracks.count; i++)
        if (joints->tracks.items[i].gain > 0) most = fmaxf(most, set->lanes[set->joint_count + i].spent);
    return most;
}

float chain_error(load *ld, const lane_set *set) {
    float *sums = NEW_RAW(ld, float, set->joint_count), most = 0;
    for (uint32_t i = 0; i < set->joint_count; i++) {
        sums[i] = set->lanes[i].spent + (set->lanes[i].parent == SKEL_NONE ? 0 : sums[set->lanes[i].parent]);
        most = fmaxf(most, sums[i]);
    }
    RELEASE(ld, sums, set->joint_count);
    return most;
}
