package dev.weft.memory.file;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BlockWriterTest {
    private static final int START = 3;

    @TempDir
    Path folder;

    static Stream<Tensor> views() {
        Tensor cube = Tensor.wrap(IntStream.range(0, 3 * 11 * 14).toArray(), 3, 11, 14);
        return Stream.of(
                cube,
                cube.slice("1, 2, 3"),
                cube.slice(":0"),
                cube.reshape(1, 1, -1),
                cube.transpose(),
                cube.permute(1, 2, 0).flip(0),
                cube.permute(0, 2, 1).reshape(-1),
                cube.transpose().reshape(21, 22).slice("1:, ::-3"),
                cube.slice(":, :1").broadcast(2, 3, 5, 14),
                cube.pad(new long[][] {{1, 0}, {2, 2}, {0, 3}}, -1).transpose(),
                cube.pad(new long[][] {{0, 0}, {2, 2}, {1, 1}}, PadMode.REFLECT),
                cube.take(1, 4, 4, 0).windows(2, 3));
    }

    @ParameterizedTest(name = "view {index}")
    @MethodSource("views")
    void anyBlockSizeGivesTheSameFile(Tensor view) throws IOException {
        for (long elements : new long[] {1, 5, 16, 100, 10_000}) {
            Path file = Files.write(folder.resolve("data"), new byte[START]);
            List<Double> progress = new ArrayList<>();
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                new BlockWriter(
                                DType.INT64,
                                ByteOrder.BIG_ENDIAN,
                                Threads.upTo(2),
                                8 * elements,
                                _ -> {},
                                progress::add)
                        .write(view, channel, START);
            }
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).position(START);
            long[] written = new long[bytes.remaining() / Long.BYTES];
            bytes.asLongBuffer().get(written);
            assertArrayEquals(view.toLongArray(), written, "blocks of " + elements);
            assertEquals(progress.stream().sorted().toList(), progress);
            assertEquals(1.0, progress.getLast());
        }
    }

    @ParameterizedTest(name = "view {index}")
    @MethodSource("views")
    void aStreamGetsTheElementsInOrder(Tensor view) throws IOException {
        for (long elements : new long[] {1, 5, 16, 100, 10_000}) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            new BlockWriter(DType.INT32, ByteOrder.BIG_ENDIAN, Threads.one(), 4 * elements, _ -> {}, _ -> {})
                    .stream(view, out);
            Tensor written = Tensor.wrap(ByteBuffer.wrap(out.toByteArray()), DType.INT32);
            assertArrayEquals(view.toIntArray(), written.toIntArray(), "blocks of " + elements);
        }
    }

    @Test
    void aTransposeHasSquareBlocksInTheOrderOfItsSource() throws IOException {
        FileBlocks blocks = new FileBlocks(Shape.of(1 << 20, 1 << 20), new long[] {1, 1 << 20}, 1, 1 << 20);
        assertEquals(Shape.of(1024, 1024), blocks.tiles().get(1).shape());
        assertEquals(1024L << 20, runOffsets(blocks, 1).getFirst());
        assertEquals(
                (1L << 40) - 1024,
                runOffsets(blocks, blocks.tiles().count() - 1).getLast());
    }

    @Test
    void channelsThatAreSplitStayInOneBlock() throws IOException {
        FileBlocks blocks = new FileBlocks(Shape.of(3, 1L << 33), new long[] {1, 3}, 1, 3 << 20);
        assertEquals(Shape.of(3, 1 << 20), blocks.tiles().get(0).shape());
        assertEquals(List.of(0L, 1L << 33, 2L << 33), runOffsets(blocks, 0));
    }

    @Test
    void aDenseViewHasOneRunABlock() throws IOException {
        FileBlocks blocks = new FileBlocks(Shape.of(2, 1L << 33, 4), new long[] {1L << 35, 4, 1}, 1, 1 << 20);
        assertEquals(List.of(1L << 20), runOffsets(blocks, 1));
    }

    private static List<Long> runOffsets(FileBlocks blocks, long number) throws IOException {
        List<Long> offsets = new ArrayList<>();
        MemorySegment buffer = MemorySegment.ofArray(new byte[3 << 20]);
        blocks.forEachRun(blocks.tiles().get(number), buffer, (_, offset) -> offsets.add(offset));
        return offsets;
    }

    @Test
    void anInterruptEndsAStreamAndLeavesClosingToItsOwner() {
        List<String> calls = new ArrayList<>();
        OutputStream out = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                calls.add("write");
                Thread.currentThread().interrupt();
            }

            @Override
            public void close() {
                calls.add("close");
            }
        };
        BlockWriter writer = new BlockWriter(DType.INT32, ByteOrder.BIG_ENDIAN, Threads.one(), 8, _ -> {}, _ -> {});
        assertThrows(ClosedByInterruptException.class, () -> writer.stream(Tensor.wrap(new int[6]), out));
        assertTrue(Thread.interrupted());
        assertEquals(List.of("write"), calls);
    }
}
