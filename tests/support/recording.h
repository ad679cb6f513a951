/* Brings models and reference values to the runtime's tests on every platform.
 *
 * The importer is built only for the host. There, with SKEL_RECORDING set to a folder, a test saves each model that it
 * bakes as a .skel file. The same test, cross-built and run in that folder, opens those files instead. */
#ifndef TEST_RECORDING_H
#define TEST_RECORDING_H

#include "support/dae.h"

/* Imports `whole`, or the file at `path` if that is NULL. With `warnings`, the options' `warn` and `user` are not used,
 * and each warning is added to it as by collect_warning. `options`, `warnings` and `error` may be NULL. */
skel_asset *import_model(const char *path, const text *whole, const skel_import_options *options, text *warnings,
                         skel_error *error);

/* On the host this leaves the bytes alone. In a cross build it replaces them with those that the host had. */
void take_from_host(const char *name, void *bytes, size_t size);

#endif
