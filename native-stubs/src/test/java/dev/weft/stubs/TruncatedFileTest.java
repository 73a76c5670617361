package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Accessor;
import dev.weft.memory.DType;
import dev.weft.memory.Elementwise;
import dev.weft.memory.Formula;
import dev.weft.memory.Indexing;
import dev.weft.memory.Joining;
import dev.weft.memory.Npy;
import dev.weft.memory.Reduction;
import dev.weft.memory.Reductions;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another program truncates a mapped file. In a JVM of its own, since the fault to rule out ends the JVM. */
class TruncatedFileTest {
    @Test
    void everyOperationThrows(@TempDir Path folder) throws Exception {
        String flags = "--enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector -Dweft.profile="
                + " -XX:ErrorFile=" + folder.resolve("crash.log");
        String output = Child.run(Child.java(
                        flags, Operations.class, folder.resolve("a.npy").toString()))
                .outputOfSuccess();
        assertTrue(output.contains("all threw"), output);
    }

    /** With {@code -Xbatch}, the loops are compiled by the time that they have run. */
    @Test
    void compiledLoadsOfIntsThrowToo(@TempDir Path folder) throws Exception {
        String flags = "--add-modules=jdk.incubator.vector -Xbatch -XX:-TieredCompilation -Dweft.native=false"
                + " -XX:ErrorFile=" + folder.resolve("crash.log");
        String output = Child.run(Child.java(
                        flags, WidenedInts.class, folder.resolve("a.npy").toString()))
                .outputOfSuccess();
        assertTrue(output.contains("all threw"), output);
    }

    static final class WidenedInts {
        private static final int ROWS = 256;

        private WidenedInts() {}

        public static void main(String[] args) throws IOException {
            Path path = Path.of(args[0]);
            Npy.write(path, Tensor.wrap(new int[ROWS * 64], ROWS, 64));
            Tensor file = Npy.map(path, Arena.global());
            Tensor column = file.withOrder(ByteOrder.BIG_ENDIAN).select(1, 7);
            Tensor copy = Tensor.wrap(new int[ROWS]);
            Accessor accessor = Accessor.of(file);
            List<LongSupplier> calls = List.of(
                    () -> {
                        column.copyTo(copy);
                        return 0;
                    },
                    () -> sum(file),
                    () -> sum(accessor));
            for (int round = 0; round < 500; round++) {
                for (LongSupplier call : calls) {
                    long _ = call.getAsLong();
                }
            }
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
                channel.truncate(100);
            }
            for (LongSupplier call : calls) {
                assertThrows(InternalError.class, () -> {
                    long _ = call.getAsLong();
                    PageFaults.report();
                });
            }
            System.out.println("all threw");
        }

        private static long sum(Tensor tensor) {
            long sum = 0;
            for (int row = 0; row < ROWS; row++) {
                sum += tensor.getLong(row, 3);
            }
            return sum;
        }

        private static long sum(Accessor accessor) {
            long sum = 0;
            for (int row = 0; row < ROWS; row++) {
                sum += accessor.getLong(row, 3);
            }
            return sum;
        }
    }

    static final class Operations {
        private static final int SIDE = 512;

        private Operations() {}

        public static void main(String[] args) throws IOException {
            Path path = Path.of(args[0]);
            Tensor memory = Tensor.allocate(Arena.global(), DType.FLOAT32, SIDE, SIDE);
            Npy.write(path, memory);
            Tensor file = Npy.map(path, FileChannel.MapMode.READ_WRITE, Arena.global());
            List<Runnable> calls = new ArrayList<>(calls(file, memory, Threads.one()));
            calls.addAll(calls(file, memory, Threads.upTo(2)));
            Settings settings = Setups.inC(true);
            // Compiled code meets a fault otherwise than the interpreter does.
            for (int round = 0; round < 10; round++) {
                settings.run(() -> calls.forEach(Runnable::run));
            }
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
                channel.truncate(100_000);
            }
            for (Settings each :
                    List.of(settings, Setups.inJava(Settings.current().vectorBits()))) {
                for (int k = 0; k < calls.size(); k++) {
                    Runnable call = calls.get(k);
                    assertThrows(InternalError.class, () -> each.run(call), "call " + k);
                }
            }
            System.out.println("all threw");
        }

        private static List<Runnable> calls(Tensor file, Tensor memory, Threads threads) {
            Tensor halves = Tensor.allocate(Arena.global(), DType.FLOAT16, SIDE, SIDE);
            Tensor rows = Tensor.wrap(IntStream.range(0, SIDE).toArray());
            Tensor mask = Tensor.wrap(new byte[] {1}).broadcast(SIDE, SIDE);
            Tensor flags = Tensor.wrap(file.segment(), DType.UINT8, Shape.of(4 * SIDE * SIDE));
            Tensor indices = file.reinterpret(DType.INT32);
            return List.of(
                    () -> file.copyTo(memory, threads),
                    () -> file.transpose().copyTo(memory, threads),
                    () -> file.flip(1).copyTo(memory, threads),
                    () -> file.slice(":, :10").copyTo(memory.slice(":, :10"), threads),
                    () -> file.slice(":, 7").copyTo(memory.slice("0"), threads),
                    () -> file.castTo(halves, threads),
                    () -> memory.transpose().copyTo(file, threads),
                    () -> halves.castTo(file, threads),
                    () -> file.fill(0, threads),
                    () -> file.flip().copyTo(file, threads),
                    () -> Reductions.sum(file, new int[] {0}, memory.slice("0"), threads),
                    () -> Reductions.max(memory, new int[] {1}, file.slice("-1"), threads),
                    () -> Elementwise.mapFloat(file, memory, x -> x, threads),
                    () -> Formula.of(file).abs().copyTo(memory, threads),
                    () -> Formula.of(memory).add(file.slice(":, :1")).copyTo(memory, threads),
                    () -> Formula.of(memory).abs().copyTo(file, threads),
                    () -> Formula.of(file).abs().copyTo(file, threads),
                    () -> Reduction.of(Formula.of(file).abs(), 1)
                            .threads(threads)
                            .variance(memory.slice("0")),
                    () -> Reduction.of(file, 0).threads(threads).argmax(memory.slice("0")),
                    () -> Reduction.of(file, 1).threads(threads).topK(Arena.ofAuto(), 1),
                    () -> Indexing.take(Formula.of(file).abs(), 0, rows, memory, threads),
                    () -> file.contentEquals(memory),
                    () -> Joining.stack(
                            List.of(file.slice(":, :256"), file.slice(":, 256:")),
                            2,
                            memory.reshape(SIDE, 256, 2),
                            threads),
                    () -> Indexing.take(file, 0, rows, memory, threads),
                    () -> Indexing.take(file, 1, rows, memory, threads),
                    () -> Indexing.take(
                            memory.reshape(-1), 0, indices, halves.cast(Arena.ofAuto(), DType.FLOAT32), threads),
                    () -> Indexing.put(memory, 0, rows, file, threads),
                    () -> Indexing.add(file, 0, rows, memory, threads),
                    () -> Indexing.countNonzero(flags, threads),
                    () -> Indexing.maskedSelect(file, mask, memory.reshape(-1), threads),
                    () -> Indexing.maskedAssign(file, mask, memory.reshape(-1), threads));
        }
    }
}
