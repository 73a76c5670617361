package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.kernel.index.Action;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The oracle: elements read and written one at a time, through the unsimplified layout. */
final class Plain {
    private Plain() {}

    static void forEach(Shape shape, Consumer<long[]> action) {
        long[] position = new long[shape.rank()];
        for (long left = shape.size(); left > 0; left--) {
            action.accept(position);
            for (int axis = position.length - 1; axis >= 0 && ++position[axis] == shape.extent(axis); axis--) {
                position[axis] = 0;
            }
        }
    }

    /** Applies an action from one position to another. */
    static void write(Action action, Tensor source, long[] from, Tensor target, long[] to) {
        long written = offset(target, to);
        if (written < 0) {
            return;
        }
        MemorySegment memory = source.segment();
        long read = offset(source, from);
        if (read < 0) {
            memory = MemorySegment.ofArray(new long[2]);
            read = 0;
            Numbers.store(source.layout().fillAt(from), Format.of(source.dtype(), source.order()), memory, 0);
        }
        Format format = Format.of(target.dtype(), target.order());
        for (int part = 0; part < (target.dtype().isComplex() ? 2 : 1); part++) {
            long bits = Format.of(source.dtype(), source.order()).load(memory, read, part);
            if (action == Action.ADD) {
                bits = sum(Conversions.partOf(target.dtype()), format.load(target.segment(), written, part), bits);
            }
            format.store(target.segment(), written, part, bits);
        }
    }

    /** Sums in float32, for the elements of a table of narrow floats. */
    static final class NarrowSums {
        private final Tensor table;
        private final Map<Long, Float> sums = new HashMap<>();

        NarrowSums(Tensor table) {
            this.table = table;
        }

        void add(long[] position, float term) {
            long at = offset(table, position);
            if (at >= 0) {
                sums.put(at, sums.getOrDefault(at, table.getFloat(position)) + term);
            }
        }

        void store() {
            Format format = Format.of(table.dtype(), table.order());
            sums.forEach((at, sum) -> format.store(table.segment(), at, 0, Conversions.bitsOf(sum, table.dtype())));
        }
    }

    private static long sum(DType dtype, long a, long b) {
        if (!Conversions.isFloat(dtype)) {
            return dtype != DType.BOOL ? a + b : a == 0 && b == 0 ? 0 : 1;
        }
        double sum = Double.longBitsToDouble(Conversions.convert(a, dtype, DType.FLOAT64))
                + Double.longBitsToDouble(Conversions.convert(b, dtype, DType.FLOAT64));
        return Conversions.bitsOf(sum, dtype);
    }

    private static long offset(Tensor tensor, long[] position) {
        long[] element = new long[1];
        return tensor.layout().toSourceChecked(position, element)
                ? element[0] * tensor.dtype().byteSize()
                : -1;
    }
}
