/* The passes of a resize: sums of rows by weights, in the order of Weigher.java. The last vectors of a row slide back. */
#include "lanes.h"

#if defined(__x86_64__)

enum { LANES = VECTOR / 4, SUMS = LINE / LANES, ROWS = 4 };

/* As in Weighting.java. Exact weights are whole multiples of 1 / ONE. */
enum { ONE = 1 << 14, MOST_EXACT = 40 };

/* In place of a width, for bytes whose weights are exact. */
enum { EXACT_BYTES = 0 };

/* Taps.java writes this. */
struct entry {
    int32_t start, count;
    float weights[];
};

INLINE floats floats_at(const char *at, int width) {
    if (width == 4) {
        return (floats)load(at);
    }
#if WIDE
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)at)));
#else
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)at)));
#endif
}

/* The next position's rows start `ahead` bytes further on. They are more streams than the hardware follows. */
INLINE void weigh_row(const char *source, int64_t stride, int64_t ahead, const struct entry *entry, char *target,
                      int64_t columns, int width, int vectors) {
    const int64_t taps = entry->count, block = vectors * LANES;
    for (int64_t done = 0; done < columns; done += block) {
        const int64_t first = min(done, columns - block);
        const char *at = source + first * width;
        floats sums[SUMS];
        UNROLLED for (int k = 0; k < vectors; k++) { sums[k] = floats_at(at + k * LANES * width, width) * entry->weights[0]; }
        for (int64_t tap = 1;; tap++) {
            UNROLLED for (int line = 0; line < block * width; line += LINE) { prefetch(at, ahead + line); }
            if (tap == taps) {
                break;
            }
            at += stride;
            UNROLLED for (int k = 0; k < vectors; k++) {
                sums[k] += floats_at(at + k * LANES * width, width) * entry->weights[tap];
            }
        }
        UNROLLED for (int k = 0; k < vectors; k++) { store(target + 4 * (first + k * LANES), (vector)sums[k]); }
    }
}

INLINE void store_scaled(char *at, vector sums) { store(at, (vector)(__builtin_convertvector((ints)sums, floats) / ONE)); }

/* Unpacking works within 128 bits, so sum k holds the k-th four of every sixteen elements. */
INLINE void store_in_order(char *at, const vector *sums) {
#if WIDE
    const vector early[] = {_mm512_shuffle_i32x4(sums[0], sums[1], 0x44), _mm512_shuffle_i32x4(sums[0], sums[1], 0xee)};
    const vector late[] = {_mm512_shuffle_i32x4(sums[2], sums[3], 0x44), _mm512_shuffle_i32x4(sums[2], sums[3], 0xee)};
    UNROLLED for (int k = 0; k < 2; k++) {
        store_scaled(at + 2 * k * VECTOR, _mm512_shuffle_i32x4(early[k], late[k], 0x88));
        store_scaled(at + (2 * k + 1) * VECTOR, _mm512_shuffle_i32x4(early[k], late[k], 0xdd));
    }
#else
    UNROLLED for (int k = 0; k < 2; k++) {
        store_scaled(at + k * VECTOR, _mm256_permute2x128_si256(sums[2 * k], sums[2 * k + 1], 0x20));
        store_scaled(at + (k + 2) * VECTOR, _mm256_permute2x128_si256(sums[2 * k], sums[2 * k + 1], 0x31));
    }
#endif
}

/* The same row in integers, of which one instruction weighs two taps. It has a vector's bytes or more. */
INLINE void weigh_exactly(const char *source, int64_t stride, int64_t ahead, const struct entry *entry, char *target,
                          int64_t columns) {
    const int64_t taps = min(entry->count, MOST_EXACT);
    const vector none = {0};
    int16_t weights[MOST_EXACT + 1];
    for (int64_t tap = 0; tap <= taps; tap++) {
        weights[tap] = tap < taps ? (int16_t)(entry->weights[tap] * ONE) : 0;
    }
    for (int64_t done = 0; done < columns; done += VECTOR) {
        const int64_t first = min(done, columns - VECTOR);
        vector sums[4] = {0};
        for (int64_t tap = 0; tap < taps; tap += 2) {
            const char *one = source + (first + tap * stride), *other = one + (tap + 1 < taps ? stride : 0);
            const vector pair = everywhere((const char *)(weights + tap), 4);
            const vector bytes[] = {SIMD_CALL(unpacklo_epi8)(load(one), load(other)), SIMD_CALL(unpackhi_epi8)(load(one), load(other))};
            prefetch(one, ahead);
            prefetch(other, ahead);
            UNROLLED for (int k = 0; k < 4; k++) {
                const vector shorts = k % 2 == 0 ? SIMD_CALL(unpacklo_epi8)(bytes[k / 2], none) : SIMD_CALL(unpackhi_epi8)(bytes[k / 2], none);
                sums[k] = SIMD_CALL(add_epi32)(sums[k], SIMD_CALL(madd_epi16)(shorts, pair));
            }
        }
        store_in_order(target + 4 * first, sums);
    }
}

#define WITH(width, vectors) weigh_row(read, stride, ahead, entry, target + (to + row * target_stride), columns, width, vectors)

/* The table has a spare entry after its last. */
EXPORT SIMD int64_t SIZED(weft_weigh)(const char *source, int64_t from, char *target, int64_t to, const char *table,
                                      int64_t first, int64_t count, int64_t entry_bytes, int64_t stride,
                                      int64_t target_stride, int64_t columns, int64_t width) {
    for (int64_t row = 0; row < count; row++) {
        const struct entry *entry = (const void *)(table + (first + row) * entry_bytes);
        const struct entry *next = (const void *)((const char *)entry + entry_bytes);
        const char *read = source + (from + entry->start * stride);
        const int64_t ahead = (next->start - entry->start) * stride;
        if (width == EXACT_BYTES && columns >= VECTOR) {
            weigh_exactly(read, stride, ahead, entry, target + (to + row * target_stride), columns);
        } else if (columns >= SUMS * LANES) {
            width == 4 ? WITH(4, SUMS) : WITH(1, SUMS);
        } else {
            width == 4 ? WITH(4, 1) : WITH(1, 1);
        }
    }
    return 0;
}

#if !WIDE
/* With fewer than four rows the last is repeated. `sizes` holds the count of pixels above that of rows. */
EXPORT SIMD int64_t weft_weigh_pixels(const char *source, int64_t from, char *target, int64_t to, const char *table,
                                      int64_t entries, int64_t entry_bytes, int64_t sizes, int64_t step,
                                      int64_t source_row, int64_t target_step, int64_t target_row) {
    const int64_t count = sizes >> 32, last_row = (int32_t)sizes - 1;
    int64_t read[ROWS], written[ROWS];
    UNROLLED for (int k = 0; k < ROWS; k++) {
        read[k] = min(k, last_row) * source_row;
        written[k] = min(k, last_row) * target_row;
    }
    for (int64_t pixel = 0; pixel < count; pixel++) {
        const struct entry *entry = (const void *)(table + (entries + pixel * entry_bytes));
        const char *at = source + (from + entry->start * step);
        __m128 sums[ROWS];
        UNROLLED for (int k = 0; k < ROWS; k++) { sums[k] = _mm_loadu_ps((const float *)(at + read[k])) * entry->weights[0]; }
        for (int64_t tap = 1; tap < entry->count; tap++) {
            at += step;
            UNROLLED for (int k = 0; k < ROWS; k++) {
                sums[k] += _mm_loadu_ps((const float *)(at + read[k])) * entry->weights[tap];
            }
        }
        char *const out = target + (to + pixel * target_step);
        UNROLLED for (int k = 0; k < ROWS; k++) { _mm_storeu_ps((float *)(out + written[k]), sums[k]); }
    }
    return 0;
}

/* Eight bytes from each of two places, at the start of each half. */
INLINE vector halves(const char *low, const char *high) { return _mm256_blend_epi32(everywhere(low, 8), everywhere(high, 8), 0xf0); }

/* Two pixels at a time, one in each half of a vector. An entry of one tap has a second weight of 0. */
EXPORT SIMD int64_t weft_weigh_neighbours(const char *source, int64_t from, char *target, int64_t to, const char *table,
                                          int64_t entries, int64_t entry_sizes, int64_t sizes, int64_t step,
                                          int64_t source_row, int64_t target_row, const char *row_entries) {
    const int64_t count = sizes >> 32, last_row = (int32_t)sizes - 1, entry_bytes = entry_sizes >> 32;
    int64_t upper[ROWS], lower[ROWS], written[ROWS];
    vector down[ROWS];
    UNROLLED for (int k = 0; k < ROWS; k++) {
        const struct entry *entry = (const void *)(row_entries + min(k, last_row) * (int32_t)entry_sizes);
        const int32_t weight = (int32_t)(entry->weights[0] * ONE);
        upper[k] = from + entry->start * source_row;
        lower[k] = upper[k] + (entry->count == 1 ? 0 : source_row);
        written[k] = to + min(k, last_row) * target_row;
        down[k] = _mm256_set1_epi32((int32_t)((uint32_t)(ONE - weight) << 16 | (uint16_t)weight));
    }
    /* Each channel of the upper row beside that of the lower, as two shorts. */
    const words left = (words){0, 1, 2, 3, 0, 1, 2, 3} * 0x10001 + 0x80088000, right = left + (uint32_t)step * 0x10001;
    for (int64_t done = 0; done < count; done += 2) {
        const int64_t pixel = min(done, count - 2);
        const struct entry *one = (const void *)(table + (entries + pixel * entry_bytes));
        const struct entry *other = (const void *)((const char *)one + entry_bytes);
        const int64_t a = one->start * step, b = other->start * step;
        const floats weights = (floats)halves((const char *)one->weights, (const char *)other->weights) / ONE;
        UNROLLED for (int k = 0; k < ROWS; k++) {
            const vector bytes = _mm256_blend_epi32(halves(source + (upper[k] + a), source + (upper[k] + b)),
                                                    halves(source + (lower[k] + a), source + (lower[k] + b)), 0xcc);
            const floats near = _mm256_cvtepi32_ps(_mm256_madd_epi16(_mm256_shuffle_epi8(bytes, (vector)left), down[k]));
            const floats far = _mm256_cvtepi32_ps(_mm256_madd_epi16(_mm256_shuffle_epi8(bytes, (vector)right), down[k]));
            store(target + (written[k] + 16 * pixel),
                  (vector)(near * _mm256_moveldup_ps(weights) + far * _mm256_movehdup_ps(weights)));
        }
    }
    return 0;
}
#endif

#endif
