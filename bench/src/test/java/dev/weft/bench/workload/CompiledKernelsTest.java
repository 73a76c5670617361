package dev.weft.bench.workload;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.management.ThreadMXBean;
import dev.weft.memory.CopyPlan;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.Blueprint.Rehearsal;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.machine.Vectors;
import dev.weft.memory.plan.PlanCredit;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Each workload of {@code kernels.jsonl} gets the vector kernels that its line names, at 128 bits. Compiled at this JVM's own
 * width, they give the right result and box no vectors. A kernel is judged by its garbage and not by its time, so this holds
 * under emulation too.
 */
class CompiledKernelsTest {
    private static final Path FILE = Path.of("src/test/resources/kernels.jsonl");

    /** Only a kernel that boxes for good waits this long. Under emulation, a compilation takes up to a minute. */
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weft.patience", 600));

    /** The compiler drops a method that is not called meanwhile, but it needs the CPU too. */
    private static final long TURN_NANOS = 2_000_000;

    private static final long PAUSE_NANOS = 20_000_000;

    /** A small copy makes its plan in one of its first calls. */
    private static final int CALLS = 3;

    /** In nanoseconds. It buys a few hundred plans. */
    private static final long AMPLE_CREDIT = 40_000_000;

    /** A full play of a rehearsal takes 32 steps or more, and a boxed vector has 40 bytes or more. */
    private static final long SPARE_BYTES = 512;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Settings NARROW = new Settings(Vectors.NARROWEST, Map.of()).withoutStubs();
    private static final Settings OWN = NARROW.withVectorBits(Settings.current().vectorBits());

    /** Until a plan has been explained or warmed up, copies put off their choice of kernel. */
    @BeforeAll
    static void theJvmHasVectors() {
        assertTrue(Settings.current().vectorBits() >= Vectors.NARROWEST, Vectors::obstacle);
        Tensor source = Tensor.wrap(new int[64], 8, 8).transpose();
        String plan = NARROW.call(() -> CopyPlan.of(source, Tensor.wrap(new int[64], 8, 8)))
                .toString();
        assertTrue(plan.contains("128 bits"), plan);
    }

    /** Other tests may have used up this JVM's credit for plans, and a small copy would then go without one. */
    @BeforeEach
    void smallCopiesGetPlans() throws ReflectiveOperationException {
        Field credit = PlanCredit.class.getDeclaredField("credit");
        credit.setAccessible(true);
        credit.setLong(null, AMPLE_CREDIT);
    }

    @Test
    void everyEverydayFamilyHasAWorkload() throws IOException {
        List<String> families = Pattern.compile("@family\\Rdef (\\w+)")
                .matcher(Files.readString(Path.of("src/main/python/everyday.py")))
                .results()
                .map(family -> family.group(1).replace('_', '-'))
                .toList();
        List<String> listed = Workloads.read(FILE, ClassPath.NONE).stream()
                .map(Workload::family)
                .toList();
        assertFalse(families.isEmpty());
        assertEquals(
                List.of(),
                families.stream().filter(family -> !listed.contains(family)).toList());
    }

    @Test
    void everyWorkloadGetsItsKernels() throws IOException {
        for (Workload workload : Workloads.read(FILE, ClassPath.NONE)) {
            String found = NARROW.call(() -> kernelsOf(workload)).stream()
                    .map(Specialisation::blueprint)
                    .toList()
                    .toString();
            JsonArray names = json(workload).getAsJsonArray("kernels");
            assertEquals(names.isEmpty(), found.equals("[]"), workload.id() + " gets " + found);
            for (JsonElement name : names) {
                assertTrue(found.contains("vector " + name.getAsString()), workload.id() + " gets " + found);
            }
        }
    }

    /** The property {@code weft.kernels} is {@code sample}, {@code all}, or ids and families with commas between them. */
    @TestFactory
    Stream<DynamicTest> compiledKernelsAreRightAndBoxNothing() throws IOException {
        List<Workload> all = Workloads.read(FILE, ClassPath.NONE);
        String wanted = System.getProperty("weft.kernels", "sample");
        List<Workload> chosen = switch (wanted) {
            case "all" -> all;
            case "sample" ->
                all.stream().filter(each -> json(each).has("sample")).toList();
            default -> Workloads.only(all, List.of(wanted.split(",")));
        };
        assertFalse(chosen.isEmpty());
        return chosen.stream()
                .map(workload -> DynamicTest.dynamicTest(workload.id(), () -> OWN.run(() -> check(workload))));
    }

    private static void check(Workload workload) {
        kernelsOf(workload).stream().filter(kernel -> !kernel.isProved()).forEach(CompiledKernelsTest::compile);
        Runnable call = checked(workload).call();
        long setUp = Long.MAX_VALUE;
        for (int k = 0; k < CALLS; k++) {
            setUp = Math.min(setUp, garbageOf(() -> Specialisation.census(call)));
        }
        long most = setUp + SPARE_BYTES;
        // Real work may send a kernel back to the compiler once.
        await(() -> garbageOf(call) <= most, workload.id() + " allocates more than its stand-ins");
        checked(workload);
    }

    private static List<Specialisation<?>> kernelsOf(Workload workload) {
        return Specialisation.census(() -> {
            Runnable call = checked(workload).call();
            for (int k = 1; k < CALLS; k++) {
                call.run();
            }
        });
    }

    /** Plays the kernel's own rehearsal, as the warm-up does. */
    private static void compile(Specialisation<?> kernel) {
        try (Arena arena = Arena.ofShared()) {
            Rehearsal rehearsal = kernel.rehearse(arena);
            int[] rounds = {0};
            BooleanSupplier round = () -> garbageOf(() -> rehearsal.prepare(rounds[0]++)) <= SPARE_BYTES
                    && garbageOf(() -> rehearsal.play(false)) <= SPARE_BYTES;
            while (rounds[0] < rehearsal.busyRounds() && !round.getAsBoolean()) {
                // No pause comes before the compiler has been asked.
            }
            await(round, kernel.blueprint() + " boxes vectors");
        }
        kernel.finish(true);
    }

    private static void await(BooleanSupplier done, String failure) {
        long start = System.nanoTime();
        long turn = start;
        while (!done.getAsBoolean()) {
            assertTrue(System.nanoTime() - start < PATIENCE.toNanos(), failure);
            if (System.nanoTime() - turn > TURN_NANOS) {
                LockSupport.parkNanos(PAUSE_NANOS);
                turn = System.nanoTime();
            }
        }
    }

    private static long garbageOf(Runnable work) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        work.run();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    private static Job checked(Workload workload) {
        return Job.checked(workload, new Operands(Arena.ofAuto(), json(workload).has("heap")), Threads.one());
    }

    private static JsonObject json(Workload workload) {
        return JsonParser.parseString(workload.json()).getAsJsonObject();
    }
}
