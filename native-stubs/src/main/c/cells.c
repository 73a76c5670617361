/* Moves cells of up to 16 bytes one at a time, and writes no byte between them. */
#include "nest.h"

#if defined(__x86_64__)

enum { UNROLL = 4 };

INLINE void move(char *target, const char *source, int64_t cell, int word, int exact) {
    if (exact) {
        memcpy(target, source, (size_t)word);
    } else {
        copy_ends(target, source, cell, word);
    }
}

/* A run of one repeated word, a vector long or more. */
INLINE void fill(char *target, const char *source, int64_t bytes, int word) {
    char repeated[VECTOR];
    UNROLLED for (int at = 0; at < VECTOR; at += word) { memcpy(repeated + at, source, (size_t)word); }
    vector all = load(repeated);
    for (int64_t at = 0; at < bytes - VECTOR; at += VECTOR) {
        store(target + at, all);
    }
    store(target + bytes - VECTOR, all);
}

INLINE void cells(const char *source, int64_t from, char *target, int64_t to, const struct nest *nest, int64_t cell,
                  int word, int exact) {
    const int64_t turns = nest->loops[0].turns, read = nest->loops[0].source, written = nest->loops[0].target;
    int64_t turn[MOST_LOOPS] = {0};
    do {
        if (exact && read == 0 && written == word && turns * word >= VECTOR) {
            fill(target + to, source + from, turns * word, word);
            continue;
        }
        int64_t k = 0, in = from, out = to;
        for (; k + UNROLL <= turns; k += UNROLL, in += UNROLL * read, out += UNROLL * written) {
            UNROLLED for (int j = 0; j < UNROLL; j++) {
                move(target + (out + j * written), source + (in + j * read), cell, word, exact);
            }
        }
        for (; k < turns; k++, in += read, out += written) {
            move(target + out, source + in, cell, word, exact);
        }
    } while (advance(nest, turn, &from, &to));
}

#define WITH_WORD(word)                                                                                                \
    if (cell == (word)) {                                                                                              \
        cells(source, from, target, to, nest, cell, word, 1);                                                     \
    } else if (cell > (word) && cell < 2 * (word)) {                                                                   \
        cells(source, from, target, to, nest, cell, word, 0);                                                     \
    }

EXPORT SIMD NEST_KERNEL(weft_cells) {
    const struct nest *nest = constants;
    (void)table_at;
    WITH_WORD(1)
    WITH_WORD(2)
    WITH_WORD(4)
    WITH_WORD(8)
    WITH_WORD(16)
    return 0;
}

#endif
