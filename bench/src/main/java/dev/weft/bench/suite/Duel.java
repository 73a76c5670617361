package dev.weft.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.bench.timing.Turns;
import dev.weft.memory.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/**
 * The same work through Weft and in a loop written by hand. Each writes all of its output.
 *
 * @param error the share by which their elements may differ, or 0 if all bits must be the same
 */
record Duel(String id, Tensor output, Runnable weft, Tensor handOutput, Runnable byHand, double error) {
    Duel(String id, Tensor output, Runnable weft, Runnable byHand) {
        this(id, output, weft, output, byHand, 0);
    }

    Bout bout() {
        return new Bout(id, this::check, Turns.of(weft), Turns.of(byHand));
    }

    void check() {
        MemorySegment ours = resultOf(weft, output, (byte) 1);
        double[] values = error == 0 ? new double[0] : output.toDoubleArray();
        MemorySegment theirs = resultOf(byHand, handOutput, (byte) 2);
        if (error == 0 ? ours.mismatch(theirs) != -1 : !isClose(values, handOutput.toDoubleArray())) {
            throw new IllegalStateException(id + ": wrong result");
        }
    }

    private boolean isClose(double[] ours, double[] theirs) {
        return IntStream.range(0, ours.length)
                .allMatch(k -> Math.abs(ours[k] - theirs[k]) <= error * Math.abs(theirs[k]));
    }

    private static MemorySegment resultOf(Runnable work, Tensor output, byte before) {
        output.segment().fill(before);
        work.run();
        return MemorySegment.ofArray(output.segment().toArray(JAVA_BYTE));
    }
}
