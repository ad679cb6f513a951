/* Needs every library, and all that they link in turn. */
#include <skel/gl.h>
#include <skel/import.h>

#include <stdio.h>

int main(int argc, char **argv) {
    skel_error error;
    skel_asset *asset = skel_import(argv[argc - 1], NULL, &error);
    if (!asset) return fprintf(stderr, "%s\n", error.message), 1;
    printf("%d joints\n", skel_skeleton_joint_count(skel_asset_skeleton(asset)));
    skel_gl_renderer_free(NULL);
    skel_asset_free(asset);
}
