/* Runs the skel command as a user does: from a shell, in a folder that holds squares.dae and its texture. */
#ifndef SKEL_TEST_SHELL_H
#define SKEL_TEST_SHELL_H

#include "support/check.h"

/* The strings last until the next command. */
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

/* In `command`, $CHARACTER is the folder of the bundled character. */
outcome shell(const char *command);

/* The same for a command that must exit with `status`. */
#define expect_status(status, command) shell_expecting(status, command, __FILE__, __LINE__)
#define expect_success(command) expect_status(0, command)
outcome shell_expecting(int status, const char *command, const char *file, int line);

/* Each test gets a folder of its own. paint.tga is green above and blue below. */
#define shell_test(function) cmocka_unit_test_setup_teardown(function, set_up_shell, tear_down_shell)
int set_up_shell(void **state);
int tear_down_shell(void **state);

#endif
