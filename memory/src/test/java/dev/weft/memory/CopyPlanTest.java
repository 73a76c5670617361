package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class CopyPlanTest {
    private final Arena arena = Arena.ofShared();
    private final Samples samples = new Samples(1, arena);

    @AfterEach
    void close() {
        arena.close();
    }

    @Test
    void servesEveryCropOfASlidingWindowInAnyMemoryOnManyThreads() {
        int[] counting = IntStream.range(0, 40 * 50).toArray();
        Tensor heap = Tensor.wrap(counting, 40, 50);
        Tensor offHeap = heap.copy(arena);
        CopyPlan plan = CopyPlan.of(offHeap.slice(":20, :30").transpose(), Tensor.allocate(arena, DType.INT32, 30, 20));
        IntStream.range(0, 2000).parallel().forEach(k -> {
            int[] result = new int[600];
            Tensor crop = (k % 2 == 0 ? heap : offHeap)
                    .slice(Slice.range(k % 20, k % 20 + 20), Slice.range(k % 7, k % 7 + 30));
            plan.run(crop.transpose(), Tensor.wrap(result, 30, 20));
            assertArrayEquals(
                    IntStream.range(0, 600)
                            .map(i -> (k % 20 + i % 20) * 50 + k % 7 + i / 20)
                            .toArray(),
                    result);
        });
    }

    @Test
    void refusesTensorsUnlikeThePlannedOnes() {
        Tensor square = samples.dense(DType.FLOAT32, 4, 4);
        Tensor other = samples.dense(DType.FLOAT32, 4, 4);
        CopyPlan plan = CopyPlan.of(square.transpose(), other);
        assertRefused("the source", () -> plan.run(square, other));
        assertRefused("the target", () -> plan.run(square.transpose(), other.withOrder(ByteOrder.BIG_ENDIAN)));
        assertRefused("the target", () -> plan.run(square.transpose(), samples.dense(DType.INT32, 4, 4)));
    }

    @Test
    void namesTheCauseOfARefusal() {
        Tensor floats = samples.dense(DType.FLOAT32, 4, 5);
        assertRefused(
                "copy float32[4, 5] to float32[5, 4]: the shapes differ, and a copy does not broadcast",
                () -> floats.copyTo(floats.transpose()));
        assertRefused("the element types differ", () -> floats.copyTo(samples.dense(DType.INT32, 4, 5)));
        assertRefused(
                "would lose the imaginary parts",
                () -> samples.dense(DType.COMPLEX64, 4, 5).castTo(floats));
        assertRefused(
                "repeats elements",
                () -> floats.slice(":1")
                        .copyTo(floats.slice("0").broadcast(4, 5).slice(":1")));
        assertRefused(
                "read-only",
                () -> floats.copyTo(Tensor.wrap(floats.segment().asReadOnly(), DType.FLOAT32, floats.shape())));
    }

    @Test
    void throwsTheJdksExceptionsForAClosedArenaAndTheWrongThread() {
        Tensor open = samples.dense(DType.FLOAT32, 600, 600);
        Tensor confined;
        try (Arena brief = Arena.ofConfined()) {
            confined = Tensor.allocate(brief, DType.FLOAT32, 600, 600);
            CompletableFuture.runAsync(
                            () -> assertThrows(
                                    WrongThreadException.class,
                                    () -> open.transpose().copyTo(confined)),
                            task -> Thread.ofPlatform().start(task))
                    .join();
        }
        assertThrows(IllegalStateException.class, () -> open.transpose().copyTo(confined));
        assertThrows(IllegalStateException.class, () -> confined.flip(1).copyTo(open));
    }

    @Test
    void explainsItsLoopsAndItsKernel() {
        Tensor view = samples.dense(DType.UINT8, 1080, 1920, 3)
                .slice("28:1052, 448:1472, ::-1")
                .permute(2, 0, 1);
        TestSettings.at(128).run(() -> {
            String plan = CopyPlan.of(view, Tensor.allocate(arena, DType.UINT8, view.shape()))
                    .toString();
            assertTrue(plan.startsWith("copy uint8[3, 1024, 1024] to uint8[3, 1024, 1024], on 1 thread"), plan);
            assertTrue(
                    plan.contains("loop 1024 x (3 -> 1)") && plan.contains("vector de-interleave of 3 channels"), plan);
        });
    }

    @Test
    void explainsEverySlowPath() {
        Tensor source = samples.dense(DType.FLOAT32, 50, 40);
        Tensor target = samples.dense(DType.FLOAT32, 50, 40);
        TestSettings.at(256).run(() -> {
            assertExplains("is not built in", source.view(new Samples.Mirrored(source.shape())), target);
            assertExplains("may repeat", source.slice(":3"), target.take(0, 1, 0, 1));
            assertExplains("gaps", source.slice(":, :20"), target.slice(":, ::2"));
            assertExplains(
                    "too far apart", source.slice(":, 0"), target.reshape(-1).slice(":50"));
        });
        TestSettings.at(0).run(() -> assertExplains("vectors are turned off", source.flip(1), target));
    }

    @Test
    void keepsTheRangesOfAHighRankPadApart() {
        long[][] widths = Collections.nCopies(8, new long[] {1, 1}).toArray(long[][]::new);
        Tensor source = samples.dense(DType.INT16, 2, 2, 2, 2, 2, 2, 2, 2);
        Tensor target = samples.dense(DType.INT16, 4, 4, 4, 4, 4, 4, 4, 4);
        assertExplains("do not come apart", source.pad(widths, PadMode.EDGE), target);
        assertExplains("fill 7", source.pad(widths, 7), target);
    }

    @Test
    void doesNotRepeatALongIndexListForEachOfManyBoxes() {
        long[] rows = LongStream.range(0, 1 << 17).map(k -> k ^ 1).toArray();
        long[][] widths = {{0, 0}, {1, 1}, {1, 1}, {1, 1}, {1, 1}};
        Tensor source = samples.dense(DType.UINT8, rows.length, 2, 2, 2, 2)
                .take(0, rows)
                .pad(widths, PadMode.WRAP);
        String plan = CopyPlan.of(source, Tensor.allocate(arena, DType.UINT8, source.shape()))
                .toString();
        assertTrue(plan.contains("do not come apart"), plan);
    }

    /** The list is no stride, but each tile's part of it is one, and runs backward. */
    @Test
    void stagesTilesThatRunBackwardThroughAnIndexList() {
        long[] rows = LongStream.range(0, 1024).map(k -> k ^ 511).toArray();
        Tensor source = samples.dense(DType.FLOAT32, 512, 1024).transpose();
        Tensor target = samples.dense(DType.FLOAT64, 1024, 512).take(0, rows);
        new Settings(256, Map.of()).run(() -> assertExplains("scratch tile", source, target));
    }

    @Test
    void lastWriteWinsThroughOverlappingStrides() {
        int[] written = new int[4];
        Layout windows = Layout.strided(Shape.of(3, 2), new long[] {1, 1}, 0);
        Tensor.wrap(new int[] {1, 2, 3, 4, 5, 6}, 3, 2)
                .copyTo(Tensor.wrap(MemorySegment.ofArray(written), DType.INT32, windows));
        assertArrayEquals(new int[] {1, 3, 5, 6}, written);
    }

    @Test
    void copiesThroughAChainOfAnyLength() {
        Tensor view = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5, 6});
        for (int layer = 0; layer < 50_000; layer++) {
            view = view.roll(0, 1).flip().flip();
        }
        int[] result = new int[7];
        view.copyTo(Tensor.wrap(result));
        assertArrayEquals(new int[] {1, 2, 3, 4, 5, 6, 0}, result);
    }

    @Test
    void movesMoreThanTwoBillionElements() {
        long rows = (1L << 21) + 3;
        Tensor row = samples.dense(DType.UINT8, 1024);
        Tensor huge = Tensor.allocate(arena, DType.UINT8, rows, 1024);
        row.broadcast(rows, 1024).copyTo(huge, Threads.upTo(2));
        // A vector kernel reverses the rows on either side of byte 2^31, but for the last.
        Settings.current().eager().run(() -> row.flip().broadcast(39, 1024).copyTo(huge.slice("-40:-1")));
        Tensor tail = Tensor.allocate(arena, DType.UINT8, 1024, 40);
        huge.slice("-40:").transpose().copyTo(tail);
        for (long k = 0; k < 1024; k++) {
            assertEquals(row.getLong(k), huge.getLong(rows - 1, k));
            assertEquals(row.getLong(1023 - k), huge.getLong(rows - 2, k));
            assertEquals(row.getLong(1023 - k), tail.getLong(k, 38));
        }
    }

    private static void assertExplains(String reason, Tensor source, Tensor target) {
        String plan = PlainCopy.check(source, target);
        assertTrue(plan.contains(reason), plan);
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
