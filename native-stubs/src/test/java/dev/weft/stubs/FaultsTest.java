package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Elementwise;
import dev.weft.memory.Indexing;
import dev.weft.memory.Joining;
import dev.weft.memory.Reductions;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.Traversal;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * After each fault the JVM is alive, no worker still writes, and the same operation works. The memory is unmapped when
 * its arena closes, so a late access would crash.
 */
@ExtendWith(NeedsStubs.class)
@Timeout(120)
class FaultsTest {
    private static final int SIDE = 192;
    private static final Shape SHAPE = Shape.of(SIDE, SIDE);
    private static final Tensor REVERSED = Tensor.wrap(
                    IntStream.range(0, SIDE).map(k -> SIDE - 1 - k).toArray())
            .copy(Arena.global());
    private static final Tensor ALL = Tensor.allocate(Arena.global(), DType.BOOL, SHAPE);

    private final List<Settings> engines = List.of(
            Setups.inC(false),
            Setups.inC(true),
            Setups.inJava(Settings.current().vectorBits()),
            Setups.inJava(0));
    private final List<Thread> workers = new CopyOnWriteArrayList<>();
    private final Threads three =
            Threads.upTo(3, task -> workers.add(Thread.ofPlatform().start(task)));

    static {
        ALL.fill(1);
    }

    /** Each turns a target of zeros into the ones of its source. */
    enum Operation {
        COPY,
        TRANSPOSE,
        TAKE,
        PUT,
        ADD,
        SELECT,
        SUM,
        MAX,
        MAP,
        TRAVERSE,
        JOIN;

        void run(Tensor source, Tensor target, Threads threads) {
            switch (this) {
                case COPY -> source.flip(0).copyTo(target, threads);
                case TRANSPOSE -> source.transpose().copyTo(target, threads);
                case TAKE -> Indexing.take(source, 0, REVERSED, target, threads);
                case PUT -> Indexing.put(target, 0, REVERSED, source, threads);
                case ADD -> Indexing.add(target, 0, REVERSED, source, threads);
                case SELECT -> Indexing.maskedSelect(source, ALL, target.reshape(SHAPE.size()), threads);
                case SUM -> Reductions.sum(overZeros(source), new int[] {0}, target, threads);
                case MAX -> Reductions.max(source.broadcast(2, SIDE, SIDE), new int[] {0}, target, threads);
                case MAP -> Elementwise.mapDouble(source, target, x -> x * x, threads);
                case TRAVERSE ->
                    Traversal.of().read(source.transpose()).write(target).forEach(Operation::copy, threads);
                case JOIN -> Joining.concatenate(List.of(source.slice("50:"), source.slice(":50")), 0, target, threads);
            }
        }

        /** The pad has the sum staged, where the maximum folds the source's own memory. */
        private static Tensor overZeros(Tensor source) {
            return source.slice("None").pad(new long[][] {{0, 1}, {0, 0}, {0, 0}}, 0);
        }

        private static void copy(Traversal.Run run) {
            long byteSize = (long) run.count() * Double.BYTES;
            MemorySegment.copy(run.segment(0), run.byteOffset(0), run.segment(1), run.byteOffset(1), byteSize);
        }
    }

    /** The identity, but for one row. */
    private record Faulty(Shape shape, LongUnaryOperator fault) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] == SIDE / 3 ? fault.applyAsLong(position[0]) : position[0];
            source[1] = position[1];
        }
    }

    @ParameterizedTest
    @EnumSource
    void anArenaClosesMeanwhile(Operation operation) {
        for (Settings settings : engines) {
            settings.run(() -> {
                for (Threads threads : List.of(Threads.one(), three)) {
                    closeMeanwhile(operation, threads, true);
                    closeMeanwhile(operation, threads, false);
                }
                works(operation, three);
            });
        }
    }

    private void closeMeanwhile(Operation operation, Threads threads, boolean closesSource) {
        try (Arena lasting = Arena.ofShared()) {
            Arena doomed = Arena.ofShared();
            Tensor source = filled(closesSource ? doomed : lasting, 1);
            Tensor target = filled(closesSource ? lasting : doomed, 0);
            CountDownLatch running = new CountDownLatch(1);
            CompletableFuture<Void> closing =
                    CompletableFuture.runAsync(() -> close(doomed, running), task -> new Thread(task).start());
            assertThrows(IllegalStateException.class, () -> {
                while (true) {
                    operation.run(source, target, threads);
                    running.countDown();
                }
            });
            // The JVM also interrupts a thread that it catches in the middle of an access.
            boolean _ = Thread.interrupted();
            if (closesSource) {
                staysUntouched(target);
            }
            closing.join();
        }
    }

    /** A call into C holds the arena open, and then it is the closing thread that gets the exception. */
    private static void close(Arena arena, CountDownLatch running) {
        while (arena.scope().isAlive()) {
            try {
                running.await();
                arena.close();
            } catch (IllegalStateException | InterruptedException _) {
                Thread.onSpinWait();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLayoutThrowsOrPointsOutside(Operation operation) {
        engines.getFirst().run(() -> {
            for (Threads threads : List.of(Threads.one(), three)) {
                failsWith(ArithmeticException.class, operation, threads, _ -> {
                    throw new ArithmeticException();
                });
                failsWith(StackOverflowError.class, operation, threads, _ -> {
                    throw new StackOverflowError();
                });
                // The last of these wraps around to an offset of 0.
                for (long outside : new long[] {-1, SIDE, Long.MAX_VALUE, 1L << 62}) {
                    failsWith(IndexOutOfBoundsException.class, operation, threads, _ -> outside);
                }
            }
            works(operation, three);
        });
    }

    private void failsWith(
            Class<? extends Throwable> expected, Operation operation, Threads threads, LongUnaryOperator fault) {
        try (Arena arena = Arena.ofShared()) {
            Tensor source = filled(arena, 1);
            Tensor target = filled(arena, 0);
            Layout faulty = new Faulty(SHAPE, fault);
            assertThrows(expected, () -> operation.run(source.view(faulty), target, threads));
            staysUntouched(target);
            assertThrows(expected, () -> operation.run(source, target.view(faulty), threads));
            staysUntouched(target);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptIsKeptAndCutsNothingShort(Operation operation) {
        for (Settings settings : engines) {
            settings.run(() -> {
                Thread.currentThread().interrupt();
                works(operation, three);
                assertTrue(Thread.interrupted());
                Thread caller = Thread.currentThread();
                works(operation, Threads.upTo(3, task -> {
                    Thread.ofPlatform().start(task).interrupt();
                    caller.interrupt();
                }));
                assertTrue(Thread.interrupted());
            });
        }
    }

    /** Otherwise the other tests would say nothing about workers. */
    @ParameterizedTest
    @EnumSource
    void theOperationIsThreaded(Operation operation) {
        engines.getFirst().run(() -> works(operation, three));
        assertFalse(workers.isEmpty());
    }

    private static void works(Operation operation, Threads threads) {
        try (Arena arena = Arena.ofShared()) {
            Tensor source = filled(arena, 1);
            Tensor target = filled(arena, 0);
            operation.run(source, target, threads);
            assertEquals(-1, source.segment().mismatch(target.segment()));
        }
    }

    /** Clears the target as soon as the call is over, and looks again once every worker has ended. */
    private void staysUntouched(Tensor target) {
        MemorySegment memory = target.segment().fill((byte) 0);
        for (Thread worker : workers) {
            assertDoesNotThrow(() -> worker.join());
        }
        workers.clear();
        assertEquals(-1, memory.mismatch(MemorySegment.ofArray(new double[SIDE * SIDE])));
    }

    private static Tensor filled(Arena arena, double value) {
        Tensor tensor = Guarded.AT_END.allocate(arena, DType.FLOAT64, SIDE, SIDE);
        tensor.fill(value);
        return tensor;
    }
}
