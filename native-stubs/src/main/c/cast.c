/*
 * Casts from floats, by the F16C and pack instructions. Columns are adjacent on both sides,
 * and there are at least sixteen. The last vector of a row slides back over elements already done.
 */
#include "weft.h"

#if defined(__x86_64__)

enum { LANES = 16 };

INLINE void float32_to_float16(const char *in, char *out) {
    __m128i low = _mm256_cvtps_ph((__m256)load(in), _MM_FROUND_TO_NEAREST_INT);
    store(out, _mm256_set_m128i(_mm256_cvtps_ph((__m256)load(in + 32), _MM_FROUND_TO_NEAREST_INT), low));
}

INLINE void float16_to_float32(const char *in, char *out) {
    store(out, (__m256i)_mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)in)));
    store(out + 32, (__m256i)_mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(in + 16))));
}

/* Rounds to nearest even, and keeps a NaN one by its quiet bit. */
INLINE __m256i bfloat16_in_ints(__m256i bits) {
    __m256i odd = _mm256_and_si256(_mm256_srli_epi32(bits, 16), _mm256_set1_epi32(1));
    __m256i rounded = _mm256_add_epi32(_mm256_add_epi32(bits, _mm256_set1_epi32(0x7fff)), odd);
    __m256i is_nan = (__m256i)_mm256_cmp_ps((__m256)bits, (__m256)bits, _CMP_UNORD_Q);
    __m256i quiet = _mm256_or_si256(bits, _mm256_set1_epi32(0x400000));
    return _mm256_srli_epi32(_mm256_blendv_epi8(rounded, quiet, is_nan), 16);
}

INLINE void float32_to_bfloat16(const char *in, char *out) {
    __m256i packed = _mm256_packus_epi32(bfloat16_in_ints(load(in)), bfloat16_in_ints(load(in + 32)));
    prefetch(in, 2048);
    store(out, _mm256_permute4x64_epi64(packed, 0xd8));
}

/* Sixteen floats of 4 or 2 bytes as int16, truncated and saturated, with NaN as 0. What is too low gives the lowest int. */
INLINE __m256i shorts(const char *in, int width) {
    __m256i ints[2];
    UNROLLED for (int k = 0; k < 2; k++) {
        __m256 floats =
            width == 4 ? (__m256)load(in + 32 * k) : _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(in + 16 * k)));
        __m256 numbers = _mm256_and_ps(floats, _mm256_cmp_ps(floats, floats, _CMP_ORD_Q));
        ints[k] = _mm256_cvttps_epi32(_mm256_min_ps(numbers, _mm256_set1_ps(INT16_MAX)));
    }
    prefetch(in, 2048);
    return _mm256_permute4x64_epi64(_mm256_packs_epi32(ints[0], ints[1]), 0xd8);
}

INLINE void to_int16(__m256i all, char *out) { store(out, all); }

INLINE void to_int8(__m256i all, char *out) {
    _mm_storeu_si128((__m128i *)out, _mm_packs_epi16(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1)));
}

INLINE void to_uint8(__m256i all, char *out) {
    _mm_storeu_si128((__m128i *)out, _mm_packus_epi16(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1)));
}

#define CAST(convert, in_width, out_width)                                                                             \
    EXPORT SIMD GRID_KERNEL(weft_##convert) {                                                                          \
        (void)constants, (void)source_column, (void)target_column, (void)cell;                                         \
        for (int64_t row = 0; row < rows; row++) {                                                                     \
            const char *in = source + (from + row * source_row);                                                       \
            char *out = target + (to + row * target_row);                                                              \
            for (int64_t column = 0; column < columns - LANES; column += LANES) {                                      \
                convert(in + column * in_width, out + column * out_width);                                             \
            }                                                                                                          \
            convert(in + (columns - LANES) * in_width, out + (columns - LANES) * out_width);                           \
        }                                                                                                              \
        return 0;                                                                                                      \
    }

#define TO_INTEGER(from, in_width, to, out_width)                                                                      \
    INLINE void from##_to_##to(const char *in, char *out) { to_##to(shorts(in, in_width), out); }                 \
    CAST(from##_to_##to, in_width, out_width)

CAST(float32_to_float16, 4, 2)
CAST(float16_to_float32, 2, 4)
CAST(float32_to_bfloat16, 4, 2)
TO_INTEGER(float32, 4, int16, 2)
TO_INTEGER(float32, 4, int8, 1)
TO_INTEGER(float32, 4, uint8, 1)
TO_INTEGER(float16, 2, int16, 2)
TO_INTEGER(float16, 2, int8, 1)
TO_INTEGER(float16, 2, uint8, 1)

#endif
