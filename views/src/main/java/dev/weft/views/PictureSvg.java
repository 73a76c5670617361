package dev.weft.views;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Draws a grid of offsets as SVG. The page shows through, and may be light or dark: so offsets are dark on opaque
 * cells, and all else is a grey halfway between.
 */
final class PictureSvg {
    private static final String GREY = "#797f87";
    private static final String INK = "#16191d";
    private static final int[] COLOURS = {
        0xa9cff5, 0xfbd28b, 0xa5dfb9, 0xf6b3b8,
        0xcdbdf2, 0xeeeb9a, 0x93dde0, 0xdcc3ab
    };
    private static final int PALEST = 0xe3effc;
    private static final int DEEPEST = 0x68a9ea;

    private static final int MARGIN = 8;
    private static final int CELL_HEIGHT = 28;
    private static final int CELL_GAP = 1;
    private static final int TILE_GAP = 4;
    private static final int LINE_HEIGHT = 18;
    /** A monospace character at the font size of 13, rounded up. */
    private static final int CHARACTER_WIDTH = 8;

    /** From the middle of a digit to its baseline, at that font size. */
    private static final int BASELINE_DROP = 4;

    /** The characters in a line of the caption under a narrow picture, which would otherwise wrap at every word. */
    private static final int SHORTEST_WRAP = 48;
    /** A long chain's text would otherwise dwarf its picture. */
    private static final int MOST_CAPTION_LINES = 4;

    private final StringBuilder svg = new StringBuilder();
    private final PictureGrid grid;
    private final String title;
    private final List<String> caption;
    private final int cellWidth;
    private final int left;
    private final int top;

    private PictureSvg(PictureGrid grid, String title) {
        this.grid = grid;
        this.title = printable(title);
        cellWidth = Math.max(CELL_HEIGHT, (grid.digits() + 1) * CHARACTER_WIDTH);
        int rowLabelWidth = (width(Integer.toString(grid.rows() - 1)) + 1) * CHARACTER_WIDTH;
        left = grid.rank() == 1 ? MARGIN : MARGIN + rowLabelWidth;
        caption = wrap(this.title, Math.max(SHORTEST_WRAP, (right() - MARGIN) / CHARACTER_WIDTH));
        top = MARGIN + (caption.size() + 1) * LINE_HEIGHT + TILE_GAP;
    }

    static String draw(PictureGrid grid, String title) {
        return new PictureSvg(grid, title).document();
    }

    private String document() {
        int captionWidth = caption.stream().mapToInt(PictureSvg::width).max().orElse(0) * CHARACTER_WIDTH;
        int width = Math.max(right(), MARGIN + captionWidth) + MARGIN;
        int height = (grid.rows() == 0 ? top - LINE_HEIGHT : y(grid.rows() - 1) + CELL_HEIGHT) + MARGIN;
        // Numbers go into every template as %s, which no locale changes.
        add("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img" \
                font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13">""".formatted(width, height));
        add("<title>" + escaped(title) + "</title>");
        addCaption();
        addCoordinates();
        addCells();
        add("</svg>");
        return svg.toString();
    }

    private void addCaption() {
        add("<g fill=\"%s\" font-weight=\"bold\">".formatted(GREY));
        for (int line = 0; line < caption.size(); line++) {
            addText(MARGIN, MARGIN + line * LINE_HEIGHT + LINE_HEIGHT / 2, escaped(caption.get(line)));
        }
        add("</g>");
    }

    private void addCoordinates() {
        add("<g fill=\"%s\" font-size=\"11\" text-anchor=\"middle\">".formatted(GREY));
        for (int column = 0; column < grid.columns(); column++) {
            addText(x(column) + cellWidth / 2, top - LINE_HEIGHT / 2, column);
        }
        for (int row = 0; grid.rank() == 2 && row < grid.rows(); row++) {
            addText((MARGIN + left - TILE_GAP) / 2, y(row) + CELL_HEIGHT / 2, row);
        }
        add("</g>");
    }

    private void addCells() {
        add("<g fill=\"%s\" text-anchor=\"middle\">".formatted(INK));
        for (int row = 0; row < grid.rows(); row++) {
            for (int column = 0; column < grid.columns(); column++) {
                if (grid.isMasked(row, column)) {
                    addBox(row, column, 2, "fill=\"none\" stroke=\"" + GREY + "\" stroke-dasharray=\"2 2\"");
                } else {
                    addBox(row, column, 0, "fill=\"#" + HexFormat.of().toHexDigits(colour(row, column), 6) + '"');
                    addText(x(column) + cellWidth / 2, y(row) + CELL_HEIGHT / 2, grid.offset(row, column));
                }
            }
        }
        add("</g>");
    }

    private void addBox(int row, int column, int inset, String paint) {
        add("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" rx=\"2\" %s/>"
                .formatted(x(column) + inset, y(row) + inset, cellWidth - 2 * inset, CELL_HEIGHT - 2 * inset, paint));
    }

    /** Places the baseline by hand, since renderers disagree on {@code dominant-baseline}. */
    private void addText(int x, int middle, Object text) {
        add("<text x=\"%s\" y=\"%s\">%s</text>".formatted(x, middle + BASELINE_DROP, text));
    }

    private void add(String line) {
        svg.append(line).append('\n');
    }

    private int x(int column) {
        return left + column * (cellWidth + CELL_GAP) + column / grid.tileColumns() * TILE_GAP;
    }

    private int y(int row) {
        return top + row * (CELL_HEIGHT + CELL_GAP) + row / grid.tileRows() * TILE_GAP;
    }

    private int right() {
        return grid.columns() == 0 ? left : x(grid.columns() - 1) + cellWidth;
    }

    private int colour(int row, int column) {
        int across = Math.ceilDiv(grid.columns(), grid.tileColumns());
        if (across == 1 && grid.tileRows() == grid.rows()) {
            return shade(grid.depth(row, column));
        }
        // Long rows of tiles start 3 colours apart. If they counted on, tiles that touch could share a colour.
        int rowStep = across < COLOURS.length - 1 ? across : 3;
        return COLOURS[(row / grid.tileRows() * rowStep + column / grid.tileColumns()) % COLOURS.length];
    }

    private static int shade(double depth) {
        int colour = 0;
        for (int shift = 0; shift < 24; shift += Byte.SIZE) {
            int pale = (PALEST >> shift) & 0xff;
            int deep = (DEEPEST >> shift) & 0xff;
            colour |= (int) Math.round(pale + depth * (deep - pale)) << shift;
        }
        return colour;
    }

    /** Spells out what XML forbids or a font cannot show, as Java source would. */
    private static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (Character.isWhitespace(c)) {
                shown.append(' ');
            } else if (Character.isISOControl(c)
                    || Character.getType(c) == Character.SURROGATE
                    || c == 0xfffe
                    || c == 0xffff) {
                shown.append("\\u").append(HexFormat.of().toHexDigits((char) c));
            } else {
                shown.appendCodePoint(c);
            }
        });
        return shown.toString();
    }

    /** Cuts a text into a few lines of about so many characters. An ellipsis stands for the rest. */
    private static List<String> wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        while (start < text.length() && lines.size() < MOST_CAPTION_LINES) {
            int end = lineEnd(text, start, width);
            boolean cut = end < text.length() && lines.size() == MOST_CAPTION_LINES - 1;
            lines.add(text.substring(start, end) + (cut ? "…" : ""));
            start = end;
        }
        return lines;
    }

    /** Prefers to break between the steps of a chain, or between a shape and its stride. */
    private static int lineEnd(String text, int start, int width) {
        int end = start;
        int joint = start;
        for (int used = 0; end < text.length() && used < width; ) {
            if (text.startsWith(").", end - 1) || text.startsWith("):", end - 1)) {
                joint = end;
            }
            int c = text.codePointAt(end);
            used += width(c);
            end += Character.charCount(c);
        }
        return end < text.length() && joint > start ? joint : end;
    }

    private static int width(String line) {
        return line.codePoints().map(PictureSvg::width).sum();
    }

    /** East Asian scripts and emoji, which begin at this block, take two places in a monospace font. */
    private static int width(int codePoint) {
        return codePoint < 0x2e80 ? 1 : 2;
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
