package dev.weft.memory.indexed;

import static dev.weft.memory.engine.Scratch.ROOM;
import static dev.weft.memory.engine.Scratch.room;

import dev.weft.memory.Tensor;
import dev.weft.memory.element.Bits;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Scratch;
import dev.weft.views.Slice;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * A mask that has been cut into parts and counted, so that each part knows its range of the packed side. The rooms of
 * scratch memory hold a block of the mask, of the spread side and of the packed side.
 */
final class Packing {
    private interface Step {
        /**
         * Handles a block, and returns the number of its positions that are set.
         *
         * @param next with {@code end}, what is left of this part's range of the packed side
         */
        int run(long block, MemorySegment flags, long next, long end, MemorySegment scratch);
    }

    private final Tensor mask;
    private final int width;
    private final Crew crew;
    private final Engine engine;
    private final Blocks blocks;
    private final int parts;
    /** Where each part starts on the packed side, and then where the last ends. */
    private final long[] starts;

    Packing(Tensor mask, int width, Crew crew, Engine engine) {
        this.mask = mask;
        this.width = width;
        this.crew = crew;
        this.engine = engine;
        this.blocks = new Blocks(mask.shape(), ROOM / width);
        this.parts = crew.parts(blocks.count());
        this.starts = new long[parts + 1];
        long[] counts = new long[parts];
        crew.run(parts, part -> counts[part] = runPart(part, (_, flags, _, _, _) -> countSet(flags)));
        for (int part = 0; part < parts; part++) {
            starts[part + 1] = starts[part] + counts[part];
        }
    }

    long count() {
        return starts[parts];
    }

    /** Copies the source's elements at the set positions to the start of the target. */
    void pack(Tensor source, Tensor target) {
        ByteOrder order = target.order();
        boolean inPlace = Operands.isDense(target, order);
        run((block, flags, next, end, scratch) -> {
            MemorySegment spread = Operands.reach(Operands.dense(blocks.part(block, source), order, room(scratch, 1)));
            Tensor rest = range(target, next, Math.min(end - next, flags.byteSize()));
            Tensor packed = inPlace ? rest : Operands.blank(rest, order, room(scratch, 2));
            int count = move(true, spread, flags, Operands.reach(packed));
            if (!inPlace) {
                range(packed, 0, count).copyTo(range(rest, 0, count));
            }
            return count;
        });
    }

    /** Copies the first values to the target's set positions. */
    void unpack(Tensor values, Tensor target) {
        ByteOrder order = target.order();
        boolean valuesInPlace = Operands.isDense(values, order);
        boolean mayRepeat = Operands.map(target).aliasing() != Aliasing.NONE;
        run((block, flags, next, end, scratch) -> {
            long most = valuesInPlace ? Math.min(end - next, flags.byteSize()) : countSet(flags);
            if (most == 0) {
                return 0;
            }
            MemorySegment packed = Operands.reach(Operands.dense(range(values, next, most), order, room(scratch, 2)));
            Tensor written = blocks.part(block, target);
            if (mayRepeat) {
                return unpackInOrder(packed, flags, written);
            }
            Tensor spread = Operands.dense(written, order, room(scratch, 1));
            int count = move(false, Operands.reach(spread), flags, packed);
            if (!Operands.isDense(written, order)) {
                spread.copyTo(written);
            }
            return count;
        });
    }

    /** Where two positions may be one element, writing back a clear one could undo a set one. */
    private int unpackInOrder(MemorySegment packed, MemorySegment flags, Tensor target) {
        IndexMap map = Operands.map(target);
        int count = 0;
        for (long position = 0; position < flags.byteSize(); position++) {
            if (Bits.load(flags, position, 1) != 0) {
                long at = map.elementAt(position);
                if (at != AxisMap.MASKED) {
                    MemorySegment.copy(packed, (long) count * width, target.segment(), at * width, width);
                }
                count++;
            }
        }
        return count;
    }

    private void run(Step step) {
        crew.run(parts, part -> {
            if (starts[part] < starts[part + 1]) {
                runPart(part, step);
            }
        });
    }

    private long runPart(int part, Step step) {
        try (Scratch borrowed = Scratch.borrow()) {
            MemorySegment scratch = borrowed.segment();
            long count = 0;
            long end = Crew.first(blocks.count(), part + 1, parts);
            for (long block = Crew.first(blocks.count(), part, parts); block < end; block++) {
                Tensor flags = Operands.dense(blocks.part(block, mask), mask.order(), room(scratch, 0));
                count += step.run(block, Operands.reach(flags), starts[part] + count, starts[part + 1], scratch);
            }
            return count;
        }
    }

    private int countSet(MemorySegment flags) {
        return Scan.of(engine, flags, 1).countSet(flags, 0, (int) flags.byteSize());
    }

    private int move(boolean packs, MemorySegment spread, MemorySegment flags, MemorySegment packed) {
        return MaskKernel.of(engine, packs, width, spread, flags, packed).move(spread, flags, packed, 0, 0);
    }

    private static Tensor range(Tensor packed, long start, long count) {
        return packed.slice(Slice.range(start, start + count));
    }
}
