package dev.weft.views.index;

import dev.weft.views.Layout;
import dev.weft.views.Shape;

/** A user's layout, which can only be asked one position at a time. */
public record Opaque(Layout layout) implements Stage {
    @Override
    public long apply(long index) {
        try (Positions spare = Positions.borrow()) {
            long[] position = positionOf(index, spare);
            long[] source = spare.next(layout.sourceShape().rank());
            return Positions.map(layout, position, source)
                    ? RowMajor.index(layout.sourceShape(), source)
                    : AxisMap.MASKED;
        }
    }

    @Override
    public Number fillAt(long index) {
        try (Positions spare = Positions.borrow()) {
            return layout.fillAt(positionOf(index, spare));
        }
    }

    @Override
    public void follow(long start, long stride, int count, Runs out) {
        Shape shape = layout.shape();
        Shape sourceShape = layout.sourceShape();
        try (Positions spare = Positions.borrow()) {
            long[] position = spare.next(shape.rank());
            long[] source = spare.next(sourceShape.rank());
            for (int k = 0; k < count; k++) {
                if (k > 0 && stride == 1) {
                    RowMajor.advance(shape, position);
                } else {
                    RowMajor.position(shape, start + k * stride, position);
                }
                if (Positions.map(layout, position, source)) {
                    out.add(RowMajor.index(sourceShape, source), 0, 1);
                } else {
                    out.addMasked(layout.fillAt(position), 1);
                }
            }
        }
    }

    private long[] positionOf(long index, Positions spare) {
        long[] position = spare.next(layout.shape().rank());
        RowMajor.position(layout.shape(), index, position);
        return position;
    }
}
