package dev.weft.bench.race;

import dev.weft.bench.report.Output;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Weft against its peers on some workloads.
 *
 * @param setting the machine and the conditions, in a line
 */
public record Race(String setting, List<String> peers, List<Heat> heats) {

    /** Prints the table as it goes. */
    public static Race run(List<Workload> workloads, Conditions conditions, List<Peers> field, PrintWriter out) {
        List<String> peers =
                field.stream().flatMap(each -> each.names().stream()).toList();
        Race race = new Race(conditions.describe(), peers, new ArrayList<>());
        Standings standings = new Standings(
                out, race.setting, workloads.stream().map(Workload::id).toList(), peers);
        for (Workload workload : workloads) {
            race.heats.add(Heat.run(workload, conditions, field));
            standings.add(race.heats.getLast());
        }
        standings.finish();
        return race;
    }

    public void save(Path folder) throws IOException {
        StringWriter markdown = new StringWriter();
        Standings standings = new Standings(
                new PrintWriter(markdown), setting, heats.stream().map(Heat::id).toList(), peers);
        heats.forEach(standings::add);
        standings.finish();
        new Output(folder.resolve("race.md")).write(markdown.toString());
        new Output(folder.resolve("race.jsonl"))
                .write(heats.stream().map(heat -> heat.toJson() + "\n").collect(Collectors.joining()));
        new Output(folder.resolve("race.svg")).write(Chart.of(setting, peers, heats));
    }
}
