#include "weft.h"

/* Whether this CPU runs the kernels. */
EXPORT GRID_KERNEL(weft_supported) {
    (void)source, (void)from, (void)target, (void)to, (void)rows, (void)source_row, (void)target_row;
    (void)constants, (void)columns, (void)source_column, (void)target_column, (void)cell;
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") != 0;
#else
    return 0;
#endif
}
