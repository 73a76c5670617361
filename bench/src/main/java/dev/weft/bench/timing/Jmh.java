package dev.weft.bench.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH in silence, with fresh JVMs for each benchmark. */
public final class Jmh {
    private Jmh() {}

    /** In each fork, so many iterations of this length, first to warm up and then to measure. */
    public record Schedule(int forks, int warmUps, int measurements, Duration length) {
        public static Schedule quick(int forks) {
            return new Schedule(forks, 2, 4, Duration.ofMillis(250));
        }

        public static Schedule full(int forks) {
            return new Schedule(forks, 2, 5, Duration.ofSeconds(1));
        }
    }

    public static ChainedOptionsBuilder options(Class<?> benchmark, Schedule schedule) {
        TimeValue length = TimeValue.milliseconds(schedule.length().toMillis());
        return new OptionsBuilder()
                .include(Pattern.quote(benchmark.getName() + "."))
                .forks(schedule.forks())
                .jvmArgs(forkFlags().toArray(String[]::new))
                .warmupIterations(schedule.warmUps())
                .warmupTime(length)
                .measurementIterations(schedule.measurements())
                .measurementTime(length)
                .shouldFailOnError(true);
    }

    /** Throws {@link IllegalStateException} with the message of whatever the benchmark threw. */
    public static Collection<RunResult> run(ChainedOptionsBuilder options) {
        try {
            PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
            return new Runner(options.build(), OutputFormatFactory.createFormatInstance(nowhere, VerboseMode.SILENT))
                    .run();
        } catch (RunnerException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            Throwable thrown = cause.getSuppressed().length > 0 ? cause.getSuppressed()[0] : cause;
            throw new IllegalStateException(thrown.getMessage(), e);
        }
    }

    /** What makes another JVM run Weft as this one does. */
    public static List<String> forkFlags() {
        List<String> flags =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        flags.add("-Dweft.native=" + System.getProperty("weft.native", "true"));
        return flags;
    }
}
