package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Bits;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.expression.Coordinates;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Resize;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Shape;
import dev.weft.views.index.AxisMap;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Reads one tile of a resize that is viewed in no regular order, as through an index list. Its positions are halved until
 * those of a half lie close together, and then the box around them is computed.
 */
final class ScatteredResize {
    /** A box of so many elements costs about as much as starting on one. */
    private static final int SMALL_BOX = 1 << 13;

    /** A box may hold so many elements for each that is wanted. */
    private static final int SPARSEST = 4;

    private final Operand view;
    private final Operand buffer;
    private final Settings settings;
    private final long[] spacing;

    /** The positions of the view that are not masked, and for each axis of the resize their coordinates. */
    private final int[] positions;

    private final long[][] coordinates;
    private int count;

    private ScatteredResize(Operand view, Operand buffer, Settings settings) {
        this.view = view;
        this.buffer = buffer;
        this.settings = settings;
        Resize resize = (Resize) Objects.requireNonNull(view.computed());
        this.spacing =
                Objects.requireNonNull(Coordinates.spacingOf(resize.shape().toArray()));
        this.positions = new int[(int) view.size()];
        this.coordinates = new long[spacing.length][positions.length];
        for (int position = 0; position < positions.length; position++) {
            long offset = view.map().elementAt(position);
            if (offset != AxisMap.MASKED) {
                long[] at = Coordinates.of(offset, spacing);
                for (int axis = 0; axis < at.length; axis++) {
                    coordinates[axis][count] = at[axis];
                }
                positions[count++] = position;
            }
        }
    }

    /** Into a dense buffer of the view's type. The fills of a resize's own view are all 0. */
    static void run(Operand view, Operand buffer, Settings settings) {
        ScatteredResize scattered = new ScatteredResize(view, buffer, settings);
        buffer.reach().fill((byte) 0);
        if (scattered.count > 0) {
            try (Scratch scratch = Scratch.borrow()) {
                scattered.read(0, scattered.count, scratch.segment());
            }
        }
    }

    private void read(int start, int end, MemorySegment room) {
        long[] lowest = new long[spacing.length];
        long[] extents = new long[spacing.length];
        for (int axis = 0; axis < spacing.length; axis++) {
            long low = Long.MAX_VALUE;
            long high = 0;
            for (int k = start; k < end; k++) {
                low = Math.min(low, coordinates[axis][k]);
                high = Math.max(high, coordinates[axis][k]);
            }
            lowest[axis] = low;
            extents[axis] = high - low + 1;
        }
        long most = Math.clamp((long) SPARSEST * (end - start), SMALL_BOX, room.byteSize() / view.width());
        if (Extents.size(extents, 0, extents.length) <= most) {
            readBox(start, end, lowest, Operand.dense(room, view.format(), Shape.of(extents)));
        } else {
            read(start, (start + end) >>> 1, room);
            read((start + end) >>> 1, end, room);
        }
    }

    private void readBox(int start, int end, long[] lowest, Operand box) {
        int width = view.width();
        long[] steps = new long[spacing.length];
        long origin = 0;
        for (int axis = 0; axis < steps.length; axis++) {
            steps[axis] = spacing[axis] * width;
            origin += lowest[axis] * steps[axis];
        }
        Evaluation.run(Expression.of(view.withByteStrides(box.shape(), steps, origin)), box, Threads.one(), settings);
        long[] strides = box.byteStrides();
        for (int k = start; k < end; k++) {
            long at = 0;
            for (int axis = 0; axis < strides.length; axis++) {
                at += (coordinates[axis][k] - lowest[axis]) * strides[axis];
            }
            Bits.store(buffer.segment(), (long) positions[k] * width, width, Bits.load(box.segment(), at, width));
        }
    }
}
