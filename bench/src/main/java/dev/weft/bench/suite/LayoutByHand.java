package dev.weft.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The loops that the author of a layout would write, between dense float32 elements and those behind a layout of rank 2
 * or 3. Each duel runs a {@linkplain #of copy of this class}, which meets one layout only and so has it inlined.
 */
final class LayoutByHand implements Runnable {
    private final Layout layout;
    private final MemorySegment stored;
    private final MemorySegment dense;
    private final boolean reads;
    private final boolean masks;
    /** For each run, its index in the source or -1 if it is masked, and its length. Null for a call for each element. */
    private final long @Nullable [] runs;

    LayoutByHand(
            Layout layout,
            MemorySegment stored,
            MemorySegment dense,
            boolean reads,
            boolean masks,
            long @Nullable [] runs) {
        this.layout = layout;
        this.stored = stored;
        this.dense = dense;
        this.reads = reads;
        this.masks = masks;
        this.runs = runs;
    }

    /** With {@code byRuns}, a loop of {@code MemorySegment.copy} over runs that were found beforehand. */
    static Runnable of(Layout layout, MemorySegment stored, MemorySegment dense, boolean reads, boolean byRuns) {
        try (InputStream bytes = LayoutByHand.class.getResourceAsStream("LayoutByHand.class")) {
            Class<?> declarer =
                    layout.getClass().getMethod("isInBounds", long[].class).getDeclaringClass();
            return (Runnable) MethodHandles.lookup()
                    .defineHiddenClass(Objects.requireNonNull(bytes).readAllBytes(), true)
                    .lookupClass()
                    .getDeclaredConstructors()[0]
                    .newInstance(
                            layout, stored, dense, reads, declarer != Layout.class, byRuns ? runsOf(layout) : null);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot copy the loop by hand", e);
        }
    }

    private static long[] runsOf(Layout layout) {
        Shape shape = layout.shape();
        LongStream.Builder runs = LongStream.builder();
        long[] position = new long[shape.rank()];
        long[] source = new long[1];
        int last = shape.rank() - 1;
        for (long done = 0, length; done < shape.size(); done += length) {
            long rest = done;
            for (int axis = last; axis >= 0; rest /= shape.extent(axis--)) {
                position[axis] = rest % shape.extent(axis);
            }
            length = Math.min(layout.runLength(position, last), shape.extent(last) - position[last]);
            runs.add(layout.toSourceChecked(position, source) ? source[0] : -1).add(length);
        }
        return runs.build().toArray();
    }

    @Override
    public void run() {
        if (runs != null) {
            copyRuns(runs);
        } else if (layout.shape().rank() == 2) {
            rankTwo();
        } else {
            rankThree();
        }
    }

    private void copyRuns(long[] list) {
        long at = 0;
        for (int k = 0; k < list.length; k += 2) {
            long bytes = list[k + 1] * Float.BYTES;
            if (list[k] >= 0 && reads) {
                MemorySegment.copy(stored, list[k] * Float.BYTES, dense, at, bytes);
            } else if (list[k] >= 0) {
                MemorySegment.copy(dense, at, stored, list[k] * Float.BYTES, bytes);
            } else if (reads) {
                dense.asSlice(at, bytes).fill((byte) 0);
            }
            at += bytes;
        }
    }

    private void rankTwo() {
        float[] storedArray = (float[]) stored.heapBase().orElse(null);
        float[] denseArray = (float[]) dense.heapBase().orElse(null);
        int rows = (int) layout.shape().extent(0);
        int columns = (int) layout.shape().extent(1);
        long[] position = new long[2];
        long[] source = new long[1];
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j++) {
                position[0] = i;
                position[1] = j;
                move(position, source, storedArray, denseArray, i * columns + j);
            }
        }
    }

    private void rankThree() {
        float[] storedArray = (float[]) stored.heapBase().orElse(null);
        float[] denseArray = (float[]) dense.heapBase().orElse(null);
        int rows = (int) layout.shape().extent(0);
        int columns = (int) layout.shape().extent(1);
        int depth = (int) layout.shape().extent(2);
        long[] position = new long[3];
        long[] source = new long[1];
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j++) {
                for (int k = 0; k < depth; k++) {
                    position[0] = i;
                    position[1] = j;
                    position[2] = k;
                    move(position, source, storedArray, denseArray, (i * columns + j) * depth + k);
                }
            }
        }
    }

    private void move(
            long[] position, long[] source, float @Nullable [] storedArray, float @Nullable [] denseArray, int at) {
        if (masks && !layout.isInBounds(position)) {
            if (reads) {
                set(denseArray, dense, at, 0);
            }
            return;
        }
        layout.toSource(position, source);
        if (reads) {
            set(denseArray, dense, at, get(storedArray, stored, source[0]));
        } else {
            set(storedArray, stored, source[0], get(denseArray, dense, at));
        }
    }

    private static float get(float @Nullable [] array, MemorySegment segment, long index) {
        return array != null ? array[(int) index] : segment.getAtIndex(JAVA_FLOAT, index);
    }

    private static void set(float @Nullable [] array, MemorySegment segment, long index, float value) {
        if (array != null) {
            array[(int) index] = value;
        } else {
            segment.setAtIndex(JAVA_FLOAT, index, value);
        }
    }
}
