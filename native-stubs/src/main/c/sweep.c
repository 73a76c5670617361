/* The outer loops of a formula's routine. Its rows are machine code that MachineCode.java wrote. */
#include "weft.h"

#if defined(__x86_64__)
enum { MOST_PORTS = 8, MOST_LOOPS = 24 };

typedef void rows(char *const *ports, const int64_t *steps, int64_t count, int64_t positions, char *room);

/* NativeRoutine.java writes this. The loops come innermost first, and the first is that of the rows. */
struct sweep {
    rows *code;
    int64_t positions, loops;
    struct {
        int64_t turns, steps[MOST_PORTS];
    } loop[];
};

INLINE void advance(char **ports, const int64_t *steps, int64_t turns) {
    for (int port = 0; port < MOST_PORTS; port++) {
        ports[port] = (char *)((uintptr_t)ports[port] + (uintptr_t)(turns * steps[port]));
    }
}

/* The room starts with the offset of each port's first element. The rest of it is the code's. */
EXPORT SIMD int64_t weft_sweep(const struct sweep *sweep, char *room, char *a, char *b, char *c, char *d, char *e,
                               char *f, char *g, char *h) {
    char *ports[MOST_PORTS] = {a, b, c, d, e, f, g, h};
    advance(ports, (const int64_t *)room, 1);
    int64_t turns[MOST_LOOPS];
    for (int64_t loop = 1; loop < sweep->loops; loop++) {
        turns[loop] = 0;
    }
    for (int64_t loop = 0; loop < sweep->loops;) {
        sweep->code(ports, sweep->loop[0].steps, sweep->loop[0].turns, sweep->positions, room + LINE);
        for (loop = 1; loop < sweep->loops && turns[loop] == sweep->loop[loop].turns - 1; loop++) {
            advance(ports, sweep->loop[loop].steps, -turns[loop]);
            turns[loop] = 0;
        }
        if (loop < sweep->loops) {
            advance(ports, sweep->loop[loop].steps, 1);
            turns[loop]++;
        }
    }
    _mm_sfence();
    return 0;
}
#endif
