/* Finds the first index outside an axis. In Java the same loop would first have to be compiled. */
#include "weft.h"

#if defined(__x86_64__)

enum { BLOCK = 256 };

/*
 * An index is inside if neither `index + extent` nor `extent - 1 - index` is negative, so the signs of a block are or-ed.
 * An overflow can only raise a false alarm, which the scalar loop clears.
 */
INLINE int all_inside(const char *indices, int64_t extent, int width) {
    const int narrow = (int)min(extent, INT32_MAX);
    const __m256i size = width == 4 ? _mm256_set1_epi32(narrow) : _mm256_set1_epi64x(extent);
    const __m256i last = width == 4 ? _mm256_set1_epi32(narrow - 1) : _mm256_set1_epi64x(extent - 1);
    __m256i signs = _mm256_setzero_si256();
    UNROLLED for (int at = 0; at < BLOCK; at += 32) {
        __m256i index = load(indices + at);
        __m256i below = width == 4 ? _mm256_add_epi32(index, size) : _mm256_add_epi64(index, size);
        __m256i above = width == 4 ? _mm256_sub_epi32(last, index) : _mm256_sub_epi64(last, index);
        signs = _mm256_or_si256(signs, _mm256_or_si256(below, above));
    }
    return (width == 4 ? _mm256_movemask_ps((__m256)signs) : _mm256_movemask_pd((__m256d)signs)) == 0;
}

INLINE int64_t first_outside(const char *indices, int64_t k, int64_t end, int64_t extent, int width) {
    while (k + BLOCK / width <= end && all_inside(indices + k * width, extent, width)) {
        k += BLOCK / width;
    }
    while (k < end && index_of(indices, k, extent, width) < (uint64_t)extent) {
        k++;
    }
    return k;
}

/* Returns the position of that index, or `end` if there is none. */
EXPORT SIMD int64_t weft_first_outside(const char *indices, int64_t start, const void *unused, int64_t end,
                                       const void *also_unused, int64_t extent, int64_t width) {
    (void)unused, (void)also_unused;
    return width == 4 ? first_outside(indices, start, end, extent, 4) : first_outside(indices, start, end, extent, 8);
}

#endif
