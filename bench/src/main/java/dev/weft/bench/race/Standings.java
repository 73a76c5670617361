package dev.weft.bench.race;

import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A race's results as Markdown, printed heat by heat. */
public final class Standings {
    private final PrintWriter out;
    private final List<String> peers;
    private final Table table;
    private final List<Heat> heats = new ArrayList<>();

    public Standings(PrintWriter out, String setting, List<String> ids, List<String> peers, boolean fixedWarmUps) {
        this.out = out;
        this.peers = peers;
        out.println(setting + "\n");
        List<String> headings = new ArrayList<>(List.of("workload", "Weft", "memcpy"));
        if (fixedWarmUps) {
            headings.add(1, "warm-up");
        }
        headings.addAll(peers);
        headings.add("of memcpy");
        if (!peers.isEmpty()) {
            headings.add("of best peer");
        }
        table = new Table(out, ids, headings);
    }

    public void add(Heat heat) {
        heats.add(heat);
        List<String> cells = new ArrayList<>(List.of(heat.id(), Table.time(heat.seconds()), Table.time(heat.memcpy())));
        if (heat.warmUp() != null) {
            cells.add(1, seconds(heat.warmUp()));
        }
        for (String peer : peers) {
            Double seconds = heat.peers().get(peer);
            cells.add(seconds == null ? "-" : Table.time(seconds));
        }
        cells.add(Table.ratio(heat.memcpy() / heat.seconds()));
        cells.add(heat.lead().isPresent() ? Table.ratio(heat.lead().getAsDouble()) : "-");
        table.row(cells);
    }

    /** Prints the summaries for each warm-up, and why peers sat out. */
    public void finish() {
        List<List<Heat>> stages = heats.stream()
                .map(Heat::warmUp)
                .distinct()
                .map(warmUp -> after(warmUp, heats))
                .toList();
        stages.forEach(this::families);
        out.println();
        for (List<Heat> stage : stages) {
            out.println("- " + Table.escape(Score.againstMemcpy(stage).sentence()));
            if (stage.stream().anyMatch(heat -> heat.lead().isPresent())) {
                out.println("- " + Table.escape(headline(stage)));
            }
        }
        for (Heat heat : stages.getFirst()) {
            heat.notes()
                    .forEach((peer, note) ->
                            out.println(Table.escape("- " + peer + " sat out " + heat.id() + ": " + note)));
        }
        out.flush();
    }

    /** A row for each family, the weakest first, unless that would only repeat the workloads. */
    private void families(List<Heat> stage) {
        Score all = Score.of(stage);
        Map<String, List<Heat>> families = all.heats().stream().collect(Collectors.groupingBy(Heat::family));
        if (families.size() == all.heats().size()) {
            return;
        }
        out.println("\n" + all.title() + ", by family:\n");
        Table rows = new Table(
                out,
                List.copyOf(families.keySet()),
                List.of("family", "workloads", "geometric mean", "at worst", "%28s".formatted("worst workload")));
        families.values().stream()
                .map(family -> new Score(all.rival(), family, all.ratio()))
                .sorted(Comparator.comparingDouble(Score::mean))
                .forEach(score -> rows.row(
                        score.worst().family(),
                        Integer.toString(score.heats().size()),
                        Table.ratio(score.mean()),
                        Table.ratio(score.least()),
                        score.worst().id()));
    }

    static List<Heat> after(@Nullable Double warmUp, List<Heat> heats) {
        return heats.stream()
                .filter(heat -> Objects.equals(heat.warmUp(), warmUp))
                .toList();
    }

    static String headline(List<Heat> heats) {
        return Score.of(heats).sentence();
    }

    private static String seconds(double seconds) {
        return BigDecimal.valueOf(seconds).stripTrailingZeros().toPlainString() + " s";
    }

    /** Weft's speed in that of a rival, over heats with the same warm-up. */
    private record Score(String rival, List<Heat> heats, ToDoubleFunction<Heat> ratio) {
        /** Against the best peer on each workload, or against memcpy if none ran. */
        static Score of(List<Heat> heats) {
            List<Heat> raced =
                    heats.stream().filter(heat -> heat.lead().isPresent()).toList();
            return raced.isEmpty()
                    ? againstMemcpy(heats)
                    : new Score("the best peer", raced, heat -> heat.lead().orElseThrow());
        }

        static Score againstMemcpy(List<Heat> heats) {
            return new Score("memcpy", heats, heat -> heat.memcpy() / heat.seconds());
        }

        double mean() {
            return Turns.geometricMean(heats.stream().mapToDouble(ratio));
        }

        Heat worst() {
            return heats.stream().min(Comparator.comparingDouble(ratio)).orElseThrow();
        }

        double least() {
            return ratio.applyAsDouble(worst());
        }

        String title() {
            Double warmUp = heats.getFirst().warmUp();
            return "Weft" + (warmUp == null ? "" : " after " + seconds(warmUp)) + " against " + rival;
        }

        String sentence() {
            return "%s: %s as a geometric mean, %s at worst (%s)"
                    .formatted(title(), Table.ratio(mean()), Table.ratio(least()), worst().id());
        }
    }
}
