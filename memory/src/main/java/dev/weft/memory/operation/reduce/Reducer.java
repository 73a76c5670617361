package dev.weft.memory.operation.reduce;

import static dev.weft.memory.operation.reduce.ReductionPlan.TILE_BYTES;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.plan.StagingBuffer;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Odometer;
import dev.weft.memory.tile.Tile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One thread's share of a reduction. It folds each block into a slot of partial results, and adds slots pairwise. */
final class Reducer implements AutoCloseable {
    private static final long STAGE_AT = RowFolder.RESERVED_BYTES;

    /** There is a slot for each level of the tree, and room for 2^46 blocks. */
    private static final long FIRST_SLOT = STAGE_AT + ReductionPlan.BLOCK_BYTES;

    private final Scratch scratch = Scratch.borrow();
    private final MemorySegment room = scratch.segment();
    private final @Nullable StagingBuffer stage;
    private final Settings settings;
    private final ReductionPlan plan;
    private final Operand source;
    private final Operand target;
    private final RowFolder folder;
    private final int kept;
    private final int inputWidth;
    private final int partialWidth;
    /** Unless it is staged, where the source starts and how it steps, in bytes. */
    private final long origin;

    private final long[] strides;

    Reducer(ReductionPlan plan, Operand givenSource, Operand givenTarget, Settings settings) {
        this.settings = settings;
        this.plan = plan;
        this.source = givenSource.view(plan.arrangement().source());
        this.target = givenTarget.view(plan.arrangement().target());
        MemorySegment input = plan.isStaged() ? room.asSlice(STAGE_AT, ReductionPlan.BLOCK_BYTES) : source.segment();
        this.stage = plan.isStaged()
                ? new StagingBuffer(input, Format.nativeOrder(plan.key().input()), settings)
                : null;
        this.kept = plan.kept();
        this.inputWidth = plan.key().input().byteSize();
        this.partialWidth = plan.key().partial().byteSize();
        this.origin = plan.isStaged() ? 0 : source.origin();
        this.strides = plan.isStaged() ? new long[0] : source.byteStrides();
        this.folder = new RowFolder(plan, input, room);
    }

    /** Works out a tile of the target: in place, if it has one block and is dense native memory of the partial type. */
    void complete(long tile) {
        Tile first = plan.block(tile, 0);
        Operand place = first.of(target);
        if (plan.blocks() == 1
                && StagingBuffer.isNeedless(place, partial())
                && place.segment().isNative()) {
            fold(first, place.segment(), place.base());
        } else {
            store(tile, reduce(tile, 0, plan.blocks()));
        }
    }

    /** Returns the partial results of some blocks of a tile. They last until the next call. */
    MemorySegment reduce(long tile, long first, long count) {
        int results = (int) Extents.size(plan.block(tile, 0).extents(), 0, kept);
        addPairwise(first, count, FIRST_SLOT, results, (block, slot) -> fold(plan.block(tile, block), room, slot));
        return room.asSlice(FIRST_SLOT, (long) results * partialWidth);
    }

    /** Adds up what other reducers returned, in the same way. */
    MemorySegment combine(List<MemorySegment> spans) {
        long byteSize = spans.getFirst().byteSize();
        Term term = (span, slot) -> MemorySegment.copy(spans.get((int) span), 0, room, slot, byteSize);
        addPairwise(0, spans.size(), FIRST_SLOT, (int) (byteSize / partialWidth), term);
        return room.asSlice(FIRST_SLOT, byteSize);
    }

    void store(long tile, MemorySegment results) {
        Operand place = plan.block(tile, 0).of(target);
        Copy.run(Operand.dense(results, partial(), place.shape()), place, Threads.one(), settings);
    }

    private Format partial() {
        return Format.nativeOrder(plan.key().partial());
    }

    /** Writes one of the terms of a sum into the slot at a byte offset. */
    private interface Term {
        void write(long index, long slot);
    }

    /** Splits at a power of two, so that a span of such a length is a whole branch. Uses the slots from {@code slot} on. */
    private void addPairwise(long first, long count, long slot, int results, Term term) {
        if (count == 1) {
            term.write(first, slot);
            return;
        }
        long half = Long.highestOneBit(count - 1);
        addPairwise(first, half, slot, results, term);
        addPairwise(first + half, count - half, slot + TILE_BYTES, results, term);
        folder.addPartials(slot + TILE_BYTES, slot, results);
    }

    private void fold(Tile block, MemorySegment out, long slot) {
        long[] extents = block.extents();
        int terms = (int) Extents.size(extents, kept, extents.length);
        if (stage != null) {
            foldStaged(block, stage, terms, out, slot);
            return;
        }
        int line = (int) extents[kept - 1];
        long[] from = {origin + block.offset(strides)};
        Odometer lines = new Odometer(extents, kept - 1, new long[][] {strides}, from);
        long to = slot;
        do {
            if (plan.isAlong()) {
                folder.along(from[0], strides[kept - 1], line, terms, out, to);
            } else {
                folder.across(from[0], strides[strides.length - 1], terms, line, out, to);
            }
            to += (long) line * partialWidth;
        } while (lines.advance());
    }

    /** In the buffer the reduced axes come last, or first, or before the one kept axis whose rows are bundled. */
    private void foldStaged(Tile block, StagingBuffer buffer, int terms, MemorySegment out, long slot) {
        long[] extents = block.extents();
        int outer = plan.isAlong() ? kept : plan.bundle() > 1 ? kept - 1 : 0;
        int[] order = IntStream.concat(
                        IntStream.concat(IntStream.range(0, outer), IntStream.range(kept, extents.length)),
                        IntStream.range(outer, kept))
                .toArray();
        buffer.load(block.of(source).permute(order));
        int lines = (int) Extents.size(extents, 0, outer);
        if (plan.isAlong()) {
            folder.along(0, (long) terms * inputWidth, lines, terms, out, slot);
            return;
        }
        int count = (int) Extents.size(extents, outer, kept);
        for (long line = 0; line < lines; line++) {
            folder.across(
                    line * terms * count * inputWidth,
                    (long) count * inputWidth,
                    terms,
                    count,
                    out,
                    slot + line * count * partialWidth);
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
