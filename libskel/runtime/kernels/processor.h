/* Asks an x86-64 processor what it can run. The bits are those of CPUID and XCR0 in Intel's manual. */
#ifndef SKEL_KERNELS_PROCESSOR_H
#define SKEL_KERNELS_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef enum x86_level { X86_SSE2, X86_SSE41, X86_AVX2, X86_AVX512 } x86_level;

typedef struct cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

static inline cpuid_leaf read_leaf(uint32_t number) {
#if defined(_MSC_VER)
    int words[4];
    __cpuidex(words, (int)number, 0);
    return (cpuid_leaf){(uint32_t)words[0], (uint32_t)words[1], (uint32_t)words[2], (uint32_t)words[3]};
#else
    cpuid_leaf leaf;
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
#endif
}

/* The registers that the system saves when it switches threads. This faults without OSXSAVE. */
static inline uint32_t saved_registers(void) {
#if defined(_MSC_VER)
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
#endif
}

static inline bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* The upper two levels are x86-64-v3 and v4, all of which MSVC's /arch:AVX2 and /arch:AVX512 may use. */
static inline x86_level processor_level(void) {
    const uint32_t sse3 = 1u << 0, ssse3 = 1u << 9, fma3 = 1u << 12, sse41 = 1u << 19, sse42 = 1u << 20,
                   movbe = 1u << 22, popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28, f16c = 1u << 29;
    const uint32_t basic = read_leaf(1).ecx;
    if (!has_all(basic, sse3 | ssse3 | sse41)) return X86_SSE2;
    if (!has_all(basic, fma3 | sse42 | movbe | popcnt | osxsave | avx | f16c) || read_leaf(0).eax < 7) return X86_SSE41;

    const uint32_t bmi1 = 1u << 3, avx2 = 1u << 5, bmi2 = 1u << 8, lzcnt = 1u << 5, xmm_and_ymm = 0x06;
    const uint32_t extended = read_leaf(7).ebx, saved = saved_registers();
    if (!has_all(extended, bmi1 | avx2 | bmi2) || !has_all(read_leaf(0x80000001).ecx, lzcnt) ||
        !has_all(saved, xmm_and_ymm))
        return X86_SSE41;

    const uint32_t f = 1u << 16, dq = 1u << 17, cd = 1u << 28, bw = 1u << 30, vl = 1u << 31, masks_and_zmm = 0xe0;
    return has_all(extended, f | dq | cd | bw | vl) && has_all(saved, masks_and_zmm) ? X86_AVX512 : X86_AVX2;
}

#endif
