package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of the searches without vectors. Values travel as their bits, sign-extended. */
final class ScalarSearch implements Search {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Class<? extends MemorySegment> SOURCE = KEY.source();
    private static final DType INPUT = KEY.input();
    private static final int WIDTH = INPUT.byteSize();

    @Override
    @NotInlined
    public void run(
            MemorySegment source,
            long from,
            long stride,
            int rows,
            int count,
            long first,
            MemorySegment best,
            long at) {
        for (int row = 0; row < rows; row++) {
            if (KEY.along()) {
                along(source, from + row * stride, count, first, best, at + (long) row * WIDTH);
            } else {
                across(source, from + row * stride, count, first + row, best, at);
            }
        }
    }

    private static void along(MemorySegment source, long from, int count, long first, MemorySegment state, long at) {
        MemorySegment in = SOURCE.cast(source);
        long best = Bits.load(state, at, WIDTH);
        long position = Bits.load(state, at + POSITIONS, WIDTH);
        for (int k = 0; k < count; k++) {
            long next = Bits.load(in, from + (long) k * WIDTH, WIDTH);
            if (beats(next, best)) {
                best = next;
                position = first + k;
            }
        }
        Bits.store(state, at, WIDTH, best);
        Bits.store(state, at + POSITIONS, WIDTH, position);
    }

    private static void across(
            MemorySegment source, long from, int count, long position, MemorySegment state, long at) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(state);
        for (int k = 0; k < count; k++) {
            long next = Bits.load(in, from + (long) k * WIDTH, WIDTH);
            if (beats(next, Bits.load(out, at + (long) k * WIDTH, WIDTH))) {
                Bits.store(out, at + (long) k * WIDTH, WIDTH, next);
                Bits.store(out, at + POSITIONS + (long) k * WIDTH, WIDTH, position);
            }
        }
    }

    private static boolean beats(long next, long best) {
        return Search.beats(next, best, INPUT, KEY.forMinimum());
    }
}
