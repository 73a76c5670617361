package dev.weft.memory.operation.reduce;

import static dev.weft.memory.operation.reduce.ReductionPlan.TILE_BYTES;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.fold.Search;
import dev.weft.memory.operation.TileMover;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Odometer;
import dev.weft.memory.tile.Tile;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** One thread's share of a reduction. It folds each block into a slot of partial results, and adds slots pairwise. */
final class Reducer implements AutoCloseable {
    private static final long STAGE_AT = RowFolder.RESERVED_BYTES;

    /** There is a slot for each level of the tree, and room for 2^46 blocks. */
    private static final long FIRST_SLOT = STAGE_AT + ReductionPlan.BLOCK_BYTES;

    private static final Layout ONE_ELEMENT = Layout.rowMajor(Shape.of());

    private final Scratch scratch = Scratch.borrow();
    private final MemorySegment room = scratch.segment();
    private final ReductionPlan plan;
    private final Expression source;
    private final Operand target;
    private final TileMover storer;

    /** Where the loops read: the source's own memory, or the buffer for its blocks. */
    private final Operand input;

    private final RowFolder folder;
    private final int kept;
    private final int inputWidth;
    private final int partialWidth;

    /** The bytes at the start of the room that hold the worst element of a search. */
    private long worstBytes;

    Reducer(ReductionPlan plan, Expression source, Operand target, TileMover storer) {
        this.plan = plan;
        this.source = source;
        this.target = target;
        this.storer = storer;
        this.input = plan.loader() == null
                ? source.leader()
                : new Operand(
                        room.asSlice(STAGE_AT, ReductionPlan.BLOCK_BYTES),
                        Format.nativeOrder(plan.key().input()),
                        ONE_ELEMENT);
        this.kept = plan.kept();
        this.inputWidth = plan.key().input().byteSize();
        this.partialWidth = plan.key().partial().byteSize();
        this.folder = new RowFolder(plan, input.segment(), room);
    }

    /** Works out a tile of the target: in place, if it has one block and is dense native memory of the partial type. */
    void complete(long tile) {
        if (plan.key().operator().searches()) {
            search(tile);
            return;
        }
        Tile first = plan.block(tile, 0);
        long offset = plan.blocks() == 1 ? storer.offsetInPlace(room, target, first) : -1;
        if (offset >= 0) {
            fold(folder, first, target.segment(), offset);
        } else {
            storer.store(reduce(tile, 0, plan.blocks()), target, first);
        }
    }

    /** The searches of a tile start from the worst element there is, and go on through its blocks in order. */
    private void search(long tile) {
        Tile first = plan.block(tile, 0);
        long byteSize = Extents.size(first.extents(), 0, kept) * partialWidth;
        if (worstBytes == 0) {
            Bits.store(
                    room,
                    0,
                    partialWidth,
                    plan.key().operator().identity(plan.key().partial()));
            worstBytes = partialWidth;
        }
        for (; worstBytes < byteSize; worstBytes *= 2) {
            MemorySegment.copy(room, 0, room, worstBytes, worstBytes);
        }
        MemorySegment.copy(room, 0, room, FIRST_SLOT, byteSize);
        MemorySegment positions =
                room.asSlice(FIRST_SLOT + Search.POSITIONS, byteSize).fill((byte) 0);
        for (long number = 0; number < plan.blocks(); number++) {
            Tile block = plan.block(tile, number);
            fold(new RowSearcher(plan, input.segment(), block.start(kept)), block, room, FIRST_SLOT);
        }
        storer.store(positions, target, first);
    }

    /** Returns the partial results of some blocks of a tile. They last until the next call. */
    MemorySegment reduce(long tile, long first, long count) {
        int results = (int) Extents.size(plan.block(tile, 0).extents(), 0, kept);
        addPairwise(
                first, count, FIRST_SLOT, results, (block, slot) -> fold(folder, plan.block(tile, block), room, slot));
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
        storer.store(results, target, plan.block(tile, 0));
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

    private void fold(RowLoops loops, Tile block, MemorySegment out, long slot) {
        long[] extents = block.extents();
        int terms = (int) Extents.size(extents, kept, extents.length);
        TileMover loader = plan.loader();
        if (loader != null) {
            loader.load(source, block.inOrder(plan.stagedOrder()), input);
            foldStaged(loops, extents, terms, out, slot);
            return;
        }
        long[] strides = plan.byteStrides();
        int line = (int) extents[kept - 1];
        long[] from = {input.base() + plan.origin() + block.offset(strides)};
        Odometer lines = new Odometer(extents, kept - 1, new long[][] {strides}, from);
        long to = slot;
        do {
            if (plan.isAlong()) {
                loops.along(from[0], strides[kept - 1], line, terms, out, to);
            } else {
                loops.across(from[0], strides[strides.length - 1], terms, line, out, to);
            }
            to += (long) line * partialWidth;
        } while (lines.advance());
    }

    private void foldStaged(RowLoops loops, long[] extents, int terms, MemorySegment out, long slot) {
        int outer = plan.stagedOuterAxes();
        int lines = (int) Extents.size(extents, 0, outer);
        if (plan.isAlong()) {
            loops.along(0, (long) terms * inputWidth, lines, terms, out, slot);
            return;
        }
        int count = (int) Extents.size(extents, outer, kept);
        for (long line = 0; line < lines; line++) {
            loops.across(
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
