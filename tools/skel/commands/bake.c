/* skel bake: writes a .skel file. */
#include "base/text.h"
#include "options/options.h"
#include "output/depfile.h"
#include "output/output.h"
#include "scene/inputs.h"

typedef struct baked {
    const settings *chosen;
    const scene *subject;
} baked;

/* The dependency file is written while the output is still a draft, so that if either fails, both stay as they were. */
static bool write_baked(FILE *stream, const void *contents) {
    const settings *chosen = ((const baked *)contents)->chosen;
    const scene *subject = ((const baked *)contents)->subject;
    fwrite(skel_asset_bytes(subject->asset), 1, skel_asset_size(subject->asset), stream);
    return output_flush(stream, chosen->output) &&
           (!chosen->depfile || depfile_write(chosen->depfile, chosen->output, subject->files));
}

static void prepare(skel_import_options *import) {
    import->embed_images = import->optimize = true;
}

static bool run(const settings *chosen, scene *subject) {
    const skel_asset *asset = subject->asset;
    if (chosen->import.clips_only && !skel_asset_clip_count(asset))
        return report_error(subject->path, "there is no clip to write");
    if (chosen->is_folder && !output_is_ours(chosen->output, "SKEL\r\n")) return false;
    if (!output_write(chosen->output, write_baked, &(baked){chosen, subject})) return false;
    inputs_name_outsiders(subject, chosen);

    print_line(stdout, "%s: %zu bytes, %d joints", chosen->output, skel_asset_size(asset),
               skel_skeleton_joint_count(subject->skeleton));
    for (int i = 0; i < skel_asset_clip_count(asset); i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        print_line(stdout, "  %s: %.3g s, %zu bytes, error %.2g mm", skel_clip_name(clip), skel_clip_duration(clip),
                   skel_clip_size(clip), 1e3 * skel_clip_error(clip));
    }
    return true;
}

const command bake_command = {
    .name = "bake",
    .summary = "write a .skel file, which a game opens at once",
    .arguments = "FILE... -o OUT.skel",
    .help = "It prints each clip's size, and its error as measured against the source.\n"
            "With a folder for FILE and for OUT, it bakes every model there on all cores.\n\n"
            "Examples:\n"
            "  skel bake hero.dae walk.dae run.dae -o hero.skel\n"
            "  skel bake hero.json -o hero.skel\n"
            "  skel bake hero.skel dance.dae --clips-only -o dance.skel\n"
            "  skel bake take.dae --cut walk=0:1.2 --cut jump=1.5:2.4 --compact -o take.skel\n"
            "  skel bake models -o baked\n",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_BAKE,
    .output_extension = ".skel",
    .needs_output = true,
    .takes_folder = true,
    .prepare = prepare,
    .run = run,
};
