/*
 * Any pattern of bytes, given as a table. Each vector of the target is put together from byte shuffles of some loads. That
 * covers reversals, strides, channels, patches, transposes of odd cells, byte swaps and most widening casts.
 *
 * AVX2 shuffles within halves of a vector, so each half has its own loads. AVX-512 shuffles whole vectors, and masks its
 * stores, so the target may have gaps.
 */
#include "nest.h"

#include <stddef.h>

#if defined(__x86_64__)

enum { MOST_STEPS = 4, MOST_LINES = 4, AHEAD = 1024 };

/*
 * A load, and what each vector of a group picks from it: a negative index picks nothing. The vectors lie on different
 * lines of the target, and `written` has a bit for each of their bytes.
 */
struct load {
    int64_t low, high;
    struct {
        int64_t target;
        uint64_t written;
        char picks[VECTOR];
    } lines[];
};

#if WIDE
INLINE vector fetch(const char *low, const char *high) { return (void)high, load(low); }

INLINE vector pick(vector picked, vector loaded, vector picks) {
    return _mm512_mask_permutexvar_epi8(picked, _mm512_cmpge_epi8_mask(picks, (vector){0}), picks, loaded);
}

INLINE void put(char *target, uint64_t written, vector bytes) {
    if (written == UINT64_MAX) {
        store(target, bytes);
    } else {
        _mm512_mask_storeu_epi8(target, written, bytes);
    }
}
#else
INLINE vector fetch(const char *low, const char *high) {
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

INLINE vector pick(vector picked, vector loaded, vector picks) {
    picked |= _mm256_shuffle_epi8(loaded, picks);
    /* GCC would put off all the ORs to the end, and spill the shuffles meanwhile. */
    __asm__ volatile("" : "+x"(picked));
    return picked;
}

INLINE void put(char *target, uint64_t written, vector bytes) { (void)written, store(target, bytes); }
#endif

/* GatherTable.java writes this. Every group has the same number of lines and of loads. */
struct table {
    int64_t groups, lines, loads;
    char entries[];
};

/* What becomes of the gathered lanes. */
enum finish { AS_THEY_ARE, TO_FLOAT32, BYTE_TO_FLOAT16, BYTE_TO_BFLOAT16 };

/* Both types hold a byte exactly. Scaling by the difference of the biases leaves a float16 in the middle bits. */
INLINE words half_float(words bytes, enum finish finish) {
    floats exact = __builtin_convertvector((ints)bytes, floats);
    return finish == BYTE_TO_BFLOAT16 ? (words)exact >> 16 : (words)(exact * 0x1p-112f) >> 13;
}

INLINE vector finished(vector lanes, float scale, enum finish finish) {
    if (finish == AS_THEY_ARE) {
        return lanes;
    }
    if (finish == TO_FLOAT32) {
        return (vector)(__builtin_convertvector((ints)lanes, floats) * scale);
    }
    return (vector)(half_float((words)lanes & 0xffff, finish) | half_float((words)lanes >> 16, finish) << 16);
}

/* What is the same for a whole call. All but the pointers are constants where this is inlined. */
struct form {
    const char *first, *end;
    int64_t loads;
    int lines;
    enum finish finish;
    float scale;
};

/* Some steps that follow each other along the innermost loop, and share each read of the table. */
INLINE void steps(const char *source, int64_t read, char *target, int64_t written, int count, struct form form) {
    const char *next = form.first;
    do {
        const struct load *first = (const struct load *)next;
        vector lanes[MOST_LINES][MOST_STEPS] = {0};
        _Pragma("GCC unroll 4") for (int64_t left = form.loads; left > 0; left--) {
            const struct load *entry = (const struct load *)next;
            const char *low = source + entry->low, *high = source + entry->high;
            UNROLLED for (int k = 0; k < count; k++) {
                vector loaded = fetch(low + k * read, high + k * read);
                UNROLLED for (int line = 0; line < form.lines; line++) {
                    lanes[line][k] = pick(lanes[line][k], loaded, load(entry->lines[line].picks));
                }
            }
            next = (const char *)&entry->lines[form.lines];
        }
        UNROLLED for (int line = 0; line < form.lines; line++) {
            char *out = target + first->lines[line].target;
            const uint64_t mask = first->lines[line].written;
            UNROLLED for (int k = 0; k < count; k++) {
                if (WIDE || k % 2 == 0) {
                    prefetch_near(out + k * written, AHEAD);
                }
                put(out + k * written, mask, finished(lanes[line][k], form.scale, form.finish));
            }
        }
    } while (next < form.end);
}

INLINE void row(const char *source, char *target, const struct loop *loop, struct form form) {
    /* The vectors of so many steps stay in registers. */
    const int count = WIDE || form.lines <= 2 ? MOST_STEPS : MOST_STEPS / 2;
    const int64_t read = loop->source, written = loop->target;
    const int slides = loop->last_target != (loop->turns - 1) * written;
    int64_t from = 0, to = 0, left = loop->turns - slides;
    for (; left >= count; left -= count, from += count * read, to += count * written) {
        steps(source + from, read, target + to, written, count, form);
    }
    for (left += slides; left > 0; left--, from += read, to += written) {
        steps(source + (left > 1 ? from : loop->last_source), 0, target + (left > 1 ? to : loop->last_target), 0, 1, form);
    }
}

#define WITH(count, size)                                                                                              \
    if (table->lines == (count) && table->loads == (size)) {                                                           \
        int64_t turn[MOST_LOOPS] = {0};                                                                                \
        do {                                                                                                           \
            row(source + from, target + to, nest->loops, (struct form){first, end, size, count, finish, scale});       \
        } while (advance(nest, turn, &from, &to));                                                                     \
        return;                                                                                                        \
    }

/* A table of one small group stays in registers, once the compiler sees that no store can change it. */
#define WITH_ONE_GROUP(count, size)                                                                                    \
    if (table->groups == 1 && table->lines == (count) && table->loads == (size)) {                                     \
        _Alignas(struct load) char held[(size) * offsetof(struct load, lines[count])];                                 \
        memcpy(held, first, sizeof held);                                                                              \
        const char *first = held, *end = held + sizeof held;                                                           \
        WITH(count, size)                                                                                              \
    }

#define WITH_LINES(count) WITH(count, 1) WITH(count, 2) WITH(count, 3) WITH(count, 4) WITH(count, table->loads)

INLINE void gather(const char *source, int64_t from, char *target, int64_t to, const struct nest *nest,
                   const struct table *table, float scale, enum finish finish) {
    const struct load *entry = (const struct load *)table->entries;
    const char *first = table->entries;
    const char *end = first + table->groups * table->loads * ((const char *)&entry->lines[table->lines] - first);
#if WIDE
    WITH_ONE_GROUP(1, 1)
    WITH_ONE_GROUP(1, 2)
    WITH_ONE_GROUP(3, 1)
#endif
    WITH_ONE_GROUP(2, 2)
    WITH_ONE_GROUP(3, 3)
    WITH_LINES(1)
    WITH_LINES(2)
    WITH_LINES(3)
    WITH_LINES(4)
}

/* In a cast to float32, the integers lie `cell` bits up in their lanes, which keeps their sign. */
#define GATHER(name, finish)                                                                                           \
    EXPORT SIMD NEST_KERNEL(SIZED(name)) {                                                                             \
        gather(source, from, target, to, constants, (const void *)((const char *)constants + table_at),                \
               1.0f / (float)(1 << cell), finish);                                                                     \
        return 0;                                                                                                      \
    }

GATHER(weft_gather, AS_THEY_ARE)
GATHER(weft_gather_to_float32, TO_FLOAT32)
GATHER(weft_gather_to_float16, BYTE_TO_FLOAT16)
GATHER(weft_gather_to_bfloat16, BYTE_TO_BFLOAT16)

#endif
