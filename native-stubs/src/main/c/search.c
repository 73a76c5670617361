/* Argmin and argmax, as Search.java describes them. The last vector of a row slides back, which no search minds. */
#include "lanes.h"

#if defined(__x86_64__)

/* The vectors of a row, and the rows of a column, that are compared with the best so far as one. */
enum { GROUP = 8, ROWS = 4 };

/* The bytes that a row is fetched ahead. */
enum { AHEAD = 1024 };

enum type { INT32, INT64, FLOAT32, FLOAT64 };

/* Both are constants where this is inlined. */
struct search {
    enum type type;
    int for_minimum;
};

INLINE int width(struct search search) { return search.type % 2 == 0 ? 4 : 8; }

#define TEST(search, a, sign, b)                                                                                       \
    ((search).type == INT32     ? (vector)((ints)(a)sign(ints)(b))                                                     \
     : (search).type == INT64   ? (vector)((longs)(a)sign(longs)(b))                                                   \
     : (search).type == FLOAT32 ? (vector)((floats)(a)sign(floats)(b))                                                 \
                                : (vector)((doubles)(a)sign(doubles)(b)))

INLINE vector is_nan(vector a, struct search search) { return search.type < FLOAT32 ? (vector){0} : TEST(search, a, !=, a); }

INLINE vector either_is_nan(vector a, vector b, struct search search) {
    return search.type == FLOAT32   ? (vector)_mm256_cmp_ps((floats)a, (floats)b, _CMP_UNORD_Q)
           : search.type == FLOAT64 ? (vector)_mm256_cmp_pd((doubles)a, (doubles)b, _CMP_UNORD_Q)
                                    : (vector){0};
}

INLINE vector beats(vector next, vector best, struct search search) {
    return ~((search.for_minimum ? TEST(search, next, >=, best) : TEST(search, next, <=, best)) | is_nan(best, search));
}

/* The same in one instruction, where neither is a NaN. */
INLINE vector exceeds(vector next, vector best, struct search search) {
    return search.for_minimum ? TEST(search, next, <, best) : TEST(search, next, >, best);
}

/* The better of two, where a NaN may be lost. */
INLINE vector better(vector a, vector b, struct search search) {
    switch (search.type) {
    case INT32:
        return search.for_minimum ? _mm256_min_epi32(a, b) : _mm256_max_epi32(a, b);
    case FLOAT32:
        return (vector)(search.for_minimum ? _mm256_min_ps((floats)a, (floats)b) : _mm256_max_ps((floats)a, (floats)b));
    case FLOAT64:
        return (vector)(search.for_minimum ? _mm256_min_pd((doubles)a, (doubles)b) : _mm256_max_pd((doubles)a, (doubles)b));
    default:
        return CHOOSE(exceeds(a, b, search), a, b);
    }
}

INLINE int any(vector mask) { return !_mm256_testz_si256(mask, mask); }

INLINE vector position_everywhere(int64_t position, struct search search) {
    return everywhere((const char *)&position, width(search));
}

/* Offers one element to one search. */
INLINE void offer(const char *at, int64_t position, char *best, int64_t positions, struct search search) {
    if (any(beats(everywhere(at, width(search)), everywhere(best, width(search)), search))) {
        memcpy(best, at, (size_t)width(search));
        memcpy(best + positions, &position, (size_t)width(search));
    }
}

/* What each lane has met along a row: its best, the offset of the first group that held it, and whether any NaN. */
struct leaders {
    vector best, start, nans;
};

/* Meets one vector, or an even number of them. */
INLINE void meet(struct leaders *leaders, const char *source, int64_t at, int vectors, struct search search) {
    vector best = load(source + at), nans = vectors == 1 ? is_nan(best, search) : (vector){0};
    UNROLLED for (int k = 0; k + 1 < vectors; k += 2) {
        const vector one = load(source + at + k * VECTOR), other = load(source + at + (k + 1) * VECTOR);
        prefetch_near(source, at + k * VECTOR + AHEAD);
        best = k == 0 ? better(one, other, search) : better(best, better(one, other, search), search);
        nans |= either_is_nan(one, other, search);
    }
    /* Offsets only grow, so a maximum stands in for a blend. */
    const vector start = exceeds(best, leaders->best, search) & _mm256_set1_epi32((int32_t)at);
    *leaders = (struct leaders){better(leaders->best, best, search), _mm256_max_epi32(leaders->start, start),
                                leaders->nans | nans};
}

/* The best of all lanes in each, where a NaN may be lost. */
INLINE vector best_everywhere(vector lanes, struct search search) {
    vector best = better(lanes, _mm256_permute2x128_si256(lanes, lanes, 1), search);
    best = better(best, _mm256_shuffle_epi32(best, 0x4e), search);
    return width(search) == 4 ? better(best, _mm256_shuffle_epi32(best, 0xb1), search) : best;
}

/* The offset of the first element that is a NaN or the wanted one, from `at` on. No vector starts after `last`. */
INLINE int64_t find(const char *source, int64_t at, int64_t last, vector wanted, struct search search) {
    for (;; at = min(at + VECTOR, last)) {
        const vector next = load(source + at);
        const unsigned found = (unsigned)_mm256_movemask_epi8(TEST(search, next, ==, wanted) | is_nan(next, search));
        if (found != 0 || at == last) {
            return at + (found == 0 ? 0 : __builtin_ctz(found));
        }
    }
}

/* Only the group that holds the best element is read a second time, unless the row has a NaN. It is under 2 GiB. */
INLINE void along(const char *source, int64_t count, int64_t first, char *best, int64_t positions, struct search search) {
    const int64_t bytes = count * width(search), last = bytes - VECTOR;
    if (last < 0) {
        for (int64_t k = 0; k < count; k++) {
            offer(source + k * width(search), first + k, best, positions, search);
        }
        return;
    }
    struct leaders leaders = {load(source), {0}, {0}};
    int64_t at = 0;
    for (; at + GROUP * VECTOR <= bytes; at += GROUP * VECTOR) {
        meet(&leaders, source, at, GROUP, search);
    }
    for (; at + 2 * VECTOR <= bytes; at += 2 * VECTOR) {
        meet(&leaders, source, at, 2, search);
    }
    for (; at < bytes; at += VECTOR) {
        meet(&leaders, source, min(at, last), 1, search);
    }
    const vector wanted = any(leaders.nans) ? ~(vector){0} : best_everywhere(leaders.best, search);
    if (any(beats(wanted, everywhere(best, width(search)), search))) {
        const vector starts = CHOOSE(TEST(search, leaders.best, ==, wanted), leaders.start, _mm256_set1_epi32((int32_t)last));
        const int reads_all = bytes <= GROUP * VECTOR || any(leaders.nans);
        const int64_t start = reads_all ? 0 : ((ints)best_everywhere(starts, (struct search){INT32, 1}))[0];
        at = find(source, start, last, wanted, search);
        offer(source + at, first + at / width(search), best, positions, search);
    }
}

/* So many rows at once, which share the loads and the stores of the results. */
INLINE void across(const char *source, int64_t stride, int rows, int64_t count, int64_t first, char *best,
                   int64_t positions, struct search search) {
    const int64_t last = count * width(search) - VECTOR;
    for (int64_t k = 0; last < 0 && k < count; k++) {
        for (int row = 0; row < rows; row++) {
            offer(source + (row * stride + k * width(search)), first + row, best + k * width(search), positions, search);
        }
    }
    for (int64_t next = 0; last >= 0 && next < last + VECTOR; next += VECTOR) {
        const int64_t at = min(next, last);
        vector value = load(best + at), position = load(best + positions + at);
        UNROLLED for (int row = 0; row < rows; row++) {
            const vector element = load(source + (row * stride + at)), wins = beats(element, value, search);
            value = _mm256_blendv_epi8(value, element, wins);
            position = _mm256_blendv_epi8(position, position_everywhere(first + row, search), wins);
        }
        store(best + at, value);
        store(best + positions + at, position);
    }
}

INLINE void run(const char *source, char *best, int64_t is_along, int64_t stride, int64_t rows, int64_t count,
                int64_t first, int64_t positions, struct search search) {
    int64_t row = 0;
    for (; is_along && row < rows; row++) {
        along(source + row * stride, count, first, best + row * width(search), positions, search);
    }
    for (; row + ROWS <= rows; row += ROWS) {
        across(source + row * stride, stride, ROWS, count, first + row, best, positions, search);
    }
    for (; row + 2 <= rows; row += 2) {
        across(source + row * stride, stride, 2, count, first + row, best, positions, search);
    }
    for (; row < rows; row++) {
        across(source + row * stride, stride, 1, count, first + row, best, positions, search);
    }
}

#define WITH(type, for_minimum)                                                                                        \
    case 2 * type + for_minimum:                                                                                       \
        run(source + from, best + to, is_along, stride, rows, count, first, positions,                                 \
            (struct search){type, for_minimum});                                                                       \
        return 0;

EXPORT SIMD int64_t weft_search(const char *source, int64_t from, char *best, int64_t to, const void *unused,
                                int64_t variant, int64_t is_along, int64_t stride, int64_t rows, int64_t count,
                                int64_t first, int64_t positions) {
    (void)unused;
    switch (variant) {
        WITH(INT32, 0) WITH(INT32, 1) WITH(INT64, 0) WITH(INT64, 1)
        WITH(FLOAT32, 0) WITH(FLOAT32, 1) WITH(FLOAT64, 0) WITH(FLOAT64, 1)
    }
    return 0;
}

#endif
