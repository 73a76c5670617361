/*
 * Rows that indices pick out of a table, moved to or from a dense stream. Each index is known well before its row is
 * needed, which no hardware prefetcher can exploit.
 *
 * Another thread could change an index after Java has checked it, so each is checked here too. A kernel returns how
 * many rows it got through, and skips those that start outside [low, high).
 */
#include "weft.h"

#if defined(__x86_64__)

#define INDEX_KERNEL(name)                                                                                             \
    int64_t name(char *table, int64_t table_at, char *stream, int64_t stream_at, const char *indices,                  \
                 int64_t index_at, int64_t count, int64_t extent, int64_t step, int64_t bytes, int64_t low,            \
                 int64_t high)

enum action { TAKE, PUT, STREAMED_TAKE, STREAMED_PUT, ADD_FLOAT32, ADD_FLOAT64 };

/* About what arrives from memory during one miss, and the most misses that a core keeps in flight. */
enum { AHEAD = 2048, MOST_AHEAD = 24 };

INLINE int takes(enum action action) { return action == TAKE || action == STREAMED_TAKE; }

INLINE int adds(enum action action) { return action == ADD_FLOAT32 || action == ADD_FLOAT64; }

#define ADD(type, sums, terms)                                                                                         \
    do {                                                                                                               \
        type a, b;                                                                                                     \
        memcpy(&a, sums, sizeof a);                                                                                    \
        memcpy(&b, terms, sizeof b);                                                                                   \
        a += b;                                                                                                        \
        memcpy(sums, &a, sizeof a);                                                                                    \
    } while (0)

typedef float two_floats __attribute__((vector_size(8)));

/* Adds a row of less than a cache line, in the widest parts. */
INLINE void add_short(enum action action, char *row, const char *dense, int64_t bytes) {
    if (bytes & 32) {
        if (action == ADD_FLOAT32) {
            ADD(__m256, row, dense);
        } else {
            ADD(__m256d, row, dense);
        }
        row += 32, dense += 32;
    }
    if (bytes & 16) {
        if (action == ADD_FLOAT32) {
            ADD(__m128, row, dense);
        } else {
            ADD(__m128d, row, dense);
        }
        row += 16, dense += 16;
    }
    if (bytes & 8) {
        if (action == ADD_FLOAT32) {
            ADD(two_floats, row, dense);
        } else {
            ADD(double, row, dense);
        }
        row += 8, dense += 8;
    }
    if (bytes & 4) {
        ADD(float, row, dense);
    }
}

INLINE void add_line(enum action action, char *row, const char *dense) {
    UNROLLED for (int half = 0; half < LINE; half += LINE / 2) {
        if (action == ADD_FLOAT32) {
            ADD(__m256, row + half, dense + half);
        } else {
            ADD(__m256d, row + half, dense + half);
        }
    }
}

/* Applies the action to one row of a cache line or more, and prefetches the row that is `ahead` bytes from it. */
INLINE void apply(enum action action, char *row, char *dense, int64_t bytes, int64_t ahead) {
    if (action == STREAMED_TAKE) {
        stream_run(dense, row, bytes, ahead);
        return;
    }
    if (action == STREAMED_PUT) {
        stream_run(row, dense, bytes, AHEAD);
        return;
    }
    int64_t at = 0;
    for (; at + LINE <= bytes; at += LINE) {
        prefetch(row, ahead + at);
        if (action == TAKE || action == PUT) {
            copy_line((action == TAKE ? dense : row) + at, (action == TAKE ? row : dense) + at);
            continue;
        }
        prefetch(dense, at + AHEAD);
        add_line(action, row + at, dense + at);
    }
    prefetch(row, ahead + bytes - 1);
    if (at < bytes && (action == TAKE || action == PUT)) {
        copy_line((action == TAKE ? dense : row) + bytes - LINE, (action == TAKE ? row : dense) + bytes - LINE);
    }
    if (adds(action)) {
        add_short(action, row + at, dense + at, bytes - at);
    }
}

INLINE int64_t long_rows(enum action action, char *table, int64_t table_at, char *stream, const char *indices,
                         int64_t count, int64_t extent, int64_t step, int64_t bytes, int64_t low, int64_t high,
                         int width) {
    /* The rows that have been found and not yet done, oldest first, in a ring. */
    enum { RING = 32, EARLY = 3 };
    int64_t offsets[RING], places[RING];
    int64_t lead = min((AHEAD + bytes - 1) / bytes, MOST_AHEAD), found = 0, done = 0, k = 0;
    for (int stopped = 0; !stopped || done < found;) {
        while (!stopped && found - done <= lead + EARLY) {
            uint64_t index = k < count ? index_of(indices, k, extent, width) : UINT64_MAX;
            stopped = index >= (uint64_t)extent;
            if (!stopped) {
                int64_t offset = table_at + (int64_t)index * step;
                offsets[found % RING] = offset;
                places[found % RING] = k++;
                if (offset >= low && offset < high) {
                    /* Touching both ends early gets the address translated before the rest is asked for. */
                    if (action != STREAMED_PUT || to_line(table + offset) != 0 || bytes % LINE != 0) {
                        prefetch(table, offset);
                        prefetch(table, offset + bytes - 1);
                    }
                    found++;
                }
            }
        }
        if (done < found) {
            int64_t offset = offsets[done % RING];
            int64_t ahead = bytes > 4 * AHEAD ? AHEAD : offsets[min(done + lead, found - 1) % RING] - offset;
            apply(action, table + offset, stream + places[done++ % RING] * bytes, bytes, ahead);
        }
    }
    return k;
}

/* Returns whether the index was inside the axis. A negative one is rare, and wraps around as an unsigned number. */
INLINE int element(enum action action, char *table, char *dense, uint64_t index, int64_t extent, int64_t step,
                   int bytes) {
    if (__builtin_expect(index >= (uint64_t)extent, 0) && (index += (uint64_t)extent) >= (uint64_t)extent) {
        return 0;
    }
    char *at = table + (int64_t)index * step;
    if (action == ADD_FLOAT32) {
        ADD(float, at, dense);
    } else if (action == ADD_FLOAT64) {
        ADD(double, at, dense);
    } else {
        memcpy(takes(action) ? dense : at, takes(action) ? at : dense, (size_t)bytes);
    }
    return 1;
}

/*
 * Takes eight 4-byte elements with one store, unless an index is negative or outside the axis. The loads are scalar: on
 * Zen 3 the gather instruction took a quarter longer.
 */
INLINE int take_eight(const char *table, char *dense, const char *indices, int64_t extent, int64_t step, int streams,
                      int width) {
    int32_t taken[8];
    UNROLLED for (int k = 0; k < 8; k++) {
        uint64_t index = index_of(indices, k, 0, width);
        if (__builtin_expect(index >= (uint64_t)extent, 0)) {
            return 0;
        }
        memcpy(&taken[k], table + (int64_t)index * step, 4);
    }
    __m256i vector = _mm256_setr_epi32(taken[0], taken[1], taken[2], taken[3], taken[4], taken[5], taken[6], taken[7]);
    if (streams && (uintptr_t)dense % sizeof vector == 0) {
        _mm256_stream_si256((__m256i *)dense, vector);
    } else {
        store(dense, vector);
    }
    return 1;
}

INLINE int64_t elements(enum action action, char *table, char *stream, const char *indices, int64_t count,
                        int64_t extent, int64_t step, int bytes, int width) {
    enum { GROUP = 8 };
    /* A small table is often one line of a matrix. Its random reads hide from the hardware that the next is due. */
    int64_t span = step == bytes && extent * step <= count / GROUP * 2 * LINE ? extent * step : 0;
    int64_t pace = span / (count + 1) + (span > 0), k = 0;
    for (; k + GROUP <= count; k += GROUP) {
        if (span > 0) {
            prefetch(table, span + k * pace);
            prefetch(table, span + k * pace + LINE);
        }
        prefetch(indices, k * width + AHEAD);
        if (takes(action) && bytes == 4 &&
            take_eight(table, stream + k * bytes, indices + k * width, extent, step, action == STREAMED_TAKE, width)) {
            continue;
        }
        prefetch(stream, k * bytes + AHEAD);
        UNROLLED for (int64_t j = k; j < k + GROUP; j++) {
            if (!element(action, table, stream + j * bytes, index_of(indices, j, 0, width), extent, step, bytes)) {
                return j;
            }
        }
    }
    while (k < count &&
           element(action, table, stream + k * bytes, index_of(indices, k, 0, width), extent, step, bytes)) {
        k++;
    }
    return k;
}

/* A table of this size stays in the second-level cache, where a prefetch costs more than it saves. */
enum { NEAR_TABLE = 256 << 10 };

/* Rows up to this length are never shared out by their address, and are over before the ring of long_rows would pay. */
enum { LONGEST_SHORT = 256 };

/* Sums of less than a cache line and copies of one to two words or, if the word is a line, rows of a few of them. */
INLINE int64_t short_rows(enum action action, char *table, char *stream, const char *indices, int64_t count,
                          int64_t extent, int64_t step, int64_t bytes, int word, int width) {
    const int64_t prefetched = extent * (step < 0 ? -step : step) <= NEAR_TABLE ? 0 : count - MOST_AHEAD;
    /* One move of two words does, if the excess is read from a later row, and the next one overwrites it. */
    const uint64_t followed = takes(action) && word < 32 && step >= bytes ? (uint64_t)extent - 1 : 0;
    for (int64_t k = 0; k < count; k++) {
        uint64_t index = index_of(indices, k, 0, width);
        if (takes(action) && word < 32) {
            for (; k >= prefetched && k < count - 1 && index < followed; index = index_of(indices, ++k, 0, width)) {
                memcpy(stream + k * bytes, table + (int64_t)index * step, (size_t)(2 * word));
            }
        }
        if (__builtin_expect(index >= (uint64_t)extent, 0) && (index += (uint64_t)extent) >= (uint64_t)extent) {
            return k;
        }
        if (k < prefetched) {
            uint64_t later = index_of(indices, k + MOST_AHEAD, 0, width) * (uint64_t)step;
            prefetch(table, (int64_t)later);
            for (int64_t at = LINE; word == LINE && at < bytes; at += LINE) {
                prefetch(table, (int64_t)(later + (uint64_t)at));
            }
            prefetch(table, (int64_t)(later + (uint64_t)bytes - 1));
        }
        char *row = table + (int64_t)index * step, *dense = stream + k * bytes;
        if (adds(action)) {
            int64_t at = 0;
            for (; word == LINE && at + LINE <= bytes; at += LINE) {
                add_line(action, row + at, dense + at);
            }
            add_short(action, row + at, dense + at, bytes - at);
            continue;
        }
        char *target = takes(action) ? dense : row, *source = takes(action) ? row : dense;
        if (word < LINE) {
            copy_ends(target, source, bytes, word);
            continue;
        }
        for (int64_t at = 0; at < bytes - LINE; at += LINE) {
            copy_line(target + at, source + at);
        }
        copy_line(target + bytes - LINE, source + bytes - LINE);
    }
    return count;
}

#define ELEMENTS(bytes)                                                                                                \
    (step == (bytes) ? elements(action, first, stream, indices, count, extent, bytes, bytes, width)                    \
                     : elements(action, first, stream, indices, count, extent, step, bytes, width))

#define SHORT_ROWS(word) short_rows(action, first, stream, indices, count, extent, step, bytes, word, width)

/* The tests of a sum's length would take as long as so short a row does. */
#define FIXED_ROWS(bytes) short_rows(action, first, stream, indices, count, extent, step, bytes, 0, width)

/* Each call is compiled for its constants. */
INLINE int64_t any_rows(enum action action, char *table, int64_t table_at, char *stream, const char *indices,
                        int64_t count, int64_t extent, int64_t step, int64_t bytes, int64_t low, int64_t high,
                        int width) {
    char *first = table + table_at;
    if (bytes >= LINE && bytes <= LONGEST_SHORT && action != STREAMED_TAKE && action != STREAMED_PUT) {
        return SHORT_ROWS(LINE);
    }
    if (bytes >= LINE) {
        return long_rows(action, table, table_at, stream, indices, count, extent, step, bytes, low, high, width);
    }
    if (action == ADD_FLOAT32) {
        return bytes == 4    ? ELEMENTS(4)
               : bytes == 8  ? FIXED_ROWS(8)
               : bytes == 12 ? FIXED_ROWS(12)
               : bytes == 16 ? FIXED_ROWS(16)
                             : SHORT_ROWS(0);
    }
    if (action == ADD_FLOAT64) {
        return bytes == 8 ? ELEMENTS(8) : SHORT_ROWS(0);
    }
    if ((bytes & (bytes - 1)) == 0 && bytes <= 8) {
        return bytes == 1 ? ELEMENTS(1) : bytes == 2 ? ELEMENTS(2) : bytes == 4 ? ELEMENTS(4) : ELEMENTS(8);
    }
    return bytes > 32   ? SHORT_ROWS(32)
           : bytes > 16 ? SHORT_ROWS(16)
           : bytes > 8  ? SHORT_ROWS(8)
           : bytes > 4  ? SHORT_ROWS(4)
                        : SHORT_ROWS(2);
}

#define INDEXED(name, action, width)                                                                                   \
    EXPORT SIMD INDEX_KERNEL(name##_##width) {                                                                         \
        int64_t done = any_rows(action, table, table_at, stream + stream_at, indices + index_at, count, extent, step,  \
                                bytes, low, high, width);                                                              \
        _mm_sfence();                                                                                                  \
        return done;                                                                                                   \
    }

#define FOR_BOTH_WIDTHS(name, action) INDEXED(name, action, 4) INDEXED(name, action, 8)

FOR_BOTH_WIDTHS(weft_take, TAKE)
FOR_BOTH_WIDTHS(weft_put, PUT)
FOR_BOTH_WIDTHS(weft_streamed_take, STREAMED_TAKE)
FOR_BOTH_WIDTHS(weft_streamed_put, STREAMED_PUT)
FOR_BOTH_WIDTHS(weft_add_float32, ADD_FLOAT32)
FOR_BOTH_WIDTHS(weft_add_float64, ADD_FLOAT64)

#endif
