#include "load/base64.h"

bool base64_decode(byte_range text, unsigned char *out, size_t *size) {
    int32_t values[256];
    for (int i = 0; i < 256; i++) values[i] = -1;
    for (int i = 0; i < 64; i++) values[(unsigned char)base64_digits[i]] = i;
    while (text.size && text.bytes[text.size - 1] == '=') text.size--;

    unsigned char last[4] = {'A', 'A', 'A', 'A'};
    memcpy(last, text.bytes + text.size / 4 * 4, text.size % 4);
    for (size_t at = 0; at < text.size; at += 4) {
        const unsigned char *digits = at + 4 <= text.size ? text.bytes + at : last;
        const int32_t bits = values[digits[0]] * (1 << 18) | values[digits[1]] * (1 << 12) |
                             values[digits[2]] * (1 << 6) | values[digits[3]];
        if (bits < 0) {
            *size = at / 4 * 3;
            return false;
        }
        *out++ = (unsigned char)(bits >> 16);
        *out++ = (unsigned char)(bits >> 8);
        *out++ = (unsigned char)bits;
    }
    *size = text.size / 4 * 3 + text.size % 4 * 3 / 4;
    return true;
}
