/*
 * Transposes with a side too short for a block of transpose.c, as between planes and pixels. The grid is that of a
 * transpose, and its long side has 32 bytes or more. The last step along a loop slides back over cells already moved.
 */
#include "zip.h"

#if defined(__x86_64__)

/* A power of two of planes into adjacent pixels. */
INLINE void interleave(const char *source, int64_t plane, char *target, int64_t pixels, int channels, int width) {
    const int64_t last = pixels * width - 2 * HALF;
    for (int64_t next = 0; next < last + 2 * HALF; next += 2 * HALF) {
        const int64_t at = min(next, last);
        __m256i lines[HALF];
        UNROLLED for (int k = 0; k < channels; k++) { lines[k] = load(source + k * plane + at); }
        zip(lines, channels, channels, width);
        /* The lower halves of all the vectors come first in memory, and then the upper ones. */
        UNROLLED for (int k = 0; k < channels; k += 2) {
            store(target + at * channels + k * HALF, _mm256_permute2x128_si256(lines[k], lines[k + 1], 0x20));
        }
        UNROLLED for (int k = 0; k < channels; k += 2) {
            store(target + (at + HALF) * channels + k * HALF, _mm256_permute2x128_si256(lines[k], lines[k + 1], 0x31));
        }
    }
}

/* The way back. */
INLINE void deinterleave(const char *source, char *target, int64_t plane, int64_t pixels, int channels, int width) {
    const int64_t last = pixels * width - 2 * HALF;
    for (int64_t next = 0; next < last + 2 * HALF; next += 2 * HALF) {
        const int64_t at = min(next, last);
        __m256i lines[HALF];
        UNROLLED for (int k = 0; k < channels; k++) {
            const char *low = source + at * channels + k * HALF;
            lines[k] = _mm256_loadu2_m128i((const __m128i *)(low + channels * HALF), (const __m128i *)low);
        }
        zip(lines, channels, HALF / width, width);
        UNROLLED for (int k = 0; k < channels; k++) { store(target + k * plane + at, lines[k]); }
    }
}

/* Pixels of 16 to 32 bytes, anywhere, each written as two halves that overlap. */
INLINE void interleave_halves(const char *source, int64_t plane, char *target, int64_t pixel, int64_t pixels,
                              int64_t channels, int width) {
    const int side = HALF / width;
    for (int64_t next = 0; next < pixels; next += 2 * side) {
        const int64_t at = min(next, pixels - 2 * side);
        for (int64_t done = 0; done < channels; done += side) {
            const int64_t first = min(done, channels - side);
            __m256i lines[HALF];
            UNROLLED for (int k = 0; k < side; k++) { lines[k] = load(source + (first + k) * plane + at * width); }
            zip(lines, side, side, width);
            UNROLLED for (int k = 0; k < side; k++) {
                char *low = target + (at + k) * pixel + first * width;
                _mm256_storeu2_m128i((__m128i *)(low + side * pixel), (__m128i *)low, lines[k]);
            }
        }
    }
}

/* Each call is compiled for its constants. */
#define WITH(count, width)                                                                                             \
    if (cell == (width) && rows == (count) && target_column == (count) * (width) && columns * (width) >= 2 * HALF) {   \
        interleave(source + from, source_row, target + to, columns, count, width);                                     \
        return 0;                                                                                                      \
    }                                                                                                                  \
    if (cell == (width) && columns == (count) && source_row == (count) * (width) && rows * (width) >= 2 * HALF) {      \
        deinterleave(source + from, target + to, target_column, rows, count, width);                                   \
        return 0;                                                                                                      \
    }

EXPORT SIMD GRID_KERNEL(weft_transpose_channels) {
    (void)constants, (void)source_column, (void)target_row;
    WITH(2, 1) WITH(4, 1) WITH(8, 1) WITH(16, 1) WITH(2, 2) WITH(4, 2) WITH(8, 2) WITH(2, 4) WITH(4, 4) WITH(2, 8)
    return 0;
}

#define WITH_WIDTH(width)                                                                                              \
    if (cell == (width)) {                                                                                             \
        interleave_halves(source + from, source_row, target + to, target_column, columns, rows, width);                \
    }

EXPORT SIMD GRID_KERNEL(weft_transpose_halves) {
    (void)constants, (void)source_column, (void)target_row;
    WITH_WIDTH(1) WITH_WIDTH(2) WITH_WIDTH(4) WITH_WIDTH(8)
    return 0;
}

#endif
