package dev.weft.memory.execution;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Indexing;
import dev.weft.memory.PlainCopy;
import dev.weft.memory.Reduction;
import dev.weft.memory.Reductions;
import dev.weft.memory.Samples;
import dev.weft.memory.Tensor;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.fold.Fold;
import dev.weft.memory.kernel.fold.Folds;
import dev.weft.memory.kernel.fold.Operator;
import dev.weft.memory.kernel.fold.Search;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.kernel.index.Packer;
import dev.weft.memory.kernel.index.Row;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.kernel.index.Scan;
import dev.weft.memory.kernel.resize.PixelWeigher;
import dev.weft.memory.kernel.resize.Taps;
import dev.weft.memory.kernel.resize.Weigher;
import dev.weft.memory.kernel.resize.Weighting;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * With the usual settings, each family's vector kernel takes over from its stand-in through nothing but use, and then
 * allocates nothing for each step. Whether the JIT boxes a vector depends on the JDK, so CI runs this on the newest too.
 */
class WarmUpTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Class<? extends MemorySegment> NATIVE = SegmentKinds.NATIVE;
    private static final int ROWS = 512;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** What one call may allocate for its set-up. Each takes 512 steps or more, and a boxed vector has 40 bytes or more. */
    private static final long SET_UP_BYTES = 12 << 10;

    private final Settings settings = new Settings(Settings.current().vectorBits(), Map.of()).withoutStubs();
    private final int bits = settings.bits(Knob.RUN_BITS);
    private final Samples samples = new Samples(1, Arena.ofAuto());
    private final Tensor indices =
            Tensor.wrap(new SplittableRandom(1).longs(ROWS, 0, ROWS).toArray());

    @Test
    void copies() {
        Tensor frame = samples.dense(DType.UINT8, 120, 701, 3);
        Tensor pixels = Tensor.wrap(new byte[1 << 18], 1 << 16, 4);
        Tensor matrix = samples.dense(DType.FLOAT32, ROWS, 200);
        Tensor square = Tensor.wrap(new float[1 << 16], 256, 256);
        assertAll(
                () -> copyTakesOver("de-interleave", frame.flip(2).permute(2, 0, 1), DType.FLOAT32),
                () -> copyTakesOver("de-interleave", pixels.transpose(), DType.INT8),
                () -> copyTakesOver("transpose", matrix.transpose(), DType.FLOAT32),
                () -> copyTakesOver("cast", matrix, DType.BFLOAT16),
                () -> copyTakesOver("runs", matrix.slice(":, :75"), DType.FLOAT32),
                () -> copyTakesOver("fill", matrix.slice(":, :1").broadcast(ROWS, 200), DType.FLOAT32),
                () -> copyTakesOver(
                        "permutation",
                        Tensor.wrap(square.segment(), DType.FLOAT32, Layout.morton(square.shape())),
                        DType.FLOAT32));
    }

    @Test
    void aCallerCanWaitForAPlansKernels() throws InterruptedException {
        Tensor source = samples.dense(DType.INT16, 40, 40, 5).permute(2, 0, 1);
        CopyPlan plan = settings.call(() -> CopyPlan.of(source, samples.dense(DType.INT16, 5, 40, 40)));
        assertFalse(plan.warmUp(Duration.ZERO));
        assertTrue(plan.warmUp(PATIENCE));
        assertFalse(plan.toString().contains("stands in"), plan::toString);
    }

    private void copyTakesOver(String kernel, Tensor source, DType dtype) {
        Tensor target = samples.dense(dtype, source.shape().toArray());
        CopyPlan plan = settings.call(() -> CopyPlan.of(source, target));
        assertTrue(plan.toString().matches("(?s).*vector [^\n]*" + kernel + ".*"), plan::toString);
        takesOver(() -> !plan.toString().contains("stands in"), () -> plan.run(source, target));
        settings.run(() -> PlainCopy.check(source, target));
    }

    @Test
    void sums() {
        Tensor matrix = Tensor.allocate(Arena.ofAuto(), DType.FLOAT32, ROWS, ROWS);
        Folds folds = Folds.of(new Fold.Key(Operator.SUM, DType.FLOAT32, DType.FLOAT32, false, bits, 0));
        Tensor sums = Tensor.allocate(Arena.ofAuto(), DType.FLOAT32, ROWS);
        takesOver(folds.along().vector()::isProved, () -> Reductions.sum(matrix, new int[] {1}, sums));
        takesOver(folds.across(Fold.GROUP).vector()::isProved, () -> Reductions.sum(matrix, new int[] {0}, sums));
    }

    @Test
    void formulas() {
        Tensor pixels = samples.dense(DType.UINT8, ROWS, 200);
        Formula formula = Formula.of(pixels).divide(255).tanh().multiply(Tensor.wrap(new float[200]));
        Tensor target = samples.dense(DType.FLOAT32, ROWS, 200);
        CopyPlan plan = settings.call(() -> CopyPlan.of(formula, target));
        assertTrue(plan.toString().contains("vector routine"), plan::toString);
        takesOver(() -> !plan.toString().matches("(?s).*stands? in.*"), () -> plan.run(formula, target));
    }

    /** The kernels are called alone, since the views around them allocate. */
    @Test
    void resizes() {
        MemorySegment in = Arena.ofAuto().allocate(ROWS * 1024L);
        MemorySegment out = Arena.ofAuto().allocate(ROWS * 1024L);
        for (DType input : List.of(DType.FLOAT32, DType.UINT8)) {
            Taps taps = Taps.of(new Weighting(Filter.BILINEAR, ROWS, 50, input));
            useOnceReady(
                    new Weigher.Key(input, taps.isExact(), SegmentKinds.NATIVE, bits),
                    weigher -> weigher.run(in, 0, 1024, taps, 0, 50, out, 0, 1024, 250));
        }
        Taps taps = Taps.of(new Weighting(Filter.BILINEAR, ROWS, 50, DType.FLOAT32));
        useOnceReady(
                PixelWeigher.WITH_VECTORS, weigher -> weigher.run(in, 0, 12, 4096, taps, 0, 50, out, 0, 16, 1024, 4));
    }

    private <K> void useOnceReady(Blueprint<K> key, Consumer<K> use) {
        useUntilProved(
                key,
                () -> Optional.ofNullable(Specialisation.of(key).choose(1 << 20, false))
                        .ifPresent(use));
    }

    @ParameterizedTest
    @CsvSource({"0", "1"})
    void searches(int axis) {
        Tensor matrix = Tensor.allocate(Arena.ofAuto(), DType.FLOAT32, ROWS, ROWS);
        Tensor positions = Tensor.allocate(Arena.ofAuto(), DType.INT64, ROWS);
        useUntilProved(
                new Search.Key(false, DType.FLOAT32, false, bits, axis == 1),
                () -> Reduction.of(matrix, axis).argmax(positions));
    }

    @ParameterizedTest
    @CsvSource({"TAKE, 24, 0", "TAKE, 24, 1", "PUT, 24, 0", "ADD, 24, 0", "ADD, 24, 1", "ADD, 300, 0"})
    void rows(Action action, int length, int gap) {
        Tensor table = Tensor.allocate(Arena.ofAuto(), DType.FLOAT32, ROWS, length + gap)
                .narrow(1, 0, length);
        Tensor stream = Tensor.allocate(Arena.ofAuto(), DType.FLOAT32, ROWS, length);
        Row.Key row = Row.Key.of(action, Format.nativeOrder(DType.FLOAT32), table.segment(), stream.segment(), settings)
                .forRows(Float.BYTES * length, Float.BYTES, ROWS);
        boolean adjacent = gap == 0 && row.bytes() != Row.ANY;
        useUntilProved(new RowKernel.Key(row, indices.segment().getClass(), Long.BYTES, adjacent), () -> {
            switch (action) {
                case TAKE -> Indexing.take(table, 0, indices, stream);
                case PUT -> Indexing.put(table, 0, indices, stream);
                case ADD -> Indexing.add(table, 0, indices, stream);
            }
        });
    }

    @Test
    void rowsOfAView() {
        Tensor signal = Tensor.allocate(Arena.ofAuto(), DType.FLOAT64, 4096);
        Tensor columns = signal.pad(0, 1, 1, 0).windows(0, 3).transpose();
        Tensor terms = Tensor.allocate(Arena.ofAuto(), DType.FLOAT64, columns.shape());
        Format format = Format.nativeOrder(DType.FLOAT64);
        useUntilProved(
                Row.Key.of(Action.ADD, format, signal.segment(), terms.segment(), settings),
                () -> Indexing.accumulate(columns, terms));
    }

    @Test
    void scansOfIndicesAndMasks() {
        Tensor many = Tensor.allocate(Arena.ofAuto(), DType.INT64, 1 << 14);
        Tensor table = Tensor.wrap(new byte[1]);
        useUntilProved(
                new Scan.Key(NATIVE, Long.BYTES, bits), () -> Indexing.put(table, 0, many, Tensor.wrap(new byte[1])));
        Tensor mask = samples.dense(DType.UINT8, 1 << 18);
        useUntilProved(new Scan.Key(NATIVE, 1, bits), () -> Indexing.countNonzero(mask));
    }

    @Test
    void selectsByMask() {
        Tensor source = samples.dense(DType.FLOAT32, 1 << 16);
        Tensor mask = samples.dense(DType.UINT8, 1 << 16);
        Tensor target = samples.dense(DType.FLOAT32, 1 << 16);
        useUntilProved(
                new Packer.Key(Float.BYTES, settings.bits(Knob.SELECT_BITS), NATIVE, NATIVE, NATIVE),
                () -> Indexing.maskedSelect(source, mask, target));
    }

    @Test
    void oneDaemonThreadBuildsKernelsAndEndsWhenIdle() throws InterruptedException {
        AtomicReference<Thread> builder = new AtomicReference<>();
        Specialisation<String> kernel = Specialisation.of(new Blueprint<>() {
            @Override
            public String build() {
                builder.set(Thread.currentThread());
                assertNull(Thread.currentThread().getContextClassLoader());
                return "vector";
            }

            @Override
            public Rehearsal rehearse(String built, Arena arena) {
                return _ -> 1_000_000;
            }
        });
        assertNull(kernel.choose(1, false));
        useUntil(kernel::isProved, () -> kernel.choose(1 << 20, false));
        assertEquals("vector", kernel.choose(1, false));
        assertTrue(builder.get().isDaemon());
        assertNotSame(Thread.currentThread(), builder.get());
        assertTrue(builder.get().join(PATIENCE));
    }

    private void useUntilProved(Blueprint<?> key, Runnable use) {
        takesOver(Specialisation.of(key)::isProved, use);
    }

    /** Real work may send a kernel back to the compiler once, so its garbage gets time to end. */
    private void takesOver(BooleanSupplier proved, Runnable use) {
        useUntil(proved, use);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        long garbage;
        do {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            settings.run(use);
            garbage = THREADS.getCurrentThreadAllocatedBytes() - before;
        } while (garbage > SET_UP_BYTES && System.nanoTime() < deadline);
        assertTrue(garbage <= SET_UP_BYTES, "the vector kernel allocates " + garbage + " bytes in a call");
    }

    private void useUntil(BooleanSupplier done, Runnable use) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!done.getAsBoolean()) {
            assertTrue(System.nanoTime() < deadline, "the vector kernel never took over");
            settings.run(use);
            // The compiler needs a core too.
            LockSupport.parkNanos(WarmUp.isIdle() ? 0 : 5_000_000);
        }
    }
}
