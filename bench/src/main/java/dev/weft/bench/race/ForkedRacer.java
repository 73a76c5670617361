package dev.weft.bench.race;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Knobs;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.machine.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Weft in a fresh JVM for every so many workloads, with the settings that are current when this is made. That JVM gets
 * lines: an {@link Order}, which it answers with a {@link Report}, or the nanoseconds of a turn, which it answers with
 * the seconds of a call.
 */
public final class ForkedRacer implements Racer {
    private static final Gson GSON =
            new GsonBuilder().serializeSpecialFloatingPointValues().create();

    private record Order(Workload.Text workload, List<Double> warmUps) {}

    private record Report(Digest digest, List<Double> seconds) {}

    private final Conditions conditions;
    private final String knobs = Knobs.format(Settings.current().knobs());
    private final int workloadsPerJvm;
    private int started;
    private @Nullable Child jvm;

    public ForkedRacer(Conditions conditions, int workloadsPerJvm) {
        this.conditions = conditions;
        this.workloadsPerJvm = workloadsPerJvm;
    }

    @Override
    public Start start(Workload workload, List<Double> warmUps) {
        if (started++ % workloadsPerJvm == 0) {
            close();
            jvm = fork();
        }
        Report report = GSON.fromJson(ask(GSON.toJson(new Order(workload.text(), warmUps))), Report.class);
        return new Start(
                report.digest(), report.seconds(), length -> Double.parseDouble(ask(Long.toString(length.toNanos()))));
    }

    private Child fork() {
        try {
            return Child.java(ForkedRacer.class, conditions.threads(), conditions.heap(), knobs);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String ask(String request) {
        Child child = Objects.requireNonNull(jvm);
        child.send(request);
        return child.receive();
    }

    @Override
    public void close() {
        if (jvm != null) {
            jvm.close();
            jvm = null;
        }
    }

    static void main(String[] arguments) throws IOException {
        try {
            Conditions conditions = new Conditions(Integer.parseInt(arguments[0]), Boolean.parseBoolean(arguments[1]));
            Knobs.settings(Knobs.parse(arguments[2])).call(() -> {
                serve(new LocalRacer(conditions));
                return 0;
            });
        } catch (IllegalStateException e) {
            // The last line of a stack trace would name the cause, but not the workload.
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static void serve(Racer racer) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        PrintWriter answers = Child.answers();
        Turns.Rival rival = null;
        for (String line; (line = requests.readLine()) != null; ) {
            if (line.startsWith("{")) {
                Order order = GSON.fromJson(line, Order.class);
                Start start = racer.start(order.workload().parse(), order.warmUps());
                rival = start.rival();
                answers.println(GSON.toJson(new Report(start.digest(), start.seconds())));
            } else {
                answers.println(Objects.requireNonNull(rival).turn(Duration.ofNanos(Long.parseLong(line))));
            }
        }
    }
}
