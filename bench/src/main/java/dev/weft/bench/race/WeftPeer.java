package dev.weft.bench.race;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Knobs;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.machine.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Weft as its own peer: a fresh JVM that runs a single workload, and answers as {@code peers.py} does. */
public final class WeftPeer {
    public static final String NAME = "own JVM";

    private WeftPeer() {}

    public static Peers start(Conditions conditions) throws IOException {
        String knobs = Knobs.format(Settings.current().knobs());
        return new PeerProcess(
                List.of(NAME), Child.java(WeftPeer.class, conditions.threads(), conditions.heap(), knobs));
    }

    static void main(String[] arguments) throws IOException {
        Conditions conditions = new Conditions(Integer.parseInt(arguments[0]), Boolean.parseBoolean(arguments[1]));
        Knobs.settings(Knobs.parse(arguments[2])).call(() -> {
            serve(conditions);
            return 0;
        });
    }

    private static void serve(Conditions conditions) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Workload workload =
                Workload.parse(object(requests.readLine()).get("prepare").toString());
        Job job = conditions.prepare(workload, Arena.global());
        Map<String, Object> form = Map.of("peer", NAME, "name", "fresh", "crc32", Job.crc32(job.result()));
        Turns.Rival rival = Turns.of(job.call());
        Turns.warmUp(rival);
        reply(Map.of("forms", List.of(form), "notes", Map.of()));
        for (String line; (line = requests.readLine()) != null; ) {
            long nanos = (long) (object(line).get("seconds").getAsDouble() * 1e9);
            reply(Map.of("seconds", rival.turn(Duration.ofNanos(nanos))));
        }
    }

    private static JsonObject object(String line) {
        return JsonParser.parseString(line).getAsJsonObject();
    }

    private static void reply(Map<String, Object> fields) {
        System.out.println(new Gson().toJson(fields));
    }
}
