package dev.weft.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.views.Layout;
import dev.weft.views.index.RowMajor;
import java.lang.foreign.MemorySegment;

/** The oracle: a copy by the plain evaluation of both chains, one position at a time. */
public final class PlainCopy {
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

    private static MemorySegment expected(Tensor source, Tensor target) {
        byte[] in = source.segment().toArray(JAVA_BYTE);
        byte[] out = target.segment().toArray(JAVA_BYTE);
        MemorySegment memory = MemorySegment.ofArray(in);
        MemorySegment result = MemorySegment.ofArray(out);
        MemorySegment fill = MemorySegment.ofArray(new long[2]);
        Format from = Format.of(source);
        Format to = Format.of(target);
        boolean copies = from.equals(to);
        Layout reads = source.layout();
        Layout writes = target.layout();
        long[] position = new long[source.shape().rank()];
        long[] read = new long[reads.sourceShape().rank()];
        long[] written = new long[writes.sourceShape().rank()];
        for (long k = 0; k < source.shape().size(); k++, RowMajor.advance(source.shape(), position)) {
            if (!writes.toSourceChecked(position, written)) {
                continue;
            }
            long at = RowMajor.index(writes.sourceShape(), written) * to.width();
            if (!reads.toSourceChecked(position, read)) {
                Conversions.store(reads.fillAt(position), from, fill, 0);
                Conversions.convert(from, fill, 0, to, result, at);
                continue;
            }
            long origin = RowMajor.index(reads.sourceShape(), read) * from.width();
            if (copies) {
                System.arraycopy(in, (int) origin, out, (int) at, to.width());
            } else {
                Conversions.convert(from, memory, origin, to, result, at);
            }
        }
        return result;
    }
}
