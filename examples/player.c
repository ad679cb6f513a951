/* The shortest way from a baked file to a walking character's palette. */
#include <skel/player.h>

#include <stdio.h>

int main(int argc, char **argv) {
    skel_error error;
    skel_asset *hero = skel_asset_open(argc > 1 ? argv[1] : "hero.skel", NULL, &error);
    if (!hero) return fprintf(stderr, "%s\n", error.message), 1;
    skel_player *player = skel_player_create(hero, NULL);
    if (!player || !skel_player_play(player, skel_asset_find_clip(hero, "walk_forward"), NULL))
        return puts("no walk"), 1;

    for (int frame = 1; frame <= 30; frame++) {
        skel_player_update(player, 1.0f / 60);
        const skel_matrix *palette = skel_player_palette(player, 1); /* for drawing the body */
        printf("frame %d: the hips have moved %.3f m\n", frame, palette[0].rows[2][3]);
    }

    skel_player_free(player);
    skel_asset_free(hero);
}
