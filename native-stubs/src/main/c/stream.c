/* Copies with streaming stores, which spare the memory bus the reading of lines that are about to be overwritten. */
#include "weft.h"

#if defined(__x86_64__)

/* About what arrives from memory during one miss. */
enum { AHEAD = 2048 };

/* Cells that are adjacent in the target. A line that two of them share is put together first, and streamed too. */
INLINE void stream_adjacent(char *target, const char *source, int64_t cells, int64_t step, int64_t cell,
                            int64_t ahead) {
    char shared[2 * LINE];
    int64_t at = to_line(target);
    memcpy(target, source, (size_t)at);
    for (int64_t k = 1;; k++, source += step, target += cell) {
        for (; at + LINE <= cell; at += LINE) {
            prefetch(source, at + ahead);
            stream_line(target + at, source + at);
        }
        if (k == cells) {
            memcpy(target + at, source + at, (size_t)(cell - at));
            return;
        }
        if (at < cell) {
            prefetch(source, cell - 1 + ahead);
            copy_line(shared, source + cell - LINE);
            copy_line(shared + LINE, source + step);
            stream_line(target + at, shared + LINE - (cell - at));
            at += LINE;
        }
        at -= cell;
    }
}

/* Cells of a cache line or more. */
EXPORT SIMD GRID_KERNEL(weft_stream) {
    (void)constants;
    int64_t turns = (AHEAD + cell - 1) / cell;
    int64_t ahead = cell > 2 * AHEAD ? AHEAD : turns * source_column;
    for (int64_t row = 0; row < rows; row++) {
        const char *read = source + (from + row * source_row);
        char *written = target + (to + row * target_row);
        if (target_column == cell) {
            stream_adjacent(written, read, columns, source_column, cell, ahead);
            continue;
        }
        for (int64_t column = 0; column < columns; column++) {
            /* The ends of a cell may be parts of lines, which take ordinary stores. */
            int64_t later = (column + turns + 1) * target_column;
            if (((uintptr_t)written + (uintptr_t)later) % LINE != 0 || cell % LINE != 0) {
                prefetch(written, later);
                prefetch(written, later + cell - 1);
            }
            stream_run(written + column * target_column, read + column * source_column, cell, ahead);
        }
    }
    _mm_sfence();
    return 0;
}

/* Reads the gap after each element too, so the last one of a row is left to the scalar loop. */
INLINE void stream_alternate(char *target, const char *source, int64_t bytes, int width) {
    int64_t at = 0;
    for (; at < bytes && (uintptr_t)(target + at) % LINE != 0; at += width) {
        memcpy(target + at, source + 2 * at, (size_t)width);
    }
    for (int64_t end = at + (bytes - at - 1) / LINE * LINE; at < end; at += VECTOR) {
        __m256i low = load(source + 2 * at), high = load(source + 2 * at + VECTOR);
        __m256i picked = width == 4 ? (__m256i)_mm256_shuffle_ps((__m256)low, (__m256)high, 0x88)
                                    : _mm256_unpacklo_epi64(low, high);
        stream(target + at, _mm256_permute4x64_epi64(picked, 0xd8));
    }
    for (; at < bytes; at += width) {
        memcpy(target + at, source + 2 * at, (size_t)width);
    }
}

/* Every second element of 4 or 8 bytes, such as the real parts of complex numbers, into a dense row. */
EXPORT SIMD GRID_KERNEL(weft_stream_alternate) {
    (void)constants, (void)source_column, (void)target_column;
    for (int64_t row = 0; row < rows; row++) {
        const char *read = source + (from + row * source_row);
        char *written = target + (to + row * target_row);
        if (cell == 4) {
            stream_alternate(written, read, columns * 4, 4);
        } else {
            stream_alternate(written, read, columns * 8, 8);
        }
    }
    _mm_sfence();
    return 0;
}

#endif
