package dev.weft.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.machine.BoundedCache;
import dev.weft.views.Layout;
import dev.weft.views.index.RowMajor;
import java.lang.foreign.MemorySegment;

/** The oracle: a copy by the plain evaluation of both chains, one position at a time. */
public final class PlainCopy {
    private static final int MASKED = -1;

    /** Tests meet one layout at each element width and each vector width. */
    private static final BoundedCache<Layout, int[]> RECENT = new BoundedCache<>(128);

    private PlainCopy() {}

    /** Runs the plan, and checks every byte of the target's segment. Returns the plan's text. */
    public static String check(Tensor source, Tensor target, Threads threads) {
        MemorySegment expected = expected(source, target);
        CopyPlan plan = CopyPlan.of(source, target, threads);
        plan.run(source, target);
        assertEquals(
                -1,
                expected.mismatch(target.segment()),
                () -> source.layout() + " to " + target.layout() + "\n" + plan);
        return plan.toString();
    }

    public static String check(Tensor source, Tensor target) {
        return check(source, target, Threads.one());
    }

    /** Makes the copy itself. */
    public static void run(Tensor source, Tensor target) {
        target.segment().copyFrom(expected(source, target));
    }

    private static MemorySegment expected(Tensor source, Tensor target) {
        byte[] in = source.segment().toArray(JAVA_BYTE);
        byte[] out = target.segment().toArray(JAVA_BYTE);
        MemorySegment memory = MemorySegment.ofArray(in);
        MemorySegment result = MemorySegment.ofArray(out);
        MemorySegment fill = MemorySegment.ofArray(new long[2]);
        Format from = Format.of(source.dtype(), source.order());
        Format to = Format.of(target.dtype(), target.order());
        boolean copies = from.equals(to);
        int[] reads = places(source.layout());
        int[] writes = places(target.layout());
        long[] position = new long[source.shape().rank()];
        for (int k = 0; k < reads.length; k++) {
            if (writes[k] == MASKED) {
                continue;
            }
            int read = reads[k] * from.width();
            int written = writes[k] * to.width();
            if (reads[k] == MASKED) {
                RowMajor.position(source.shape(), k, position);
                Numbers.store(source.layout().fillAt(position), from, fill, 0);
                Conversions.convert(from, fill, 0, to, result, written);
            } else if (copies) {
                System.arraycopy(in, read, out, written, to.width());
            } else {
                Conversions.convert(from, memory, read, to, result, written);
            }
        }
        return result;
    }

    /** The element of the source behind each position, in row-major order. */
    private static int[] places(Layout layout) {
        int[] known = RECENT.get(layout);
        if (known != null) {
            return known;
        }
        int[] places = new int[Math.toIntExact(layout.shape().size())];
        long[] position = new long[layout.shape().rank()];
        long[] source = new long[layout.sourceShape().rank()];
        for (int k = 0; k < places.length; k++, RowMajor.advance(layout.shape(), position)) {
            boolean inBounds = layout.toSourceChecked(position, source);
            places[k] = inBounds ? (int) RowMajor.index(layout.sourceShape(), source) : MASKED;
        }
        return RECENT.keep(layout, places);
    }
}
