package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class IndexingTest {
    private final Tensor matrix = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);

    private static Tensor list(int... values) {
        return Tensor.wrap(values, values.length);
    }

    private static Tensor mask(int... flags) {
        Tensor mask = Tensor.allocate(Arena.ofAuto(), DType.UINT8, flags.length);
        list(flags).castTo(mask);
        return mask;
    }

    private void assertRefused(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
        assertArrayEquals(new int[] {0, 1, 2, 3, 4, 5}, matrix.toIntArray());
    }

    @Test
    void aTakeAndASelectionCanMakeTheirTargets() {
        Arena arena = Arena.ofAuto();
        Tensor taken = Indexing.take(arena, matrix.reshape(2, 3), -1, list(2, 0).reshape(2, 1));
        assertTrue(taken.contentEquals(list(2, 0, 5, 3).reshape(2, 2, 1)), taken::toString);
        assertTrue(Indexing.maskedSelect(arena, list(7, 8, 9), mask(1, 0, 1)).contentEquals(list(7, 9)));
        assertEquals(0, Indexing.maskedSelect(arena, list(7), mask(0)).size());
        assertRefused(
                "maskedSelect from int32[1] with mask int32[1]: a mask",
                () -> Indexing.maskedSelect(arena, list(7), list(1)));
        assertRefused(
                "take on axis 2 of int32[1] with indices int32[1]: axis 2",
                () -> Indexing.take(arena, list(7), 2, list(0)));
    }

    @Test
    void aBadIndexAmongManyLeavesASmallTableAsItWas() {
        long[] indices = new long[200_000];
        int[] counts = {5, 6, 7};
        Tensor ones = Tensor.wrap(new int[] {1});
        indices[199_999] = 3;
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> Indexing.add(Tensor.wrap(counts), 0, Tensor.wrap(indices), ones));
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> Indexing.put(Tensor.wrap(counts), 0, Tensor.wrap(indices), ones));
        assertArrayEquals(new int[] {5, 6, 7}, counts);
        indices[199_999] = -1;
        Indexing.add(Tensor.wrap(counts), 0, Tensor.wrap(indices), ones);
        assertArrayEquals(new int[] {200_004, 6, 8}, counts);
    }

    @Test
    void aHistogramOfFloatsStartsFromItsOwnTable() {
        long[] indices = new long[200_000];
        Arrays.setAll(indices, k -> k % 6 - 3);
        Tensor halves = Tensor.wrap(new float[200_000]);
        halves.fill(0.5);
        // Each table after the first finds the last one's draft.
        for (float start : new float[] {1, 100}) {
            Tensor sums = Tensor.allocate(Arena.ofAuto(), DType.FLOAT32, 3);
            sums.fill(start);
            Indexing.add(sums, 0, Tensor.wrap(indices), halves);
            float[] expected = {start + 33_333.5f, start + 33_333.5f, start + 33_333};
            assertArrayEquals(expected, sums.toFloatArray());
            long[] bad = indices.clone();
            bad[150_000] = 1L << 32;
            assertThrows(IndexOutOfBoundsException.class, () -> Indexing.add(sums, 0, Tensor.wrap(bad), halves));
            assertArrayEquals(expected, sums.toFloatArray());
        }
    }

    @Test
    void aBadIndexNamesTheCall() {
        Tensor target = Tensor.wrap(new int[4], 2, 2);
        assertEquals(
                "take on axis 1 of int32[2, 3] with indices int32[2] and target int32[2, 2]:"
                        + " index -4 is outside the axis, of extent 3",
                assertThrows(IndexOutOfBoundsException.class, () -> Indexing.take(matrix, 1, list(0, -4), target))
                        .getMessage());
    }

    @Test
    void aBadIndexCountsWhenNothingWouldMove() {
        Tensor empty = matrix.slice(":0");
        assertThrows(IndexOutOfBoundsException.class, () -> Indexing.take(empty, 1, list(3), empty.slice(":, :1")));
        assertThrows(IndexOutOfBoundsException.class, () -> Indexing.put(empty, 0, list(0), list(1)));
    }

    @Test
    void operandsThatDoNotFitAreRefused() {
        Tensor all = mask(1, 1, 1, 1, 1, 1).reshape(2, 3);
        assertRefused("axis 2 is outside rank 2", () -> Indexing.put(matrix, 2, list(0), list(1)));
        assertRefused("must be integers", () -> Indexing.put(matrix, 0, Tensor.wrap(new float[1]), list(1)));
        assertRefused("types differ", () -> Indexing.add(matrix, 0, list(0), mask(1)));
        assertRefused("do not broadcast to [1, 3]", () -> Indexing.put(matrix, 0, list(0), list(1, 2)));
        assertRefused("needs the shape [2, 1]", () -> Indexing.take(matrix, 1, list(0), list(0, 0)));
        assertRefused("need rank 2", () -> Indexing.putAlongAxis(matrix, 0, list(0), list(1)));
        assertRefused(
                "extents 2 and 3",
                () -> Indexing.putAlongAxis(matrix, 0, list(0, 0).reshape(1, 2), list(1)));
        assertRefused("bool, int8 or uint8", () -> Indexing.countNonzero(matrix));
        assertRefused("needs the shape [2, 3]", () -> Indexing.maskedAssign(matrix, mask(1, 1, 1), list(1)));
        assertRefused("too few for the 6", () -> Indexing.maskedAssign(matrix, all, list(1, 2)));
        assertRefused("too small for the 6", () -> Indexing.maskedSelect(matrix, all, matrix.slice("1")));
        assertRefused("needs rank 1", () -> Indexing.maskedSelect(matrix, all, matrix));
    }

    @Test
    void onlySumsGoToATargetThatRepeats() {
        Tensor twice = matrix.slice("0, 0").broadcast(2);
        assertRefused("repeats", () -> Indexing.put(twice, 0, list(0), list(1)));
        assertRefused("repeats", () -> Indexing.take(list(7), 0, list(0, 0), twice));
        assertRefused("repeats", () -> Indexing.maskedAssign(twice, mask(1, 0), list(1)));
        assertRefused("repeats", () -> Indexing.maskedSelect(list(7), mask(1), twice));
        Indexing.add(twice, 0, list(0, 1, 1), list(1, 10, 100));
        assertEquals(111, matrix.getInt(0, 0));
    }

    @Test
    void addAlongAxisTakesTheShapesOfScatterAdd() {
        Tensor values = Tensor.wrap(new int[] {10, 20, 99, 30, 40, 99, 99, 99, 99}, 3, 3);
        assertRefused(
                "ambiguous", () -> Indexing.addAlongAxis(matrix, 0, list(0, 1).reshape(2, 1), values));
        Indexing.addAlongAxis(matrix, 0, list(1, 0, 1, 1).reshape(2, 2), values);
        assertArrayEquals(new int[] {0, 21, 2, 43, 44, 5}, matrix.toIntArray());
    }

    @Test
    void col2imIsASumIntoTheViewOfIm2col() {
        Tensor image = Tensor.wrap(new int[12], 3, 4);
        Tensor columns = image.pad(new long[][] {{1, 1}, {1, 1}}, 0)
                .windows(0, 3)
                .windows(1, 3)
                .reshape(12, 9);
        Indexing.accumulate(columns, list(1));
        assertArrayEquals(new int[] {4, 6, 6, 4, 6, 9, 9, 6, 4, 6, 6, 4}, image.toIntArray());
    }

    @Test
    void theHighestRankWorks() {
        long[] extents = new long[64];
        Arrays.fill(extents, 1);
        extents[63] = 6;
        Tensor deep = matrix.reshape(extents);
        assertRefused("limit of 64", () -> Indexing.add(deep, 63, list(0).reshape(1, 1), list(1)));
        Indexing.accumulate(deep, deep);
        Indexing.add(deep, 63, list(-1), list(1));
        assertArrayEquals(new int[] {0, 2, 4, 6, 8, 11}, matrix.toIntArray());
    }

    @Test
    void positionsPastTheRangeOfAnIntWork() {
        Tensor huge = matrix.broadcast(1L << 33, 2, 3).reshape(-1);
        Tensor target = list(0, 0);
        Indexing.take(huge, 0, Tensor.wrap(new long[] {(6L << 32) + 4, -1}, 2), target);
        assertArrayEquals(new int[] {4, 5}, target.toIntArray());
    }

    @Test
    void theJdkRefusesMemoryThatCannotBeWritten() {
        Tensor readOnly = Tensor.wrap(matrix.segment().asReadOnly(), DType.INT32, matrix.shape());
        assertRefused("read-only", () -> Indexing.add(readOnly, 0, list(0), list(1)));
        Tensor closed;
        try (Arena arena = Arena.ofConfined()) {
            Tensor own = Tensor.allocate(arena, DType.INT32, 2);
            var elsewhere = CompletableFuture.runAsync(
                    () -> Indexing.put(own, 0, list(0), list(1)),
                    task -> Thread.ofPlatform().start(task));
            assertInstanceOf(
                    WrongThreadException.class,
                    assertThrows(CompletionException.class, elsewhere::join).getCause());
            closed = own;
        }
        assertThrows(IllegalStateException.class, () -> Indexing.take(closed, 0, list(0), list(0)));
    }

    @Test
    void onlySharedMemoryGoesToOtherThreads() {
        AtomicInteger asked = new AtomicInteger();
        Threads threads = Threads.upTo(2, _ -> asked.incrementAndGet());
        try (Arena confined = Arena.ofConfined()) {
            for (Arena arena : new Arena[] {confined, Arena.ofAuto()}) {
                Tensor table = Tensor.allocate(arena, DType.INT32, 2, 1 << 21);
                Indexing.add(table, 0, list(1, 1), Tensor.wrap(new int[1 << 22], 2, 1 << 21), threads);
                assertEquals(arena.equals(confined) ? 0 : 1, asked.get());
            }
        }
    }
}
