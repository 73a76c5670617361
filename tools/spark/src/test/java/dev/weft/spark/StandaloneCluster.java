package dev.weft.spark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** A standalone master and its workers, each a process on the loopback address, made of the tests' own class path. */
final class StandaloneCluster implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    private static final Pattern MASTER = Pattern.compile("Starting Spark master at (spark://\\S+)");

    private final Path home;
    private final List<Process> processes = new ArrayList<>();

    StandaloneCluster(Path home) {
        this.home = home;
    }

    /** Returns the settings of a driver that waits for an executor on each worker. */
    SparkConf start(int workers) throws IOException, InterruptedException {
        // A worker wants this folder, although the executors get their classes from the class path below.
        Files.createDirectories(home.resolve("jars"));
        Files.writeString(home.resolve("log4j2.properties"), """
                rootLogger = info, out
                appender.out.type = Console
                appender.out.name = out
                """);
        String master = urlIn(launch("master.Master"));
        for (int worker = 0; worker < workers; worker++) {
            launch("worker.Worker", "--cores", "1", "--memory", "512m", "--work-dir", "work" + worker, master);
        }
        return new SparkConf()
                .setMaster(master)
                .set("spark.cores.max", Integer.toString(workers))
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
                .set("spark.executor.memory", "512m")
                .set("spark.executor.extraClassPath", CLASS_PATH)
                .set("spark.executor.extraJavaOptions", String.join(" ", QUICK_START));
    }

    /** Returns the process's log. */
    private Path launch(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(QUICK_START);
        command.addAll(List.of(
                "-Xmx256m",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + home,
                "-Dlog4j2.configurationFile=" + home.resolve("log4j2.properties"),
                "-Dspark.master.rest.enabled=false",
                "-cp",
                CLASS_PATH,
                "org.apache.spark.deploy." + program));
        command.addAll(List.of("--host", LOOPBACK, "--port", "0", "--webui-port", "0"));
        command.addAll(List.of(arguments));
        File log = home.resolve(processes.size() + ".log").toFile();
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        builder.environment().put("SPARK_HOME", home.toString());
        builder.environment().put("SPARK_SCALA_VERSION", "2.13");
        builder.environment().put("SPARK_LOCAL_IP", LOOPBACK);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        processes.add(builder.redirectErrorStream(true).redirectOutput(log).start());
        return log.toPath();
    }

    private String urlIn(Path log) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
        while (processes.getFirst().isAlive() && Instant.now().isBefore(deadline)) {
            Matcher started = MASTER.matcher(Files.readString(log));
            if (started.find()) {
                return started.group(1);
            }
            Thread.sleep(100);
        }
        throw new IOException("the master did not start: " + Files.readString(log));
    }

    long liveWorkers() {
        return processes.stream().skip(1).filter(Process::isAlive).count();
    }

    @Override
    public void close() {
        List<ProcessHandle> all = processes.stream()
                .flatMap(process -> Stream.concat(process.descendants(), Stream.of(process.toHandle())))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }
}
