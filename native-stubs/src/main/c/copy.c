/* Copies runs of a few cache lines, where a call for each run or a bounds check for each vector costs most. */
#include "weft.h"

#if defined(__x86_64__)

enum { AHEAD = 1024 };

/* Cells of one to two words. Each prefetches its place in the next row, which no hardware would guess. */
INLINE void short_cells(char *target, const char *source, int64_t cells, int64_t source_step, int64_t target_step,
                        int64_t cell, int64_t ahead, int word) {
    for (int64_t k = 0; k < cells; k++) {
        prefetch(source, k * source_step + ahead);
        copy_ends(target + k * target_step, source + k * source_step, cell, word);
    }
}

/* Cells of 16 to 64 bytes. */
EXPORT SIMD GRID_KERNEL(weft_copy_short) {
    (void)constants;
    /* Where the rows are neighbours in the source, as in a transpose, the next cache line is a few rows on. */
    int64_t ahead = source_row > 0 && source_row < LINE ? LINE + cell - 1 : source_row;
    for (int64_t row = 0; row < rows; row++) {
        const char *read = source + (from + row * source_row);
        char *written = target + (to + row * target_row);
        if (cell <= VECTOR) {
            short_cells(written, read, columns, source_column, target_column, cell, ahead, VECTOR / 2);
        } else {
            short_cells(written, read, columns, source_column, target_column, cell, ahead, VECTOR);
        }
    }
    return 0;
}

/* Cells of a cache line or more. Between its first and its last vector, the stores to a cell are aligned. */
EXPORT SIMD GRID_KERNEL(weft_copy) {
    (void)constants;
    const int64_t turns = (AHEAD + cell - 1) / cell;
    const int64_t ahead = cell > 4 * AHEAD ? AHEAD : turns * source_column;
    const int64_t written_ahead = cell > 4 * AHEAD ? AHEAD : turns * target_column;
    for (int64_t row = 0; row < rows; row++) {
        const char *read = source + (from + row * source_row);
        char *written = target + (to + row * target_row);
        for (int64_t column = 0; column < columns; column++) {
            const char *in = read + column * source_column;
            char *out = written + column * target_column;
            store(out, load(in));
            int64_t at = VECTOR - (int64_t)((uintptr_t)out % VECTOR);
            for (; at + LINE <= cell; at += LINE) {
                prefetch_near(in, at + ahead);
                prefetch_near(out, at + written_ahead);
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
