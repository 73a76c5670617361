package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Puts a shard together from its parts, a band at a time and in the order of a file. Runs are read straight into one
 * buffer, and all else is gathered into it from mappings.
 */
final class ShardReader implements AutoCloseable {
    /** Small enough to be still in the core's cache when it is summed, and when the kernel copies it out. */
    static final int BAND_BYTES = 256 << 10;

    /** A shorter run does not pay for opening its file. */
    private static final long SHORTEST_RUN_BYTES = 64 << 10;

    @FunctionalInterface
    interface BandConsumer {
        /** The bytes are whole elements, and are valid until the call returns. */
        void accept(MemorySegment band) throws IOException;
    }

    private final Arena arena = Arena.ofConfined();
    private final MemorySegment buffer = arena.allocate(BAND_BYTES, Long.BYTES);
    private final Mappings mappings = new Mappings();

    /** The parts must fill the shape, and come in row-major order. */
    void read(List<ShardPart> parts, Shape shape, BandConsumer consumer) throws IOException {
        if (shape.size() == 0) {
            return;
        }
        DType dtype = parts.getFirst().shard().dtype();
        if ((parts.size() == 1 || shape.size() * dtype.byteSize() / parts.size() >= SHORTEST_RUN_BYTES)
                && parts.stream().allMatch(part -> isRun(part, shape))) {
            for (ShardPart part : parts) {
                readRun(part, consumer);
            }
        } else {
            gatherInBands(Region.all(shape), parts, dtype, consumer);
        }
    }

    /** The CRC-32C of the bytes that {@link #read} gives. */
    int checksum(List<ShardPart> parts, Shape shape) throws IOException {
        CRC32C sum = new CRC32C();
        read(parts, shape, band -> sum.update(band.asByteBuffer()));
        return (int) sum.getValue();
    }

    int checksum(Shard shard) throws IOException {
        return checksum(List.of(ShardPart.all(shard)), shard.shape());
    }

    private static boolean isRun(ShardPart part, Shape target) {
        return part.from().isRunIn(part.shard().shape()) && part.to().isRunIn(target);
    }

    private void readRun(ShardPart part, BandConsumer consumer) throws IOException {
        Shard shard = part.shard();
        int width = shard.dtype().byteSize();
        long start = shard.position() + part.from().firstIn(shard.shape()) * width;
        long end = start + part.from().shape().size() * width;
        try (FileChannel in = shard.open()) {
            for (long position = start; position < end; position += BAND_BYTES) {
                MemorySegment band = buffer.asSlice(0, Math.min(end - position, BAND_BYTES));
                ByteBuffer bytes = band.asByteBuffer();
                while (bytes.hasRemaining()) {
                    if (in.read(bytes, position + bytes.position()) < 0) {
                        throw shard.cutShort();
                    }
                }
                consumer.accept(band);
            }
        }
    }

    /** Cuts a region along its outermost axis until its parts fit the buffer, so they come in the order of the file. */
    private void gatherInBands(Region region, List<ShardPart> candidates, DType dtype, BandConsumer consumer)
            throws IOException {
        List<ShardPart> parts =
                candidates.stream().filter(part -> part.to().overlaps(region)).toList();
        long size = region.shape().size();
        long capacity = BAND_BYTES / dtype.byteSize();
        if (size <= capacity) {
            gather(region, parts, dtype);
            consumer.accept(buffer.asSlice(0, size * dtype.byteSize()));
            return;
        }
        int axis = region.outerAxis();
        long step = Math.max(1, capacity / (size / region.extent(axis)));
        for (long offset = 0; offset < region.extent(axis); offset += step) {
            gatherInBands(region.cut(axis, offset, step), parts, dtype, consumer);
        }
    }

    private void gather(Region band, List<ShardPart> parts, DType dtype) throws IOException {
        Tensor target = stored(buffer, dtype, band.shape());
        Region wholeTarget = Region.all(band.shape());
        for (ShardPart whole : parts) {
            ShardPart part = whole.within(band);
            Shard shard = part.shard();
            MemorySegment bytes = mappings.of(shard, part.from().spanIn(shard.shape()) * dtype.byteSize());
            try {
                stored(bytes, dtype, shard.shape())
                        .slice(part.from().slices())
                        .copyTo(target.slice(part.to().moved(band, wholeTarget).slices()));
            } catch (InternalError fault) {
                // So the JVM reports a page that is no longer in its file.
                throw (IOException) shard.cutShort().initCause(fault);
            }
        }
    }

    /** Bytes as a safetensors file holds them. */
    static Tensor stored(MemorySegment bytes, DType dtype, Shape shape) {
        return Tensor.wrap(bytes, dtype, shape).withOrder(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void close() {
        mappings.close();
        arena.close();
    }
}
