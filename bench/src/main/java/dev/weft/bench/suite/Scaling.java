package dev.weft.bench.suite;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.weft.bench.race.Heat;
import dev.weft.bench.race.LocalRacer;
import dev.weft.bench.race.Racer;
import dev.weft.bench.report.Table;
import dev.weft.bench.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How the time for a byte grows at ten times the size, beside memcpy's. */
final class Scaling {
    private static final int FACTOR = 10;

    /** Ten times as many channels would be another workload, for another kernel. */
    private static final int MOST_CHANNELS = 8;

    private Scaling() {}

    static void run(Session session) {
        Table table = session.workloadTable("workload", "Weft", "at 10x", "time a byte", "memcpy's");
        for (Workload workload : session.workloads()) {
            Optional<Workload> larger = enlarged(workload);
            if (larger.isEmpty()) {
                table.row(workload.id(), "-", "-", "-", "-");
                continue;
            }
            Heat small = heat(workload, session);
            Heat large = heat(larger.get(), session);
            double size = (double) large.bytes() / small.bytes();
            double growth = large.seconds() / small.seconds() / size;
            double memcpyGrowth = large.memcpy() / small.memcpy() / size;
            JsonObject result = session.result(workload.id(), small.seconds());
            result.addProperty("growth", growth);
            result.addProperty("memcpy_growth", memcpyGrowth);
            table.row(
                    workload.id(),
                    Table.time(small.seconds()),
                    Table.time(large.seconds()),
                    Table.ratio(growth),
                    Table.ratio(memcpyGrowth));
        }
    }

    /** Stretches the longest axis that stretches the work too. One that a slice crops does not. */
    static Optional<Workload> enlarged(Workload workload) {
        if (workload.op().computes()) {
            return Optional.empty(); // Its operands would have to grow together.
        }
        return IntStream.range(0, workload.shape().rank())
                .filter(axis -> axis == 0 || workload.shape().extent(axis) > MOST_CHANNELS)
                .boxed()
                .sorted(Comparator.comparingLong(axis -> -workload.shape().extent(axis)))
                .flatMap(axis -> stretched(workload, axis).stream())
                .filter(larger -> larger.bytes() > (FACTOR - 1) * workload.bytes())
                .findFirst();
    }

    private static Optional<Workload> stretched(Workload workload, int axis) {
        JsonObject json = JsonParser.parseString(workload.json()).getAsJsonObject();
        stretch(json.getAsJsonArray("shape"), axis);
        if (json.has("count") && axis == workload.axis()) {
            json.addProperty("count", (long) FACTOR * workload.count());
        }
        if (json.has("steps") && axis == 0) {
            for (JsonElement step : json.getAsJsonArray("steps")) {
                if (step.getAsJsonArray().get(0).getAsString().equals("reshape")) {
                    stretch(step.getAsJsonArray().get(1).getAsJsonArray(), 0);
                }
            }
        }
        try {
            return Optional.of(Workload.parse(json.toString(), workload.classPath()));
        } catch (IllegalArgumentException _) {
            return Optional.empty(); // The steps no longer fit.
        }
    }

    private static void stretch(JsonArray extents, int axis) {
        if (axis < extents.size() && extents.get(axis).getAsLong() > 0) {
            extents.set(axis, new JsonPrimitive(FACTOR * extents.get(axis).getAsLong()));
        }
    }

    private static Heat heat(Workload workload, Session session) {
        try (Racer racer = new LocalRacer(session.conditions())) {
            return Heat.run(workload, racer, List.of());
        }
    }
}
