/* The step that all transposes are made of. It stays within the halves of a vector, so each half does its own. */
#ifndef ZIP_H
#define ZIP_H

#include "weft.h"

#if defined(__x86_64__)

enum { HALF = 16 };

#if WIDE
#define UNPACK(bits) (upper ? _mm512_unpackhi_epi##bits(a, b) : _mm512_unpacklo_epi##bits(a, b))
#else
#define UNPACK(bits) (upper ? _mm256_unpackhi_epi##bits(a, b) : _mm256_unpacklo_epi##bits(a, b))
#endif

INLINE vector unpack(vector a, vector b, int upper, int width) {
    return width == 1 ? UNPACK(8) : width == 2 ? UNPACK(16) : width == 4 ? UNPACK(32) : UNPACK(64);
}

/* A vector whose lanes of 16 bytes lie so far apart in memory. */
INLINE vector load_lanes(const char *at, int64_t apart) {
#if WIDE
    vector lanes = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)at));
    UNROLLED for (int k = 1; k < 4; k++) {
        lanes = _mm512_mask_broadcast_i32x4(lanes, 0xf << 4 * k, _mm_loadu_si128((const __m128i *)(at + k * apart)));
    }
    return lanes;
#else
    return _mm256_loadu2_m128i((const __m128i *)(at + apart), (const __m128i *)at);
#endif
}

/* Reads the elements of `count` vectors as a matrix of so many rows, and transposes it. Both are powers of two. */
INLINE void zip(vector *lines, int count, int rows, int width) {
    UNROLLED for (int round = 0; round < __builtin_ctz((unsigned)rows); round++) {
        vector zipped[HALF];
        UNROLLED for (int k = 0; k < count; k++) {
            zipped[k] = unpack(lines[k / 2], lines[k / 2 + count / 2], k % 2, width);
        }
        UNROLLED for (int k = 0; k < count; k++) { lines[k] = zipped[k]; }
    }
}

#endif
#endif
