package dev.weft.views;

/** Layouts as a user would write them. */
public final class UserLayouts {
    private UserLayouts() {}

    /** Each row is rotated by the sum of its other coordinates. */
    public record Sheared(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            long sum = 0;
            for (int axis = 0; axis < position.length; axis++) {
                sum += position[axis];
                source[axis] = axis == position.length - 1 ? sum % shape.extent(axis) : position[axis];
            }
        }
    }

    /** Masks where the first coordinate is below the last, with a fill that differs from place to place. */
    public record Triangle(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            System.arraycopy(position, 0, source, 0, position.length);
        }

        @Override
        public boolean isInBounds(long[] position) {
            return shape.contains(position) && position[0] >= position[position.length - 1];
        }

        @Override
        public Number fillAt(long[] position) {
            return -position[position.length - 1];
        }
    }

    /** Hides another layout, which may be a chain, from the simplifier. */
    public record Wrapped(Layout hidden) implements Layout {
        @Override
        public Shape shape() {
            return hidden.shape();
        }

        @Override
        public Shape sourceShape() {
            return hidden.sourceShape();
        }

        @Override
        public void toSource(long[] position, long[] source) {
            hidden.toSource(position, source);
        }

        @Override
        public boolean isInBounds(long[] position) {
            return hidden.isInBounds(position);
        }

        @Override
        public Number fillAt(long[] position) {
            return hidden.fillAt(position);
        }
    }

    /** A faulty layout of rank 1, which points outside its source. */
    public record Shifted(Shape shape, long shift) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] + shift;
        }
    }
}
