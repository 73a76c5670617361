package dev.weft.memory.operation.index;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.index.Scan;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.plan.StagingBuffer;
import dev.weft.memory.tile.Tiles;
import java.lang.foreign.MemorySegment;

/** The pass that throws if an index lies outside an axis of this extent. */
record IndexCheck(Arguments arguments, long extent, Threads threads, Settings settings) {
    void run(Operand indices) {
        Tiles tiles = Tiles.inOrder(indices.shape(), Scratch.ROOM / Long.BYTES);
        boolean eager = settings.isEagerFor(indices.byteSize());
        Workers.of(threads, settings, indices.byteSize(), indices).share(tiles.count(), (first, end) -> {
            try (Scratch scratch = Scratch.borrow()) {
                StagingBuffer buffer =
                        new StagingBuffer(scratch.room(0), Format.nativeOrder(indices.dtype()), settings);
                for (long tile = first; tile < end; tile++) {
                    check(buffer.read(tiles.get(tile).of(indices)), eager);
                }
            }
        });
    }

    private void check(Operand dense, boolean eager) {
        MemorySegment indices = dense.reach();
        int width = dense.width();
        long bad = Scan.choose(settings, indices, width, eager).firstOutside(indices, 0, (int) dense.size(), extent);
        if (bad < dense.size()) {
            throw new IndexOutOfBoundsException(arguments.name().get() + ": index "
                    + Bits.load(indices, bad * width, width) + " is outside the axis, of extent " + extent);
        }
    }
}
