package dev.weft.memory.operation.index;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.operation.StagingBuffer;
import dev.weft.memory.operation.Temporaries;
import dev.weft.memory.tile.Odometer;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Adds to a table of floats of 8 or 16 bits, in which a sum of many terms would soon stop growing. The parts that the job
 * touches are summed in a small table of float32, and rounded once.
 */
record NarrowSums(Threads threads, Settings settings, Temporaries temporaries) {
    private static final Format FLOATS = Format.nativeOrder(DType.FLOAT32);
    private static final Format LONGS = Format.nativeOrder(DType.INT64);

    /** All the memory behind a table is copied if it has at most so many elements for each term. */
    private static final int SMALL_TABLE = 2;

    /** The indices have been checked, and no operand overlaps the table. */
    void add(IndexedWork work) {
        long count = 1;
        boolean wholeSlices = work.table().isOneToOne();
        for (int axis = 0; axis < work.shape().rank(); axis++) {
            boolean tableMoves = work.table().extent(work.tableAxis(axis)) > 1;
            count *= tableMoves ? 1 : work.shape().extent(axis);
            wholeSlices &= !tableMoves || work.indices().extent(axis) == 1;
        }
        if (count == 1 && work.table().isOneToOne()) {
            // Each element gets one term.
            IndexScheduler.run(work, threads, settings);
        } else if (!work.table().isPacked()
                && work.table().layout().sourceShape().size() / SMALL_TABLE
                        <= work.shape().size()
                && (!wholeSlices || count > work.extent())) {
            inWideCopy(work);
        } else if (wholeSlices) {
            bySlices(work, count);
        } else {
            byElements(work);
        }
    }

    /** The same view of a float32 copy of the memory takes the terms, on the ordinary kernels. */
    private void inWideCopy(IndexedWork work) {
        Operand table = work.table();
        Shape line = Shape.of(table.layout().sourceShape().size());
        Operand memory = Operand.dense(table.segment(), table.format(), line);
        Operand wide = temporaries.allocate(FLOATS, line);
        Operand before = temporaries.allocate(table.format(), line);
        Operand after = temporaries.allocate(table.format(), line);
        Copy.run(memory, wide, threads, settings);
        Copy.run(wide, before, threads, settings);
        Operand sums = new Operand(wide.segment(), FLOATS, table.layout());
        IndexScheduler.run(work.with(sums, work.indices(), work.stream()), threads, settings);
        Copy.run(wide, after, threads, settings);
        Changes.write(before.segment(), after.segment(), memory.reach(), table.width());
    }

    /** So many slices are added, each to a whole slice of the table. */
    private void bySlices(IndexedWork work, long count) {
        Slots slots = new Slots(temporaries, work.extent());
        Operand numbers = temporaries.allocate(LONGS, work.indices().shape());
        Copy.run(work.indices(), numbers, threads, settings);
        MemorySegment listed = numbers.segment();
        for (long k = 0; k < numbers.size(); k++) {
            listed.setAtIndex(
                    JAVA_LONG, k, slots.of(RowKernel.checked(listed.getAtIndex(JAVA_LONG, k), work.extent())));
        }
        if (slots.count() == count) {
            IndexScheduler.run(work, threads, settings);
            return;
        }
        Operand table = work.table();
        Operand sums = temporaries.allocate(
                FLOATS,
                Shape.of(IndexedWork.extentsOfSlices(
                        table.shape(), work.axis(), slots.keys().shape())));
        IndexScheduler.run(
                IndexedWork.ofSlices(Action.TAKE, table, work.axis(), slots.keys(), sums), threads, settings);
        IndexScheduler.run(work.with(sums, numbers, work.stream()), threads, settings);
        IndexScheduler.run(IndexedWork.ofSlices(Action.PUT, table, work.axis(), slots.keys(), sums), threads, settings);
    }

    /** Any two positions may meet in one element, so each is followed to its place in memory. */
    private void byElements(IndexedWork work) {
        Operand table = work.table();
        boolean strided = table.hasStrides();
        long[] steps = work.tableSteps();
        long[] along = new long[work.shape().rank()];
        Arrays.setAll(along, axis -> steps[work.tableAxis(axis)]);
        ElementSums sums = new ElementSums(table, temporaries);
        Tiles tiles = Tiles.inOrder(work.shape(), Scratch.ROOM / Long.BYTES);
        try (Scratch scratch = Scratch.borrow()) {
            StagingBuffer indexBuffer = new StagingBuffer(scratch.room(0), LONGS, settings);
            StagingBuffer termBuffer = new StagingBuffer(scratch.room(1), FLOATS, settings);
            for (long number = 0; number < tiles.count(); number++) {
                Tile tile = tiles.get(number);
                MemorySegment indices = indexBuffer
                        .load(tile.of(work.indices()).spreadTo(tile.shape()))
                        .segment();
                MemorySegment terms = termBuffer
                        .load(tile.of(work.stream()).spreadTo(tile.shape()))
                        .segment();
                long[] line = {(strided ? table.origin() : 0) + tile.offset(along)};
                Odometer positions = new Odometer(tile.extents(), along.length, new long[][] {along}, line);
                long k = 0;
                do {
                    long at = line[0]
                            + RowKernel.checked(indices.getAtIndex(JAVA_LONG, k), work.extent()) * steps[work.axis()];
                    sums.add(
                            strided ? at / table.unit() : table.map().elementAt(at), terms.getAtIndex(JAVA_FLOAT, k++));
                } while (positions.advance());
            }
        }
        sums.store();
    }
}
