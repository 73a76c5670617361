#include "weft.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

/* Whether this CPU runs the kernels. */
EXPORT GRID_KERNEL(weft_supported) {
    (void)source, (void)from, (void)target, (void)to, (void)rows, (void)source_row, (void)target_row;
    (void)constants, (void)columns, (void)source_column, (void)target_column, (void)cell;
#if defined(__x86_64__)
    unsigned a, b, c, d;
    return __builtin_cpu_supports("avx2") && __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C) != 0;
#else
    return 0;
#endif
}
