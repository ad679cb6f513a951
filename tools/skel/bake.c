/* skel bake: writes a .skel file. */
#include "options.h"
#include "output.h"
#include "text.h"

#include <string.h>

/* In the form that make and ninja share, which has no way to write a line break. */
static bool write_path(FILE *stream, const char *path) {
    if (strpbrk(path, "\r\n")) return report_error(path, "a dependency file cannot hold a path with a line break");
    for (; *path; path++) {
        if (strchr(" #$", *path)) fputc(*path == '$' ? '$' : '\\', stream);
        fputc(*path, stream);
    }
    return true;
}

typedef struct dependencies {
    const char *target;
    path_list files;
} dependencies;

static bool write_dependencies(FILE *stream, const void *contents) {
    const dependencies *rule = contents;
    bool written = write_path(stream, rule->target);
    fputc(':', stream);
    for (size_t i = 0; written && i < rule->files.count; i++) {
        fputs(" \\\n  ", stream);
        written = write_path(stream, rule->files.paths[i]);
    }
    fputc('\n', stream);
    return written;
}

static void prepare(skel_import_options *import) {
    import->embed_images = import->measure = true;
}

static bool run(const settings *chosen, scene *subject) {
    const skel_asset *asset = subject->asset;
    if (chosen->import.clips_only && !skel_asset_clip_count(asset))
        return report_error(subject->path, "there is no clip to write");
    if (!output_write_bytes(chosen->output, skel_asset_bytes(asset), skel_asset_size(asset))) return false;
    if (is_same_file(chosen->depfile, chosen->output))
        return report_error(chosen->depfile, "--depfile needs a file of its own");
    if (chosen->depfile &&
        !output_write(chosen->depfile, write_dependencies, &(dependencies){chosen->output, subject->files}))
        return false;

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
