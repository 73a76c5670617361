/*
 * Between float32 and float16 by the F16C instructions, which the Vector API lacks. Columns are adjacent on both sides,
 * and there are at least eight. The last vector of a row slides back over elements already done.
 */
#include "weft.h"

#if defined(__x86_64__)

enum { LANES = 8 };

#define CAST(name, convert)                                                                                            \
    EXPORT __attribute__((target("avx2,f16c"))) GRID_KERNEL(name) {                                                    \
        (void)constants, (void)cell;                                                                                   \
        for (int64_t row = 0; row < rows; row++) {                                                                     \
            for (int64_t next = 0; next < columns; next += LANES) {                                                    \
                int64_t column = min(next, columns - LANES);                                                           \
                const char *in = source + (from + row * source_row + column * source_column);                          \
                char *out = target + (to + row * target_row + column * target_column);                                 \
                convert;                                                                                               \
            }                                                                                                          \
        }                                                                                                              \
        return 0;                                                                                                      \
    }

CAST(weft_to_float16, _mm_storeu_si128((__m128i *)out, _mm256_cvtps_ph((__m256)load(in), _MM_FROUND_TO_NEAREST_INT)))
CAST(weft_from_float16, store(out, (__m256i)_mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)in))))

#endif
