package dev.weft.memory.plan;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Fills as elements of the target, so that writing one is a copy from a source that never moves. */
final class Fills {
    private final Format from;
    private final Format to;
    private final Map<Number, MemorySegment> elements = new HashMap<>();

    Fills(Format from, Format to) {
        this.from = from;
        this.to = to;
    }

    /** A native segment with the element. */
    MemorySegment element(Number fill) {
        MemorySegment element = elements.get(fill);
        if (element == null) {
            element = Arena.ofAuto().allocate(to.width());
            write(fill, element);
            elements.put(fill, element);
        }
        return element;
    }

    /** A fill reads as an element of the source, and only that is cast. */
    void write(Number fill, MemorySegment element) {
        MemorySegment read = MemorySegment.ofArray(new long[2]);
        Numbers.store(fill, from, read, 0);
        Conversions.convert(from, read, 0, to, element, 0);
    }
}
