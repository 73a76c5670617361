package dev.weft.bench.suite;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes one result of those that the forks of a suite gave for an id. */
final class Medians {
    private static final String SECONDS = "seconds";

    /** Further times of Weft's own. Any other field of seconds is a rival's. */
    private static final Set<String> OWN_TIMES = Set.of("first_seconds", "one_rank_seconds", "all_ranks_seconds");

    private Medians() {}

    static void report(List<JsonObject> results, Session session) {
        Map<String, List<JsonObject>> byId = results.stream()
                .map(Medians::withRatios)
                .collect(Collectors.groupingBy(
                        result -> result.get("id").getAsString(), LinkedHashMap::new, Collectors.toList()));
        List<String> labels = byId.entrySet().stream()
                .flatMap(id -> id.getValue().getFirst().keySet().stream().map(field -> label(id.getKey(), field)))
                .toList();
        Table table = new Table(session.out(), labels, List.of("over the forks", "median", "lowest", "highest"));
        byId.forEach((id, forks) -> {
            JsonObject result = forks.getFirst().deepCopy();
            for (String field : forks.getFirst().keySet()) {
                if (isNumber(forks, field)) {
                    double[] values = values(forks, field);
                    Arrays.sort(values);
                    // Counts are the same in each fork, and stay whole numbers.
                    if (values[0] != values[values.length - 1]) {
                        result.addProperty(field, Turns.median(values));
                    }
                    table.row(
                            label(id, field),
                            text(field, Turns.median(values)),
                            text(field, values[0]),
                            text(field, values[values.length - 1]));
                }
            }
            result.add("forks", list(values(forks, SECONDS)));
            session.results().add(result);
        });
    }

    static JsonArray list(double[] values) {
        JsonArray list = new JsonArray();
        Arrays.stream(values).forEach(list::add);
        return list;
    }

    /** The machine's speed drifts between forks, so a ratio is taken within each. */
    private static JsonObject withRatios(JsonObject result) {
        JsonObject extended = result.deepCopy();
        for (String field : result.keySet()) {
            if (field.endsWith("_" + SECONDS) && !OWN_TIMES.contains(field)) {
                extended.addProperty(
                        field.replace(SECONDS, "ratio"),
                        result.get(SECONDS).getAsDouble() / result.get(field).getAsDouble());
            }
        }
        return extended;
    }

    private static boolean isNumber(List<JsonObject> forks, String field) {
        return forks.stream().allMatch(fork -> fork.get(field) instanceof JsonPrimitive value && value.isNumber());
    }

    private static double[] values(List<JsonObject> forks, String field) {
        return forks.stream().mapToDouble(fork -> fork.get(field).getAsDouble()).toArray();
    }

    private static String label(String id, String field) {
        return id + ": " + field;
    }

    private static String text(String field, double value) {
        if (field.endsWith(SECONDS)) {
            return Table.time(value);
        }
        return field.endsWith("ratio") ? Table.ratio(value) : Table.decimal(value, value == Math.rint(value) ? 0 : 2);
    }
}
