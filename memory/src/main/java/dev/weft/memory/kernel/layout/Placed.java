package dev.weft.memory.kernel.layout;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Opaque;
import dev.weft.views.index.Strided;
import org.jspecify.annotations.Nullable;

/**
 * A user's layout, and the strides that lead from the coordinates of its source to an index.
 *
 * @param isDense whether those are the strides of row-major order
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Placed(Opaque opaque, long origin, long[] strides, boolean isDense) {
    static Placed of(Opaque opaque) {
        return new Placed(opaque, 0, rowMajorStrides(opaque.sourceShape()), true);
    }

    /** The layout together with the stage under it, or null if that has no stride for each axis. */
    static @Nullable Placed over(Opaque opaque, Strided under) {
        long[] strides = opaque.stridesOver(under);
        return strides == null ? null : new Placed(opaque, under.offset(), strides, false);
    }

    /** Leaves so many indices as they are. A walker of it moves the elements of a list. */
    static Placed unchanged(long count) {
        return of(new Opaque(new Unchanged(Shape.of(count))));
    }

    static long[] rowMajorStrides(Shape shape) {
        long[] strides = new long[shape.rank()];
        long stride = 1;
        for (int axis = strides.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= shape.extent(axis);
        }
        return strides;
    }

    private record Unchanged(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0];
        }
    }
}
