package dev.weft.views.algebra;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A CuTe layout: nested extents and strides, such as {@code (4,(2,2)):(4,(1,2))}. The offset of a coordinate is its
 * inner product with the strides. Order is row-major, so the last mode runs fastest at every depth.
 *
 * <p>As a {@link Layout} it has an axis for each top-level mode. Its source has rank 1 and ends at the last offset, and
 * it fits any longer view of rank 1 too. Where positions share an offset, the last write in row-major order wins.
 *
 * <p>No extent or stride is negative, and an extent of 0 makes an empty layout. An operation whose exact answer it
 * cannot give as one layout throws {@link NoClosedFormException}. An index outside its mode throws {@link
 * IndexOutOfBoundsException}. Any other misfit throws {@link IllegalArgumentException}, as do a size or a cosize past
 * {@code long}, nesting past 64, more than 64 modes in one tuple, and more than 2^20 in all.
 */
public sealed interface NestedLayout extends Layout, Tiler permits Modes {
    /** Returns the layout of these extents and strides, which must be congruent. */
    static NestedLayout of(IntTuple extents, IntTuple strides) {
        return Failures.guard("strides", strides, extents, () -> new Modes(extents, strides));
    }

    /** Returns the layout {@code extent:stride}, which has one mode. */
    static NestedLayout strided(long extent, long stride) {
        return of(IntTuple.of(extent), IntTuple.of(stride));
    }

    /** Returns the dense row-major layout of these extents. */
    static NestedLayout of(IntTuple extents) {
        return Failures.guard("layout", extents, () -> Modes.dense(extents));
    }

    /** Returns the dense row-major layout of a shape, with a mode for each axis. */
    static NestedLayout of(Shape shape) {
        return of(IntTuple.tuple(shape.toArray()));
    }

    /** Returns the layout that has these as its top-level modes. */
    static NestedLayout concatenate(NestedLayout... modes) {
        return concatenate(List.of(modes));
    }

    /** Returns the layout that has these as its top-level modes. */
    static NestedLayout concatenate(List<NestedLayout> modes) {
        return Failures.guard("concatenation", modes, () -> Modes.join(modes));
    }

    /**
     * Reads {@code extents:strides}, each as {@link IntTuple#parse} does. Extents alone get dense row-major strides.
     *
     * @throws IllegalArgumentException with the place, if the text is no layout
     */
    static NestedLayout parse(String text) {
        return Parser.layout(text, UnaryOperator.identity());
    }

    /**
     * Reads a layout in CUTLASS's convention, where the first mode runs fastest. The result has the modes in the
     * opposite order at every depth, and so the same offset at each index. Its {@link #transpose} has CUTLASS's axes.
     *
     * @throws IllegalArgumentException as {@link #parse} does
     */
    static NestedLayout fromCutlass(String text) {
        return Parser.layout(text, Tuples::mirrored);
    }

    /** Returns the text of the layout that has, in CUTLASS's convention, the same offset at each index. */
    default String toCutlass() {
        return Tuples.mirrored(extents()) + ":" + Tuples.mirrored(strides());
    }

    /** Returns the nested extents, which CuTe calls the shape. {@link #shape} has the sizes of the top-level modes. */
    IntTuple extents();

    /** Returns the nested strides. */
    IntTuple strides();

    /** Returns the number of coordinates. */
    default long size() {
        return shape().size();
    }

    /** Returns the greatest offset plus 1, or 0 if this is empty. */
    default long cosize() {
        return sourceShape().size();
    }

    /** Returns the number of top-level modes. A layout of bare integers has one. */
    default int rank() {
        return shape().rank();
    }

    /**
     * Returns a top-level mode. A negative index counts from the last.
     *
     * @throws IndexOutOfBoundsException unless {@code -rank() <= index < rank()}
     */
    NestedLayout mode(int index);

    /** Returns the top-level modes. */
    List<NestedLayout> modes();

    /** Returns the same map with no nesting, so that each extent is an axis. */
    default NestedLayout flatten() {
        return Failures.guard(
                "flatten", this, () -> new Modes(extents().flatten(), strides().flatten()));
    }

    /** Returns the offset at a row-major index, from 0 to {@code size() - 1}. */
    long offsetAt(long index);

    /** Returns the offset at a coordinate of any depth: an integer in the place of a tuple is an index into it. */
    default long offsetAt(IntTuple coordinate) {
        return offsetAt(Failures.guard("offsetAt", coordinate, this, () -> Coordinates.index(coordinate, extents())));
    }

    /**
     * Slices as CuTe does. The parts where the coordinate is {@link IntTuple#FREE} are the modes of the result, and the
     * others give its offset.
     */
    default Section section(IntTuple coordinate) {
        return Failures.guard(
                "section",
                coordinate,
                this,
                () -> new Section(
                        new Modes(
                                Coordinates.freeParts(coordinate, extents()),
                                Coordinates.freeParts(coordinate, strides())),
                        Coordinates.fixedOffset(coordinate, Modes.of(this))));
    }

    /**
     * Returns the first mode, at a row-major index into all the others. After a zipped or a tiled divide that is one
     * tile, with an axis for each mode of the tiler.
     *
     * @throws IndexOutOfBoundsException if there is no mode, or the index is outside the other modes together
     */
    Section tileAt(long index);

    /**
     * Returns a tensor or a layout of any rank as seen through this. Offsets count its elements in row-major order.
     *
     * @throws IllegalArgumentException if it has fewer elements than {@link #cosize}
     */
    default <V extends Viewable<V>> V applyTo(V source) {
        return new Section(this, 0).applyTo(source);
    }

    /** Returns the layout with the fewest modes that has the same offset at each index. */
    default NestedLayout coalesce() {
        return Coalescing.coalesce(Modes.of(this));
    }

    /**
     * Coalesces each part in whose place the profile has an integer: {@code (1,1)} keeps two modes apart. A part where
     * it is {@link IntTuple#FREE}, or past its end, stays as it is.
     */
    default NestedLayout coalesce(IntTuple profile) {
        return Failures.guard(
                "coalesce", profile, this, () -> Coalescing.byProfile(Modes.of(this), profile, Coalescing::coalesce));
    }

    /** Drops the modes of stride 0, and coalesces the rest. */
    default NestedLayout filter() {
        return Coalescing.filter(Modes.of(this));
    }

    /** Filters by a profile, which is read as for {@link #coalesce(IntTuple)}. */
    default NestedLayout filter(IntTuple profile) {
        return Failures.guard(
                "filter", profile, this, () -> Coalescing.byProfile(Modes.of(this), profile, Coalescing::filter));
    }

    /**
     * Returns the layout whose offset at {@code i} is {@code offsetAt(outer.offsetAt(i))}. It is nested as {@code
     * outer} is, where each extent may have become a tuple. No offset of {@code outer} may reach the size of this.
     *
     * @throws NoClosedFormException if a mode of {@code outer} crosses one of this unevenly, or their sum carries
     */
    default NestedLayout compose(Tiler outer) {
        return Tiling.LOGICAL.apply("compose", TilerOperation.COMPOSE, Modes.of(this), outer);
    }

    /** Returns the {@linkplain #complement(long) complement} that only fills the gaps of this. */
    default NestedLayout complement() {
        return Failures.guard("complement", this, () -> Complement.covering(Modes.of(this), 1));
    }

    /**
     * Returns where copies of this must start, in rising order, to cover each offset below {@code extent} exactly once.
     * The last copies may reach further. Modes of stride 0 are ignored.
     *
     * @throws IllegalArgumentException if this is empty, or unless each stride is a multiple of the extent times the
     *     stride of the mode with the next smaller stride
     */
    default NestedLayout complement(long extent) {
        return Failures.guard("complement", extent, this, () -> Complement.covering(Modes.of(this), extent));
    }

    /**
     * Returns a layout {@code r} with {@code offsetAt(r.offsetAt(i)) == i} at each of its indices. Unless modes
     * overlap, its size is the first offset that this does not reach.
     */
    default NestedLayout rightInverse() {
        return Inverses.right(Modes.of(this));
    }

    /**
     * Returns a layout {@code l} with {@code l.offsetAt(offsetAt(i)) == i} at each index of this. What it gives for an
     * offset that this does not reach means nothing.
     *
     * @throws NoClosedFormException unless each stride is a multiple of the next smaller, and steps over all that the
     *     smaller ones reach
     * @throws IllegalArgumentException if two indices share an offset, or if a stride does not step over all that the
     *     smaller ones reach and the cosize is past 2^20
     */
    default NestedLayout leftInverse() {
        return Failures.guard("leftInverse", this, () -> Inverses.left(Modes.of(this)));
    }

    /**
     * Splits this into {@code (tile, rest)}: the composition with the tile and its complement. A tiler by mode gives
     * {@code ((tile, rest), (tile, rest), …)}. A tile must have a {@linkplain #complement(long) complement}.
     *
     * @throws NoClosedFormException if the tiles are ragged, or the composition has no closed form
     */
    default NestedLayout logicalDivide(Tiler tiler) {
        return Tiling.LOGICAL.apply("logicalDivide", TilerOperation.DIVIDE, Modes.of(this), tiler);
    }

    /** Returns the {@linkplain #logicalDivide divide} as {@code ((tile, tile, …), (rest, rest, …))}. */
    default NestedLayout zippedDivide(Tiler tiler) {
        return Tiling.ZIPPED.apply("zippedDivide", TilerOperation.DIVIDE, Modes.of(this), tiler);
    }

    /** Returns the {@linkplain #logicalDivide divide} as {@code ((tile, tile, …), rest, rest, …)}. */
    default NestedLayout tiledDivide(Tiler tiler) {
        return Tiling.TILED.apply("tiledDivide", TilerOperation.DIVIDE, Modes.of(this), tiler);
    }

    /**
     * Repeats this as {@code (this, copies)}, where the copies are the complement of this composed with the tiler. A
     * tiler by mode repeats each mode. Padded rows, as in {@code (8,8):(9,1)}, keep their padding. But no stride may
     * be less than the extent times the stride of the mode with the next smaller stride, 0 apart.
     *
     * @throws NoClosedFormException if the composition has no closed form
     */
    default NestedLayout logicalProduct(Tiler tiler) {
        return Tiling.LOGICAL.apply("logicalProduct", TilerOperation.PRODUCT, Modes.of(this), tiler);
    }

    /** Returns the {@linkplain #logicalProduct product} as {@code ((mode, mode, …), (copies, copies, …))}. */
    default NestedLayout zippedProduct(Tiler tiler) {
        return Tiling.ZIPPED.apply("zippedProduct", TilerOperation.PRODUCT, Modes.of(this), tiler);
    }

    /** Returns the {@linkplain #logicalProduct product} as {@code ((mode, mode, …), copies, copies, …)}. */
    default NestedLayout tiledProduct(Tiler tiler) {
        return Tiling.TILED.apply("tiledProduct", TilerOperation.PRODUCT, Modes.of(this), tiler);
    }
}
