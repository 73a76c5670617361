package dev.weft.bench.suite;

import com.google.gson.JsonObject;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Jmh;
import dev.weft.bench.workload.Workload;
import java.io.PrintWriter;
import java.util.List;

/**
 * What a suite is asked to measure, and where its results go.
 *
 * @param forks in how many JVMs each figure is taken
 * @param results one object for each row of the table
 */
public record Session(
        List<Workload> workloads,
        Conditions conditions,
        boolean quick,
        int forks,
        String python,
        Disk disk,
        PrintWriter out,
        List<JsonObject> results) {

    /** For one fork of a suite that writes no files. */
    Session(
            List<Workload> workloads,
            Conditions conditions,
            boolean quick,
            String python,
            PrintWriter out,
            List<JsonObject> results) {
        this(workloads, conditions, quick, 1, python, Disk.DEFAULT, out, results);
    }

    Jmh.Schedule schedule() {
        return quick ? Jmh.Schedule.quick(forks) : Jmh.Schedule.full(forks);
    }

    Table workloadTable(String... headings) {
        return new Table(out, workloads.stream().map(Workload::id).toList(), List.of(headings));
    }

    /** Adds a result, which the caller may give more fields. */
    JsonObject result(String id, double seconds) {
        JsonObject result = new JsonObject();
        result.addProperty("id", id);
        result.addProperty("seconds", seconds);
        results.add(result);
        return result;
    }
}
