/* Turns ASCII FBX into the binary form, for the tests and the fuzzer. */
#ifndef TEST_FBX_BINARY_H
#define TEST_FBX_BINARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct fbx_form {
    int version;
    bool is_deflated, is_big_endian;
} fbx_form;

/* Takes any text. Embedded images stay as the text has them. The caller frees the result. */
uint8_t *fbx_to_binary(const char *text, size_t length, fbx_form form, size_t *size);

#endif
