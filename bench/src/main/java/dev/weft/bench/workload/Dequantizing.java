package dev.weft.bench.workload;

import dev.weft.memory.BlockFormat;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.util.Locale;

/**
 * The work of a {@code dequantize}: blocks of one of ggml's formats are decoded into float32.
 *
 * @param shape that of the elements
 */
public record Dequantizing(PlainFormat format, Shape shape) {
    public Dequantizing {
        if (shape.rank() == 0 || shape.extent(shape.rank() - 1) % format.weft.blockSize() != 0) {
            throw new IllegalArgumentException(format + " needs a last axis of whole blocks of "
                    + format.weft.blockSize() + " elements, and the shape is " + shape);
        }
    }

    /** Dense bytes, with the blocks of a row along the last axis. */
    public Tensor blocks(Operands operands) {
        BlockFormat sizes = format.weft;
        long[] extents = shape.toArray();
        extents[extents.length - 1] = extents[extents.length - 1] / sizes.blockSize() * sizes.blockBytes();
        return operands.blocks(Shape.of(extents));
    }

    public Formula decode(Tensor blocks) {
        return format.weft.decode(blocks);
    }

    /** Throws {@link IllegalStateException} unless the call leaves the plain decoder's bits in the dense output. */
    public void check(Runnable call, Tensor denseBlocks, Tensor output) {
        Checks.floats(call, index -> format.element(denseBlocks.segment(), index), output);
    }

    /** The format as an id spells it, such as {@code q4-0}. */
    String id() {
        return format.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
