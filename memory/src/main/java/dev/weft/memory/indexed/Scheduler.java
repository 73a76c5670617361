package dev.weft.memory.indexed;

import static dev.weft.memory.engine.Scratch.ROOM;
import static dev.weft.memory.engine.Scratch.room;

import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Scratch;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Cuts an operation into pieces for threads, and those into blocks whose awkward operands fit in scratch memory. Its
 * rooms hold a walk's offsets, the stream, the indices and the table.
 */
record Scheduler(Threads threads, Engine engine, long footprint) {
    /** Few enough positions for their bytes to be counted in an {@code int}. */
    private static final int ROUND = 1 << 26;

    /** How many elements are copied in the time that it takes to find one through a view without strides. */
    private static final int LOOKUP_COST = 16;

    void run(Indexed work) {
        Blocks rounds = new Blocks(work.shape(), ROUND);
        for (long round = 0; round < rounds.count(); round++) {
            share(work.part(rounds, round));
        }
    }

    private void share(Indexed work) {
        long size = work.shape().size();
        long byteSize = size * work.table().dtype().byteSize() + Operands.byteSize(work.indices());
        Crew crew = Crew.of(threads, engine, byteSize, work.table(), work.indices(), work.stream())
                .writing(work.target());
        if (crew.count() == 1) {
            stage(work);
        } else if (work.orderedSize() < size) {
            Blocks pieces =
                    new Blocks(work.shape(), Math.max(work.orderedSize(), Math.ceilDiv(size, crew.parts(size))));
            crew.run((int) pieces.count(), piece -> stage(work.part(pieces, piece)));
        } else if (isReady(work) && new Walk(work, engine, footprint).canShareRows()) {
            crew.run(crew.count(), share -> walk(work, share, crew.count()));
        } else {
            stage(work);
        }
    }

    private static boolean isReady(Indexed work) {
        return work.hasDenseStream()
                && Operands.isStridedNative(work.indices())
                && Operands.map(work.table()).strides() != null;
    }

    private void walk(Indexed work, int share, int shares) {
        try (Scratch scratch = Scratch.borrow()) {
            new Walk(work, engine, footprint).run(scratch.segment(), share, shares);
        }
    }

    private void stage(Indexed work) {
        if (isReady(work)) {
            walk(work, 0, 1);
            return;
        }
        int indexWidth = Operands.isStridedNative(work.indices())
                ? 1
                : work.indices().dtype().byteSize();
        Blocks blocks =
                new Blocks(work.shape(), ROOM / Math.max(work.table().dtype().byteSize(), indexWidth));
        try (Scratch scratch = Scratch.borrow()) {
            Indexed whole = withStagedTable(work, scratch.segment());
            for (long block = 0; block < blocks.count(); block++) {
                walkStaged(withStagedTable(whole.part(blocks, block), scratch.segment()), scratch.segment());
            }
        }
    }

    /** A take first copies a table that has no strides, if it is small and read often enough. */
    private static Indexed withStagedTable(Indexed work, MemorySegment scratch) {
        Tensor table = work.table();
        boolean pays = work.action() == Action.TAKE
                && Operands.map(table).strides() == null
                && Operands.byteSize(table) <= ROOM
                && table.shape().size() <= LOOKUP_COST * work.shape().size();
        return pays
                ? work.with(Operands.dense(table, table.order(), room(scratch, 3)), work.indices(), work.stream())
                : work;
    }

    private void walkStaged(Indexed block, MemorySegment scratch) {
        Tensor indices = Operands.isStridedNative(block.indices())
                ? block.indices()
                : Operands.dense(block.indices(), ByteOrder.nativeOrder(), room(scratch, 2));
        ByteOrder order = block.table().order();
        boolean writesBack = block.action() == Action.TAKE && !block.hasDenseStream();
        Tensor stream = writesBack
                ? Operands.blank(block.stream(), order, room(scratch, 1))
                : Operands.dense(block.stream().broadcast(block.shape()), order, room(scratch, 1));
        new Walk(block.with(block.table(), indices, stream), engine, 0).run(room(scratch, 0), 0, 1);
        if (writesBack) {
            stream.copyTo(block.stream());
        }
    }
}
