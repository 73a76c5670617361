package dev.weft.bench.suite;

import com.google.gson.JsonObject;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Whether the JVM's memory stays bounded while distinct layouts keep coming. */
final class ManyLayouts {
    private static final int SAMPLES = 10;
    private static final List<String> TYPES = List.of("uint8", "int16", "bfloat16", "float32", "float64");

    /** One layout in so many is large, and is copied several times by a vector kernel. */
    private static final int HOT_EVERY = 20;

    private static final int HOT_CALLS = 3;

    private ManyLayouts() {}

    static void run(Session session) {
        List<String> lines = lines(session.quick() ? 10_000 : 100_000);
        Table table = new Table(
                session.out(),
                List.of(),
                List.of("layouts", "heap MiB", "metaspace MiB", "code cache MiB", "classes", "unloaded"));
        long start = System.nanoTime();
        int batch = lines.size() / SAMPLES;
        for (int done = batch; done <= lines.size(); done += batch) {
            copyAll(lines.subList(done - batch, done), session.conditions());
            sample(session.result(Integer.toString(done), (System.nanoTime() - start) / 1e9), table);
        }
    }

    /** Hot layouts get Java's kernels at once: C makes no classes, and earning each kernel would take too long. */
    static void copyAll(List<String> lines, Conditions conditions) {
        Settings usual = Settings.current();
        Settings eager = usual.withoutStubs().eager();
        for (int k = 0; k < lines.size(); k++) {
            boolean hot = k % HOT_EVERY == 0;
            Workload workload = Workload.parse(lines.get(k));
            (hot ? eager : usual).run(() -> {
                try (Arena arena = conditions.threads() == 1 ? Arena.ofConfined() : Arena.ofShared()) {
                    Job job = conditions.prepare(workload, arena);
                    for (int call = 0; hot && call < HOT_CALLS; call++) {
                        job.call().run();
                    }
                }
            });
        }
    }

    private static void sample(JsonObject result, Table table) {
        System.gc();
        List<String> cells = new ArrayList<>(List.of(result.get("id").getAsString()));
        long[] used = {
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(), pools("Metaspace"), pools("Code")
        };
        List<String> names = List.of("heap_bytes", "metaspace_bytes", "code_cache_bytes");
        for (int k = 0; k < used.length; k++) {
            result.addProperty(names.get(k), used[k]);
            cells.add(Table.decimal(used[k] / (double) (1 << 20), 1));
        }
        cells.add(Integer.toString(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()));
        cells.add(Long.toString(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount()));
        table.row(cells);
    }

    private static long pools(String prefix) {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().startsWith(prefix))
                .mapToLong(pool -> pool.getUsage().getUsed())
                .sum();
    }

    /** Workloads with distinct layouts. All are made first, so that they weigh the same in every sample. */
    static List<String> lines(int count) {
        RandomGenerator random = new SplittableRandom(0);
        Set<String> layouts = new HashSet<>();
        List<String> lines = new ArrayList<>();
        while (lines.size() < count) {
            String layout = layout(random, lines.size() % HOT_EVERY == 0 ? 1 << 15 : 1 << 10);
            if (layouts.add(layout)) {
                String dtype = TYPES.get(random.nextInt(TYPES.size()));
                String to = random.nextInt(4) == 0 ? "float32" : dtype;
                lines.add("{\"id\": \"layout %s\", \"op\": \"copy\", \"dtype\": \"%s\", \"to\": \"%s\", %s}"
                        .formatted(lines.size(), dtype, to, layout));
            }
        }
        return lines;
    }

    /** Short inner axes, steps and orders vary, since those are what a kernel is specialised to. */
    private static String layout(RandomGenerator random, int size) {
        int middle = random.nextInt(2, random.nextBoolean() ? 6 : 40);
        int inner = random.nextInt(2, random.nextBoolean() ? 8 : 24);
        List<Integer> shape = List.of(size / (middle * inner) + random.nextInt(1, 4), middle, inner);
        List<Integer> axes = new ArrayList<>(List.of(0, 1, 2));
        Collections.shuffle(axes.subList(random.nextInt(2), 3), random);
        String slice = ":, %s:, ::%s"
                .formatted(random.nextInt(2), List.of(1, 1, 1, -1, 2, 3, -2).get(random.nextInt(7)));
        String last = switch (random.nextInt(4)) {
            case 0 -> "[\"roll\", %s, %s]".formatted(random.nextInt(3), random.nextInt(1, 5));
            case 1 ->
                "[\"pad\", [[0, 0], [0, 0], [%s, %s]], \"constant\"]"
                        .formatted(random.nextInt(1, 3), random.nextInt(3));
            default -> "[\"flip\", [%s]]".formatted(random.nextInt(3));
        };
        return "\"shape\": %s, \"steps\": [[\"slice\", \"%s\"], [\"permute\", %s], %s]"
                .formatted(shape, slice, axes, last);
    }
}
