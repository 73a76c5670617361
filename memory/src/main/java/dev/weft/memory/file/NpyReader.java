package dev.weft.memory.file;

import dev.weft.memory.Tensor;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.tile.Tile;
import dev.weft.views.Slice;
import dev.weft.views.index.IndexMap;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** Copies an npy file into a row-major tensor in native byte order. It maps nothing, so a truncation is no fault. */
public final class NpyReader {
    /** Stays in a cache between the read and the copy. */
    private static final long BLOCK_BYTES = 4 << 20;

    /** A run of a few cache lines is enough in memory, whereas each run in the file costs a system call. */
    private static final long STRIPE_BYTES = 512;

    private final CheckedFile file;
    private final NpyHeader header;
    private final long dataStart;
    private final int width;

    private NpyReader(CheckedFile file) throws IOException {
        this.file = file;
        this.header = NpyHeader.read(file);
        this.dataStart = file.position();
        this.width = header.dtype().byteSize();
        header.requireData(file.size() - dataStart);
    }

    /** Every exception names the file. */
    public static Tensor read(Path path, Arena arena) throws IOException {
        try (CheckedFile file = CheckedFile.open(FileErrors.requireMappable(path))) {
            Tensor tensor;
            try {
                tensor = new NpyReader(file).readInto(arena);
            } catch (IOException e) {
                throw file.causeOf(e);
            }
            file.requireUnchanged();
            return tensor;
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    private Tensor readInto(Arena arena) throws IOException {
        Tensor tensor = Tensor.allocate(arena, header.dtype(), header.shape());
        if (header.dataSize() == 0) {
            return tensor;
        }
        boolean transposed = header.columnMajor() && header.shape().rank() > 1;
        if (!transposed && (header.order() == ByteOrder.nativeOrder() || width == 1)) {
            file.readFully(tensor.segment(), dataStart);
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
            readBlocks(stripe, dataStart + line * lineBytes, buffer);
        }
    }

    /** The reverse of {@link BlockWriter}: from {@code start} on, the file has the target's elements in row-major order. */
    private void readBlocks(Tensor target, long start, MemorySegment buffer) throws IOException {
        FileBlocks blocks =
                new FileBlocks(target.shape(), IndexMap.of(target.layout()).strides(), width, buffer.byteSize());
        for (long index = 0; index < blocks.tiles().count(); index++) {
            Tile block = blocks.tiles().get(index);
            Tensor part = block.of(target);
            blocks.forEachRun(block, buffer, (run, offset) -> file.readFully(run, start + offset));
            Tensor.wrap(buffer, header.dtype(), part.shape())
                    .withOrder(header.order())
                    .copyTo(part);
        }
    }
}
