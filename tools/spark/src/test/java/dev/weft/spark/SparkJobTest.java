package dev.weft.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.checkpoint.Reshard;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Spark in local mode, with two threads and two attempts for a task, and once on a cluster of processes. */
class SparkJobTest {
    private static final String RULES = "rows tp=shard(0)\ncolumns dp=shard(0), tp=shard(1)";
    private static final CyclicBarrier BOTH_STARTED = new CyclicBarrier(2);

    @TempDir
    Path folder;

    Path model;
    Request request;

    @BeforeAll
    static void stayOnThisMachine() {
        System.setProperty("spark.master", "local[2, 2]");
        System.setProperty("spark.driver.bindAddress", "127.0.0.1");
        System.setProperty("spark.driver.host", "127.0.0.1");
        System.setProperty("spark.ui.enabled", "false");
    }

    @BeforeEach
    void reshardLocally() throws IOException {
        int[] bits = new SplittableRandom(0).ints(400 * 500).toArray();
        Tensor tensor = Tensor.wrap(bits, 400, 500).reinterpret(DType.FLOAT32);
        model = folder.resolve("model.safetensors");
        Safetensors.write(model, Map.of("rows", tensor, "columns", tensor), Map.of("format", "pt"));
        requestFor("local").plan().run();
        request = requestFor("spark");
    }

    private Request requestFor(String output) {
        return new Request(
                model.toString(),
                folder.resolve(output).toString(),
                new Request.Split("dp=2,tp=3", RULES),
                null,
                false);
    }

    @Test
    void theProgramWritesTheLocalFilesAndMergesThemBack() throws IOException {
        Path rules = Files.writeString(folder.resolve("rules"), RULES);
        Path relative = Path.of("").toAbsolutePath().relativize(model);
        assertEquals("0 ", main(relative, request.output(), "--mesh", "dp=2,tp=3", "--rules", rules));
        assertSparksFilesAreTheLocalOnes();
        Path merged = Files.createFile(folder.resolve("merged.safetensors"));
        assertEquals("0 ", main(request.output(), merged, "--replace", "--to", "float32"));
        assertEquals(-1, Files.mismatch(model, merged));
    }

    @Test
    void badInputIsRefusedInOneLine() {
        assertEquals(
                "1 weft: file:/a.safetensors: give the path at which the storage is mounted, not a URI",
                main(model, "file:/a.safetensors"));
        assertTrue(main(model, folder).matches("2 weft: .* or a .safetensors file without them"));
        assertTrue(main(model, folder, "--mesh", "2", "--rules", "absent").matches("2 weft: mesh.*as in tp=4.*"));
        assertTrue(main(model, "a.safetensors", "--to", "quad").matches("2 weft: [^:]*quad.*"));
        assertEquals("2 weft: Unknown option: '--rotate'", main(model, folder, "--rotate"));
        assertTrue(main(model, model).contains("it is the input"));
    }

    @Test
    void aTaskThatIsInterruptedOnceIsRetried() throws IOException, TimeoutException {
        Request sent = request;
        // An executor plans once, so this hits one task. Its channel closes under it.
        List<Boolean> outcomes = run(() -> {
            Reshard job = sent.plan();
            Thread.currentThread().interrupt();
            return job;
        });
        assertEquals(List.of(false, true, true, true, true, true, true), outcomes);
        assertSparksFilesAreTheLocalOnes();
    }

    @Test
    void aTaskThatFailsAfterItsFileIsWrittenIsRetried() throws IOException, TimeoutException {
        Request sent = request;
        List<Boolean> outcomes = run(() -> {
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> {
                throw new IllegalStateException("lost on the way to the driver");
            });
            return sent.plan();
        });
        assertEquals(List.of(false, true, true, true, true, true, true), outcomes);
        assertSparksFilesAreTheLocalOnes();
    }

    @Test
    void duplicatesOfEveryTaskMayRunAtOnce() throws IOException {
        Request sent = request;
        Reshard job = sent.plan();
        List<Integer> twice =
                job.begin().stream().flatMap(rank -> Stream.of(rank, rank)).toList();
        try (JavaSparkContext spark = start(new SparkConf())) {
            spark.parallelize(twice, twice.size()).foreach(rank -> {
                Reshard own = sent.plan();
                BOTH_STARTED.await(1, TimeUnit.MINUTES);
                own.write(rank);
            });
        }
        job.commit();
        assertSparksFilesAreTheLocalOnes();
    }

    @Test
    void anExecutorThatSeesAnotherInputFailsTheJobAndARerunFinishesIt() throws IOException, TimeoutException {
        Reshard begun = request.plan();
        begun.begin();
        begun.write(4);
        Path copy = Files.copy(model, folder.resolve("copy.safetensors"));
        Request other = new Request(copy.toString(), request.output(), request.split(), null, false);
        String message = assertThrows(SparkException.class, () -> run(other)).getMessage();
        assertTrue(message.contains("another input than the driver"), message);
        assertFalse(Files.exists(folder.resolve("spark/weft-shards.json")));

        // Local mode hands a broadcast over as it is, where a cluster would serialise it.
        assertEquals(
                5, run(Utils.<Request>deserialize(Utils.serialize(request))).size());
        assertSparksFilesAreTheLocalOnes();
    }

    @Test
    void dataThatIsRefusedLeavesNoDrafts() throws IOException {
        Safetensors.write(model, Map.of("rows", Tensor.wrap(new float[] {1, 1, 1e5f})));
        Path rules = Files.writeString(folder.resolve("rules"), "rows tp=shard(0)");
        String outcome = main(model, request.output(), "--mesh", "tp=3", "--rules", rules, "--to", "float16");
        assertTrue(outcome.startsWith("1 weft: " + model + ": tensor \"rows\" cannot be cast"), outcome);
        assertEquals(List.of(), names(folder.resolve("spark")));
    }

    @Test
    void aWorkerThatIsKilledInTheMiddleOfAFileCostsOnlyThatTask() throws Exception {
        Request sent = request;
        String claim = folder.resolve("victim").toString();
        try (StandaloneCluster cluster = new StandaloneCluster(folder.resolve("cluster"))) {
            List<Boolean> outcomes = run(cluster.start(2), () -> {
                if (new File(claim).createNewFile()) {
                    Thread task = Thread.currentThread();
                    Thread.ofPlatform().daemon().start(() -> killWorkerOnceItWrites(task));
                }
                return sent.plan();
            });
            assertEquals(List.of(false, true, true, true, true, true, true), outcomes);
            assertEquals(1, cluster.liveWorkers());
        }
        assertSparksFilesAreTheLocalOnes();
    }

    /** Runs on an executor, whose parent is its worker. */
    private static void killWorkerOnceItWrites(Thread task) {
        ProcessHandle worker = ProcessHandle.current().parent().orElseThrow();
        while (Stream.of(task.getStackTrace())
                .noneMatch(frame -> frame.getClassName().endsWith("ShardWriter"))) {
            Thread.onSpinWait();
        }
        worker.destroyForcibly();
        Runtime.getRuntime().halt(1);
    }

    private List<Boolean> run(JobPlanner onExecutors) throws IOException, TimeoutException {
        return run(new SparkConf(), onExecutors);
    }

    /** Whether each attempt succeeded, with the failures first. */
    private List<Boolean> run(SparkConf conf, JobPlanner onExecutors) throws IOException, TimeoutException {
        Queue<Boolean> outcomes = new ConcurrentLinkedQueue<>();
        try (JavaSparkContext spark = start(conf)) {
            spark.sc().addSparkListener(new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd end) {
                    outcomes.add(end.taskInfo().successful());
                }
            });
            SparkJob.run(spark, request.plan(), onExecutors);
            spark.sc().listenerBus().waitUntilEmpty();
        }
        return outcomes.stream().sorted().toList();
    }

    private static JavaSparkContext start(SparkConf conf) {
        return new JavaSparkContext(conf.setAppName("test"));
    }

    /** The exit code and what went to stderr. */
    private static String main(Object... arguments) {
        StringWriter err = new StringWriter();
        int status = SparkCommand.commandLine()
                .setErr(new PrintWriter(err, true))
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return status + " " + err.toString().strip();
    }

    private void assertSparksFilesAreTheLocalOnes() throws IOException {
        List<Path> names = names(folder.resolve("local"));
        assertEquals(7, names.size());
        assertEquals(names, names(folder.resolve("spark")));
        for (Path name : names) {
            assertEquals(
                    -1,
                    Files.mismatch(
                            folder.resolve("local").resolve(name),
                            folder.resolve("spark").resolve(name)),
                    name::toString);
        }
    }

    private static List<Path> names(Path set) throws IOException {
        try (Stream<Path> files = Files.list(set)) {
            return files.map(Path::getFileName).sorted().toList();
        }
    }
}
