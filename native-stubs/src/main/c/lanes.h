/* What the kernels that compute have in common. */
#ifndef LANES_H
#define LANES_H

#include "weft.h"

#if defined(__x86_64__)

typedef int64_t longs __attribute__((vector_size(VECTOR)));
typedef uint64_t long_words __attribute__((vector_size(VECTOR)));
typedef double doubles __attribute__((vector_size(VECTOR)));

#if WIDE
#define SIMD_CALL(name) _mm512_##name
#else
#define SIMD_CALL(name) _mm256_##name
#endif

INLINE vector everywhere(const char *at, int width) {
    int32_t narrow;
    int64_t wide;
    if (width == 4) {
        memcpy(&narrow, at, 4);
        return (vector)((ints){0} + narrow);
    }
    memcpy(&wide, at, 8);
    return (vector)((longs){0} + wide);
}

#define CHOOSE(mask, chosen, otherwise) (((vector)(mask) & (vector)(chosen)) | (~(vector)(mask) & (vector)(otherwise)))

/* As Java's. The instruction gives its second operand for a tie or a NaN, so both orders keep a NaN and the sign of -0. */
#define MINIMUM_OF(suffix, a, b) (vector)((vector)SIMD_CALL(min_##suffix)(a, b) | (vector)SIMD_CALL(min_##suffix)(b, a))
#define MAXIMUM_OF(suffix, a, b) (vector)(-(__typeof__(a))MINIMUM_OF(suffix, -(a), -(b)))

#endif
#endif
