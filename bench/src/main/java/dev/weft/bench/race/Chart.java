package dev.weft.bench.race;

import dev.weft.bench.report.Table;
import java.util.List;
import java.util.Locale;

/** A race as SVG: a row for each workload, with a bar for Weft and a mark for each peer, as shares of memcpy's speed. */
public final class Chart {
    private static final int WIDTH = 880;
    private static final int LEFT = 190;
    private static final int RIGHT = 770;
    private static final int TOP = 122;
    private static final int ROW = 19;
    private static final int LONGEST_LABEL = 28;
    private static final String WEFT = "#8fb8e8";
    private static final String GREY = "#59636e";

    /** They differ in shape as well as colour, for readers who cannot tell colours apart. */
    private static final List<String> MARKS = List.of(
            "d='m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0' fill='#1f2328'",
            "d='m0-5l5 9h-10z' fill='#d55e00'",
            "d='m0-5l5 5l-5 5l-5-5z' fill='#007a5a'",
            "d='m-3.5-3.5h7v7h-7z' fill='#a8478f'",
            "d='m0 5l5-9h-10z' fill='#b58900'",
            "d='m-4-4l8 8m0-8l-8 8' stroke='#0550ae' stroke-width='2'",
            "d='m-5 0h10m-5-5v10' stroke='#cf222e' stroke-width='2'",
            "d='m-4-5l9 5l-9 5z' fill='#6639ba'");

    private final StringBuilder svg = new StringBuilder();
    private final List<String> peers;
    private final double tick;
    private final int ticks;

    private Chart(List<String> peers, List<Heat> heats) {
        this.peers = peers;
        double fastest = heats.stream()
                .mapToDouble(heat ->
                        heat.memcpy() / heat.seconds() / Math.min(1, heat.lead().orElse(1)))
                .reduce(1, Math::max);
        tick = 0.25 * Math.ceil(fastest / 2);
        ticks = (int) Math.ceil(fastest / tick);
    }

    public static String of(String setting, List<String> peers, List<Heat> heats) {
        Chart chart = new Chart(peers, heats);
        int bottom = TOP + ROW * heats.size();
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='Helvetica, Arial, sans-serif' font-size='12' fill='#1f2328'>",
                WIDTH, bottom + 16);
        chart.add("<rect width='100%%' height='100%%' rx='6' fill='#fff'/>");
        chart.text(16, 28, "font-size='14' font-weight='bold'", Standings.headline(heats));
        chart.text(16, 48, "fill='" + GREY + "'", setting);
        chart.legend();
        for (int k = 0; k < heats.size(); k += 2) {
            chart.add("<rect x='8' y='%d' width='%d' height='%d' fill='#f4f6f8'/>", TOP + ROW * k, WIDTH - 16, ROW);
        }
        chart.axis(bottom);
        for (int k = 0; k < heats.size(); k++) {
            chart.row(heats.get(k), TOP + ROW * (k + 0.5));
        }
        return chart.svg + "</svg>\n";
    }

    private void legend() {
        add("<rect x='16' y='66' width='22' height='12' fill='%s'/>", WEFT);
        text(44, 76, "", "Weft");
        for (int k = 0; k < peers.size(); k++) {
            mark(k, 104 + 84 * k, 72);
            text(114 + 84 * k, 76, "", peers.get(k));
        }
    }

    private void axis(int bottom) {
        String centred = "text-anchor='middle' fill='" + GREY + "'";
        text((LEFT + RIGHT) / 2.0, TOP - 24, centred, "speed as a share of memcpy's (more is faster)");
        for (int k = 0; k <= ticks; k++) {
            add("<path d='M%.1f %dV%d' stroke='#d1d9e0'/>", x(k * tick), TOP, bottom);
            text(x(k * tick), TOP - 6, centred, Table.decimal(k * tick, 2));
        }
        add("<path d='M%.1f %dV%d' stroke='%s' stroke-dasharray='3'/>", x(1), TOP, bottom, GREY);
        if (!peers.isEmpty()) {
            text(WIDTH - 16, TOP - 24, "text-anchor='end' fill='" + GREY + "'", "Weft against");
            text(WIDTH - 16, TOP - 6, "text-anchor='end' fill='" + GREY + "'", "best peer");
        }
    }

    private void row(Heat heat, double y) {
        String id = heat.id();
        boolean fits = id.codePointCount(0, id.length()) <= LONGEST_LABEL;
        text(
                LEFT - 10,
                y + 4,
                "text-anchor='end'",
                fits ? id : id.substring(0, id.offsetByCodePoints(0, LONGEST_LABEL - 1)) + "…");
        add(
                "<rect x='%d' y='%.1f' width='%.1f' height='13' fill='%s'/>",
                LEFT, y - 6.5, x(heat.memcpy() / heat.seconds()) - LEFT, WEFT);
        heat.peers().forEach((peer, seconds) -> mark(peers.indexOf(peer), x(heat.memcpy() / seconds), y));
        heat.lead()
                .ifPresent(lead -> text(
                        WIDTH - 16,
                        y + 4,
                        "text-anchor='end' font-weight='bold'" + (lead < 1 ? " fill='#cf222e'" : ""),
                        Table.ratio(lead)));
    }

    private double x(double share) {
        return LEFT + (RIGHT - LEFT) * share / (tick * ticks);
    }

    private void mark(int peer, double x, double y) {
        add("<path transform='translate(%.1f %.1f)' %s/>", x, y, MARKS.get(peer % MARKS.size()));
    }

    private void text(double x, double y, String attributes, String text) {
        String escaped = text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]", " ");
        add("<text x='%.1f' y='%.1f' %s>%s</text>", x, y, attributes, escaped);
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
