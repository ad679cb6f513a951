/* Bytes that a text file holds as base64. */
#ifndef SKEL_BASE64_H
#define SKEL_BASE64_H

#include "load/input.h"

static const char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* The room that base64_decode needs. */
static inline size_t base64_room(byte_range text) {
    return text.size / 4 * 3 + 3;
}

/* Writes the bytes, and how many they are. Returns false at a character that is no digit, with the bytes before it. */
bool base64_decode(byte_range text, unsigned char *out, size_t *size);

#endif
