/* Runs a kernel of two loops inside further ones, which spares a tile of small grids a downcall for each. */
#include "nest.h"

#if defined(__x86_64__)

/* GridKernel.java writes this after the nest. */
struct call {
    GRID_KERNEL((*kernel));
    int64_t rows, source_row, target_row, columns, source_column, target_column, cell;
    char constants[];
};

EXPORT SIMD NEST_KERNEL(weft_repeat) {
    (void)cell;
    const struct nest *nest = constants;
    const struct call *call = (const void *)((const char *)constants + table_at);
    int64_t turn[MOST_LOOPS] = {0};
    do {
        for (int64_t k = 0; k < nest->loops[0].turns; k++) {
            call->kernel(source, from + k * nest->loops[0].source, target, to + k * nest->loops[0].target,
                         call->constants, call->rows, call->source_row, call->target_row, call->columns,
                         call->source_column, call->target_column, call->cell);
        }
    } while (advance(nest, turn, &from, &to));
    return 0;
}

#endif
