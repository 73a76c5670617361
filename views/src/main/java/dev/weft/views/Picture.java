package dev.weft.views;

import dev.weft.views.algebra.NestedLayout;
import java.util.Arrays;

/**
 * The offsets of a small layout of rank 1 or 2, drawn as text or as SVG and grouped in tiles.
 *
 * <p>The offset of a position is the row-major index of its source position, so the source may have any rank. Axis 0
 * runs down and the last axis across, and a layout of rank 1 is one row. Pictures are immutable.
 *
 * {@snippet :
 * Picture picture = Picture.of(Layout.columnMajor(Shape.of(4, 6)), Shape.of(2, 3));
 * System.out.print(picture.text());
 * Files.writeString(Path.of("layout.svg"), picture.svg());
 * }
 */
public final class Picture {
    /** No one can read a larger picture, and its SVG would take many megabytes. */
    private static final int MAX_EXTENT = 256;

    private final Layout layout;
    private final PictureGrid grid;

    private Picture(Layout layout, Shape tile) {
        this.layout = layout;
        this.grid = new PictureGrid(layout, tile);
    }

    /**
     * Draws a layout in its own tiles. Along each axis of a {@link NestedLayout}, or of a chain that ends in one, a tile
     * spans all the modes but the first, so the extents {@code (4,(2,3))} have tiles of 4 by 3. Any other layout is one
     * tile.
     *
     * @throws IllegalArgumentException unless the rank is 1 or 2, and no extent is past 256
     * @throws IndexOutOfBoundsException if the layout maps a position outside its source
     */
    public static Picture of(Layout layout) {
        long[] tile = drawable(layout).toArray();
        Layout outermost = layout instanceof Chain chain ? chain.layers().getLast() : layout;
        if (outermost instanceof NestedLayout nested && nested.size() > 0) {
            Arrays.setAll(tile, axis -> innerSize(nested.mode(axis)));
        }
        return new Picture(layout, Shape.of(tile));
    }

    private static long innerSize(NestedLayout mode) {
        return mode.rank() < 2 ? mode.size() : mode.size() / mode.mode(0).size();
    }

    /**
     * Draws a layout in tiles of this shape. Those at the far edges may be ragged.
     *
     * @throws IllegalArgumentException unless the rank is 1 or 2, no extent is past 256, and the tile has that rank and
     *     no extent of 0
     * @throws IndexOutOfBoundsException if the layout maps a position outside its source
     */
    public static Picture of(Layout layout, Shape tile) {
        Shape shape = drawable(layout);
        if (tile.rank() != shape.rank() || tile.size() == 0) {
            throw refused(layout, "the tile " + tile + " must have rank " + shape.rank() + " and no extent of 0");
        }
        return new Picture(layout, tile);
    }

    private static Shape drawable(Layout layout) {
        Shape shape = layout.shape();
        if (shape.rank() != 1 && shape.rank() != 2) {
            throw refused(layout, "the rank must be 1 or 2, not " + shape.rank());
        }
        for (long extent : shape.toArray()) {
            if (extent > MAX_EXTENT) {
                throw refused(layout, "extent " + extent + " is past the limit of " + MAX_EXTENT);
            }
        }
        return shape;
    }

    private static IllegalArgumentException refused(Layout layout, String cause) {
        return new IllegalArgumentException(
                "picture of " + Refusal.text(layout) + " with shape " + layout.shape() + ": " + cause);
    }

    /**
     * Returns the offsets in ASCII, with rules between the tiles and a dot for each masked position. Every line ends in
     * {@code \n}, and an empty layout has none.
     */
    public String text() {
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < grid.rows(); row++) {
            String line = line(row);
            if (row > 0 && row % grid.tileRows() == 0) {
                text.append(line.replaceAll("[^|]", "-").replace('|', '+')).append('\n');
            }
            text.append(line).append('\n');
        }
        return text.toString();
    }

    private String line(int row) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < grid.columns(); column++) {
            if (column > 0) {
                line.append(column % grid.tileColumns() == 0 ? " | " : " ");
            }
            String cell = grid.isMasked(row, column) ? "." : Long.toString(grid.offset(row, column));
            line.repeat(' ', grid.digits() - cell.length()).append(cell);
        }
        return line.toString();
    }

    /**
     * Returns an SVG document for light and dark pages, to be saved as UTF-8. Tiles that touch differ in colour, a
     * single tile is shaded by offset, and masked positions are hollow. The caption is the layout's {@code toString},
     * which stays text whatever it holds.
     */
    public String svg() {
        return PictureSvg.draw(grid, layout.toString());
    }

    /** Returns the {@link #text}. */
    @Override
    public String toString() {
        return text();
    }
}
