package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.Accessor;
import dev.weft.memory.DType;
import dev.weft.memory.Elementwise;
import dev.weft.memory.Joining;
import dev.weft.memory.Reductions;
import dev.weft.memory.Tensor;
import dev.weft.memory.Traversal;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Maps, reductions, joins, traversals and accessors, on rows that end in part of a vector and on rows that do not. */
record GuardedComputing(GuardedSamples samples) {
    void run() {
        for (DType dtype : List.of(DType.UINT8, DType.INT64, DType.FLOAT32, DType.FLOAT64)) {
            for (long columns : new long[] {3, 64, 67}) {
                Tensor dense = samples.small(dtype, 17, columns);
                for (Tensor view : List.of(dense, dense.transpose(), dense.flip())) {
                    maps(view);
                    reductions(view);
                    joins(view);
                    traversal(view);
                    accessor(view);
                    usersLayout(view);
                }
            }
        }
        groupsOfRows();
    }

    /** Each number of rows up to 8 has a loop of its own. Flipped, short rows cannot be folded as one long one. */
    private void groupsOfRows() {
        for (long rows = 1; rows <= 8; rows++) {
            for (long columns : new long[] {64, 67}) {
                Tensor view = samples.small(DType.FLOAT32, rows, columns).flip(0);
                Tensor result = samples.small(DType.FLOAT32, columns);
                samples.check(result, target -> Reductions.sum(view, new int[] {0}, target));
            }
        }
    }

    private record Mirrored(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0];
            source[1] = shape.extent(1) - 1 - position[1];
        }
    }

    private void usersLayout(Tensor view) {
        Layout mirrored = new Mirrored(view.shape());
        samples.check(like(view), view.view(mirrored)::copyTo);
        samples.check(like(view), target -> view.copyTo(target.view(mirrored)));
    }

    private void maps(Tensor view) {
        Tensor row = samples.small(view.dtype(), view.shape().extent(1));
        Tensor result = like(view);
        switch (view.dtype()) {
            case FLOAT32 -> {
                samples.check(result, target -> Elementwise.mapFloat(view, target, x -> x + 1));
                samples.check(result, target -> Elementwise.zipFloat(view, row, target, Float::sum));
            }
            case FLOAT64 -> {
                samples.check(result, target -> Elementwise.mapDouble(view, target, x -> x + 1));
                samples.check(result, target -> Elementwise.zipDouble(view, row, target, Double::sum));
            }
            case INT64 -> {
                samples.check(result, target -> Elementwise.mapLong(view, target, x -> x + 1));
                samples.check(result, target -> Elementwise.zipLong(view, row, target, Long::sum));
            }
            default -> {
                samples.check(result, target -> Elementwise.mapInt(view, target, x -> x + 1));
                samples.check(result, target -> Elementwise.zipInt(view, row, target, Integer::sum));
            }
        }
    }

    private void reductions(Tensor view) {
        for (int axis = 0; axis < 2; axis++) {
            int[] axes = {axis};
            Tensor result = samples.small(view.dtype(), view.shape().extent(1 - axis));
            samples.check(result, target -> Reductions.sum(view, axes, target));
            samples.check(result, target -> Reductions.min(view, axes, target));
            samples.check(result, target -> Reductions.max(view, axes, target));
        }
        samples.check(samples.small(view.dtype()), target -> Reductions.sum(view, new int[] {0, 1}, target));
    }

    private void joins(Tensor view) {
        long rows = view.shape().extent(0);
        long columns = view.shape().extent(1);
        List<Tensor> parts = List.of(view, like(view), view);
        samples.check(samples.noise(view.dtype(), rows, 3 * columns), target -> Joining.concatenate(parts, 1, target));
        samples.check(samples.noise(view.dtype(), rows, columns, 3), target -> Joining.stack(parts, 2, target));
    }

    /** The body touches every byte that it is handed. */
    private void traversal(Tensor view) {
        for (DType as : List.of(view.dtype(), DType.INT16)) {
            samples.check(
                    like(view),
                    target -> Traversal.of()
                            .read(view, as)
                            .write(target, as)
                            .forEach(run -> MemorySegment.copy(
                                    run.segment(0),
                                    run.byteOffset(0),
                                    run.segment(1),
                                    run.byteOffset(1),
                                    (long) run.count() * as.byteSize())));
        }
    }

    /** With one stride for each axis, and without. */
    private void accessor(Tensor view) {
        for (Tensor tensor : List.of(view, view.roll(1, 1))) {
            Accessor accessor = Accessor.of(tensor);
            for (long i : new long[] {0, accessor.shape().extent(0) - 1}) {
                for (long j : new long[] {0, 1, accessor.shape().extent(1) - 1}) {
                    accessor.setLong(accessor.getInt(i, j) % 50, i, j);
                    accessor.setFloat(accessor.getLong(i, j) + 1f, i, j);
                    accessor.setDouble(accessor.getFloat(i, j) + 1.0, i, j);
                    assertEquals(tensor.getDouble(i, j), accessor.getDouble(i, j));
                }
            }
        }
    }

    private Tensor like(Tensor view) {
        return samples.small(view.dtype(), view.shape().toArray());
    }
}
