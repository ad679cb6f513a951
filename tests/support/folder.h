/* Files on disk, for tests that run inside a temporary folder. */
#ifndef TEST_FOLDER_H
#define TEST_FOLDER_H

#include "support/dae.h"

#include <stdio.h>

/* For cmocka_unit_test_setup_teardown: they make an empty folder the current one, and remove it again. */
int enter_folder(void **state);
int leave_folder(void **state);
#define test_in_folder(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

/* `path` is UTF-8. On the host, writing makes the folders on the way to it. */
FILE *open_file(const char *path, bool to_write);

/* save_dae finishes the file. */
void save_bytes(const char *path, const void *bytes, size_t size);
void save_dae(const char *path, dae *file);

text read_file(const char *path);

#endif
