package dev.weft.bench.race;

import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A race's results as Markdown, printed heat by heat. */
public final class Standings {
    private final PrintWriter out;
    private final List<String> peers;
    private final Table table;
    private final List<Heat> heats = new ArrayList<>();

    public Standings(PrintWriter out, String setting, List<String> ids, List<String> peers) {
        this.out = out;
        this.peers = peers;
        out.println(setting + "\n");
        List<String> headings = new ArrayList<>(List.of("workload", "Weft", "memcpy"));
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
        for (String peer : peers) {
            Double seconds = heat.peers().get(peer);
            cells.add(seconds == null ? "-" : Table.time(seconds));
        }
        cells.add(Table.ratio(heat.memcpy() / heat.seconds()));
        cells.add(heat.lead().isPresent() ? Table.ratio(heat.lead().getAsDouble()) : "-");
        table.row(cells);
    }

    /** Prints the summary, and why peers sat out. */
    public void finish() {
        out.println();
        out.println("- " + Table.escape(summary("memcpy", heats, heat -> heat.memcpy() / heat.seconds())));
        if (heats.stream().anyMatch(heat -> heat.lead().isPresent())) {
            out.println("- " + Table.escape(headline(heats)));
        }
        for (Heat heat : heats) {
            heat.notes()
                    .forEach((peer, note) ->
                            out.println(Table.escape("- " + peer + " sat out " + heat.id() + ": " + note)));
        }
        out.flush();
    }

    /** Weft against the best peer on each workload, or against memcpy if none ran. */
    static String headline(List<Heat> heats) {
        List<Heat> raced =
                heats.stream().filter(heat -> heat.lead().isPresent()).toList();
        return raced.isEmpty()
                ? summary("memcpy", heats, heat -> heat.memcpy() / heat.seconds())
                : summary("the best peer", raced, heat -> heat.lead().orElseThrow());
    }

    private static String summary(String rival, List<Heat> heats, ToDoubleFunction<Heat> ratio) {
        Heat worst = heats.stream().min(Comparator.comparingDouble(ratio)).orElseThrow();
        return "Weft against %s: %s as a geometric mean, %s at worst (%s)"
                .formatted(
                        rival,
                        Table.ratio(Turns.geometricMean(heats.stream().mapToDouble(ratio))),
                        Table.ratio(ratio.applyAsDouble(worst)),
                        worst.id());
    }
}
