/*
 * Transposes by the unpack instructions. Columns are adjacent in the source and rows in the target, and a cell is an
 * element of 1, 2, 4 or 8 bytes. A block is 32 bytes of rows by 16 bytes of columns, and the grid holds at least one.
 * The last block along a loop slides back over cells already moved.
 */
#include "zip.h"

#if defined(__x86_64__)

enum { BUFFERED_BYTES = 1024 };

/* Unpacks stay within halves of a vector, so the loads put two squares side by side, and no lane has to cross. */
INLINE void block(const char *source, int64_t source_row, char *target, int64_t target_column, int width) {
    const int side = HALF / width;
    vector lines[HALF];
    UNROLLED for (int k = 0; k < side; k++) { lines[k] = load_lanes(source + k * source_row, side * source_row); }
    zip(lines, side, side, width);
    UNROLLED for (int k = 0; k < side; k++) { store(target + k * target_column, lines[k]); }
}

enum reading { CACHED, PREFETCHED, BUFFERED };

/* `blocks` blocks, one below the other, all along the columns. */
INLINE void strip(const char *source, int64_t source_row, char *target, int64_t target_column, int64_t columns,
                  int blocks, int prefetches, int width) {
    const int side = HALF / width, height = VECTOR / width;
    for (int64_t next = 0; next < columns; next += side) {
        int64_t column = min(next, columns - side);
        if (prefetches) {
            /* Four blocks span a cache line, so each asks for a quarter of the next strip's rows. */
            UNROLLED for (int k = 0; k < height / 4; k++) {
                prefetch(source, (height + next / side % 4 * height / 4 + k) * source_row + (next * width & -LINE));
            }
            UNROLLED for (int k = 0; k < side; k++) { prefetch(target, (column + k) * target_column + 2 * LINE - 1); }
        }
        UNROLLED for (int k = 0; k < blocks; k++) {
            block(source + (height * k * source_row + column * width), source_row,
                  target + (column * target_column + VECTOR * k), target_column, width);
        }
    }
}

/* Rows a power of two apart share a cache set, and evict each other half read. So read four at a time, line by line. */
INLINE void buffered_strip(const char *source, int64_t source_row, char *target, int64_t target_column,
                           int64_t columns, int width) {
    enum { PITCH = BUFFERED_BYTES + LINE };
    _Alignas(LINE) char buffer[VECTOR * PITCH];
    for (int64_t done = 0, total = columns * width; done < total;) {
        int64_t bytes = total - done <= BUFFERED_BYTES + LINE ? total - done : BUFFERED_BYTES;
        for (int first = 0; first < VECTOR / width; first += 4) {
            for (int64_t next = 0; next < bytes; next += LINE) {
                int64_t at = min(next, bytes - LINE);
                UNROLLED for (int row = first; row < first + 4; row++) {
                    copy_line(buffer + row * PITCH + at, source + (row * source_row + done + at));
                }
            }
        }
        strip(buffer, PITCH, target + done / width * target_column, target_column, bytes / width, 1, 0, width);
        done += bytes;
    }
}

INLINE void transpose(const char *source, int64_t source_row, char *target, int64_t target_column, int64_t rows,
                      int64_t columns, enum reading reading, int width) {
    const int height = VECTOR / width;
    int64_t next = 0;
    /* Each strip prefetches the one below it, which leaves the first. */
    for (int64_t at = 0; reading == PREFETCHED && at < columns * width; at += LINE) {
        for (int row = 0; row < height; row++) {
            prefetch(source, row * source_row + at);
        }
    }
    /* Two blocks fill the target's cache lines at one visit. */
    for (; !WIDE && reading == CACHED && next + 2 * height <= rows; next += 2 * height) {
        strip(source + next * source_row, source_row, target + next * width, target_column, columns, 2, 0, width);
    }
    for (; next < rows; next += height) {
        int64_t row = min(next, rows - height);
        if (reading == BUFFERED && columns * width >= LINE) {
            buffered_strip(source + row * source_row, source_row, target + row * width, target_column, columns, width);
        } else if (reading == PREFETCHED && row + height < rows) {
            strip(source + row * source_row, source_row, target + row * width, target_column, columns, 1, 1, width);
        } else {
            strip(source + row * source_row, source_row, target + row * width, target_column, columns, 1, 0, width);
        }
    }
}

#define WITH_WIDTH(width, reading)                                                                                     \
    case width:                                                                                                        \
        transpose(source + from, source_row, target + to, target_column, rows, columns, reading, width);               \
        return 0

#define TRANSPOSE(name, reading)                                                                                       \
    EXPORT SIMD GRID_KERNEL(SIZED(name)) {                                                                             \
        (void)constants, (void)source_column, (void)target_row;                                                        \
        switch (cell) {                                                                                                \
            WITH_WIDTH(1, reading);                                                                                    \
            WITH_WIDTH(2, reading);                                                                                    \
            WITH_WIDTH(4, reading);                                                                                    \
            WITH_WIDTH(8, reading);                                                                                    \
        }                                                                                                              \
        return 0;                                                                                                      \
    }

TRANSPOSE(weft_transpose_cached, CACHED)
TRANSPOSE(weft_transpose_prefetched, PREFETCHED)
TRANSPOSE(weft_transpose_buffered, BUFFERED)

#endif
