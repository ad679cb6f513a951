/* Races a graph against the same character by hand, alone and in a crowd. */
#include "cast.h"
#include "probes.h"
#include "race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CROWD_SIZE = 1000, FRAMES_ALONE = 256, CHECKED_FRAMES = 90 };

typedef struct contest {
    const settings *options;
    cast cast;
    int count; /* of characters */
    bool is_posed;
    int frames[MAX_SIDES];
    outcome outcomes[MAX_SIDES];

    skel_crowd *crowd;
    skel_player **players;
    skel_crowd_output palettes;
    int instance;

    contender peers[MAX_SIDES];
    actor *actors[MAX_SIDES];
} contest;

/* ---- libskel ---- */

static void steer(skel_player *player, int character, int frame) {
    float at[2];
    cast_position(character, frame, at);
    for (int i = 0; i < 2; i++) skel_player_set_parameter(player, i, at[i]);
}

static void collect(skel_player *player, outcome *sum) {
    const skel_root_motion motion = skel_player_root_motion(player);
    for (int i = 0; i < 3; i++) sum->travelled[i] += motion.translation[i];
    for (skel_passed_event passed; skel_player_next_event(player, &passed);) sum->event_count++;
}

static const skel_matrix *palette_of(const contest *of, skel_player *player) {
    return of->palettes.skin ? skel_player_palette(player, of->instance) : skel_player_matrices(player);
}

static void update_alone(contest *of, int frame) {
    skel_player *player = of->players[0];
    steer(player, 0, frame);
    if (of->is_posed) {
        skel_player_update(player, TICK_SECONDS);
        palette_of(of, player);
    } else {
        skel_player_advance(player, TICK_SECONDS);
    }
    collect(player, &of->outcomes[0]);
}

/* In ranges, as a job system would hand them out. */
static void update_crowd(contest *of, int frame) {
    enum { RANGE = 64 };
    for (int first = 0; first < of->count; first += RANGE) {
        const int end = first + RANGE < of->count ? first + RANGE : of->count;
        for (int i = first; i < end; i++) steer(of->players[i], i, frame);
        skel_crowd_update_players(of->crowd, of->players, first, end - first, TICK_SECONDS, &of->palettes, 1);
        for (int i = first; i < end; i++) collect(of->players[i], &of->outcomes[0]);
    }
}

static void create_players(contest *of) {
    const cast *shared = &of->cast;
    const peer_rig *data = &shared->source.data;
    const size_t stride = (size_t)peer_palette_size(data);
    of->crowd = checked(skel_crowd_create(skel_asset_skeleton(data->asset), NULL));
    of->palettes = (skel_crowd_output){data->instance.skin, NEW(skel_matrix, stride * (size_t)of->count), stride};
    while (data->instance.skin && skel_asset_instance(data->asset, of->instance).skin != data->instance.skin)
        of->instance++;
    of->players = NEW(skel_player *, of->count);
    for (int i = 0; i < of->count; i++) {
        skel_player *player = of->players[i] =
            checked(skel_player_create(data->asset, &(skel_player_options){.graph = shared->graph,
                                                                           .crowd = of->crowd,
                                                                           .modifiers = shared->modifiers,
                                                                           .is_unmodified = !shared->modifiers}));
        if (shared->modifiers) skel_player_set_surroundings(player, &on_slope, player);
        skel_player_set(player, "state", (float)(i % shared->state_count));
        steer(player, i, 0);
        skel_player_advance(player, cast_age(i));
    }
}

static void read_palette(void *context, int character, skel_matrix *out) {
    const contest *of = context;
    const size_t stride = of->palettes.stride;
    memcpy(out, of->count > 1 ? of->palettes.matrices + (size_t)character * stride : palette_of(of, of->players[0]),
           stride * sizeof *out);
}

/* ---- The peers ---- */

static void update_by_hand(contest *of, int side, int frame) {
    for (int i = 0; i < of->count; i++) {
        float at[2];
        peer_blend blend;
        cast_position(i, frame, at);
        actor_update(&of->cast, i, at, TICK_SECONDS, &of->actors[side][i], &blend, &of->outcomes[side]);
        of->options->features[side]->play_character(of->peers[side].player, i, &blend);
    }
}

static bool enter_peer(contest *of, int side) {
    const peer_features *features = of->options->features[side];
    const peer *each = &of->options->sides[side];
    if (!features || !features->play_character ||
        !(of->peers[side] = (contender){each, each->create(&of->cast.source.data)}).player)
        return false;
    features->prepare_characters(of->peers[side].player, of->cast.mask, of->cast.modifiers ? &of->cast.posture : NULL);
    of->actors[side] = NEW(actor, of->count);
    for (int i = 0; i < of->count; i++) {
        float at[2];
        cast_position(i, 0, at);
        of->actors[side][i] = actor_create(&of->cast, i);
        actor_update(&of->cast, i, at, cast_age(i), &of->actors[side][i], &(peer_blend){0}, &(outcome){0});
    }
    return true;
}

/* ---- The race ---- */

static void update(contest *of, int side) {
    const int frame = of->frames[side]++;
    if (side)
        update_by_hand(of, side, frame);
    else
        (of->count > 1 ? update_crowd : update_alone)(of, frame);
}

static double time_frames(void *context, int side, int pass) {
    (void)pass;
    contest *of = context;
    const int frames = of->count > 1 ? 1 : FRAMES_ALONE;
    const double start = now_ns();
    for (int i = 0; i < frames; i++) update(of, side);
    return (now_ns() - start) / (frames * of->count);
}

/* By hand, the heaviest clip's events are taken at once, which now and then repeats or skips one. Nor are feet locked
 * or hips eased, so a posture agrees only roughly. */
static void check_agreement(contest *of, int side, const char *model_name) {
    const outcome *ours = &of->outcomes[0], *theirs = &of->outcomes[side];
    const contender own = {&(const peer){.read_palette = read_palette}, of};
    double distance = output_distance(&of->cast.source.data, OUTPUT_PALETTE, of->count - 1, own, of->peers[side]);
    for (int i = 0; i < 3; i++) distance = fmax(distance, fabs(ours->travelled[i] - theirs->travelled[i]) / of->count);
    if (!(distance <= (of->cast.modifiers ? 6 : 1) * allowed_distance(&of->cast.source)) ||
        labs(ours->event_count - theirs->event_count) > ours->event_count / 50)
        FAIL("%s: character: %s is %.1f mm from libskel, and passed %ld events for %ld", model_name,
             of->peers[side].side->name, 1e3 * distance, theirs->event_count, ours->event_count);
}

static json_t *run_race(contest *of, const char *model_name) {
    race heat = {.entered = {true}, .passes_per_turn = 2, .run = time_frames, .context = of};
    const char *names[MAX_SIDES];
    for (int side = 0; side < of->options->side_count; side++) {
        names[side] = of->options->sides[side].name;
        if (side) heat.entered[side] = enter_peer(of, side);
        while (heat.entered[side] && of->frames[side] < CHECKED_FRAMES) update(of, side);
        if (side && heat.entered[side]) check_agreement(of, side, model_name);
    }
    double ns[MAX_SIDES];
    race_run(&heat, of->options->seconds, ns);
    return race_figures(&heat, names, ns);
}

static void run_contest(contest *of, const model *subject, json_t *findings) {
    create_players(of);
    json_t *figures = run_race(of, subject->name);
    if (of->count == 1 && !of->cast.modifiers) {
        double ns[MAX_SIDES];
        of->is_posed = false;
        race_run(&(race){.entered = {true}, .passes_per_turn = 2, .run = time_frames, .context = of},
                 of->options->seconds / 4, ns);
        json_object_set_new(figures, "ns_without_pose", json_real(ns[0]));
        json_object_set_new(figures, "player_bytes", json_integer((json_int_t)skel_player_size(of->players[0])));
    }
    static const char *const names[2][2] = {{"character", "character_crowd"}, {"character_ik", "character_ik_crowd"}};
    add_finding(findings, names[of->cast.modifiers != NULL][of->count > 1], subject, figures);

    for (int side = 1; side < MAX_SIDES; side++) {
        if (of->peers[side].player) of->peers[side].side->destroy(of->peers[side].player);
        free(of->actors[side]);
    }
    for (int i = 0; i < of->count; i++) skel_player_free(of->players[i]);
    free(of->players);
    free(of->palettes.matrices);
    skel_crowd_free(of->crowd);
}

void study_character(const settings *options, const model *subject, json_t *findings) {
    const int counts[] = {1, options->crowd ? options->crowd : CROWD_SIZE};
    for (int i = 0; i < 4; i++) {
        contest of = {.options = options, .count = counts[i % 2], .is_posed = true};
        if (cast_create(subject, of.count, &of.cast) && (i < 2 || cast_add_posture(&of.cast)))
            run_contest(&of, subject, findings);
        else if (i == 0)
            note("%s: it has no three gaits that start on the same foot", subject->name);
        cast_destroy(&of.cast);
    }
}
