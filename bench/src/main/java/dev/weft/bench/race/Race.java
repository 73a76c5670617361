package dev.weft.bench.race;

import dev.weft.bench.report.Output;
import dev.weft.bench.report.ResultKind;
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
    public static Race run(
            List<Workload> workloads, Conditions conditions, Regime regime, List<Peers> field, PrintWriter out) {
        List<String> peers =
                field.stream().flatMap(each -> each.names().stream()).toList();
        Race race = new Race(conditions.describe() + regime.describe(), peers, new ArrayList<>());
        Standings standings = new Standings(
                out,
                race.setting,
                workloads.stream().map(Workload::id).toList(),
                peers,
                !regime.warmUps().isEmpty());
        List<Racer> racers = regime.racers(conditions);
        try {
            for (Workload workload : workloads) {
                for (Heat heat : regime.heats(workload, racers, field)) {
                    race.heats.add(heat);
                    standings.add(heat);
                }
            }
        } finally {
            racers.forEach(Racer::close);
        }
        standings.finish();
        return race;
    }

    /** The files of a race. Making this refuses any that may not be written. */
    public record Outputs(Output table, Output times, Output chart) {
        public static Outputs in(Path folder, boolean replace) throws IOException {
            return new Outputs(
                    Output.of(folder.resolve("race.md"), ResultKind.RACE_TABLE, replace),
                    Output.of(folder.resolve("race.jsonl"), ResultKind.RACE_TIMES, replace),
                    Output.of(folder.resolve("race.svg"), ResultKind.RACE_CHART, replace));
        }
    }

    /** The chart shows the longest warm-up. */
    public void save(Outputs outputs) throws IOException {
        Double longest = heats.getLast().warmUp();
        StringWriter markdown = new StringWriter();
        Standings standings = new Standings(
                new PrintWriter(markdown), setting, heats.stream().map(Heat::id).toList(), peers, longest != null);
        heats.forEach(standings::add);
        standings.finish();
        outputs.table().write(markdown.toString());
        outputs.times().write(heats.stream().map(heat -> heat.toJson() + "\n").collect(Collectors.joining()));
        outputs.chart().write(Chart.of(setting, peers, Standings.after(longest, heats)));
    }
}
