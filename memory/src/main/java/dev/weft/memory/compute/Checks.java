package dev.weft.memory.compute;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.memory.Tensor;
import dev.weft.memory.indexed.Call;
import dev.weft.memory.indexed.Operands;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;

/** What is asked of operands before anything is written. */
final class Checks {
    private Checks() {}

    /** Throws the JDK's own exception if the arena is closed, or belongs to another thread. */
    static void accessible(Tensor tensor) {
        MemorySegment segment = tensor.segment();
        if (segment.byteSize() > 0 && !(segment.scope().isAlive() && segment.isAccessibleBy(Thread.currentThread()))) {
            segment.get(JAVA_BYTE, 0);
        }
    }

    static void writable(Call call, Tensor target) {
        if (Operands.map(target).aliasing() == Aliasing.CERTAIN) {
            throw call.refuse("the target repeats elements, through a broadcast, windows or a pad");
        }
        if (target.segment().isReadOnly()) {
            throw call.refuse("the target is read-only");
        }
        accessible(target);
    }

    /** Whether no two positions share an element, so that they may be written in any order. */
    static boolean isOneToOne(Tensor tensor) {
        return Operands.map(tensor).aliasing() == Aliasing.NONE;
    }

    /** Whether each position of one lies in the same bytes as that position of the other, and as no other position. */
    static boolean coincide(Tensor one, Tensor other) {
        int width = one.dtype().byteSize();
        IndexMap map = Operands.map(one);
        IndexMap otherMap = Operands.map(other);
        return width == other.dtype().byteSize()
                && one.segment().address() + map.base() * width
                        == other.segment().address() + otherMap.base() * width
                && isOneToOne(one)
                && map.equals(otherMap)
                && one.segment().asOverlappingSlice(other.segment()).isPresent();
    }

    static boolean overlap(Tensor one, Tensor other) {
        return Operands.reach(one).asOverlappingSlice(Operands.reach(other)).isPresent();
    }
}
