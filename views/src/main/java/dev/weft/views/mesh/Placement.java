package dev.weft.views.mesh;

import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one axis of a mesh does with a tensor: each rank along it holds a copy, or a part of one of the tensor's axes.
 * Placements are immutable values.
 *
 * <p>Parts follow {@code torch.chunk}: of {@code n} indices each of {@code k} ranks takes {@code ceil(n / k)} while they
 * last, so the final parts may be short or empty. An axis that fuses several weights can be given <em>sections</em>.
 * Each is then split alone, and a rank holds its part of every section, in order.
 *
 * <p>For attention heads, {@link #withEvenParts} refuses parts of unequal size, and {@link #withRepeats} also lets
 * several ranks hold the same head.
 */
public final class Placement {
    static final int MAX_SECTIONS = 256;

    private enum Measure {
        REPLICATE,
        WHOLE_AXIS,
        SIZES,
        RATIOS
    }

    /** How the units of a section go to the ranks. */
    private enum Dealing {
        CHUNKS,
        EVEN,
        REPEAT
    }

    private static final long[] ONE_SECTION = {1};
    private static final Placement REPLICATE = new Placement(Measure.REPLICATE, 0, ONE_SECTION, 1, Dealing.CHUNKS);

    private final Measure measure;
    private final int axis;
    private final long[] sections;
    private final long unit;
    private final Dealing dealing;

    private Placement(Measure measure, int axis, long[] sections, long unit, Dealing dealing) {
        this.measure = measure;
        this.axis = axis;
        this.sections = sections;
        this.unit = unit;
        this.dealing = dealing;
    }

    /** Returns {@code replicate}: every rank along the mesh axis holds the same elements. */
    public static Placement replicate() {
        return REPLICATE;
    }

    /** Returns {@code shard(axis)}, which splits an axis of the tensor. A negative axis counts from the last. */
    public static Placement shard(int axis) {
        return new Placement(Measure.WHOLE_AXIS, axis, ONE_SECTION, 1, Dealing.CHUNKS);
    }

    /**
     * Reads what {@link #toString} writes: {@code replicate}, {@code shard(1)}, {@code shard(0, sizes=4096:1024:1024)}
     * or {@code shard(0, ratios=4:1:1, unit=128, repeat)}. PyTorch's {@code Replicate()}, {@code R}, {@code Shard(dim=1)} and
     * {@code S(1)} are read too. Letter case and spaces around the words do not matter.
     *
     * @throws IllegalArgumentException if the text is none of these
     */
    public static Placement parse(String text) {
        return PlacementParser.parse(text);
    }

    /**
     * Returns this shard with sections of these sizes, which must add up to the extent of the axis that it splits.
     *
     * @throws IllegalArgumentException if this is {@link #replicate()}, or unless there are 1 to 256 positive sizes
     *     whose sum fits a {@code long}
     */
    public Placement withSizes(long... sizes) {
        return withSections(Measure.SIZES, "sizes", sizes);
    }

    /**
     * Returns this shard with sections in these ratios, whose sum must divide the extent of the axis that it splits.
     *
     * @throws IllegalArgumentException if this is {@link #replicate()}, or unless there are 1 to 256 positive ratios
     *     whose sum fits a {@code long}
     */
    public Placement withRatios(long... ratios) {
        return withSections(Measure.RATIOS, "ratios", ratios);
    }

    /**
     * Returns this shard, made to hand out only whole groups of {@code unit} indices, such as attention heads. The unit
     * must divide every section, or the extent if there are none.
     *
     * @throws IllegalArgumentException if this is {@link #replicate()}, or the unit is not positive
     */
    public Placement withUnit(long unit) {
        requireShard("unit");
        if (unit < 1) {
            throw new IllegalArgumentException("the unit of a shard must be positive, not " + unit);
        }
        return new Placement(measure, axis, sections, unit, dealing);
    }

    /**
     * Returns this shard, made to give every rank the same number of units of each section. It fits no tensor where
     * that is impossible, and must be the first placement that splits its axis. Its text is {@code even}.
     *
     * @throws IllegalArgumentException if this is {@link #replicate()}
     */
    public Placement withEvenParts() {
        requireShard("even parts");
        return new Placement(measure, axis, sections, unit, Dealing.EVEN);
    }

    /**
     * Returns this shard {@linkplain #withEvenParts with even parts}, where a section may also have fewer units than
     * there are ranks. Each unit then goes to the same number of neighbouring ranks, as the key-value heads of
     * grouped-query attention do. No other placement may split the same axis. Its text is {@code repeat}.
     *
     * @throws IllegalArgumentException if this is {@link #replicate()}
     */
    public Placement withRepeats() {
        requireShard("repeats");
        return new Placement(measure, axis, sections, unit, Dealing.REPEAT);
    }

    /** Returns the axis of the tensor that this splits, as it was given, or nothing for {@link #replicate()}. */
    public OptionalInt axis() {
        return measure == Measure.REPLICATE ? OptionalInt.empty() : OptionalInt.of(axis);
    }

    /** Returns the number of indices that always stay together, which is 1 unless {@link #withUnit} gave another. */
    public long unit() {
        return unit;
    }

    /** Returns whether all ranks get parts of one size, as after {@link #withEvenParts} or {@link #withRepeats}. */
    public boolean hasEvenParts() {
        return dealing != Dealing.CHUNKS;
    }

    /** Returns whether several ranks may hold the same unit, as after {@link #withRepeats}. */
    public boolean hasRepeats() {
        return dealing == Dealing.REPEAT;
    }

    /**
     * Returns the size of each section in a tensor of this shape. Without sections that is the one extent.
     *
     * @throws IllegalArgumentException if this is {@link #replicate()}, or its axis, sections or unit do not suit the
     *     tensor
     */
    public long[] sectionSizes(Shape tensor) {
        requireShard("sections");
        long[] bounds = bounds(tensor);
        long[] sizes = new long[sections.length];
        Arrays.setAll(sizes, k -> bounds[k + 1] - bounds[k]);
        return sizes;
    }

    /** Where each section starts on the axis that this splits, and last the extent. */
    long[] bounds(Shape tensor) {
        long extent = tensor.extent(axis);
        long total = Arrays.stream(sections).sum();
        if (measure == Measure.SIZES ? extent != total : extent % total != 0) {
            throw new IllegalArgumentException("the sections of " + Text.abridge(this) + " add up to " + total
                    + ", which " + (measure == Measure.SIZES ? "is not" : "does not divide") + " the extent " + extent);
        }
        long[] bounds = new long[sections.length + 1];
        for (int k = 0; k < sections.length; k++) {
            long size = extent / total * sections[k];
            if (size % unit != 0) {
                throw new IllegalArgumentException("the unit of " + Text.abridge(this) + " does not divide "
                        + (sections.length == 1 ? "the extent " : "a section of ") + size);
            }
            bounds[k + 1] = bounds[k] + size;
        }
        return bounds;
    }

    private Placement withSections(Measure newMeasure, String what, long[] given) {
        requireShard(what);
        if (given.length < 1 || given.length > MAX_SECTIONS) {
            throw new IllegalArgumentException(
                    "a shard takes from 1 to the limit of " + MAX_SECTIONS + " " + what + ", not " + given.length);
        }
        long[] kept = given.clone();
        long total = 0;
        for (long section : kept) {
            if (section < 1) {
                throw new IllegalArgumentException("the " + what + " of a shard must be positive, not " + section);
            }
            total += section;
            if (total < 0) {
                throw new IllegalArgumentException("the sum of a shard's " + what + " is past the limit of 2^63 - 1");
            }
        }
        return new Placement(newMeasure, axis, kept, unit, dealing);
    }

    private void requireShard(String what) {
        if (measure == Measure.REPLICATE) {
            throw new IllegalArgumentException("replicate takes no " + what);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Placement placement
                && measure == placement.measure
                && axis == placement.axis
                && unit == placement.unit
                && dealing == placement.dealing
                && Arrays.equals(sections, placement.sections);
    }

    @Override
    public int hashCode() {
        return Objects.hash(measure.name(), axis, unit, dealing.name(), Arrays.hashCode(sections));
    }

    /** Returns the text that {@link #parse} reads. */
    @Override
    public String toString() {
        String listed = Arrays.stream(sections).mapToObj(Long::toString).collect(Collectors.joining(":"));
        String end =
                (unit == 1 ? "" : ", unit=" + unit) + (hasRepeats() ? ", repeat)" : hasEvenParts() ? ", even)" : ")");
        return switch (measure) {
            case REPLICATE -> "replicate";
            case WHOLE_AXIS -> "shard(" + axis + end;
            case SIZES -> "shard(" + axis + ", sizes=" + listed + end;
            case RATIOS -> "shard(" + axis + ", ratios=" + listed + end;
        };
    }
}
