package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexed operations lose nothing, and take memory in proportion to their job. */
class IndexingSafetyTest {
    /** A copy of a table of this size could not be allocated. */
    private static final long HUGE_ROWS = 1L << 30;

    private final Arena arena = Arena.ofAuto();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoThreadsAssignThroughDisjointMasks(boolean transposed) throws InterruptedException {
        Tensor memory = Tensor.allocate(arena, DType.INT32, 200, 200);
        Tensor target = transposed ? memory.transpose() : memory;
        AtomicInteger lost = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            Tensor mask = Tensor.allocate(arena, DType.BOOL, target.shape());
            Slice[] own = {Slice.all(), Slice.from(side).step(2)};
            mask.slice(own).fill(1);
            threads.add(Thread.ofPlatform().start(() -> {
                for (int round = 1; round <= 300; round++) {
                    Indexing.maskedAssign(target, mask, Tensor.wrap(new int[] {round}));
                    if (Reductions.min(target.slice(own)).getInt() != round) {
                        lost.incrementAndGet();
                    }
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(0, lost.get());
        assertEquals(300, Reductions.min(target).getInt());
    }

    @ParameterizedTest
    @CsvSource({"BFLOAT16, 5000, 4992", "FLOAT16, 5000, 5000", "FLOAT8_E4M3FN, 300, 288", "FLOAT8_E5M2, 5000, 5120"})
    void narrowFloatsAreRoundedOnce(DType dtype, int count, float rounded) {
        Tensor one = Tensor.wrap(new float[] {1}).cast(arena, dtype);
        Tensor indices = Tensor.wrap(new int[count]);
        List<Consumer<Tensor>> sums = List.of(
                table -> Indexing.add(table, 0, indices, one),
                table -> Indexing.add(table, 0, Tensor.wrap(new int[1]).broadcast(count), one),
                table -> Indexing.addAlongAxis(table, 1, Tensor.wrap(new int[2 * count], 2, count), one),
                table -> Indexing.accumulate(table.slice(":1").broadcast(count, 3), one));
        for (Consumer<Tensor> sum : sums) {
            Tensor table = Tensor.allocate(arena, dtype, 2, 3);
            // A signalling NaN in float16, which a cast there and back would change.
            table.setBits(0x7C7D, 1, 2);
            long untouched = table.getBits(1, 2);
            sum.accept(table);
            assertEquals(rounded, table.getFloat(0, 0));
            assertEquals(untouched, table.getBits(1, 2));
        }
    }

    @Test
    void narrowSumsTakeNoMemoryForTheRestOfTheTable() {
        Tensor table = huge(DType.BFLOAT16);
        Tensor one = Tensor.wrap(new float[] {1}).cast(arena, DType.BFLOAT16);
        Tensor indices = Tensor.allocate(arena, DType.INT64, 1024, 128);
        indices.slice("::2").fill(-1);
        Indexing.add(table, 0, indices.slice(":, 0"), one);
        Indexing.addAlongAxis(table, 0, indices, one);
        assertEquals(1024, table.getInt(0, 127));
        assertEquals(1024, table.getInt(HUGE_ROWS - 1, 0));
    }

    @Test
    void aTakeInPlaceStagesItsTargetAndNotItsTable() {
        Tensor table = huge(DType.INT16);
        table.slice("-1").fill(7);
        table.slice("0").fill(3);
        Indexing.take(table, 0, Tensor.wrap(new long[] {-1, 0, 1, -1}), table.slice(":4"));
        assertArrayEquals(new int[] {7, 3, 0, 7}, table.slice(":4, 5").toIntArray());
    }

    @Test
    void aMaskedAssignInPlaceStagesOnlyTheValuesThatItUses() {
        Tensor line = huge(DType.INT16).reshape(-1);
        line.slice(":3").fill(9);
        Indexing.maskedAssign(line.slice("2:5"), Tensor.wrap(new byte[] {0, 1, 1}), line);
        assertArrayEquals(new int[] {9, 9, 9, 9, 9, 0}, line.slice(":6").toIntArray());
    }

    private static Tensor huge(DType dtype) {
        Shape shape = Shape.of(HUGE_ROWS, 128);
        return Tensor.wrap(Samples.mapped(shape.size() * dtype.byteSize()), dtype, shape);
    }

    @Test
    void aRefusedTakeHasWrittenNothingThatItReads() {
        int[] data = IntStream.range(0, 10_000).map(k -> 9_999 - k).toArray();
        data[9_999] = 10_000;
        int[] before = data.clone();
        Tensor both = Tensor.wrap(data);
        Tensor apart = Tensor.wrap(before.clone());
        List<Executable> takes = List.of(
                () -> Indexing.take(both, 0, apart, both),
                () -> Indexing.take(apart, 0, both, both),
                () -> Indexing.takeAlongAxis(both, 0, apart, both),
                () -> Indexing.take(both.slice(":9999"), 0, apart.slice("1:").pad(0, 1, 0, 0), both));
        for (Executable take : takes) {
            assertThrows(IndexOutOfBoundsException.class, take);
            assertArrayEquals(before, data);
        }
    }

    @Test
    void theRefusalOfAReadOnlyTargetNamesTheOperationAndTheTensor() {
        Tensor fixed = Tensor.wrap(ByteBuffer.allocate(8).asReadOnlyBuffer(), DType.INT32);
        Tensor ints = Tensor.wrap(new int[2]);
        Tensor mask = Tensor.wrap(new byte[2]);
        Map<String, Executable> calls = Map.of(
                "take on", () -> Indexing.take(ints, 0, ints, fixed),
                "put on", () -> Indexing.put(fixed, 0, ints, ints),
                "addAlongAxis on", () -> Indexing.addAlongAxis(fixed, 0, ints, ints),
                "accumulate", () -> Indexing.accumulate(fixed, ints),
                "maskedSelect", () -> Indexing.maskedSelect(ints, mask, fixed),
                "maskedAssign", () -> Indexing.maskedAssign(fixed, mask, ints));
        calls.forEach((name, call) -> {
            String message = assertThrows(IllegalArgumentException.class, call).getMessage();
            assertTrue(message.startsWith(name) && message.contains("int32[2]"), message);
            assertTrue(message.endsWith("the target is read-only"), message);
        });
    }
}
