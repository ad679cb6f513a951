/* Chooses among the builds of the kernels. */
#include "kernels/kernels.h"

#include <string.h>

typedef enum isa { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa;

#if defined(SKEL_X86_KERNELS)

#include "kernels/processor.h"

#if !defined(_MSC_VER)
#include <stdatomic.h>
#endif

shared_table skel_kernels_in_use;

static const kernel_table *widest_up_to(isa limit) {
    const x86_level level = processor_level();
    if (limit >= ISA_AVX512 && level >= X86_AVX512) return &skel_kernels_avx512;
    if (limit >= ISA_AVX2 && level >= X86_AVX2) return &skel_kernels_avx2;
    return level >= X86_SSE41 ? &skel_kernels_baseline : &skel_kernels_sse2;
}

const kernel_table *skel_kernels_first_use(void) {
    const kernel_table *none = NULL, *widest = widest_up_to(ISA_AVX512);
#if defined(_MSC_VER)
    _InterlockedCompareExchangePointer((void *volatile *)&skel_kernels_in_use, (void *)widest, (void *)none);
#else
    atomic_compare_exchange_strong(&skel_kernels_in_use, &none, widest);
#endif
    return skel_kernels_in_use;
}

static void use_up_to(isa limit) {
    skel_kernels_in_use = widest_up_to(limit);
}

#else

static void use_up_to(isa limit) {
    (void)limit;
}

#endif

const char *skel_isa_name(void) {
    return kernels()->name;
}

bool skel_isa_select(const char *name) {
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    for (int i = ISA_COUNT - 1; i >= 0; i--) {
        if (name && strcmp(name, names[i]) != 0) continue;
        use_up_to((isa)i);
        return true;
    }
    return false;
}
