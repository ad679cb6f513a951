/* Poses a player less often, or in fewer joints, and between two updates. */
#include "modifiers/layout.h"
#include "player/player.h"

/* A pose that returns to more detail takes so long to catch up with its clips. */
static const float return_seconds = 0.25f;

void skel_detail_review(skel_player *player) {
    detail_state *self = &player->detail;
    const uint64_t needed = larger(player->graph->leg_joints, player->modifiers ? player->modifiers->needed_joints : 0);
    const uint32_t all = player->skeleton->joint_count,
                   asked = self->asked.joint_count ? (uint32_t)larger((uint32_t)self->asked.joint_count, needed) : all;
    const uint32_t posed = asked < all && blocks_for(asked) * LANES < all ? blocks_for(asked) * LANES : all;
    if (posed > self->posed_joints) self->returning = (timer){0, return_seconds};
    self->posed_joints = posed;
    if (self->live_joints > posed || timer_is_done(self->returning)) self->live_joints = posed;
    self->is_plain = !self->ends && self->live_joints == all;
}

bool skel_player_set_detail(skel_player *player, const skel_detail *detail) {
    const skel_detail chosen = detail ? *detail : (skel_detail){0};
    assert(chosen.joint_count >= 0);
    if (chosen.pose_seconds > 0 && !player->detail.ends) return player_fail(player, NO_INTERPOLATION);
    player->detail.asked.pose_seconds = held_up_to(chosen.pose_seconds, LONGEST_FADE);
    player->detail.asked.joint_count = chosen.joint_count;
    skel_detail_review(player);

    /* A long interval is not waited out. */
    detail_state *self = &player->detail;
    const float longest = fmaxf(self->asked.pose_seconds, return_seconds);
    self->ahead = fminf(self->ahead, 2 * longest);
    if (self->ends && self->between.seconds - self->between.elapsed > longest) {
        skel_pose_blend(&self->ends[0], &self->ends[1], timer_fraction(self->between), &self->ends[1]);
        self->between = (timer){0};
    }
    return true;
}

/* Joints from `first`, which starts a block, up to `end`, without the tracks. */
static skel_pose joints_of(const skel_pose *pose, uint32_t first, uint32_t end) {
    return (skel_pose){.blocks = pose->blocks + first / LANES,
                       .tracks = pose->tracks,
                       .joint_count = end - first,
                       .plane_count = pose->plane_count};
}

/* Brings `kept` to the pose of `ahead` seconds from now, in the joints that are posed. Those that return cover, each
 * time, as much of what is left as a fade would. */
static void pose_joints(skel_player *player, workspace *work, float ahead, float seconds, skel_pose *kept) {
    detail_state *self = &player->detail;
    if (!self->has_history) {
        self->returning = (timer){0};
        skel_detail_review(player);
    }
    if (self->live_joints == kept->joint_count || !self->has_history) {
        skel_player_pose_ahead(player, work, ahead, seconds, kept);
        skel_player_modify(player, work, seconds, kept);
        return;
    }
    skel_pose fresh = work->poses[WORK_FRESH];
    fresh.joint_count = self->posed_joints;
    skel_player_pose_ahead(player, work, ahead, seconds, &fresh);
    skel_player_modify(player, work, seconds, &fresh);
    if (fresh.plane_count < kept->plane_count) extend_planes(&fresh, kept->plane_count);
    extend_planes(kept, fresh.plane_count);

    const float left = 1 - fade_weight(self->returning);
    self->returning = timer_after(self->returning, seconds);
    if (self->live_joints < self->posed_joints) {
        skel_pose held = joints_of(kept, self->live_joints, self->posed_joints),
                  wanted = joints_of(&fresh, self->live_joints, self->posed_joints);
        skel_pose_blend(&held, &wanted, left > 0 ? 1 - (1 - fade_weight(self->returning)) / left : 1, &wanted);
    }
    skel_pose posed = *kept;
    posed.joint_count = self->posed_joints;
    pose_copy_part(&fresh, &posed);
    skel_detail_review(player);
}

void skel_detail_show(skel_player *player, float seconds_ago) {
    const detail_state *self = &player->detail;
    const timer then = {self->between.elapsed - seconds_ago, self->between.seconds};
    if (timer_is_done(then))
        skel_pose_copy(&self->ends[1], &player->pose);
    else
        skel_pose_blend(&self->ends[0], &self->ends[1], timer_fraction(then), &player->pose);
}

/* The pose that is computed is the one that will be due at the end of the interval, so the character does not lag, and
 * each interval starts from what was last shown, so no change of rate makes it jump. Looking ahead cannot know how
 * parameters will change, and the next interval makes up for that, so it is at least half as long. */
void skel_detail_pose(skel_player *player, workspace *work, float seconds) {
    detail_state *self = &player->detail;
    if (!self->ends) {
        pose_joints(player, work, 0, seconds, &player->pose);
        return;
    }
    self->last_seconds = seconds = held_up_to(seconds, LONGEST_FADE);
    if (!self->has_history) {
        pose_joints(player, work, 0, seconds, &self->ends[1]);
        skel_pose_copy(&self->ends[1], &self->ends[0]);
        self->between = (timer){0};
        self->ahead = 0;
    } else if (!timer_is_done(self->between) && self->between.elapsed + seconds <= 1.001f * self->between.seconds) {
        self->between = timer_after(self->between, seconds);
    } else {
        const float interval = fmaxf(fmaxf(self->asked.pose_seconds, self->ahead / 2), seconds);
        self->ahead = interval - seconds;
        skel_pose_blend(&self->ends[0], &self->ends[1], timer_fraction(self->between), &self->ends[0]);
        pose_joints(player, work, self->ahead, interval, &self->ends[1]);
        self->between = (timer){seconds, interval};
    }
    skel_detail_show(player, 0);
}

bool skel_player_interpolate(skel_player *player, float fraction, skel_root_motion *back) {
    const detail_state *self = &player->detail;
    if (!self->ends) return player_fail(player, NO_INTERPOLATION);
    const float left = 1 - held_up_to(fraction, 1), *way = player->motion.translation;
    if (self->has_history) skel_detail_show(player, left * self->last_seconds);
    player->version++;

    const ground_frame now = {way[0], way[1], way[2], player->motion.yaw};
    ground_frame then = {0};
    ground_add(&then, now, 1 - left);
    const ground_frame move = ground_between(now, then);
    if (back) *back = (skel_root_motion){{(float)move.x, (float)move.y, (float)move.z}, (float)move.yaw};
    return true;
}
