#include "folder.h"

#include "base/text.h"
#include "options/options.h"
#include "output/output.h"
#include "scene/inputs.h"
#include "scene/models.h"

#include <errno.h>
#include <sched.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct job {
    const char *model;
    char *output;
    bool is_refused, prints_result;
    pid_t process;
    bool succeeded;
    FILE *printed; /* takes its standard output while it runs, if that is its result */
    json_t *result;
} job;

static char *output_for(const settings *chosen, const char *model) {
    const char *relative = model + strlen(chosen->model);
    relative += strspn(relative, "/");
    return text_format("%s/%.*s%s", chosen->output, (int)(strrchr(relative, '.') - relative), relative,
                       chosen->format ? chosen->subcommand->other_extensions[chosen->format - 1]
                                      : chosen->subcommand->output_extension);
}

static bool make_folders_for(char *path) {
    for (char *slash = path + 1; *slash; slash++) {
        if (*slash != '/') continue;
        *slash = '\0';
        const bool is_made = mkdir(path, 0777) == 0 || errno == EEXIST ||
                             report_error(path, "cannot make the folder: %s", strerror(errno));
        *slash = '/';
        if (!is_made) return false;
    }
    return true;
}

static int by_output(const void *a, const void *b) {
    return strcmp(((const job *)a)->output, ((const job *)b)->output);
}

static void keep_job(void *each) {
    (void)each;
}

/* "hero.dae" and "hero.glb" must not both become "hero.skel". */
static bool claim_output(job *next, void **claimed) {
    const job *owner = *(job **)allocated(tsearch(next, claimed, by_output));
    return owner == next ? make_folders_for(next->output)
                         : report_error(next->model, "its output %s is already that of %s", next->output, owner->model);
}

static void start(job *next, settings own, model_task *run) {
    next->printed = next->prints_result ? tmpfile() : NULL;
    if (next->prints_result && !next->printed) {
        report_error(next->model, "cannot make a temporary file: %s", strerror(errno));
        return;
    }
    fflush(NULL);
    next->process = fork();
    if (next->process < 0) report_error(next->model, "cannot start a process: %s", strerror(errno));
    if (next->process != 0) return;

    if (next->printed) dup2(fileno(next->printed), STDOUT_FILENO);
    /* Each file's messages come out together. */
    static char buffers[2][1 << 16];
    setvbuf(stdout, buffers[0], _IOFBF, sizeof buffers[0]);
    setvbuf(stderr, buffers[1], _IOFBF, sizeof buffers[1]);
    own.model = next->model;
    own.output = next->output;
    const bool succeeded = run(&own) == EXIT_DONE && output_flush(stdout, "standard output");
    fflush(NULL);
    _exit(succeeded ? EXIT_DONE : EXIT_BAD_INPUT);
}

/* Waits for one of the jobs before `end`. */
static void finish_one(job *jobs, size_t end) {
    int status = 0;
    const pid_t process = wait(&status);
    while (end-- > 0 && jobs[end].process != process) continue;
    if (end == SIZE_MAX) return;
    jobs[end].succeeded = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_DONE;
    if (WIFSIGNALED(status)) report_error(jobs[end].model, "stopped by the signal \"%s\"", strsignal(WTERMSIG(status)));
    if (!jobs[end].printed) return;
    rewind(jobs[end].printed);
    jobs[end].result = json_loadf(jobs[end].printed, 0, NULL);
    fclose(jobs[end].printed);
}

static int core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static void run_jobs(job *jobs, size_t count, const settings *chosen, model_task *run) {
    int running = 0;
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].is_refused) continue;
        for (; running >= core_count(); running--) finish_one(jobs, i);
        start(&jobs[i], *chosen, run);
        running += jobs[i].process > 0;
    }
    for (; running > 0; running--) finish_one(jobs, count);
}

static exit_status summarise(const job *jobs, size_t count, FILE *stream) {
    size_t failed = 0;
    for (size_t i = 0; i < count; i++) {
        print_line(stream, "%-6s  %s", jobs[i].succeeded ? "ok" : "FAILED", jobs[i].model);
        failed += !jobs[i].succeeded;
    }
    print_line(stream, "%zu done, %zu failed", count - failed, failed);
    return failed ? EXIT_BAD_INPUT : EXIT_DONE;
}

/* A command does not take in the format that it writes, in case both folders are the same. */
static path_list models_for(const settings *chosen) {
    path_list all = folder_models(chosen->model), taken = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *path = all.paths[i], *extension = chosen->subcommand->output_extension;
        if (!has_extension(path, extension))
            path_list_add(&taken, path);
        else if (!is_under(path, chosen->output))
            print_line(stderr, "%s: warning: skipped, since it is a %s file already", path, extension);
    }
    if (all.count && !taken.count)
        report_error(chosen->model, "the folder has no models to %s", chosen->subcommand->name);
    path_list_free(&all);
    return taken;
}

exit_status folder_run(const settings *chosen, model_task *run) {
    path_list models = models_for(chosen);
    /* The picture of one model can have the name of another's texture, and each job knows only its own. */
    const bool may_meet_textures = chosen->subcommand->option_groups & OPTIONS_FILM && is_folder(chosen->output);
    settings each = *chosen;
    each.run_inputs = may_meet_textures ? inputs_of_models(&models, chosen) : NULL;

    job *jobs = NEW(job, models.count);
    void *claimed = NULL;
    for (size_t i = 0; i < models.count; i++) {
        jobs[i] =
            (job){.model = models.paths[i], .output = chosen->output ? output_for(chosen, models.paths[i]) : NULL};
        jobs[i].is_refused = chosen->output && !claim_output(&jobs[i], &claimed);
    }
    run_jobs(jobs, models.count, &each, run);
    json_decref(each.run_inputs);

    const exit_status status =
        models.count ? summarise(jobs, models.count, chosen->json ? stderr : stdout) : EXIT_BAD_INPUT;
    tdestroy(claimed, keep_job);
    for (size_t i = 0; i < models.count; i++) free(jobs[i].output);
    free(jobs);
    path_list_free(&models);
    return status;
}

json_t *folder_collect(const path_list *models, const settings *chosen, model_task *run) {
    job *jobs = NEW(job, models->count);
    for (size_t i = 0; i < models->count; i++) jobs[i] = (job){.model = models->paths[i], .prints_result = true};
    run_jobs(jobs, models->count, chosen, run);

    json_t *results = json_array();
    for (size_t i = 0; i < models->count; i++)
        json_array_append_new(results, jobs[i].result ? jobs[i].result : json_null());
    free(jobs);
    return results;
}
