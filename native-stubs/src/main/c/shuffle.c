/*
 * Byte shuffles into one dense target line. Java can permute bytes cheaply only 128 bits at a time, and its 16-byte
 * stores reach two thirds of the rate of these. Here each half of a vector does one step of the same pattern.
 */
#include "weft.h"

#if defined(__x86_64__)

enum { HALF = 16, MOST = 7 };

/* One step: each output is the OR of a byte shuffle of every input. Shuffler.java writes this. */
struct pattern {
    int64_t inputs, outputs, columns;
    int64_t offsets[MOST];
    char picks[MOST][MOST][HALF];
};

/* Two steps, whose sources lie `apart` bytes from each other. */
INLINE void two_steps(const char *const *lines, int64_t read, int64_t apart, char *target, __m256i picks[MOST][MOST],
                      int streams, int inputs, int outputs) {
    __m256i both[MOST] = {0};
    UNROLLED for (int in = 0; in < inputs; in++) {
        const char *first = lines[in] + read;
        __m256i loaded =
            apart == HALF ? load(first) : _mm256_loadu2_m128i((const __m128i *)(first + apart), (const __m128i *)first);
        UNROLLED for (int out = 0; out < outputs; out++) {
            both[out] = _mm256_or_si256(both[out], _mm256_shuffle_epi8(loaded, picks[out][in]));
        }
    }
    /* The lower halves of all the outputs come first in memory, and then the upper ones. */
    UNROLLED for (int half = 0; half < 2 * outputs; half += 2) {
        __m256i a = both[half % outputs];
        __m256i b = both[(half + 1) % outputs];
        __m256i pair = half + 1 < outputs ? _mm256_permute2x128_si256(a, b, 0x20)
                       : half < outputs   ? _mm256_blend_epi32(a, b, 0xf0)
                                          : _mm256_permute2x128_si256(a, b, 0x31);
        if (streams) {
            stream(target + half * HALF, pair);
        } else {
            store(target + half * HALF, pair);
        }
    }
}

INLINE void shuffle(const char *source, int64_t source_column, char *target, int64_t target_column, int64_t columns,
                    const struct pattern *pattern, int64_t ahead, int streams, int inputs, int outputs) {
    const char *lines[MOST];
    __m256i picks[MOST][MOST];
    UNROLLED for (int in = 0; in < inputs; in++) {
        lines[in] = source + pattern->offsets[in];
        UNROLLED for (int out = 0; out < outputs; out++) {
            picks[out][in] = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)pattern->picks[out][in]));
        }
    }
    const int64_t apart = pattern->columns * source_column, last = columns - 2 * pattern->columns;
    char *const end = target + last * target_column;
    int64_t read = 0;
    for (; outputs == 1 && streams && target < end; read += 2 * apart, target += 2 * HALF) {
        two_steps(lines, read, apart, target, picks, 1, inputs, outputs);
    }
    /* Planes take whole loads. */
    for (; apart == HALF && target < end; read += 2 * HALF, target += 2 * HALF * outputs) {
        two_steps(lines, read, HALF, target, picks, 0, inputs, outputs);
    }
    for (; apart != HALF && target < end; read += 2 * apart, target += 2 * HALF * outputs) {
        if (ahead != 0) {
            prefetch(lines[0], read + ahead);
            prefetch(lines[0], read + ahead + apart);
        }
        two_steps(lines, read, apart, target, picks, 0, inputs, outputs);
    }
    /* The last two slide back over columns already moved. */
    two_steps(lines, last * source_column, apart, end, picks, 0, inputs, outputs);
}

#define WITH(inputs, outputs)                                                                                          \
    case (inputs) * (MOST + 1) + (outputs):                                                                            \
        shuffle(read, source_column, written, target_column, columns, pattern, ahead, streams, inputs, outputs);       \
        break

#define WITH_INPUTS(inputs)                                                                                            \
    WITH(inputs, 1);                                                                                                   \
    WITH(inputs, 2);                                                                                                   \
    WITH(inputs, 3);                                                                                                   \
    WITH(inputs, 4)

/*
 * The grid holds at least two steps, of up to four inputs and outputs or else of equally many. The hardware is slow to
 * follow rows that run backward or lie apart, so the next one is prefetched. With a `cell` other than 0, a step of one
 * output streams its aligned rows.
 */
EXPORT SIMD GRID_KERNEL(weft_shuffle) {
    const struct pattern *pattern = constants;
    const int64_t ahead = rows > 1 ? source_row : 0;
    for (int64_t row = 0; row < rows; row++) {
        const char *read = source + (from + row * source_row);
        char *written = target + (to + row * target_row);
        int streams = cell != 0 && (uintptr_t)written % (2 * HALF) == 0;
        switch (pattern->inputs * (MOST + 1) + pattern->outputs) {
            WITH_INPUTS(1);
            WITH_INPUTS(2);
            WITH_INPUTS(3);
            WITH_INPUTS(4);
            WITH(5, 5);
            WITH(6, 6);
            WITH(7, 7);
        }
    }
    _mm_sfence();
    return 0;
}

#endif
