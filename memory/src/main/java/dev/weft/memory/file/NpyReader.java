package dev.weft.memory.file;

import dev.weft.memory.Tensor;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.tile.Tile;
import dev.weft.views.Slice;
import dev.weft.views.index.IndexMap;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * Makes a tensor of an npy file without a mapping, so a truncation is no fault. A copy is row-major and in native byte
 * order. Every exception names its origin.
 */
public final class NpyReader {
    /** Stays in a cache between the read and the copy. */
    private static final long BLOCK_BYTES = 4 << 20;

    /** A run of a few cache lines is enough in memory, whereas each run in the file costs a system call. */
    private static final long STRIPE_BYTES = 512;

    /** The bytes after the header. */
    @FunctionalInterface
    private interface Data {
        void readFully(MemorySegment target, long start) throws IOException;
    }

    private final NpyHeader header;
    private final Data data;
    private final int width;

    private NpyReader(NpyHeader header, Data data) {
        this.header = header;
        this.data = data;
        this.width = header.dtype().byteSize();
    }

    public static Tensor read(Path path, Arena arena) throws IOException {
        return CheckedFile.read(path, file -> {
            NpyHeader header = NpyHeader.read(file);
            long dataStart = file.position();
            header.requireData(file.size() - dataStart);
            return new NpyReader(header, (target, start) -> file.readFully(target, dataStart + start)).readInto(arena);
        });
    }

    /** Reads no byte beyond the array. */
    public static Tensor read(InputStream stream, Arena arena) throws IOException {
        return Streams.read(stream, in -> {
            NpyHeader header = NpyHeader.read(in);
            try (Spool spool = new Spool()) {
                header.requireData(spool.fill(in, header.dataSize()));
                return new NpyReader(header, spool::readFully).readInto(arena);
            }
        });
    }

    /** The data where it lies, in the file's own orders. */
    public static Tensor wrap(MemorySegment file) throws IOException {
        try (SegmentStream in = new SegmentStream(file)) {
            NpyHeader header = NpyHeader.read(in);
            header.requireData(in.rest().byteSize());
            return header.wrap(in.rest().asSlice(0, header.dataSize()));
        } catch (IOException e) {
            throw Origin.SEGMENT.failure("read", e);
        }
    }

    private Tensor readInto(Arena arena) throws IOException {
        Tensor tensor = Tensor.allocate(arena, header.dtype(), header.shape());
        if (header.dataSize() == 0) {
            return tensor;
        }
        boolean transposed = header.columnMajor() && header.shape().rank() > 1;
        if (!transposed && (header.order() == ByteOrder.nativeOrder() || width == 1)) {
            data.readFully(tensor.segment(), 0);
            return tensor;
        }
        try (Arena scratch = Arena.ofConfined()) {
            MemorySegment buffer = scratch.allocate(Math.min(header.dataSize(), BLOCK_BYTES), Caches.CACHE_LINE);
            readStripes(transposed ? tensor.transpose() : tensor.reshape(-1), buffer);
        }
        return tensor;
    }

    /** Cuts the axis that runs slowest in the file, so that each stripe is one range of it. */
    private void readStripes(Tensor target, MemorySegment buffer) throws IOException {
        long lines = target.shape().extent(0);
        long lineBytes = header.dataSize() / lines;
        long step = Math.max(STRIPE_BYTES / width, BLOCK_BYTES / lineBytes);
        for (long line = 0; line < lines; line += step) {
            Tensor stripe = target.slice(Slice.range(line, Math.min(line + step, lines)));
            readBlocks(stripe, line * lineBytes, buffer);
        }
    }

    /** The reverse of {@link BlockWriter}: from {@code start} on, the file has the target's elements in row-major order. */
    private void readBlocks(Tensor target, long start, MemorySegment buffer) throws IOException {
        FileBlocks blocks =
                new FileBlocks(target.shape(), IndexMap.of(target.layout()).strides(), width, buffer.byteSize());
        for (long index = 0; index < blocks.tiles().count(); index++) {
            Tile block = blocks.tiles().get(index);
            Tensor part = block.of(target);
            blocks.forEachRun(block, buffer, (run, offset) -> data.readFully(run, start + offset));
            Tensor.wrap(buffer, header.dtype(), part.shape())
                    .withOrder(header.order())
                    .copyTo(part);
        }
    }
}
