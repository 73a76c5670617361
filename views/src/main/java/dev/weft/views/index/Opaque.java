package dev.weft.views.index;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's layout, which can only be asked about positions. Its methods here are the plain way to ask. */
public record Opaque(Layout layout, Shape shape, Shape sourceShape) implements Stage {
    public Opaque(Layout layout) {
        this(layout, layout.shape(), layout.sourceShape());
    }

    /** One stride for each axis of the source that does what the stage under this one does, or null if none do. */
    public long @Nullable [] stridesOver(Strided under) {
        List<Stage> stages = new ArrayList<>(List.of(under));
        return IndexMap.of(sourceShape, stages, List.of(), under.highest() + 1, Aliasing.NONE)
                .strides();
    }

    @Override
    public long apply(long index) {
        try (Positions spare = Positions.borrow()) {
            long[] position = positionOf(index, spare);
            long[] source = spare.next(sourceShape.rank());
            return Positions.map(layout, sourceShape, position, source)
                    ? RowMajor.index(sourceShape, source)
                    : AxisMap.MASKED;
        }
    }

    @Override
    public Number fillAt(long index) {
        try (Positions spare = Positions.borrow()) {
            return Positions.fillAt(layout, positionOf(index, spare));
        }
    }

    @Override
    public void follow(long start, long stride, int count, Runs out) {
        try (Positions spare = Positions.borrow()) {
            long[] position = spare.next(shape.rank());
            long[] source = spare.next(sourceShape.rank());
            for (int k = 0; k < count; k++) {
                if (k > 0 && stride == 1) {
                    RowMajor.advance(shape, position);
                } else {
                    RowMajor.position(shape, start + k * stride, position);
                }
                if (Positions.map(layout, sourceShape, position, source)) {
                    out.add(RowMajor.index(sourceShape, source), 0, 1);
                } else {
                    out.addMasked(Positions.fillAt(layout, position), 1);
                }
            }
        }
    }

    private long[] positionOf(long index, Positions spare) {
        long[] position = spare.next(shape.rank());
        RowMajor.position(shape, index, position);
        return position;
    }
}
