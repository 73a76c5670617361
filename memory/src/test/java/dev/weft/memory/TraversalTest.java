package dev.weft.memory;

import static dev.weft.memory.DType.COMPLEX64;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.Oracles.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.weft.memory.element.Conversions;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TraversalTest {
    private final Arena arena = Arena.ofAuto();

    private static void setCast(Tensor tensor, long value, long[] position) {
        tensor.setBits(Conversions.convert(value, INT64, tensor.dtype()), position);
    }

    @Test
    void randomViewsAgreeWithOneElementAtATime() {
        for (int seed = 0; seed < 125; seed++) {
            Samples samples = new Samples(seed, arena);
            Layout layout = samples.source(seed % 25 == 0 ? 40_000 : 1000);
            Shape shape = layout.shape();
            long[] fewer = Arrays.stream(shape.toArray())
                    .map(extent -> samples.random().nextInt(3) == 0 ? 1 : extent)
                    .toArray();
            Tensor first = Oracles.random(samples, anyType(samples), layout);
            Tensor second = Oracles.random(samples, anyType(samples), samples.target(Shape.of(fewer)));
            Tensor total = Oracles.random(samples, anyType(samples), samples.target(shape));
            Tensor copy = Oracles.random(samples, anyType(samples), samples.target(shape));
            Tensor before = Oracles.twin(total);
            Tensor expectedTotal = Oracles.twin(total);
            Tensor expectedCopy = Oracles.twin(copy);
            Tensor spread = second.broadcast(shape);
            Oracles.eachPosition(shape, at -> {
                setCast(expectedTotal, before.getLong(at) + first.getLong(at) - spread.getLong(at), at);
                setCast(expectedCopy, first.getLong(at), at);
            });
            Traversal traversal = Traversal.of()
                    .read(first, INT64)
                    .read(second, INT64)
                    .update(total, INT64)
                    .write(copy, INT64);
            AtomicLong visited = new AtomicLong();
            traversal.forEach(
                    run -> {
                        visited.addAndGet(run.count());
                        for (int k = 0; k < run.count(); k++) {
                            set(run, 2, k, get(run, 2, k) + get(run, 0, k) - get(run, 1, k));
                            set(run, 3, k, get(run, 0, k));
                        }
                    },
                    Threads.upTo(1 + seed % 3));
            assertEquals(shape.size(), visited.get());
            Oracles.assertSameMemory(expectedTotal, total, traversal);
            Oracles.assertSameMemory(expectedCopy, copy, traversal);
        }
    }

    private static DType anyType(Samples samples) {
        return samples.any(List.of(INT64, INT64, INT64, INT32, DType.UINT8));
    }

    private static long get(Traversal.Run run, int operand, long k) {
        return run.segment(operand).get(JAVA_LONG_UNALIGNED, run.byteOffset(operand) + Long.BYTES * k);
    }

    private static void set(Traversal.Run run, int operand, long k, long value) {
        run.segment(operand).set(JAVA_LONG_UNALIGNED, run.byteOffset(operand) + Long.BYTES * k, value);
    }

    @Test
    void viewsThatAgreeInMemoryMergeIntoOneRunInPlace() {
        Tensor source =
                Tensor.allocate(arena, FLOAT32, 5, 6, 7).permute(2, 0, 1).flip(1);
        Tensor target = Tensor.allocate(arena, INT8, 5, 6, 7).permute(2, 0, 1).flip(1);
        List<Integer> counts = new ArrayList<>();
        Traversal.of().read(source).write(target).forEach(run -> {
            counts.add(run.count());
            assertSame(target.segment(), run.segment(1));
            assertEquals(source.segment(), run.segment(0));
            assertTrue(run.segment(0).isReadOnly());
        });
        assertEquals(List.of(210), counts);
    }

    @Test
    void onlyAwkwardOperandsAreStaged() {
        Tensor dense = Tensor.allocate(arena, FLOAT32, 600, 600);
        Tensor other = Tensor.allocate(arena, FLOAT32, 600, 600);
        assertEquals(
                """
                traverse [600, 600]: runs of up to 256 elements, in tiles of [128, 256]
                  read float32[600, 600]: staged
                  read float32[600]: in place
                  write float32[600, 600]: in place""",
                Traversal.of()
                        .read(other.transpose())
                        .read(other.slice("0"))
                        .write(dense)
                        .toString());
        assertEquals(
                """
                traverse [120000, 3]: runs of up to 32766 elements, in tiles of [10922, 3]
                  update float32[120000, 3]: in place
                  read float32[3]: staged""",
                Traversal.of()
                        .update(dense.reshape(-1, 3))
                        .read(other.slice("0, :3"))
                        .toString());
    }

    @Test
    void overlappingSourcesAreReadFirst() {
        int side = 300;
        int[] values = IntStream.range(0, side * side).toArray();
        Tensor matrix = Tensor.wrap(values, side, side);
        int[] expected = matrix.transpose().toIntArray();
        copyInts(Traversal.of().read(matrix.transpose()).write(matrix));
        assertArrayEquals(expected, values);

        int[] shifted = {1, 2, 3, 4, 5};
        copyInts(Traversal.of()
                .read(Tensor.wrap(shifted).slice(":-1"))
                .write(Tensor.wrap(shifted).slice("1:")));
        assertArrayEquals(new int[] {1, 1, 2, 3, 4}, shifted);
    }

    @Test
    void anExactInPlaceOperandIsNotCopied() {
        Tensor tensor = Tensor.allocate(arena, INT32, 4, 200).slice(":, 7:");
        Traversal.of().read(tensor).write(tensor.flip().flip()).forEach(run -> {
            assertEquals(run.segment(1), run.segment(0));
            assertEquals(run.byteOffset(1), run.byteOffset(0));
        });
    }

    @Test
    void aTargetThatMayRepeatIsWrittenInRowMajorOrder() {
        int[] line = new int[3];
        Tensor folded =
                Tensor.wrap(MemorySegment.ofArray(line), INT32, Layout.strided(Shape.of(2, 2), new long[] {1, 1}, 0));
        copyInts(Traversal.of()
                .read(Tensor.wrap(new int[] {1, 3, 2, 4}, 2, 2).transpose())
                .write(folded));
        assertArrayEquals(new int[] {1, 3, 4}, line);
    }

    private static void copyInts(Traversal traversal) {
        traversal.forEach(run -> {
            for (long k = 0; k < 4L * run.count(); k += 4) {
                int value = run.segment(0).get(JAVA_INT_UNALIGNED, run.byteOffset(0) + k);
                run.segment(1).set(JAVA_INT_UNALIGNED, run.byteOffset(1) + k, value);
            }
        });
    }

    @Test
    void rankZeroHasOneRunAndAnEmptyShapeNone() {
        Tensor swapped = Tensor.allocate(arena, COMPLEX64).withOrder(ByteOrder.BIG_ENDIAN);
        Tensor plain = Tensor.allocate(arena, COMPLEX64);
        swapped.setComplex(1, 2);
        Traversal.of().read(swapped).write(plain).forEach(run -> set(run, 1, 0, get(run, 0, 0)));
        assertEquals(2, plain.getImaginary());
        Traversal.of().read(plain).write(Tensor.allocate(arena, INT8, 3, 0)).forEach(_ -> fail());
    }

    @Test
    void moreThanAnIntOfPositionsAreAllVisited() {
        Tensor rows = Tensor.allocate(arena, INT8, 1 << 16).broadcast(70_000, 1 << 16);
        AtomicLong visited = new AtomicLong();
        Traversal.of().read(rows).forEach(run -> visited.addAndGet(run.count()), Threads.upTo(2));
        assertEquals(70_000L << 16, visited.get());
    }

    @Test
    void threadsAreAskedForUnlessAnArenaIsConfined() {
        AtomicInteger asked = new AtomicInteger();
        Threads threads = Threads.upTo(2, _ -> asked.incrementAndGet());
        try (Arena confined = Arena.ofConfined()) {
            Traversal.of().read(Tensor.allocate(confined, INT64, 1 << 18)).forEach(_ -> {}, threads);
        }
        assertEquals(0, asked.get());
        Traversal.of().read(Tensor.allocate(arena, INT64, 1 << 18)).forEach(_ -> {}, threads);
        assertEquals(1, asked.get());
    }

    @Test
    void sixtyFourOperandsCanAllBeStaged() {
        Tensor strided = Tensor.allocate(arena, DType.COMPLEX128, 2000).slice("::2");
        Traversal traversal = Traversal.of();
        for (int k = 0; k < 64; k++) {
            traversal = traversal.read(strided);
        }
        AtomicLong visited = new AtomicLong();
        traversal.forEach(run -> visited.addAndGet(run.count()));
        assertEquals(1000, visited.get());
        Traversal full = traversal;
        assertRefused(
                "traverse (read complex128[1000]): one more operand is past the limit of 64", () -> full.read(strided));
    }

    @Test
    void misfitsAreRefusedBeforeTheBodyRuns() {
        Tensor row = Tensor.allocate(arena, FLOAT32, 3);
        Tensor matrix = Tensor.allocate(arena, FLOAT32, 3, 2);
        assertRefusal("traverse (): there is no operand", Traversal.of());
        assertRefusal(
                "traverse (read float32[3], read float32[3, 2]): the shapes do not broadcast: axis -1 has the extents 3 and 2",
                Traversal.of().read(row).read(matrix));
        assertRefusal(
                "traverse (read float32[2, 3], write float32[3]): the target float32[3] would have to be broadcast to [2, 3]",
                Traversal.of().read(matrix.transpose()).write(row));
        assertRefusal(
                "traverse (update float32[2, 3]): the target repeats elements, through a broadcast, windows or a pad",
                Traversal.of().update(row.broadcast(2, 3)));
        assertRefusal(
                "traverse (write float32[3]): the target is read-only",
                Traversal.of().write(Tensor.wrap(row.segment().asReadOnly(), FLOAT32, row.shape())));
        assertRefusal(
                "traverse (update float32[3] as complex64): a real type would lose the imaginary parts; take real() or imaginary() first",
                Traversal.of().update(row, COMPLEX64));
    }

    private static void assertRefusal(String message, Traversal traversal) {
        assertRefused(message, () -> traversal.forEach(_ -> fail()));
        assertEquals(message, traversal.toString());
    }

    @Test
    void aClosedArenaGivesTheJdksException() {
        Tensor gone;
        try (Arena closed = Arena.ofConfined()) {
            gone = Tensor.allocate(closed, FLOAT32, 3);
        }
        assertThrows(
                IllegalStateException.class, () -> Traversal.of().read(gone).forEach(_ -> fail()));
    }
}
