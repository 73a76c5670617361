package dev.weft.memory;

import dev.weft.memory.operation.Allocation;
import dev.weft.views.Shape;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a file's header says about a tensor. It is immutable, and equal to another with the same type, shape and size. */
public final class TensorInfo {
    private final String typeName;
    private final @Nullable DType dtype;
    private final @Nullable BlockFormat blockFormat;
    private final Shape shape;
    private final long byteSize;

    TensorInfo(String typeName, @Nullable DType dtype, @Nullable BlockFormat blockFormat, Shape shape, long byteSize) {
        this.typeName = Objects.requireNonNull(typeName, "typeName");
        this.dtype = dtype;
        this.blockFormat = blockFormat;
        this.shape = Objects.requireNonNull(shape, "shape");
        this.byteSize = byteSize;
    }

    /**
     * Describes a tensor of one of Weft's types.
     *
     * @throws IllegalArgumentException if its size is past 2^63 - 1 bytes
     */
    public static TensorInfo of(DType dtype, Shape shape) {
        return new TensorInfo(dtype.toString(), dtype, null, shape, Allocation.byteSize("describe", dtype, shape));
    }

    /**
     * Describes a tensor of a type that Weft lacks.
     *
     * @throws IllegalArgumentException if {@code byteSize} is negative
     */
    public static TensorInfo ofUnsupported(String typeName, Shape shape, long byteSize) {
        if (byteSize < 0) {
            throw new IllegalArgumentException(
                    "describe " + typeName + shape + ": the size of " + byteSize + " bytes is negative");
        }
        return new TensorInfo(typeName, null, null, shape, byteSize);
    }

    /** Returns the name of the {@link DType}, or the file's own name for another type, such as {@code F4} or {@code Q4_K}. */
    public String typeName() {
        return typeName;
    }

    /** Returns the element type, or nothing if Weft lacks it or the tensor is quantised. */
    public Optional<DType> dtype() {
        return Optional.ofNullable(dtype);
    }

    /** Returns the format of a quantised tensor that {@link NamedTensors#formula} decodes, and otherwise nothing. */
    public Optional<BlockFormat> blockFormat() {
        return Optional.ofNullable(blockFormat);
    }

    /** Returns the extents, in elements. */
    public Shape shape() {
        return shape;
    }

    /** Returns the size of the elements together, uncompressed. */
    public long byteSize() {
        return byteSize;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TensorInfo that
                && typeName.equals(that.typeName)
                && dtype == that.dtype
                && Objects.equals(blockFormat, that.blockFormat)
                && shape.equals(that.shape)
                && byteSize == that.byteSize;
    }

    @Override
    public int hashCode() {
        return Objects.hash(typeName, shape, byteSize);
    }

    /** Returns the type and the shape, such as {@code float32[4, 5]}. */
    @Override
    public String toString() {
        return typeName + shape;
    }
}
