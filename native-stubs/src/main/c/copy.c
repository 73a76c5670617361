/* Copies runs of a few cache lines, where a call for each run or a bounds check for each vector costs most. */
#include "weft.h"

#if defined(__x86_64__)

enum { VECTOR = 32 };

/* Cells of a cache line or more. Between its first and its last vector, the stores to a cell are aligned. */
EXPORT AVX2 GRID_KERNEL(weft_copy) {
    (void)constants;
    int64_t ahead = (1024 + cell - 1) / cell * source_column;
    for (int64_t row = 0; row < rows; row++) {
        const char *read = source + (from + row * source_row);
        char *written = target + (to + row * target_row);
        for (int64_t column = 0; column < columns; column++) {
            const char *in = read + column * source_column;
            char *out = written + column * target_column;
            store(out, load(in));
            int64_t at = VECTOR - (int64_t)((uintptr_t)out % VECTOR);
            for (; at + LINE <= cell; at += LINE) {
                prefetch(in, at + ahead);
                copy_line(out + at, in + at);
            }
            if (at + VECTOR < cell) {
                store(out + at, load(in + at));
            }
            store(out + cell - VECTOR, load(in + cell - VECTOR));
        }
    }
    return 0;
}

#endif
