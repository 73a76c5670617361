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
        MemorySegment result = MemorySegment.ofArray(target.segment().toArray(JAVA_BYTE));
        MemorySegment fill = MemorySegment.ofArray(new long[2]);
        Format from = Format.of(source);
        Format to = Format.of(target);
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
            if (reads.toSourceChecked(position, read)) {
                Conversions.convert(
                        from,
                        source.segment(),
                        RowMajor.index(reads.sourceShape(), read) * from.width(),
                        to,
                        result,
                        at);
            } else {
                Conversions.store(reads.fillAt(position), from, fill, 0);
                Conversions.convert(from, fill, 0, to, result, at);
            }
        }
        return result;
    }
}
