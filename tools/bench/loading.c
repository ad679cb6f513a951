/* The `load` case: from files that the system has cached to something that can be played. */
#include "race.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define RUSAGE_UNIT 1
#else
#define RUSAGE_UNIT 1024
#endif

static bool takes_part(const settings *options, const model *subject, int side) {
    return options->cases[CASE_LOAD] && subject->path_count > 0 && options->sides[side].load;
}

/* The most resident memory of a child process that loads the model. */
static double peak_of_child(const peer *side, const model *subject) {
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO); /* the parent will report a failure when it meets it too */
        side->load(subject->paths, subject->path_count);
        _exit(EXIT_SUCCESS);
    }
    struct rusage usage;
    if (child < 0 || wait4(child, NULL, 0, &usage) < 0) FAIL("cannot run a child process: %s", strerror(errno));
    return (double)usage.ru_maxrss * RUSAGE_UNIT;
}

/* What one triangle needs is taken off, since it is mostly the pages of a library's code. */
void bench_load_memory(const settings *options, model *subject) {
    const model triangle = {.paths = (const char *[]){SOURCE_FOLDER "/tools/bench/triangle.dae"}, .path_count = 1};
    for (int i = 0; i < options->side_count; i++) {
        if (!takes_part(options, subject, i)) continue;
        const peer *side = &options->sides[i];
        double extra = peak_of_child(side, subject) - peak_of_child(side, &triangle);
        subject->results[CASE_LOAD].figures[FIGURE_PEAK_BYTES][i] = fmax(extra, 0);
    }
}

static double total_bytes(const model *subject) {
    double bytes = 0;
    for (int i = 0; i < subject->path_count; i++) {
        struct stat file;
        if (stat(subject->paths[i], &file) != 0) FAIL("%s: %s", subject->paths[i], strerror(errno));
        bytes += (double)file.st_size;
    }
    return bytes;
}

/* Negative if the side cannot load the model. */
static double count_triangles(const peer *side, const model *subject) {
    void *loaded = side->load(subject->paths, subject->path_count);
    if (!loaded) return -1;
    size_t count = side->count_triangles(loaded);
    side->unload(loaded);
    return (double)count;
}

static double processor_seconds(clockid_t of) {
    struct timespec now;
    clock_gettime(of, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* How many threads as busy as the caller's would do the work of a load. Other programs do not change that. */
static double count_threads(const peer *side, const model *subject) {
    const double own_before = processor_seconds(CLOCK_THREAD_CPUTIME_ID);
    const double all_before = processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    void *loaded = side->load(subject->paths, subject->path_count);
    const double all = processor_seconds(CLOCK_PROCESS_CPUTIME_ID) - all_before;
    const double own = processor_seconds(CLOCK_THREAD_CPUTIME_ID) - own_before;
    if (loaded) side->unload(loaded);
    return fmax(ceil(all / own - 0.05), 1);
}

typedef struct load_job {
    const settings *options;
    const model *subject;
    double bytes;
} load_job;

static double time_load(void *context, int side, int pass) {
    (void)pass;
    const load_job *job = context;
    const peer *loader = &job->options->sides[side];
    double start = now_ns();
    void *loaded = loader->load(job->subject->paths, job->subject->path_count);
    double ns = now_ns() - start;
    if (!loaded) FAIL("%s: %s no longer loads it", job->subject->name, loader->name);
    loader->unload(loaded);
    return ns / job->bytes;
}

void bench_loading(const settings *options, model *subject) {
    if (!takes_part(options, subject, 0)) return;
    load_job job = {options, subject, total_bytes(subject)};
    race contest = {.entered = {true}, .passes_per_turn = 1, .run = time_load, .context = &job};
    double expected = count_triangles(&options->sides[0], subject);
    if (expected < 0) exit(EXIT_FAILURE); /* libskel has said why */

    for (int side = 1; side < options->side_count; side++) {
        if (!takes_part(options, subject, side)) continue;
        const char *name = options->sides[side].name;
        double triangles = count_triangles(&options->sides[side], subject);
        contest.entered[side] = triangles >= 0;
        if (triangles < 0)
            note("%s: %s cannot load it", subject->name, name);
        else if (fabs(triangles - expected) > 0.01 * expected) /* loaders differ over triangles with no area */
            FAIL("%s: load: %s finds %.0f triangles, not %.0f", subject->name, name, triangles, expected);
    }
    result *row = &subject->results[CASE_LOAD];
    for (int side = 0; side < options->side_count; side++)
        if (contest.entered[side]) row->figures[FIGURE_THREADS][side] = count_threads(&options->sides[side], subject);
    race_run(&contest, options->seconds, row->figures[FIGURE_NS]);
}
