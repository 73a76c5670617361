package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.Registers;
import dev.weft.memory.kernel.formula.Frame;
import dev.weft.memory.tile.Tiles;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one thread is in a formula's tiles. It stays with the scratch memory, so that a run allocates nothing. */
final class Walk implements AutoCloseable {
    private final Frame frame;

    /** Where the tile starts on each axis. */
    private final long[] starts = new long[Long.SIZE];

    private int operands;
    private List<Operand> leaves = List.of();
    private MemorySegment written = MemorySegment.NULL;
    private long[] bases = {};

    /** For each operand, the byte offset of the tile. */
    private long[] offsets = {};

    /** For each leaf that {@link SpanCopy} has copied, the offset of the tile in the room. */
    private long[] copies = {};

    private Walk(Frame frame) {
        this.frame = frame;
    }

    static Walk in(Scratch scratch) {
        Walk kept = scratch.kept(Walk.class);
        return kept != null ? kept : scratch.keep(Walk.class, new Walk(new Frame(Registers.of(scratch))));
    }

    /** The shifts, if there are any, are added to the bases of the leaves and the target. */
    void start(Expression source, Operand target, long @Nullable [] shifts, long[] fills, MemorySegment room) {
        operands = source.leaves().size() + 1;
        leaves = source.leaves();
        written = target.segment();
        if (bases.length < operands) {
            bases = new long[operands];
            offsets = new long[operands];
            copies = new long[operands];
        }
        for (int k = 0; k < operands; k++) {
            Operand operand = k < operands - 1 ? source.leaves().get(k) : target;
            bases[k] = operand.base() + (shifts == null ? 0 : shifts[k]);
        }
        long[] numbers = source.numbers();
        if (frame.numbers.length < numbers.length + fills.length) {
            frame.numbers = new long[numbers.length + fills.length];
        }
        System.arraycopy(numbers, 0, frame.numbers, 0, numbers.length);
        System.arraycopy(fills, 0, frame.numbers, numbers.length, fills.length);
        frame.room = room;
    }

    /** Goes to a tile, and returns one bit for each axis along which that was a move. */
    long moveTo(Region region, Tiles tiles, long tile) {
        long moved = 0;
        for (int axis = 0; axis < region.extents().length; axis++) {
            long start = tiles.start(tile, axis);
            moved |= start == starts[axis] ? 0 : 1L << axis;
            starts[axis] = start;
        }
        for (int k = 0; k < operands; k++) {
            offsets[k] = bases[k] + region.offset(k) + region.distance(k, starts);
        }
        return moved;
    }

    Frame frame() {
        return frame;
    }

    MemorySegment memoryOf(Place place) {
        if (place.operand() == Place.SCRATCH || place.isCopied()) {
            return frame.room;
        }
        return place.operand() == operands - 1
                ? written
                : leaves.get(place.operand()).segment();
    }

    long offsetOf(Place place) {
        return place.operand() == Place.SCRATCH
                ? place.offset()
                : place.isCopied() ? copies[place.operand()] : offsets[place.operand()];
    }

    /** Notes that the bytes around a leaf's tile now lie in the room, so far from where they are in its memory. */
    void copied(Place leaf, long distance) {
        copies[leaf.operand()] = offsetOf(leaf) + distance;
    }

    /** Lets go of the caller's memory. */
    @Override
    public void close() {
        leaves = List.of();
        written = MemorySegment.NULL;
        frame.clear();
    }
}
