#include "folder.h"

#include "output.h"
#include "text.h"

#include <errno.h>
#include <fts.h>
#include <sched.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* ---- Finding the models ---- */

static bool is_model(const FTSENT *entry, const char *left_out) {
    static const char *const extensions[] = {".dae", ".zae", ".gltf", ".glb", ".skel"};
    const char *dot = strrchr(entry->fts_name, '.');
    if (!dot || (entry->fts_info != FTS_F && entry->fts_info != FTS_SL) || (left_out && strcasecmp(dot, left_out) == 0))
        return false;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(dot, extensions[i]) == 0) return true;
    return false;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

path_list folder_models(const char *folder, const char *left_out) {
    path_list list = {0};
    bool is_readable = true;
    FTS *walk =
        allocated(fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            is_readable = report_error(entry->fts_path, "cannot read the folder: %s", strerror(entry->fts_errno));
        } else if (is_model(entry, left_out)) {
            path_list_add(&list, entry->fts_path);
        }
    }
    fts_close(walk);
    if (is_readable && !list.count) report_error(folder, "the folder has no models");
    if (!is_readable) path_list_free(&list);
    return list;
}

void path_list_add(path_list *list, const char *path) {
    list->paths = with_room(list->paths, list->count, sizeof *list->paths);
    list->paths[list->count++] = text_format("%s", path);
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->paths[i]);
    free(list->paths);
    *list = (path_list){0};
}

/* ---- Running ---- */

typedef struct job {
    const char *model;
    char *output;
    bool is_refused, prints_result;
    pid_t process;
    bool succeeded;
    FILE *printed; /* takes its standard output while it runs, if that is its result */
    json_t *result;
} job;

static char *output_for(const command *subcommand, const settings *chosen, const char *model) {
    const char *relative = model + strlen(chosen->model);
    relative += strspn(relative, "/");
    return text_format("%s/%.*s%s", chosen->output, (int)(strrchr(relative, '.') - relative), relative,
                       chosen->webp ? subcommand->other_extension : subcommand->output_extension);
}

static bool make_folders_for(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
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

static void start(job *next, const command *subcommand, settings own,
                  exit_status (*run)(const command *, const settings *)) {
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
    const bool succeeded = run(subcommand, &own) == EXIT_DONE && output_flush(stdout, "standard output");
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

static void run_jobs(job *jobs, size_t count, const command *subcommand, const settings *chosen,
                     exit_status (*run)(const command *, const settings *)) {
    int running = 0;
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].is_refused) continue;
        for (; running >= core_count(); running--) finish_one(jobs, i);
        start(&jobs[i], subcommand, *chosen, run);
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

exit_status folder_run(const command *subcommand, const settings *chosen,
                       exit_status (*run)(const command *, const settings *)) {
    /* A command does not take in what it writes, in case both folders are the same. */
    path_list models = folder_models(chosen->model, subcommand->output_extension);
    job *jobs = NEW(job, models.count);
    void *claimed = NULL;
    for (size_t i = 0; i < models.count; i++) {
        jobs[i] = (job){.model = models.paths[i],
                        .output = chosen->output ? output_for(subcommand, chosen, models.paths[i]) : NULL};
        jobs[i].is_refused = chosen->output && !claim_output(&jobs[i], &claimed);
    }
    run_jobs(jobs, models.count, subcommand, chosen, run);

    const exit_status status =
        models.count ? summarise(jobs, models.count, chosen->json ? stderr : stdout) : EXIT_BAD_INPUT;
    tdestroy(claimed, keep_job);
    for (size_t i = 0; i < models.count; i++) free(jobs[i].output);
    free(jobs);
    path_list_free(&models);
    return status;
}

json_t *folder_collect(const path_list *models, const settings *chosen,
                       exit_status (*run)(const command *, const settings *)) {
    job *jobs = NEW(job, models->count);
    for (size_t i = 0; i < models->count; i++) jobs[i] = (job){.model = models->paths[i], .prints_result = true};
    run_jobs(jobs, models->count, NULL, chosen, run);

    json_t *results = json_array();
    for (size_t i = 0; i < models->count; i++)
        json_array_append_new(results, jobs[i].result ? jobs[i].result : json_null());
    free(jobs);
    return results;
}
