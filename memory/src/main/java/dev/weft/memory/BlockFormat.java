package dev.weft.memory;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.BoundedCache;
import dev.weft.memory.operation.Arguments;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A way to store a tensor as blocks of bytes, each with the codes and the scales of a few elements. A format is a short
 * description that makes a {@link Formula} of views of those fields. So a quantised tensor takes every view step, and only
 * the blocks that are read get decoded.
 *
 * {@snippet :
 * BlockFormat format = BlockFormat.of("Q8_0", 32, 34, blocks ->
 *         blocks.formula(2, DType.INT8, 32).multiply(blocks.formula(0, DType.FLOAT16, 1)));
 * }
 *
 * <p>The constants are ggml's formats of those names. They decode to float32 with ggml's bits, apart from the sign and the
 * payload of a NaN. A format is immutable, and any thread may use it.
 */
public final class BlockFormat {
    /** 32 codes of 4 bits, and a scale. */
    public static final BlockFormat Q4_0 = of(GgmlFormat.Q4_0);
    /** 32 codes of 4 bits, a scale and a minimum. */
    public static final BlockFormat Q4_1 = of(GgmlFormat.Q4_1);
    /** 32 codes of 5 bits, and a scale. */
    public static final BlockFormat Q5_0 = of(GgmlFormat.Q5_0);
    /** 32 codes of 5 bits, a scale and a minimum. */
    public static final BlockFormat Q5_1 = of(GgmlFormat.Q5_1);
    /** 32 codes of 8 bits, and a scale. */
    public static final BlockFormat Q8_0 = of(GgmlFormat.Q8_0);
    /** 256 codes of 2 bits, with a scale and a minimum for each 16. */
    public static final BlockFormat Q2_K = of(GgmlFormat.Q2_K);
    /** 256 codes of 3 bits, with a scale for each 16. */
    public static final BlockFormat Q3_K = of(GgmlFormat.Q3_K);
    /** 256 codes of 4 bits, with a scale and a minimum for each 32. */
    public static final BlockFormat Q4_K = of(GgmlFormat.Q4_K);
    /** 256 codes of 5 bits, with a scale and a minimum for each 32. */
    public static final BlockFormat Q5_K = of(GgmlFormat.Q5_K);
    /** 256 codes of 6 bits, with a scale for each 16. */
    public static final BlockFormat Q6_K = of(GgmlFormat.Q6_K);
    /** 32 codes of 4 bits for unevenly spaced levels, and a scale. */
    public static final BlockFormat IQ4_NL = of(GgmlFormat.IQ4_NL);
    /** 256 codes for the levels of {@link #IQ4_NL}, with a scale for each 32. */
    public static final BlockFormat IQ4_XS = of(GgmlFormat.IQ4_XS);
    /** 32 floats of 4 bits, and a power of two. {@link PackedWeights#mxfp4} reads the form that safetensors files hold. */
    public static final BlockFormat MXFP4 = of(GgmlFormat.MXFP4);

    private static final int REMEMBERED_LAYOUTS = 64;

    /** Stands for the bytes in a remembered formula, which must not keep them alive. */
    private static final MemorySegment BYTES = MemorySegment.ofArray(new byte[0]);

    private final String name;
    private final int blockSize;
    private final int blockBytes;
    private final Function<Blocks, Formula> description;
    private final BoundedCache<IndexMap, Expression> littleEndian = new BoundedCache<>(REMEMBERED_LAYOUTS);
    private final BoundedCache<IndexMap, Expression> bigEndian = new BoundedCache<>(REMEMBERED_LAYOUTS);

    private BlockFormat(String name, int blockSize, int blockBytes, Function<Blocks, Formula> description) {
        this.name = Objects.requireNonNull(name, "name");
        this.blockSize = blockSize;
        this.blockBytes = blockBytes;
        this.description = Objects.requireNonNull(description, "description");
    }

    private static BlockFormat of(GgmlFormat format) {
        return new BlockFormat(format.name(), format.blockSize, format.blockBytes, format);
    }

    /**
     * Returns a format of your own.
     *
     * @param blockSize the elements of a block
     * @param description gives the elements of all blocks in order, in any shape. It must only build a formula, and not read
     *     the blocks, since its answer serves all bytes of the same layout.
     * @throws IllegalArgumentException if a size is not positive
     */
    public static BlockFormat of(String name, int blockSize, int blockBytes, Function<Blocks, Formula> description) {
        if (blockSize < 1 || blockBytes < 1) {
            throw new IllegalArgumentException("the format " + name + " cannot have blocks of " + blockSize
                    + " elements in " + blockBytes + " bytes");
        }
        return new BlockFormat(name, blockSize, blockBytes, description);
    }

    /** Returns the name, such as {@code Q4_K}. */
    public String name() {
        return name;
    }

    /** Returns the number of elements in a block. */
    public int blockSize() {
        return blockSize;
    }

    /** Returns the number of bytes in a block. */
    public int blockBytes() {
        return blockBytes;
    }

    /** {@linkplain #decode(Tensor, ByteOrder) Decodes} little-endian blocks. */
    public Formula decode(Tensor bytes) {
        return decode(bytes, ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Returns the elements of blocks as a view. Nothing is read yet.
     *
     * @param bytes uint8 or int8, with whole blocks along the last axis. The result has their elements there, and keeps the
     *     other axes.
     * @param order that of the fields that have several bytes
     * @throws IllegalArgumentException if the last axis is not whole blocks of adjacent bytes, the view has no stride for
     *     each axis, or the description gives another number of elements
     */
    public Formula decode(Tensor bytes, ByteOrder order) {
        Operand stored = bytes.operand();
        Arguments arguments = new Arguments(new Call(this, bytes));
        if (bytes.dtype() != DType.UINT8 && bytes.dtype() != DType.INT8) {
            throw arguments.refuse("blocks are bytes; reinterpret them as uint8");
        }
        MemorySegment memory = stored.reach();
        BoundedCache<IndexMap, Expression> recent =
                Objects.requireNonNull(order, "order") == ByteOrder.BIG_ENDIAN ? bigEndian : littleEndian;
        Expression known = stored.hasStrides() ? recent.get(stored.map()) : null;
        if (known == null) {
            Blocks blocks = new Blocks(stored, memory, blockBytes, order, arguments);
            known = recent.keep(stored.map(), moved(describe(blocks, bytes, arguments), memory, BYTES));
        }
        return new Formula(moved(known, BYTES, memory));
    }

    /** The name of a call. A lambda would take a fresh JVM milliseconds to link. */
    private record Call(BlockFormat format, Tensor bytes) implements Supplier<String> {
        @Override
        public String get() {
            return "decode " + bytes.describe() + " as " + format;
        }
    }

    private Expression describe(Blocks blocks, Tensor bytes, Arguments arguments) {
        long[] extents = bytes.shape().toArray();
        extents[extents.length - 1] = extents[extents.length - 1] / blockBytes * blockSize;
        Formula elements = description.apply(blocks);
        if (elements.size() != arguments.shape(extents).size()) {
            throw arguments.refuse("its description gives " + elements.describe() + " for " + blocks.count()
                    + " blocks of " + blockSize + " elements");
        }
        if (elements.expression().resizes()) {
            throw arguments.refuse("its description holds a resize");
        }
        return elements.expression().withExtents(extents);
    }

    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    private static Expression moved(Expression elements, MemorySegment from, MemorySegment to) {
        List<Operand> leaves = new ArrayList<>(elements.leaves().size());
        for (Operand leaf : elements.leaves()) {
            leaves.add(leaf.segment() == from ? leaf.in(to) : leaf);
        }
        return elements.withLeaves(elements.shape(), leaves);
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name;
    }
}
