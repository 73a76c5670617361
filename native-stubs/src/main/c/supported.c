/* Asks the CPU itself, since __builtin_cpu_supports of GCC 12 reports no feature of a vendor that it does not know. */
#include "weft.h"

#if defined(__x86_64__)
#include <cpuid.h>

/* The bits of XCR0 for the registers that the system must save when it switches threads. */
enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };

static int has(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/*
 * The widest kernels that this CPU runs, or 0. Those of 512 bits permute bytes, which leaves out the early CPUs that slow
 * down for such vectors.
 */
EXPORT int64_t weft_vector_bits(void) {
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has(c, bit_OSXSAVE | bit_AVX | bit_F16C)) {
        return 0;
    }
    /* Volatile, so that it stays behind the check: without OSXSAVE this instruction traps. */
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has(saved, YMM_STATE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has(b, bit_AVX2)) {
        return 0;
    }
    return has(saved, ZMM_STATE) && has(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) &&
                   has(c, bit_AVX512VBMI)
               ? 512
               : 256;
}
#endif
