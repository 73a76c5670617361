/* Sums, minima and maxima. They add in the order of ScalarFold.java, whose interface describes the three loops. */
#include "lanes.h"

#if defined(__x86_64__)

enum { GROUP = 8, STREAMS = 4 };

enum type { INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FLOAT32, FLOAT64 };

/* A widening sum reads elements of 32 bits, and adds them in 64. */
enum operator { SUM, MIN, MAX, WIDENING_SUM };

enum loop { ACROSS, ALONG, FINISH };

/* Both are constants where this is inlined. */
struct fold {
    enum type type;
    enum operator operator;
};

INLINE int64_t read_width(struct fold fold) { return fold.type == FLOAT32 ? 4 : fold.type == FLOAT64 ? 8 : 1 << fold.type / 2; }

INLINE int64_t width(struct fold fold) { return fold.operator == WIDENING_SUM ? 8 : read_width(fold); }

INLINE int64_t lanes(struct fold fold) { return VECTOR / width(fold); }

INLINE vector read(const char *at, struct fold fold) {
    if (fold.operator != WIDENING_SUM) {
        return load(at);
    }
    __m128i half = _mm_loadu_si128((const __m128i *)at);
    return fold.type == FLOAT32 ? (vector)_mm256_cvtps_pd((__m128)half)
           : fold.type == INT32 ? _mm256_cvtepi32_epi64(half)
                                : _mm256_cvtepu32_epi64(half);
}

/* An element of so many bytes in the first lane. */
INLINE vector first_lane(const char *at, int64_t bytes) {
    int64_t bits = 0;
    memcpy(&bits, at, (size_t)bytes);
    return (vector)(longs){bits};
}

INLINE vector read_one(const char *at, struct fold fold) {
    vector held = first_lane(at, read_width(fold));
    return read((const char *)&held, fold);
}

#define EXTREME(type, suffix)                                                                                          \
    case type:                                                                                                         \
        return fold.operator == MIN ? _mm256_min_##suffix(a, b) : _mm256_max_##suffix(a, b)

INLINE vector add(vector a, vector b, struct fold fold) {
    if (fold.operator == SUM || fold.operator == WIDENING_SUM) {
        return fold.type < FLOAT32 ? _mm256_add_epi64(a, b)
               : width(fold) == 4  ? (vector)((floats)a + (floats)b)
                                   : (vector)((doubles)a + (doubles)b);
    }
    switch (fold.type) {
        EXTREME(INT8, epi8);
        EXTREME(UINT8, epu8);
        EXTREME(INT16, epi16);
        EXTREME(UINT16, epu16);
        EXTREME(INT32, epi32);
        EXTREME(UINT32, epu32);
    case FLOAT32:
        return fold.operator == MIN ? MINIMUM_OF(ps, (floats)a, (floats)b) : MAXIMUM_OF(ps, (floats)a, (floats)b);
    case FLOAT64:
        return fold.operator == MIN ? MINIMUM_OF(pd, (doubles)a, (doubles)b) : MAXIMUM_OF(pd, (doubles)a, (doubles)b);
    default: {
        longs less = fold.type == INT64 ? (longs)a < (longs)b : (long_words)a < (long_words)b;
        return fold.operator == MIN ? CHOOSE(less, a, b) : CHOOSE(less, b, a);
    }
    }
}

/* One vector or one element of each of a group's rows, as a balanced tree. */
INLINE vector group(const char *at, int64_t stride, int64_t rows, int whole, vector identity, struct fold fold) {
    vector pairs[GROUP / 2];
    UNROLLED for (int row = 0; row < GROUP; row++) {
        if (row < rows) {
            vector next = whole ? read(at + row * stride, fold) : read_one(at + row * stride, fold);
            pairs[row % 4] = row < GROUP / 2 ? next : add(pairs[row % 4], next, fold);
        } else if (row < GROUP / 2) {
            pairs[row] = identity;
        }
    }
    return add(add(add(pairs[0], pairs[1], fold), add(pairs[2], pairs[3], fold), fold), identity, fold);
}

INLINE void across(const char *source, char *out, int64_t stride, int64_t rows, int64_t count, vector identity,
                   struct fold fold) {
    int64_t k = 0;
    for (; rows == GROUP && k + lanes(fold) <= count; k += lanes(fold)) {
        store(out + k * width(fold), group(source + k * read_width(fold), stride, GROUP, 1, identity, fold));
    }
    for (; k + lanes(fold) <= count; k += lanes(fold)) {
        store(out + k * width(fold), group(source + k * read_width(fold), stride, rows, 1, identity, fold));
    }
    for (; k < count; k++) {
        vector result = group(source + k * read_width(fold), stride, rows, 0, identity, fold);
        memcpy(out + k * width(fold), &result, (size_t)width(fold));
    }
}

/* Takes a row from each quarter at once, so that the additions do not wait for each other. */
INLINE void along(const char *source, char *out, int64_t stride, int64_t rows, int64_t steps, int64_t leaf,
                  vector identity, struct fold fold) {
    const int64_t quarter = (rows + STREAMS - 1) / STREAMS, step = lanes(fold) * read_width(fold);
    for (int64_t first = 0; first < quarter; first++) {
        int64_t row[STREAMS];
        UNROLLED for (int k = 0; k < STREAMS; k++) { row[k] = min(first + k * quarter, rows - 1); }
        int64_t done = 0, written = 0;
        do {
            vector sums[STREAMS] = {identity, identity, identity, identity};
            for (const int64_t end = min(done + leaf, steps); done < end; done++) {
                UNROLLED for (int k = 0; k < STREAMS; k++) {
                    sums[k] = add(sums[k], read(source + (row[k] * stride + done * step), fold), fold);
                }
            }
            UNROLLED for (int k = 0; k < STREAMS; k++) { store(out + (written + row[k]) * VECTOR, sums[k]); }
            written += rows;
        } while (done < steps);
    }
}

/* Adds each even lane to its neighbour. In each half of the result, the sums of the first vector come first. */
INLINE vector add_neighbours(vector a, vector b, struct fold fold) {
    return add((vector)_mm256_shuffle_ps((floats)a, (floats)b, 0x88), (vector)_mm256_shuffle_ps((floats)a, (floats)b, 0xdd), fold);
}

/* Finishes four rows of 32-bit results side by side. */
INLINE void finish_four(const char *source, const char *steps, char *out, int64_t stride, int64_t rest, vector identity,
                        struct fold fold) {
    vector total = identity;
    for (int64_t k = 0; k < rest; k++) {
        ints next = {0};
        UNROLLED for (int row = 0; row < 4; row++) { next[row] = ((ints)read_one(source + (row * stride + 4 * k), fold))[0]; }
        total = add(total, (vector)next, fold);
    }
    const vector fours = add_neighbours(add_neighbours(load(steps), load(steps + VECTOR), fold),
                                        add_neighbours(load(steps + 2 * VECTOR), load(steps + 3 * VECTOR), fold), fold);
    total = add(add(total, fours, fold), _mm256_permute2x128_si256(fours, fours, 1), fold);
    memcpy(out, &total, 16);
}

INLINE void finish(const char *source, char *out, int64_t stride, int64_t rows, int64_t rest, vector identity,
                   struct fold fold) {
    const int64_t size = width(fold);
    int64_t row = 0;
    for (; size == 4 && row + 4 <= rows; row += 4) {
        finish_four(source + row * stride, out + row * VECTOR, out + row * size, stride, rest, identity, fold);
    }
    for (; row < rows; row++) {
        vector total = identity;
        for (int64_t k = 0; k < rest; k++) {
            total = add(total, read_one(source + (row * stride + k * read_width(fold)), fold), fold);
        }
        for (const char *four = out + row * VECTOR; four < out + (row + 1) * VECTOR; four += 4 * size) {
            vector low = add(first_lane(four, size), first_lane(four + size, size), fold);
            vector high = add(first_lane(four + 2 * size, size), first_lane(four + 3 * size, size), fold);
            total = add(total, add(low, high, fold), fold);
        }
        memcpy(out + row * size, &total, (size_t)size);
    }
}

#define WITH(type, operator)                                                                                           \
    case 4 * type + operator: {                                                                                        \
        const struct fold fold = {type, operator};                                                                     \
        if (loop == ACROSS) {                                                                                          \
            across(source + from, target + to, stride, rows, count, none, fold);                                       \
        } else if (loop == ALONG) {                                                                                    \
            along(source + from, target + to, stride, rows, count / lanes(fold), leaf, none, fold);                    \
        } else {                                                                                                       \
            finish(source + from, target + to, stride, rows, count, none, fold);                                       \
        }                                                                                                              \
        return 0;                                                                                                      \
    }

#define EXTREMES(type) WITH(type, MIN) WITH(type, MAX)

/* `identity` repeats the result of no elements through its eight bytes. */
EXPORT SIMD int64_t weft_fold(const char *source, int64_t from, char *target, int64_t to, const void *unused,
                              int64_t variant, int64_t loop, int64_t stride, int64_t rows, int64_t count, int64_t leaf,
                              int64_t identity) {
    (void)unused;
    const vector none = _mm256_set1_epi64x(identity);
    switch (variant) {
        EXTREMES(INT8) EXTREMES(UINT8) EXTREMES(INT16) EXTREMES(UINT16) EXTREMES(INT32) EXTREMES(UINT32)
        EXTREMES(INT64) EXTREMES(UINT64) EXTREMES(FLOAT32) EXTREMES(FLOAT64)
        WITH(INT64, SUM) WITH(UINT64, SUM) WITH(FLOAT32, SUM) WITH(FLOAT64, SUM)
        WITH(INT32, WIDENING_SUM) WITH(UINT32, WIDENING_SUM) WITH(FLOAT32, WIDENING_SUM)
    }
    return 0;
}

#endif
