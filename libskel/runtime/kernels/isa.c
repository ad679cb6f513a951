/* Chooses among the builds of the kernels. */
#include "kernels/kernels.h"

#include <string.h>

typedef enum isa { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa;

#if defined(SKEL_X86_KERNELS)

_Atomic(const kernel_table *) skel_kernels_in_use;

static const kernel_table *widest_up_to(isa limit) {
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    if (limit >= ISA_AVX512 && avx512) return &skel_kernels_avx512;
    if (limit >= ISA_AVX2 && avx2) return &skel_kernels_avx2;
    return &skel_kernels_baseline;
}

const kernel_table *skel_kernels_first_use(void) {
    const kernel_table *chosen = NULL, *widest = widest_up_to(ISA_AVX512);
    return atomic_compare_exchange_strong(&skel_kernels_in_use, &chosen, widest) ? widest : chosen;
}

static void use_up_to(isa limit) {
    atomic_store(&skel_kernels_in_use, widest_up_to(limit));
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
