package dev.weft.memory;

import dev.weft.memory.element.Field;
import dev.weft.memory.element.Field.Repeat;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.operation.Arguments;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Layers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The blocks of a quantised tensor, as the description of a {@link BlockFormat} sees them: one after another. */
public final class Blocks {
    private final MemorySegment memory;
    private final int blockBytes;
    private final ByteOrder order;
    private final Arguments arguments;

    /** The axes that lead from one block to the next, and where the first lies. */
    private final List<Repeat> axes = new ArrayList<>();

    private final long origin;
    private final long count;

    /** The memory is the {@linkplain Operand#reach reach} of the bytes. */
    Blocks(Operand bytes, MemorySegment memory, int blockBytes, ByteOrder order, Arguments arguments) {
        int last = bytes.rank() - 1;
        if (last < 0 || bytes.extent(last) % blockBytes != 0) {
            throw arguments.refuse("the last axis must hold whole blocks of " + blockBytes + " bytes");
        }
        if (!bytes.hasStrides() || (bytes.size() > 0 && bytes.extent(last) > 1 && bytes.byteStrides()[last] != 1)) {
            throw arguments.refuse("the bytes must have strides, and be adjacent along the last axis; copy them first");
        }
        // The other extents of an empty tensor may be too large for the views of its fields.
        Operand rows = bytes.size() == 0 ? bytes.reshape(0) : bytes;
        long[] strides = rows.byteStrides();
        for (int axis = 0; axis < rows.rank() - 1; axis++) {
            axes.add(new Repeat(rows.extent(axis), strides[axis]));
        }
        axes.add(new Repeat(rows.extent(rows.rank() - 1) / blockBytes, blockBytes));
        this.memory = memory;
        this.blockBytes = blockBytes;
        this.order = order;
        this.arguments = arguments;
        this.origin = bytes.size() == 0 ? 0 : bytes.origin() - bytes.base();
        this.count = bytes.size() / blockBytes;
    }

    /** Returns the number of blocks. */
    public long count() {
        return count;
    }

    /**
     * Returns one field of every block, with the shape {@code [count, extents...]}. Its elements follow each other in
     * row-major order from a byte of the block on, and need no alignment. Extents of 1 make a scale broadcast over codes.
     *
     * @throws IllegalArgumentException if the field does not lie within a block
     */
    public Tensor field(int offset, DType dtype, long... extents) {
        Shape own = Shape.of(extents);
        if (offset < 0 || offset > blockBytes || own.size() > (blockBytes - offset) / dtype.byteSize()) {
            throw arguments.refuse("a field of " + dtype + own + " at byte " + offset + " is outside a block of "
                    + blockBytes + " bytes");
        }
        List<Repeat> all = new ArrayList<>(axes);
        all.add(new Repeat(own.size(), dtype.byteSize()));
        Field field = new Field(dtype, order, origin + offset, all);
        int unit = (int) Long.lowestOneBit(field.unit() | field.offset());
        long[] shape = new long[extents.length + 1];
        shape[0] = count;
        System.arraycopy(extents, 0, shape, 1, extents.length);
        Layout layout = field.layoutInHolder(unit).reshape(shape);
        return new Tensor(memory, dtype, order, Layers.of(layout), unit);
    }

    /** Returns a {@linkplain #field field} as a formula. */
    public Formula formula(int offset, DType dtype, long... extents) {
        return Formula.of(field(offset, dtype, extents));
    }
}
