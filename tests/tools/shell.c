#include "shell.h"

#include "support/folder.h"

#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reads all of `stream` into `*contents`, which grows as needed and is used again by the next command. */
static const char *read_all(FILE *stream, char **contents, size_t *capacity) {
    rewind(stream);
    bool empty = getdelim(contents, capacity, '\0', stream) < 0;
    fclose(stream);
    return empty ? "" : *contents;
}

outcome shell(const char *command) {
    static char *texts[2];
    static size_t capacities[2];
    FILE *out = tmpfile(), *err = tmpfile();
    assert_true(out && err);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", "PATH=\"$1:$PATH\"; eval \"$2\"", "sh", SKEL_FOLDER, command, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (outcome){.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                     .out = read_all(out, &texts[0], &capacities[0]),
                     .err = read_all(err, &texts[1], &capacities[1])};
}

outcome shell_expecting(int status, const char *command, const char *file, int line) {
    outcome result = shell(command);
    if (result.status != status) {
        print_error("`%s` exited with %d, not %d:\n%s", command, result.status, status, result.err);
        _fail(file, line);
    }
    return result;
}

/* Stored from the bottom row up, as TGA files usually are. */
static void write_texture(void) {
    enum { HEIGHT = 8 };
    const uint8_t header[18] = {[2] = 2, [12] = 1, [14] = HEIGHT, [16] = 24}, blue[3] = {255, 0, 0},
                  green[3] = {0, 255, 0};
    FILE *file = fopen("paint.tga", "wb");
    assert_non_null(file);
    fwrite(header, sizeof header, 1, file);
    for (int row = 0; row < HEIGHT; row++) fwrite(row < HEIGHT / 2 ? blue : green, 3, 1, file);
    fclose(file);
}

int set_up_shell(void **state) {
    char folder[PATH_MAX];
    if (enter_folder(state) != 0 || !getcwd(folder, sizeof folder)) return -1;
    setenv("SCRATCH", folder, true);
    setenv("DATA", DATA_FOLDER, true);
    setenv("CHARACTER", FIXTURES "/character", true);
    /* Otherwise a sanitizer's report would pass for the status of bad input. */
    /* .ci/sanitize has the reason for the second option. */
    setenv("ASAN_OPTIONS", "exitcode=99:intercept_tls_get_addr=0", true);
    setenv("UBSAN_OPTIONS", "exitcode=99", true);
    /* SDL would talk to the desktop of whoever runs the tests. */
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    write_texture();
    return shell("cp \"$DATA/squares.dae\" .").status;
}

int tear_down_shell(void **state) {
    return leave_folder(state);
}
