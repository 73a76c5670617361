package dev.weft.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Jmh;
import dev.weft.bench.timing.Turns;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.checkpoint.Reshard;
import dev.weft.memory.checkpoint.ShardSet;
import dev.weft.memory.checkpoint.ShardingRules;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Splits, reshards and merges a checkpoint in a JVM with a heap of 256 MB, in turns with {@code cp} and {@code sync} of
 * the same input. Both are timed from the start of their processes until all is on the disk.
 */
final class Resharding {
    private static final String WHOLE = "model.safetensors";

    /** A job that reads what the one before it wrote. It merges if it has no ranks. */
    private record ReshardStep(String id, int ranks) {}

    private static final List<ReshardStep> STEPS = List.of(
            new ReshardStep("split-1-to-4", 4),
            new ReshardStep("reshard-4-to-3", 3),
            new ReshardStep("merge-3-to-1", 0));

    private final Session session;
    private final Map<String, Tensor> model;
    private final long bytes;
    private final Path input;
    private final Path output;

    private Resharding(Session session, Path folder) {
        this.session = session;
        this.model = Llama.of(session.disk().gigabytes() * 1e9);
        this.bytes = model.values().stream()
                .mapToLong(tensor -> tensor.shape().size() * tensor.dtype().byteSize())
                .sum();
        this.input = folder.resolve("in");
        this.output = folder.resolve("out");
    }

    static void run(Session session) throws IOException {
        session.disk().requireRoomFor(2);
        Path folder = Files.createTempDirectory(session.disk().folder().toAbsolutePath(), "weft-reshard");
        try {
            new Resharding(session, folder).runSteps();
        } finally {
            delete(folder);
        }
    }

    private void runSteps() throws IOException {
        Safetensors.write(Files.createDirectory(input).resolve(WHOLE), model);
        Table table = new Table(
                session.out(),
                STEPS.stream().map(ReshardStep::id).toList(),
                List.of("job", "GB", "Weft, s", "cp, s", "of cp"));
        for (ReshardStep step : STEPS) {
            reshard(step);
            check(step);
            double[] cp = new double[session.quick() ? 1 : 5];
            double[] weft = new double[cp.length];
            for (int round = 0; round < cp.length; round++) {
                cp[round] = copy();
                weft[round] = reshard(step);
            }
            report(table, step, Turns.median(weft), Turns.median(cp));
            delete(input);
            Files.move(output, input);
        }
    }

    private void report(Table table, ReshardStep step, double weft, double cp) {
        JsonObject result = session.result(step.id, weft);
        result.addProperty("cp_seconds", cp);
        result.addProperty("bytes", bytes);
        table.row(
                step.id,
                Table.decimal(bytes / 1e9, 2),
                Table.decimal(weft, 2),
                Table.decimal(cp, 2),
                Table.ratio(cp / weft));
    }

    private double copy() throws IOException {
        clearOutput();
        return seconds(
                List.of("sh", "-c", "cp \"$0\"/* \"$1\" && sync \"$1\"/* \"$1\"", input.toString(), output.toString()));
    }

    private double reshard(ReshardStep step) throws IOException {
        clearOutput();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(Jmh.forkFlags());
        command.addAll(
                List.of("-Xmx256m", "-cp", System.getProperty("java.class.path"), ReshardProcess.class.getName()));
        Stream.of(input, output, step.ranks, session.conditions().threads())
                .map(String::valueOf)
                .forEach(command::add);
        return seconds(command);
    }

    /** Freeing the blocks must not fall into the next turn. */
    private void clearOutput() throws IOException {
        if (Files.exists(output)) {
            delete(output);
        }
        seconds(List.of("sync", "-f", Files.createDirectory(output).toString()));
    }

    private static double seconds(List<String> command) throws IOException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String log = new String(process.getInputStream().readAllBytes(), UTF_8);
        int status = process.onExit().join().exitValue();
        if (status != 0) {
            throw new IOException(command.getFirst() + " ended with status " + status + ": " + log);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private void check(ReshardStep step) throws IOException {
        if (step.ranks == 0) {
            requireEqual(output.resolve(WHOLE), (_, whole) -> whole);
            return;
        }
        ShardSet set = ShardSet.open(output);
        for (int rank : set.mesh().ranks()) {
            requireEqual(set.fileOf(rank), (name, whole) -> set.sharding(name).shard(whole, rank));
        }
    }

    private void requireEqual(Path file, BiFunction<String, Tensor, Tensor> part) throws IOException {
        for (Map.Entry<String, Tensor> each : model.entrySet()) {
            try (Arena arena = Arena.ofConfined()) {
                Tensor found = Safetensors.map(file, arena).get(each.getKey());
                Tensor wanted = part.apply(each.getKey(), each.getValue()).copy(arena);
                if (!found.shape().equals(wanted.shape()) || found.segment().mismatch(wanted.segment()) >= 0) {
                    throw new IllegalStateException(file + " has a wrong " + each.getKey());
                }
            }
        }
    }

    private static void delete(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** Makes the calls that {@code weft reshard} makes. */
    static final class ReshardProcess {
        private ReshardProcess() {}

        static void main(String[] arguments) throws IOException {
            Path input = Path.of(arguments[0]);
            Path output = Path.of(arguments[1]);
            Reshard job = arguments[2].equals("0")
                    ? Reshard.merge(input, output.resolve(WHOLE))
                    : Reshard.split(
                            input, output, DeviceMesh.parse("tp=" + arguments[2]), ShardingRules.parse(Llama.RULES));
            try (var pool = Executors.newCachedThreadPool()) {
                job.run(Threads.upTo(Integer.parseInt(arguments[3]), pool), _ -> {});
            }
        }
    }
}
