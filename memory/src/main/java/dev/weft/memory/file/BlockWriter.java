package dev.weft.memory.file;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Strided;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a view to a channel as row-major elements of one type and byte order, a block at a time through one buffer.
 * Mapping the output would save a copy, but a full disk under a mapping is a SIGBUS.
 */
public record BlockWriter(
        DType dtype,
        ByteOrder order,
        Threads threads,
        long blockBytes,
        Consumer<CopyPlan> onPlan,
        DoubleConsumer onProgress) {

    /** A square float32 block of this size has runs of two pages on each side. */
    public static final long BLOCK_BYTES = 16 << 20;

    private static final int CHUNK_ELEMENTS = 8192;

    /** Takes a run of the output, and its offset there in bytes. */
    @FunctionalInterface
    private interface Sink {
        void accept(ByteBuffer run, long offset) throws IOException;
    }

    /** Writes the elements from this position of the file on, and leaves the channel's own position alone. */
    public void write(Source source, FileChannel channel, long position) throws IOException {
        write(source, false, (run, offset) -> {
            while (run.hasRemaining()) {
                channel.write(run, position + offset + run.position());
            }
        });
    }

    /** Writes the elements from first to last, for an output that cannot seek. A transpose then reads with gaps. */
    public void stream(Source source, OutputStream out) throws IOException {
        // Not Channels.newChannel(out): the thread that interrupts this one would close the stream in mid-write.
        byte[] chunk = new byte[Math.clamp(source.shape().size(), 1, CHUNK_ELEMENTS) * dtype.byteSize()];
        write(source, true, (run, _) -> {
            while (run.hasRemaining()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new ClosedByInterruptException();
                }
                int length = Math.min(chunk.length, run.remaining());
                run.get(chunk, 0, length);
                out.write(chunk, 0, length);
            }
        });
    }

    private void write(Source source, boolean inOrder, Sink sink) throws IOException {
        try (Arena arena = threads.count() == 1 ? Arena.ofConfined() : Arena.ofShared()) {
            if (source.shape().size() <= blockBytes / dtype.byteSize()) {
                MemorySegment buffer =
                        Tensor.allocate(arena, dtype, source.shape()).segment();
                sink.accept(gather(source, buffer, true).asByteBuffer(), 0);
                onProgress.accept(1);
            } else {
                Source view = source instanceof Tensor stored ? withStridedAxes(stored) : source;
                long[] strides = !inOrder && view instanceof Tensor stored
                        ? IndexMap.of(stored.layout()).strides()
                        : null;
                writeBlocks(Formula.of(view), strides, arena, sink);
            }
        }
    }

    /** Without strides, the blocks follow each other in the file. */
    private void writeBlocks(Formula view, long @Nullable [] strides, Arena arena, Sink sink) throws IOException {
        FileBlocks blocks = new FileBlocks(view.shape(), strides, dtype.byteSize(), blockBytes);
        Tiles tiles = blocks.tiles();
        MemorySegment buffer =
                Tensor.allocate(arena, dtype, tiles.get(0).shape()).segment();
        for (long index = 0; index < tiles.count(); index++) {
            Tile block = tiles.get(index);
            MemorySegment data = gather(block.of(view), buffer, index == 0);
            blocks.forEachRun(block, data, (run, offset) -> sink.accept(run.asByteBuffer(), offset));
            onProgress.accept((index + 1.0) / tiles.count());
        }
    }

    /** Undoes a reshape that merged axes which lie apart in the source. The output is the same for any shape. */
    private static Tensor withStridedAxes(Tensor tensor) {
        IndexMap map = IndexMap.of(tensor.layout());
        if (map.strides() == null && map.stages().getFirst() instanceof Strided outermost) {
            return tensor.reshape(IntStream.range(0, outermost.digits())
                    .mapToLong(outermost::extent)
                    .toArray());
        }
        return tensor;
    }

    /** Copies a block to the start of the buffer, and returns the part that it fills. */
    private MemorySegment gather(Source block, MemorySegment buffer, boolean first) {
        Tensor target = Tensor.wrap(buffer, dtype, block.shape()).withOrder(order);
        CopyPlan plan = CopyPlan.of(block, target, threads);
        if (first) {
            onPlan.accept(plan);
        }
        plan.run(block, target);
        return buffer.asSlice(0, block.shape().size() * dtype.byteSize());
    }
}
