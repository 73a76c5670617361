package dev.weft.examples;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A plain JMH benchmark of a copy through a layout, beside a loop by hand and a straight copy of as many bytes. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
// Weft changes to its vector kernels after a second or two, and each JVM compiles in its own way.
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 3,
        jvmArgsAppend = {"--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"})
public class SkewedBenchmark {
    private static final long SHIFT = 3;

    @Param("1000")
    long side;

    private Arena arena;
    private Tensor source;
    private Tensor target;
    private Skewed layout;

    @Setup
    public void prepare() {
        arena = Arena.ofShared();
        source = Tensor.allocate(arena, DType.FLOAT32, side, side);
        target = Tensor.allocate(arena, DType.FLOAT32, side, side);
        layout = new Skewed(source.shape(), SHIFT);
        // Memory that was never written would be read from one page of zeros, and look too fast.
        for (long k = 0; k < side * side; k++) {
            source.segment().setAtIndex(JAVA_FLOAT, k, (float) k);
        }
        check(this::weft);
        check(this::byHand);
    }

    @Benchmark
    public void weft() {
        source.view(layout).copyTo(target);
    }

    /** Each row is two runs. */
    @Benchmark
    public void byHand() {
        MemorySegment from = source.segment();
        MemorySegment to = target.segment();
        long rowBytes = side * Float.BYTES;
        for (long row = 0; row < side; row++) {
            long start = row * rowBytes;
            long cut = row * SHIFT % side * Float.BYTES;
            MemorySegment.copy(from, start + cut, to, start, rowBytes - cut);
            MemorySegment.copy(from, start, to, start + rowBytes - cut, cut);
        }
    }

    @Benchmark
    public void memcpy() {
        target.segment().copyFrom(source.segment());
    }

    @TearDown
    public void free() {
        arena.close();
    }

    /** Compares a result with the layout's plain evaluation. */
    void check(Runnable copy) {
        target.fill(-1);
        copy.run();
        long[] at = new long[2];
        for (long k = 0; k < side * side; k++) {
            layout.toSource(new long[] {k / side, k % side}, at);
            if (target.segment().getAtIndex(JAVA_FLOAT, k)
                    != source.segment().getAtIndex(JAVA_FLOAT, at[0] * side + at[1])) {
                throw new IllegalStateException("element " + k + " is wrong");
            }
        }
    }
}
