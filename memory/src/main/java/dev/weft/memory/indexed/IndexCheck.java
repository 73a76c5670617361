package dev.weft.memory.indexed;

import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Bits;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Scratch;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** The pass that throws if an index lies outside an axis of this extent. */
record IndexCheck(Call call, long extent, Threads threads, Engine engine) {
    private static final int BLOCK = 1 << 15;

    void run(Tensor indices) {
        Blocks blocks = new Blocks(indices.shape(), BLOCK);
        Crew crew = Crew.of(threads, engine, Operands.byteSize(indices), indices);
        int width = indices.dtype().byteSize();
        int parts = crew.parts(blocks.count());
        crew.run(parts, part -> {
            try (Scratch scratch = Scratch.borrow()) {
                long end = Crew.first(blocks.count(), part + 1, parts);
                for (long block = Crew.first(blocks.count(), part, parts); block < end; block++) {
                    Tensor dense =
                            Operands.dense(blocks.part(block, indices), ByteOrder.nativeOrder(), scratch.segment());
                    check(Operands.reach(dense), width);
                }
            }
        });
    }

    private void check(MemorySegment indices, int width) {
        int count = (int) (indices.byteSize() / width);
        long bad = Scan.of(engine, indices, width).firstOutside(indices, 0, count, extent);
        if (bad < count) {
            throw call.outside(Bits.load(indices, bad * width, width), extent);
        }
    }
}
