/* Times 100 joints that swing against 8 spheres: 20 strands round a head that is shaken. The model plays no part. */
#include "race.h"

#include <skel/builder.h>
#include <skel/player.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STRANDS = 20, NODES = 6 /* of a strand; the last is only a tail */, SPHERES = 8, FRAMES = 256 };

typedef struct hair {
    skel_builder_node nodes[1 + STRANDS * NODES];
    char names[STRANDS * NODES][16];
    skel_spring_joint joints[STRANDS * NODES];
    skel_spring_plan springs[STRANDS];
    skel_collider_plan spheres[SPHERES];
    int all_spheres[SPHERES];
} hair;

static void plan_hair(hair *self) {
    self->nodes[0] = (skel_builder_node){"head", SKEL_NONE, {.translation = {0, 1.5f, 0}}};
    for (int i = 0; i < STRANDS * NODES; i++) {
        const int strand = i / NODES;
        const float angle = (float)strand * 0.314159f, out = i % NODES ? 0.01f : 0.1f;
        snprintf(self->names[i], sizeof self->names[i], "%d", i);
        self->nodes[i + 1] = (skel_builder_node){
            self->names[i], i % NODES ? i : 0, {.translation = {out * cosf(angle), -0.06f, out * sinf(angle)}}};
        self->joints[i] = (skel_spring_joint){self->names[i], 1, 0.4f, {0, -0.2f, 0}, .radius = 0.02f};
        self->springs[strand] =
            (skel_spring_plan){&self->joints[strand * NODES], NODES, .colliders = self->all_spheres, SPHERES};
    }
    for (int i = 0; i < SPHERES; i++) {
        const float angle = (float)i * 0.785398f;
        self->spheres[i] =
            (skel_collider_plan){"head", {0.06f * cosf(angle), -0.25f, 0.06f * sinf(angle)}, .radius = 0.05f};
        self->all_spheres[i] = i;
    }
}

static double time_frames(void *player, int side, int pass) {
    (void)side, (void)pass;
    skel_matrix place = skel_matrix_identity();
    const double start = now_ns();
    for (int frame = 0; frame < FRAMES; frame++) {
        place.rows[0][3] = 0.02f * (float)abs(frame % 32 - 16);
        skel_player_set_place(player, &place);
        skel_player_update(player, 1.0f / 60);
        skel_player_matrices(player);
    }
    return (now_ns() - start) / FRAMES;
}

void study_springs(const settings *options, const model *subject, json_t *findings) {
    hair *plan = NEW(hair, 1);
    plan_hair(plan);
    skel_asset *asset =
        checked(skel_build(&(skel_builder_model){.nodes = plan->nodes, 1 + STRANDS * NODES}, NULL, NULL));
    skel_modifiers *springs = checked(skel_modifiers_create(
        asset, &(skel_modifier_plan){.springs = plan->springs, STRANDS, plan->spheres, SPHERES}, NULL, NULL));
    skel_player *player = checked(skel_player_create(asset, &(skel_player_options){.modifiers = springs}));
    double ns[MAX_SIDES];
    race_run(&(race){.entered = {true}, .passes_per_turn = 2, .run = time_frames, .context = player}, options->seconds,
             ns);
    add_finding(findings, "springs", subject, json_pack("{sf}", "ns", ns[0]));
    skel_player_free(player);
    skel_modifiers_free(springs);
    skel_asset_free(asset);
    free(plan);
}
