/* skel convert: writes glTF. */
#include "base/text.h"
#include "options/options.h"
#include "output/output.h"
#include "output/picture.h"
#include "scene/images.h"
#include "scene/inputs.h"
#include "scene/load.h"

#include <jansson.h>
#include <stdlib.h>

typedef struct image_codec {
    image_decoder decoder; /* first, since image_decode takes the same pointer */
    char *png;
} image_codec;

static bool encode_png(void *user, const skel_pixels *pixels, const void **bytes, size_t *size) {
    image_codec *codec = user;
    free(codec->png);
    FILE *stream = allocated(open_memstream(&codec->png, size));
    const bool is_written = picture_write_png(stream, pixels) && !ferror(stream);
    const bool is_closed = fclose(stream) == 0;
    *bytes = codec->png;
    return is_written && is_closed;
}

/* A .vrm file is a .glb with an avatar, which only a VRM model brings. */
static bool fits_its_name(const skel_gltf *file, const char *output) {
    enum { JSON_START = 20 }; /* after the headers of the file and of its first chunk */
    if (!has_extension(output, ".vrm")) return true;
    json_t *root =
        json_loadb((const char *)file->bytes + JSON_START, file->size - JSON_START, JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *extensions = json_object_get(root, "extensions");
    const bool is_avatar = json_object_get(extensions, "VRM") || json_object_get(extensions, "VRMC_vrm");
    json_decref(root);
    return is_avatar || report_error(output, "only a VRM avatar converts to .vrm; write a .glb instead");
}

static exit_status start(const settings *chosen) {
    if (chosen->is_folder && !output_is_ours(chosen->output, "\"generator\":\"libskel ")) return EXIT_BAD_INPUT;
    scene source;
    image_codec codec = {.decoder = {.subject = &source}};
    const skel_convert_options options = {.as_text = has_extension(chosen->output, ".gltf"),
                                          .decode = image_decode,
                                          .encode_png = encode_png,
                                          .user = &codec};
    skel_gltf *file = load_as_gltf(chosen, &options, &source);
    SDL_FreeSurface(codec.decoder.latest);
    free(codec.png);
    const bool is_allowed =
        !file || (fits_its_name(file, chosen->output) && inputs_are_spared(&source, chosen, chosen->output));
    const bool is_written = file && is_allowed && output_write_bytes(chosen->output, file->bytes, file->size);
    if (is_written) inputs_name_outsiders(&source, chosen);
    if (is_written)
        print_line(stdout, "%s: %zu bytes, largest error %.2g mm", chosen->output, file->size, 1e3 * file->error);
    skel_gltf_free(file);
    scene_close(&source);
    return is_written ? EXIT_DONE : is_allowed ? EXIT_BAD_INPUT : EXIT_USAGE;
}

const command convert_command = {
    .name = "convert",
    .summary = "write glTF 2.0, as a .glb, .gltf or .vrm file",
    .arguments = "FILE... -o OUT.glb",
    .help = "It reads its own output back, and prints the largest error of a node or vertex against the source.\n"
            "Whatever glTF cannot hold is a warning. With a folder for FILE and for OUT, it converts every\n"
            "model there to .glb on all cores.\n\n"
            "Examples:\n"
            "  skel convert hero.dae walk.dae run.dae -o hero.glb\n"
            "  skel convert take.dae --cut walk=0:1.2 --max-influences 4 -o take.gltf\n"
            "  skel convert avatar.vrm wave.vrma -o waving.vrm\n"
            "  skel convert models -o converted\n",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_CONVERT,
    .output_extension = ".glb",
    .other_extensions = {".gltf", ".vrm"},
    .needs_output = true,
    .takes_folder = true,
    .start = start,
};
