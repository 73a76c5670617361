package dev.weft.memory.operation.index;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Bits;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.index.Scan;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.StagingBuffer;
import dev.weft.memory.tile.Tiles;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The pass that throws if an index lies outside an axis of this extent. */
record IndexCheck(Arguments arguments, long extent, Threads threads, Settings settings) {
    void run(Operand indices) {
        Tiles tiles = Tiles.inOrder(indices.shape(), Scratch.ROOM / Long.BYTES);
        Stubs stubs = StubsLoader.stubs(settings, Knob.NATIVE_INDEX_KIB, indices.byteSize());
        Workers.of(threads, settings, indices.byteSize(), indices).share(tiles.count(), (first, end) -> {
            try (Scratch scratch = Scratch.borrow()) {
                StagingBuffer buffer = new StagingBuffer(scratch.room(0), IndexedWork.formatOf(indices), settings);
                for (long tile = first; tile < end; tile++) {
                    check(buffer.read(tiles.get(tile).of(indices)), stubs);
                }
            }
        });
    }

    private void check(Operand dense, @Nullable Stubs stubs) {
        MemorySegment indices = dense.reach();
        int width = dense.width();
        Scan scan = stubs != null ? stubs.scanner(width) : Scan.choose(settings, indices, width);
        long bad = scan.firstOutside(indices, 0, (int) dense.size(), extent);
        if (bad < dense.size()) {
            throw new IndexOutOfBoundsException(arguments.name().get() + ": index "
                    + Bits.load(indices, bad * width, width) + " is outside the axis, of extent " + extent);
        }
    }
}
