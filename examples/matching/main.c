/* A character that follows a scripted stick by motion matching, and then lunges to a mark. follower.json has no blend
 * space and no rule for when to walk, run or turn. To watch it:
 *
 *     skel view examples/matching/follower.json --set z=0.8@1 --set x=2.4@3 --set z=0@3 --set x=0@6 */
#include <skel/player.h>

#include <math.h>
#include <stdio.h>

/* Both sticks are in world space: the left gives a velocity in m/s, and the right a direction to face, or none. */
static const struct {
    const char *name;
    float x, z, face_x, face_z;
} script[] = {{"walk", 0, 0.8f, 0, 0},
              {"run", 2.4f, 0, 0, 0},
              {"turn back", -1, 0, 0, 0},
              {"sidestep", -0.6f, 0, 0, 1},
              {"stop", 0, 0, 0, 1}};

static void play(skel_player *player, const char *name, int frames) {
    for (int frame = 0; frame < frames; frame++) skel_player_update(player, 1.0f / 60);
    const skel_matrix *place = skel_player_place(player); /* a game draws the palette there */
    printf("%s: %s at x %.2f, z %.2f, facing %.0f degrees\n", name, skel_clip_name(skel_player_status(player, 0).clip),
           place->rows[0][3], place->rows[2][3], atan2f(place->rows[0][2], place->rows[2][2]) * 57.3f);
}

int main(int argc, char **argv) {
    skel_error error;
    skel_asset *hero = skel_asset_open(argc > 1 ? argv[1] : MODELS "/matching/follower.skel", NULL, &error);
    if (!hero) return fprintf(stderr, "%s\n", error.message), 1;
    skel_player *player = skel_player_create(hero, &(skel_player_options){.graph = skel_asset_graph(hero)});
    if (!player || !skel_player_set(player, "x", 0)) return puts("no graph with a stick"), 1;

    for (size_t i = 0; i < sizeof script / sizeof *script; i++) {
        skel_player_set(player, "x", script[i].x);
        skel_player_set(player, "z", script[i].z);
        skel_player_set(player, "face_x", script[i].face_x);
        skel_player_set(player, "face_z", script[i].face_z);
        play(player, script[i].name, 150);
    }

    skel_player_set(player, "to_x", 2);
    skel_player_set(player, "to_z", 3);
    skel_player_set(player, "lunge", 1);
    play(player, "lunge", 30);

    skel_player_free(player);
    skel_asset_free(hero);
}
