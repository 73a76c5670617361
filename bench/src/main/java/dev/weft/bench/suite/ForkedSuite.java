package dev.weft.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.bench.race.Child;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Knobs;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.machine.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Runs a suite in several fresh JVMs, one after another. Each gets an {@link Order} in a line, and answers with its tables,
 * a line that ends them, and then a line for each result.
 */
public final class ForkedSuite {
    /** These start their own JVMs, or measure memory. */
    private static final Set<Suite> RUN_ONCE =
            Set.of(Suite.WORKLOADS, Suite.SMALL, Suite.COLD, Suite.PICTURES, Suite.RESHARD, Suite.LAYOUTS);

    private static final Gson GSON = new Gson();
    private static final String END_OF_TABLES = "\f";

    private record Order(
            String suite,
            List<Workload.Text> workloads,
            int threads,
            boolean heap,
            String knobs,
            boolean quick,
            String python) {}

    private ForkedSuite() {}

    /** Runs the suite in as many JVMs as the session has forks. A single fork is this JVM. */
    public static void run(Suite suite, Session session) throws IOException {
        if (session.forks() == 1 || RUN_ONCE.contains(suite)) {
            suite.run(session);
            return;
        }
        Order order = new Order(
                suite.name(),
                session.workloads().stream().map(Workload::text).toList(),
                session.conditions().threads(),
                session.conditions().heap(),
                Knobs.format(Settings.current().knobs()),
                session.quick(),
                session.python());
        List<JsonObject> results = new ArrayList<>();
        for (int fork = 1; fork <= session.forks(); fork++) {
            session.out().println("Fork " + fork + " of " + session.forks() + "\n");
            results.addAll(fork(order, session.out()));
            session.out().println();
        }
        Medians.report(results, session);
    }

    private static List<JsonObject> fork(Order order, PrintWriter out) throws IOException {
        try (Child jvm = Child.java(ForkedSuite.class)) {
            jvm.send(GSON.toJson(order));
            for (String line = jvm.receive(); !line.equals(END_OF_TABLES); line = jvm.receive()) {
                out.println(line);
                out.flush();
            }
            return jvm.receiveAll().stream()
                    .map(line -> JsonParser.parseString(line).getAsJsonObject())
                    .toList();
        }
    }

    static void main() throws IOException {
        PrintWriter out = Child.answers();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Order order = GSON.fromJson(in.readLine(), Order.class);
        // If a signal ends the command, the input ends, and this JVM must not run on for minutes.
        Thread.ofPlatform().daemon().start(() -> {
            in.lines().forEach(_ -> {});
            System.exit(1);
        });
        List<JsonObject> results = new ArrayList<>();
        try {
            Session session = new Session(
                    order.workloads().stream().map(Workload.Text::parse).toList(),
                    new Conditions(order.threads(), order.heap()),
                    order.quick(),
                    order.python(),
                    out,
                    results);
            Knobs.settings(Knobs.parse(order.knobs())).call(() -> {
                Suite.valueOf(order.suite()).run(session);
                return 0;
            });
        } catch (IOException | RuntimeException e) {
            System.err.println(Objects.requireNonNullElse(e.getMessage(), e.toString()));
            System.exit(1);
        }
        out.println(END_OF_TABLES);
        results.forEach(out::println);
        System.exit(0);
    }
}
