package dev.weft.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.bench.workload.Operands;
import dev.weft.memory.Accessor;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loops by coordinates over strided views that fit the cache, where the loop by hand is given the strides, and over pads. */
final class AccessorDuels {
    private static final int SIDE = 150;

    private AccessorDuels() {}

    /** A view of a square matrix, and the same as an offset and strides in elements. */
    private record View(String name, Tensor tensor, long offset, long down, long right) {
        static List<View> of(Operands operands, DType dtype) {
            long pitch = 2 * SIDE;
            Tensor matrix = operands.elements(dtype, Shape.of(pitch, pitch));
            return List.of(
                    new View("crop", matrix.slice("1:151, 2:152"), pitch + 2, pitch, 1),
                    new View("stepped", matrix.slice("::2, ::2"), 0, 2 * pitch, 2),
                    new View("transposed", matrix.slice(":150, :150").transpose(), 0, 1, pitch));
        }
    }

    static List<Duel> all(Operands operands) {
        Tensor output = operands.zeros(DType.FLOAT32, Shape.of(SIDE, SIDE));
        Accessor out = Accessor.of(output);
        return View.of(operands, DType.FLOAT32).stream()
                .map(view -> {
                    Accessor in = Accessor.of(view.tensor());
                    return new Duel(
                            "scale-" + view.name(), output, () -> scale(in, out), () -> scale(view, output.segment()));
                })
                .toList();
    }

    /** The same again, and loops that the JIT has not compiled before. */
    static List<Duel> late(Operands operands) {
        Tensor output = operands.zeros(DType.INT32, Shape.of(SIDE));
        Accessor out = Accessor.of(output);
        Stream<Duel> sums = View.of(operands, DType.INT32).stream().map(view -> {
            Accessor in = Accessor.of(view.tensor());
            return new Duel(
                    "row-sums-" + view.name(), output, () -> sumRows(in, out), () -> sumRows(view, output.segment()));
        });
        return Stream.concat(all(operands).stream(), sums).toList();
    }

    private static void scale(Accessor in, Accessor out) {
        for (int i = 0; i < SIDE; i++) {
            for (int j = 0; j < SIDE; j++) {
                out.setFloat(2 * in.getFloat(i, j), i, j);
            }
        }
    }

    private static void scale(View view, MemorySegment out) {
        MemorySegment in = view.tensor().segment();
        for (int i = 0; i < SIDE; i++) {
            long row = view.offset() + i * view.down();
            for (int j = 0; j < SIDE; j++) {
                out.setAtIndex(JAVA_FLOAT, (long) i * SIDE + j, 2 * in.getAtIndex(JAVA_FLOAT, row + j * view.right()));
            }
        }
    }

    private static void sumRows(Accessor in, Accessor out) {
        for (int i = 0; i < SIDE; i++) {
            int sum = 0;
            for (int j = 0; j < SIDE; j++) {
                sum += in.getInt(i, j);
            }
            out.setLong(sum, i);
        }
    }

    private static void sumRows(View view, MemorySegment out) {
        MemorySegment in = view.tensor().segment();
        for (int i = 0; i < SIDE; i++) {
            long row = view.offset() + i * view.down();
            int sum = 0;
            for (int j = 0; j < SIDE; j++) {
                sum += in.getAtIndex(JAVA_INT, row + j * view.right());
            }
            out.setAtIndex(JAVA_INT, i, sum);
        }
    }

    /** A stencil of five points over a square, through pads of each kind. */
    static List<Duel> stencils(Operands operands, int side) {
        Shape shape = Shape.of(side, side);
        Tensor image = operands.elements(DType.FLOAT32, shape);
        Tensor output = operands.zeros(DType.FLOAT32, shape);
        long[][] widths = {{1, 1}, {1, 1}};
        Accessor out = Accessor.of(output);
        Accessor edge = Accessor.of(image.pad(widths, PadMode.EDGE));
        Accessor zeros = Accessor.of(image.pad(widths, 0));
        MemorySegment from = image.segment();
        MemorySegment to = output.segment();
        return List.of(
                new Duel("stencil-edge", output, () -> stencil(edge, out, side), () -> clamping(from, to, side)),
                new Duel("stencil-zeros", output, () -> stencil(zeros, out, side), () -> masking(from, to, side)));
    }

    private static void stencil(Accessor in, Accessor out, int side) {
        for (int i = 0; i < side; i++) {
            for (int j = 0; j < side; j++) {
                float around = in.getFloat(i, j + 1)
                        + in.getFloat(i + 2, j + 1)
                        + in.getFloat(i + 1, j)
                        + in.getFloat(i + 1, j + 2);
                out.setFloat(around - 4 * in.getFloat(i + 1, j + 1), i, j);
            }
        }
    }

    private static void clamping(MemorySegment in, MemorySegment out, int side) {
        float[] array = (float[]) in.heapBase().orElse(null);
        for (int i = 0; i < side; i++) {
            int up = Math.max(i - 1, 0) * side;
            int row = i * side;
            int down = Math.min(i + 1, side - 1) * side;
            for (int j = 0; j < side; j++) {
                float around = get(array, in, up + j)
                        + get(array, in, down + j)
                        + get(array, in, row + Math.max(j - 1, 0))
                        + get(array, in, row + Math.min(j + 1, side - 1));
                out.setAtIndex(JAVA_FLOAT, row + j, around - 4 * get(array, in, row + j));
            }
        }
    }

    private static void masking(MemorySegment in, MemorySegment out, int side) {
        float[] array = (float[]) in.heapBase().orElse(null);
        for (int i = 0; i < side; i++) {
            for (int j = 0, at = i * side; j < side; j++, at++) {
                float around = (i > 0 ? get(array, in, at - side) : 0)
                        + (i < side - 1 ? get(array, in, at + side) : 0)
                        + (j > 0 ? get(array, in, at - 1) : 0)
                        + (j < side - 1 ? get(array, in, at + 1) : 0);
                out.setAtIndex(JAVA_FLOAT, at, around - 4 * get(array, in, at));
            }
        }
    }

    private static float get(float @Nullable [] array, MemorySegment segment, int index) {
        return array != null ? array[index] : segment.getAtIndex(JAVA_FLOAT, index);
    }

    /** Makes accessors of other types and layouts hot, on arrays and on native memory. */
    static void runOthers(Arena arena) {
        for (boolean heap : List.of(true, false)) {
            for (DType dtype : List.of(DType.UINT8, DType.BFLOAT16, DType.INT32, DType.FLOAT32, DType.FLOAT64)) {
                Tensor matrix = new Operands(arena, heap).elements(dtype, Shape.of(SIDE, SIDE));
                Tensor padded = matrix.pad(new long[][] {{1, 1}, {1, 1}}, PadMode.REFLECT);
                for (Tensor view : List.of(matrix, matrix.transpose().flip(), padded)) {
                    Accessor accessor = Accessor.of(view);
                    for (int k = 0; k < 4 * SIDE * SIDE; k++) {
                        long i = k / SIDE % SIDE;
                        accessor.setFloat(accessor.getFloat(i, k % SIDE) - accessor.getInt(i, 0), i, k % SIDE);
                    }
                }
            }
        }
    }
}
