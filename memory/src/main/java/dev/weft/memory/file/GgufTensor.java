package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A tensor of a GGUF file.
 *
 * @param type nothing if its number is unknown
 * @param bytes uint8 of the shape, with the bytes of a row on the last axis. For an unknown type it has one axis.
 */
public record GgufTensor(
        Path file, String typeName, @Nullable GgmlType type, Shape shape, Tensor bytes) {
    /**
     * What the header says about a tensor.
     *
     * @param byteShape nothing if the type is unknown
     * @param offset from the start of the data
     */
    record Entry(
            String name,
            int typeNumber,
            Shape shape,
            @Nullable Shape byteShape,
            long offset) {
        /** A name, a rank, a type and an offset. */
        static final int LEAST_BYTES = 24;

        private static final int MOST_AXES = 16;

        static Entry read(GgufCursor in) throws IOException {
            String name = in.readName();
            try {
                Shape shape = readShape(in);
                int number = in.readInt();
                GgmlType type = GgmlType.of(number).orElse(null);
                long offset = in.readLong();
                if (offset < 0) {
                    throw new IOException("its offset " + Long.toUnsignedString(offset) + " is past any file");
                }
                return new Entry(name, number, shape, type == null ? null : byteShape(type, shape), offset);
            } catch (IOException | IllegalArgumentException e) {
                throw new IOException("tensor " + Quotes.quote(name) + ": " + e.getMessage(), e);
            }
        }

        /** The file lists the innermost axis first. */
        private static Shape readShape(GgufCursor in) throws IOException {
            int rank = in.readInt();
            if (rank < 0 || rank > MOST_AXES) {
                throw new IOException("rank " + Integer.toUnsignedString(rank) + " is past the limit of " + MOST_AXES);
            }
            long[] extents = new long[rank];
            for (int axis = rank - 1; axis >= 0; axis--) {
                extents[axis] = in.readLong();
            }
            return Shape.of(extents);
        }

        private static Shape byteShape(GgmlType type, Shape shape) throws IOException {
            long[] extents = shape.rank() == 0 ? new long[] {1} : shape.toArray();
            long row = extents[extents.length - 1];
            if (row % type.blockSize() != 0) {
                throw new IOException("its rows of " + row + " elements are no whole blocks of " + type.name()
                        + ", which hold " + type.blockSize());
            }
            if (row / type.blockSize() > Long.MAX_VALUE / type.blockBytes()) {
                throw new IOException("a row of " + type.name() + shape + " is past the limit of 2^63 - 1 bytes");
            }
            extents[extents.length - 1] = row / type.blockSize() * type.blockBytes();
            return Shape.of(extents);
        }

        /** Takes the start of the bytes between this tensor's offset and the next one's. */
        GgufTensor in(Path file, MemorySegment room) {
            GgmlType type = GgmlType.of(typeNumber).orElse(null);
            Shape stored = byteShape != null ? byteShape : Shape.of(room.byteSize());
            return new GgufTensor(
                    file,
                    type == null ? "type" + Integer.toUnsignedString(typeNumber) : type.name(),
                    type,
                    shape,
                    Tensor.wrap(room.asSlice(0, stored.size()), DType.UINT8, stored));
        }

        /** The bytes that it is known to take. */
        long leastBytes() {
            return byteShape != null ? byteShape.size() : Math.min(shape.size(), 1);
        }
    }
}
