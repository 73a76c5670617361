/* Any number of loops, so that a tile of short ones is one call. Nest.java writes this. */
#ifndef NEST_H
#define NEST_H

#include "weft.h"

#if defined(__x86_64__)

enum { MOST_LOOPS = 24 };

/* Steps count bytes. The last turn has its own offsets, since it may slide back over the one before. */
struct loop {
    int64_t turns, source, target, last_source, last_target;
};

/* The innermost loop comes first, and there is at least one. */
struct nest {
    int64_t count;
    struct loop loops[];
};

/* Moves on to the next turn of the outer loops, and returns 0 after the last. */
INLINE int advance(const struct nest *nest, int64_t *turn, int64_t *from, int64_t *to) {
    for (int64_t k = 1; k < nest->count; k++) {
        const struct loop *loop = &nest->loops[k];
        if (++turn[k] < loop->turns - 1) {
            *from += loop->source;
            *to += loop->target;
            return 1;
        }
        if (turn[k] < loop->turns) {
            *from += loop->last_source - (turn[k] - 1) * loop->source;
            *to += loop->last_target - (turn[k] - 1) * loop->target;
            return 1;
        }
        turn[k] = 0;
        *from -= loop->last_source;
        *to -= loop->last_target;
    }
    return 0;
}

#endif
#endif
