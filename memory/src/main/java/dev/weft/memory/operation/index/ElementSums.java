package dev.weft.memory.operation.index;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.operation.Temporaries;
import dev.weft.views.Shape;
import dev.weft.views.index.AxisMap;
import java.lang.foreign.MemorySegment;

/** The float32 sums of some elements of a table's memory. Each starts from the element's own value. */
final class ElementSums {
    private static final int FIRST_CAPACITY = 256;

    private final Operand table;
    private final long base;
    private final Temporaries temporaries;
    private final Slots slots;
    private MemorySegment sums;

    ElementSums(Operand table, Temporaries temporaries) {
        this.table = table;
        this.base = table.map().base();
        this.temporaries = temporaries;
        this.slots = new Slots(temporaries, table.map().span());
        this.sums = floats(FIRST_CAPACITY);
    }

    private MemorySegment floats(long length) {
        return temporaries
                .allocate(Format.nativeOrder(DType.FLOAT32), Shape.of(length))
                .segment();
    }

    /** Adds a term to an element, or drops it if that is {@link AxisMap#MASKED}. */
    void add(long element, float term) {
        if (element == AxisMap.MASKED) {
            return;
        }
        long known = slots.count();
        long slot = slots.of(element - base);
        if (slot * Float.BYTES == sums.byteSize()) {
            sums = floats(2 * slot).copyFrom(sums);
        }
        sums.setAtIndex(JAVA_FLOAT, slot, (slot < known ? sums.getAtIndex(JAVA_FLOAT, slot) : valueOf(element)) + term);
    }

    private float valueOf(long element) {
        long bits = table.format().load(table.segment(), element * table.unit(), 0);
        return Float.intBitsToFloat((int) Conversions.convert(bits, table.dtype(), DType.FLOAT32));
    }

    /** Rounds the sums into their elements. */
    void store() {
        MemorySegment keys = slots.keys().segment();
        for (long slot = 0; slot < slots.count(); slot++) {
            long bits = Conversions.convert(sums.getAtIndex(JAVA_INT, slot), DType.FLOAT32, table.dtype());
            table.format().store(table.segment(), (base + keys.getAtIndex(JAVA_LONG, slot)) * table.unit(), 0, bits);
        }
        PageFaults.report();
    }
}
