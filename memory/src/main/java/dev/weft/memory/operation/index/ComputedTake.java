package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Evaluation;
import dev.weft.memory.operation.Shifts;
import dev.weft.memory.operation.StagedEvaluation;
import dev.weft.memory.plan.formula.FormulaPlan;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A take from a formula, which computes only what is taken. Long slices run one plan, shifted to each index. For short ones,
 * each leaf is taken into a buffer first.
 *
 * @param source the formula, which has the elements of the work's table in any shape
 */
record ComputedTake(Expression source, IndexedWork work, Settings settings) {
    /** A shorter slice is over before its plan has started. */
    private static final int LONG_SLICE = 256;

    /** The same where a leaf has no plain strides, and so would be taken an element at a time. */
    private static final int LONG_NESTED_SLICE = 16;

    /**
     * The first slice of a table, and its plan. The formula keeps it, since the view steps on all the leaves of a quantised
     * one would take longer than decoding a row.
     */
    private record FirstSlice(Expression table, int axis, Expression slice, Shifts shifts, FormulaPlan plan) {}

    void run(Threads threads) {
        Operand target = work.stream();
        Arguments.requireAccessible(source);
        Workers workers = Workers.of(threads, settings, work.movedBytes(), source.leavesAnd(target, work.indices()))
                .writing(target);
        if (!ranBySlices(workers)) {
            Expression table = table();
            StagedEvaluation.run(table, true, target, workers, settings, (buffer, leaf, tile) -> {
                IndexedWork part = work.with(table.leaves().get(leaf), work.indices(), target)
                        .part(tile);
                IndexScheduler.run(part.with(part.table(), part.indices(), buffer), Threads.one(), settings);
            });
        }
    }

    private Expression table() {
        return source.withExtents(work.table().shape().toArray());
    }

    private boolean ranBySlices(Workers workers) {
        Operand indices = work.indices();
        Operand target = work.stream();
        boolean strided =
                indices.hasStrides() && target.hasStrides() && !target.dtype().isComplex();
        long size = target.size() / indices.size();
        if (!strided || (size < LONG_SLICE && (size < LONG_NESTED_SLICE || hasPlainStrides()))) {
            return false;
        }
        long[] extents = work.shape().toArray();
        long[] sizes = extents.clone();
        for (int axis = 0; axis < sizes.length; axis++) {
            sizes[axis] = indices.extent(axis) == 1 ? extents[axis] : 1;
        }
        Tiles slices = new Tiles(extents, sizes);
        Operand place = slices.count() == 1 ? target : slices.get(0).of(target);
        FirstSlice first = firstSlice(slices, place);
        if (first != null) {
            workers.share(slices.count(), (start, end) -> runSlices(first, place, slices, start, end));
        }
        return first != null;
    }

    private boolean hasPlainStrides() {
        for (Operand leaf : source.leaves()) {
            if (!leaf.hasStrides()) {
                return false;
            }
        }
        return true;
    }

    private @Nullable FirstSlice firstSlice(Tiles slices, Operand place) {
        FirstSlice known = source.kept(FirstSlice.class);
        if (known != null
                && known.axis() == work.axis()
                && known.table().shape().equals(work.table().shape())
                && known.plan().fits(place, settings)) {
            return known;
        }
        Expression table = table();
        Shifts shifts = Shifts.of(table.leaves(), table.rank());
        if (shifts == null) {
            return null;
        }
        Expression slice = slice(table, 0, slices.get(0));
        FormulaPlan plan = FormulaPlan.find(slice, place, settings);
        return plan == null ? null : source.keep(new FirstSlice(table, work.axis(), slice, shifts, plan));
    }

    private Expression slice(Expression table, long index, Tile tile) {
        return tile.of(table.select(work.axis(), index)).spreadTo(tile.shape());
    }

    private void runSlices(FirstSlice first, Operand place, Tiles slices, long start, long end) {
        Operand indices = work.indices();
        long[] indexStrides = indices.byteStrides();
        long[] targetStrides = work.stream().byteStrides();
        Shifts shifts = first.shifts();
        long[] moved = new long[source.leaves().size() + 1];
        for (long number = start; number < end; number++) {
            Arrays.fill(moved, 0);
            long at = indices.origin();
            boolean repeats = true;
            for (int axis = 0; axis < indexStrides.length; axis++) {
                long position = slices.start(number, axis);
                if (position > 0) {
                    at += position * indexStrides[axis];
                    moved[moved.length - 1] += position * targetStrides[axis];
                    repeats &= shifts.repeatsAt(work.tableAxis(axis), position);
                    shifts.add(work.tableAxis(axis), position, moved);
                }
            }
            long stored = indices.format().load(indices.segment(), at, 0);
            long index = RowKernel.checked(Conversions.convert(stored, indices.dtype(), DType.INT64), work.extent());
            if (repeats && shifts.repeatsAt(work.axis(), index)) {
                shifts.add(work.axis(), index, moved);
                first.plan().run(first.slice(), place, moved, 0, 1);
            } else {
                Tile tile = slices.get(number);
                Evaluation.run(slice(first.table(), index, tile), tile.of(work.stream()), Threads.one(), settings);
            }
        }
    }
}
