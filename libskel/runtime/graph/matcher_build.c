/* Lists what a node of motion matching searches, and gets the search data of that. */
#include "asset/checksum.h"
#include "graph/matcher.h"

enum { MOST_MATCHED_CLIPS = 1 << 12 };

/* It is part of each key, so data that was measured by other rules is made again. */
enum { MEASURING_RULES = 1 };

static bool find_tags(builder *with, skel_matcher *self, const skel_graph_node *plan, uint32_t *out) {
    for (int i = 0; i < plan->tag_count; i++) {
        int32_t parameter;
        uint32_t bit = 0;
        if (!skel_build_parameter(with, plan->tags[i], false, &parameter)) return false;
        while (bit < self->tag_count && self->tag_parameters[bit] != parameter) bit++;
        if (bit == MOST_TAGS) return skel_build_fail(with, "there are more than %d tags", MOST_TAGS);
        self->tag_parameters[bit] = parameter;
        self->tag_count += bit == self->tag_count;
        *out |= 1u << bit;
    }
    return true;
}

static bool add_source(builder *with, skel_matcher *self, const skel_graph_node *plan, bool is_copy) {
    if (plan->kind != SKEL_GRAPH_CLIP || !plan->clip) return skel_build_fail(with, "motion matching takes only clips");
    if (plan->repeat == SKEL_REPEAT_PING_PONG || plan->root || plan->speed.parameter ||
        (plan->speed.value != 0 && plan->speed.value != 1))
        return skel_build_fail(with, "motion matching chooses the speed and the root motion of \"%s\"", plan->clip);
    match_source *added = &self->sources[self->source_count++];
    uint32_t tags = 0;
    with->is_mirrored ^= plan->is_mirrored != is_copy;
    const bool is_built = skel_build_clip(with, plan->clip, SKEL_ROOT_NOTHING, false, &added->clip);
    with->is_mirrored ^= plan->is_mirrored != is_copy;
    if (!is_built || !find_tags(with, self, plan, &tags) || !skel_build_spend(with, self->set_count)) return false;
    if (added->clip.is_additive) return skel_build_fail(with, "motion matching cannot be additive");

    while (added->set < self->set_count && self->sets[added->set].tags != tags) added->set++;
    self->sets[added->set].tags = tags;
    self->set_count += added->set == self->set_count;
    const skel_clip *clip = added->clip.clip;
    const float intervals = held_up_to(clip->duration * MATCH_FRAMES_PER_SECOND + 0.5f, MOST_MATCH_FRAMES);
    added->path = (root_path){self->hips.joint, intervals < 1 ? 1 : (uint32_t)intervals, .turns = true};
    added->clip.path = &added->path;
    added->may_loop = plan->repeat == SKEL_REPEAT_LOOP;
    for (int i = 0; i < 2; i++) added->treadmill[i] = fabsf(treadmill_of(clip)[i]) < 1e6f ? treadmill_of(clip)[i] : 0;
    added->first_frame = self->frame_count;
    self->frame_count += frames_in(added);
    return self->frame_count <= MOST_MATCH_FRAMES ||
           skel_fail(with->error, SKEL_ERROR_LIMIT, with->path, "%s: there are more than %d frames to search",
                     with->place, MOST_MATCH_FRAMES);
}

static bool add_sources(builder *with, skel_matcher *self, const skel_graph_node *plan) {
    if (plan->child_count < 1 || plan->child_count > MOST_MATCHED_CLIPS)
        return skel_build_fail(with, "motion matching needs 1 to %d clips, and has %d", MOST_MATCHED_CLIPS,
                               plan->child_count);
    const int copies = plan->matching.has_mirrored_copies ? 2 : 1;
    if (!(self->sources = BUILD_NEW(with, match_source, copies * plan->child_count)) ||
        !(self->sets = BUILD_NEW(with, match_set, plan->child_count + 1)))
        return false;
    for (int i = 0; i < copies * plan->child_count; i++)
        if (!add_source(with, self, &plan->children[i / copies], i % copies)) return false;
    return true;
}

/* In the clip with most contacts, in which every foot should have one. */
static bool find_feet(builder *with, skel_matcher *self) {
    const skel_clip *gait = self->sources->clip.clip;
    for (const match_source *each = self->sources; each < self->sources + self->source_count; each++)
        if (marks_of(each->clip.clip, SKEL_MARK_CONTACT).count > marks_of(gait, SKEL_MARK_CONTACT).count)
            gait = each->clip.clip;
    return (self->foot_count = skel_build_feet(with, gait, self->hips.joint, self->feet)) != SKEL_NONE;
}

static bool choose_features(builder *with, skel_matcher *self, const skel_matching *plan) {
    if (plan->joint_count < 0 || plan->joint_count > MOST_MATCHED_JOINTS)
        return skel_build_fail(with, "up to %d joints can be matched, and not %d", MOST_MATCHED_JOINTS,
                               plan->joint_count);
    for (; self->joint_count < (uint32_t)plan->joint_count; self->joint_count++)
        if (!skel_build_joint(with, plan->joints[self->joint_count], &self->joints[self->joint_count])) return false;
    if (!find_feet(with, self)) return false;
    for (int i = 0; !plan->joint_count && i < self->foot_count && i < MOST_MATCHED_JOINTS; i++)
        self->joints[self->joint_count++] = self->feet[i];
    self->feature_count = FEATURE_JOINTS + FEATURES_PER_JOINT * self->joint_count;

    const float weights[] = {plan->path_weight, plan->facing_weight, plan->pose_weight};
    for (int i = 0; i < 3; i++) {
        if (!(weights[i] >= 0 && weights[i] <= 100))
            return skel_build_fail(with, "a weight is from 0 to 100, and cannot be %g", weights[i]);
        self->weights[i] = weights[i] == 0 ? 1 : weights[i];
    }
    return true;
}

/* The hips are left over where they rest. A capture's rest pose may be anywhere, and its own are left over the origin.
 */
static root_choice resting_hips(builder *with, int joint) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    root_choice choice = skel_root_choose(skeleton, joint, SKEL_ROOT_GROUND | SKEL_ROOT_YAW, with->poses[0]);
    const skel_matrix at_rest = skel_pose_world_from_node(with->poses[0], skeleton, joint, NULL);
    const bool is_near = hypotf(at_rest.rows[0][3], at_rest.rows[2][3]) <= fabsf(at_rest.rows[1][3]);
    for (int i = 0; is_near && i < 3; i++) choice.home[i] = at_rest.rows[i][3];
    return choice;
}

static uint64_t key_of(const skel_matcher *self) {
    uint64_t key = hash_byte(HASH_START, MEASURING_RULES);
    key = hash_memory(key, self->joints, self->joint_count * sizeof *self->joints);
    key = hash_memory(key, self->weights, sizeof self->weights);
    for (const match_source *each = self->sources; each < self->sources + self->source_count; each++) {
        const skel_clip *clip = each->clip.clip;
        const uint32_t traits[] = {each->first_frame, frames_in(each), each->set, each->may_loop,
                                   image_of(clip) != NULL};
        key = hash_memory(hash_memory(key, traits, sizeof traits), skel_clip_name(clip), clip->name.count);
    }
    return key;
}

const skel_matcher *skel_matcher_build(builder *with, const skel_graph_node *plan) {
    skel_matcher *self = BUILD_NEW(with, skel_matcher, 1);
    int32_t hips;
    if (!self || !skel_build_hips(with, &hips)) return NULL;
    if (hips == SKEL_NONE) return skel_build_fail(with, "the model has no joints"), NULL;
    self->asset = with->asset;
    self->hips = resting_hips(with, hips);
    if (!add_sources(with, self, plan) || !choose_features(with, self, &plan->matching)) return NULL;

    /* Further clips may have the names of the asset's own. */
    const uint64_t key = key_of(self);
    if (!with->options->clip_count && !skel_matcher_read(with, self, key)) return NULL;
    if (!self->stored && !skel_match_index(with, self, key)) return NULL;

    const skel_matcher **end = &with->graph->matchers;
    while (*end) end = (const skel_matcher **)&(*end)->next;
    return *end = self;
}
