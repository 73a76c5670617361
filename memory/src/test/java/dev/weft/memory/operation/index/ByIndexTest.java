package dev.weft.memory.operation.index;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.index.Action;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class ByIndexTest {
    @Property(tries = 500, seed = "1")
    void slicesAgreeWithThePlainEvaluation(@ForAll long seed, @ForAll Action action) {
        Trial trial = new Trial(seed);
        int rank = trial.random.nextInt(1, 4);
        int axis = trial.random.nextInt(rank);
        int listed = trial.oneOf(0, 1, 1, 1, 2);
        long[] moved = trial.extents(rank - 1 + listed, trial.budget);
        long[] extents = replaced(moved, axis, listed, trial.oneOf(1, 3, listed == 0 ? 2 : 7));
        Tensor table = trial.view(dtype(trial, action), extents, action != Action.PUT);
        Tensor stream = stream(trial, action, table.dtype(), moved);
        Tensor indices = indices(trial, Arrays.copyOfRange(moved, axis, axis + listed), extents[axis]);
        check(
                trial,
                action,
                table,
                stream,
                Trial.twin(indices)
                        .reshape(LongStream.range(0, moved.length)
                                .map(k -> k >= axis && k < axis + listed ? moved[(int) k] : 1)
                                .toArray()),
                moved,
                (position, index) -> replaced(position, axis, listed, Math.floorMod(index[0], extents[axis])),
                () -> {
                    switch (action) {
                        case TAKE -> Indexing.take(table, axis, indices, stream, trial.threads);
                        case PUT -> Indexing.put(table, axis, indices, stream, trial.threads);
                        case ADD -> Indexing.add(table, axis, indices, stream, trial.threads);
                    }
                });
    }

    @Property(tries = 300, seed = "2")
    void elementsAgreeWithThePlainEvaluation(@ForAll long seed, @ForAll Action action) {
        Trial trial = new Trial(seed);
        long[] moved = trial.extents(trial.random.nextInt(1, 4), trial.budget);
        int axis = trial.random.nextInt(moved.length);
        long[] extents = moved.clone();
        long[] listed = moved.clone();
        for (int k = 0; k < moved.length; k++) {
            if (k != axis && trial.chance(0.3)) {
                (trial.chance(0.3) ? extents : listed)[k] = 1;
            }
        }
        extents[axis] = trial.oneOf(1, 3, 7);
        Tensor table = trial.view(dtype(trial, action), extents, action != Action.PUT);
        Tensor stream = stream(trial, action, table.dtype(), moved);
        Tensor indices = indices(trial, listed, extents[axis]);
        BinaryOperator<long[]> place = (position, index) -> {
            long[] at = replaced(position, axis, 1, index[0]);
            Arrays.setAll(at, k -> Math.floorMod(at[k], extents[k]));
            return at;
        };
        check(trial, action, table, stream, Trial.twin(indices), moved, place, () -> {
            switch (action) {
                case TAKE -> Indexing.takeAlongAxis(table, axis, indices, stream, trial.threads);
                case PUT -> Indexing.putAlongAxis(table, axis, indices, stream, trial.threads);
                case ADD -> Indexing.addAlongAxis(table, axis, indices, stream, trial.threads);
            }
        });
    }

    @Property(tries = 200, seed = "3")
    void accumulationAgreesWithThePlainEvaluation(@ForAll long seed) {
        Trial trial = new Trial(seed);
        long[] extents = trial.extents(trial.random.nextInt(4), trial.budget);
        Tensor target = trial.view(trial.dtype(), extents, true);
        Tensor values = stream(trial, Action.ADD, target.dtype(), extents);
        check(
                trial,
                Action.ADD,
                target,
                values,
                Tensor.wrap(new int[1], 1).reshape(),
                extents,
                (position, _) -> position,
                () -> Indexing.accumulate(target, values, trial.threads));
    }

    @Property(tries = 100, seed = "4")
    void aBadIndexAnywhereStopsAllWrites(@ForAll long seed, @ForAll Action action) {
        Trial trial = new Trial(seed);
        long count = trial.random.nextLong(trial.budget) + 1;
        Tensor table = trial.view(DType.INT32, new long[] {9}, false);
        Tensor stream = trial.view(DType.INT32, new long[] {count}, false);
        Tensor indices = Tensor.allocate(Arena.ofAuto(), trial.chance(0.5) ? DType.INT32 : DType.INT64, count);
        long largest = indices.dtype() == DType.INT32 ? Integer.MAX_VALUE : Long.MAX_VALUE;
        long bad = new long[] {9, -10, largest, -largest - 1, largest / 2 + 1}[trial.random.nextInt(5)];
        indices.setLong(bad, trial.random.nextLong(count));
        Tensor before = Trial.twin(table);
        String message = assertThrows(
                        IndexOutOfBoundsException.class,
                        () -> trial.settings.run(() -> {
                            switch (action) {
                                case TAKE -> Indexing.take(table, 0, indices, stream, trial.threads);
                                case PUT -> Indexing.put(table, 0, indices, stream, trial.threads);
                                case ADD -> Indexing.add(table, 0, indices, stream, trial.threads);
                            }
                        }))
                .getMessage();
        assertTrue(message.contains("index " + bad + " is outside"), message);
        assertTrue(before.contentEquals(table));
    }

    @Property(tries = 20, seed = "5")
    void bfloat16SumsKeepInfinitiesAndNans(@ForAll long seed) {
        Trial trial = new Trial(seed);
        short[][] bits = new short[2][4096];
        for (short[] row : bits) {
            for (int k = 0; k < row.length; k++) {
                row[k] = (short) (trial.random.nextInt() | trial.oneOf(0, 0x7F00, 0x7F80, 0x7FFF));
            }
        }
        Tensor sums = Tensor.wrap(bits[0], 4096).reinterpret(DType.BFLOAT16);
        Tensor terms = Tensor.wrap(bits[1], 4096).reinterpret(DType.BFLOAT16);
        Tensor expected = Trial.twin(sums);
        Plain.forEach(sums.shape(), at -> Plain.write(Action.ADD, terms, at, expected, at));
        trial.settings.run(() -> Indexing.accumulate(sums, terms, trial.threads));
        assertArrayEquals(expected.toDoubleArray(), sums.toDoubleArray());
    }

    /** Compares with the plain evaluation, where {@code place} finds the table's position from the stream's and an index. */
    private static void check(
            Trial trial,
            Action action,
            Tensor table,
            Tensor stream,
            Tensor indices,
            long[] moved,
            BinaryOperator<long[]> place,
            Runnable operation) {
        Tensor plainTable = Trial.twin(table);
        Tensor plainStream = Trial.twin(stream).broadcast(moved);
        Tensor spread = indices.broadcast(moved);
        Plain.NarrowSums sums = new Plain.NarrowSums(plainTable);
        Plain.forEach(Shape.of(moved), position -> {
            long[] at = place.apply(position, new long[] {spread.getLong(position)});
            if (action == Action.TAKE) {
                Plain.write(action, plainTable, at, plainStream, position);
            } else if (action == Action.ADD && Conversions.isNarrowFloat(table.dtype())) {
                sums.add(at, plainStream.getFloat(position));
            } else {
                Plain.write(action, plainStream, position, plainTable, at);
            }
        });
        sums.store();
        trial.settings.run(operation);
        trial.assertSameMemory(
                action == Action.TAKE ? plainStream : plainTable, action == Action.TAKE ? stream : table);
    }

    /** Indices that overlap floats could make NaNs of them, and the payload of their sum is the processor's choice. */
    private static DType dtype(Trial trial, Action action) {
        return trial.overlaps && action == Action.ADD ? DType.INT32 : trial.dtype();
    }

    private static Tensor stream(Trial trial, Action action, DType dtype, long[] moved) {
        boolean takes = action == Action.TAKE;
        long[] extents = Arrays.stream(moved)
                .map(extent -> !takes && trial.chance(0.1) ? 1 : extent)
                .toArray();
        return trial.view(dtype, extents, !takes);
    }

    private static Tensor indices(Trial trial, long[] extents, long extent) {
        Tensor indices = trial.view(trial.chance(0.5) ? DType.INT32 : DType.INT64, extents, true);
        Plain.forEach(indices.shape(), at -> indices.setLong(trial.random.nextLong(-extent, extent), at));
        return indices;
    }

    /** The values with one in place of {@code count} of them. */
    private static long[] replaced(long[] values, int start, int count, long value) {
        long[] result = new long[values.length - count + 1];
        Arrays.setAll(result, k -> k < start ? values[k] : k == start ? value : values[k + count - 1]);
        return result;
    }
}
