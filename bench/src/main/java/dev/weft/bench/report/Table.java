package dev.weft.bench.report;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** A Markdown table that also lines up on a terminal. Each row is printed as soon as it is known. */
public final class Table {
    private static final int NARROWEST = 9;

    private final PrintWriter out;
    private final int[] widths;

    /** Prints the head. The first column is wide enough for the labels. */
    public Table(PrintWriter out, List<String> labels, List<String> headings) {
        this.out = out;
        widths = headings.stream()
                .mapToInt(heading -> Math.max(heading.length(), NARROWEST))
                .toArray();
        labels.forEach(label -> widths[0] = Math.max(widths[0], escape(label).length()));
        row(headings);
        for (int column = 0; column < widths.length; column++) {
            out.print("| " + "-".repeat(widths[column] - 1) + (column == 0 ? "- " : ": "));
        }
        out.println("|");
        out.flush();
    }

    public void row(String... cells) {
        row(List.of(cells));
    }

    public void row(List<String> cells) {
        for (int column = 0; column < widths.length; column++) {
            String cell = escape(cells.get(column));
            String padding = " ".repeat(Math.max(0, widths[column] - cell.length()));
            out.print("| " + (column == 0 ? cell + padding : padding + cell) + " ");
        }
        out.println("|");
        out.flush();
    }

    public static String time(double seconds) {
        if (seconds < 1e-6) {
            return decimal(seconds * 1e9, 1) + " ns";
        }
        return seconds < 1e-3 ? decimal(seconds * 1e6, 1) + " us" : decimal(seconds * 1e3, 2) + " ms";
    }

    public static String ratio(double ratio) {
        return decimal(ratio, 2) + "x";
    }

    public static String decimal(double value, int places) {
        return String.format(Locale.ROOT, "%." + places + "f", value);
    }

    /** Keeps a user's text from breaking a line or becoming markup. */
    public static String escape(String text) {
        return text.replaceAll("[\\\\|<&*`\\[]", "\\\\$0").replaceAll("[\\p{Cc}\\u2028\\u2029]", " ");
    }
}
