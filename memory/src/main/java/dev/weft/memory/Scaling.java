package dev.weft.memory;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.operation.Arguments;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Which elements of a quantised tensor share a scale: all of them, those of a channel, or those of a block. That is how
 * checkpoints store int8 and float8 weights. An element is {@code (code - zero point) * scale}.
 *
 * {@snippet :
 * Formula weight = Scaling.perBlock(128, 128).decode(file.get("w.weight"), file.get("w.weight_scale_inv"));
 * }
 *
 * <p>Scales and zero points have {@linkplain #shapeOfScales one extent for each axis} of the codes, and may differ from that
 * by axes of extent 1. Every method throws {@link IllegalArgumentException} if they do not, or if an axis is outside the rank.
 */
public final class Scaling {
    private static final Scaling PER_TENSOR = new Scaling(false, 0, new long[0]);

    private final boolean perChannel;
    private final int channels;
    private final long[] block;

    private Scaling(boolean perChannel, int channels, long[] block) {
        this.perChannel = perChannel;
        this.channels = channels;
        this.block = block;
    }

    /** Returns the scaling with one scale for all elements. */
    public static Scaling perTensor() {
        return PER_TENSOR;
    }

    /** Returns the scaling with a scale for each position of an axis, such as 0 for the outputs of a linear layer. */
    public static Scaling perChannel(int axis) {
        return new Scaling(true, axis, new long[0]);
    }

    /**
     * Returns the scaling with a scale for each block of these extents on the last axes, and for each position of any axes
     * before them. The blocks at the far edges may be short. So {@code perBlock(128)} makes groups of 128 along each row.
     *
     * @throws IllegalArgumentException if there is no extent, or one is not positive
     */
    public static Scaling perBlock(long... extents) {
        if (extents.length == 0 || Arrays.stream(extents).anyMatch(extent -> extent < 1)) {
            throw new IllegalArgumentException("a block needs positive extents, not " + Arrays.toString(extents));
        }
        return new Scaling(false, 0, extents.clone());
    }

    /** Returns the number of scales along each axis of codes that have this shape. */
    public Shape shapeOfScales(Shape codes) {
        long[] counts = sharing(codes);
        for (int axis = 0; axis < counts.length; axis++) {
            counts[axis] = isShared(codes, axis) ? 1 : Math.ceilDiv(codes.extent(axis), counts[axis]);
        }
        return Shape.of(counts);
    }

    /** Returns {@code codes * scales} as a view. It is float32, unless an operand is float64. */
    public Formula decode(Source codes, Source scales) {
        return real(codes).multiply(spread("scales", scales, codes.shape()));
    }

    /** Returns {@code (codes - zeroPoints) * scales} as a view. The difference is taken in floats, so it does not wrap. */
    public Formula decode(Source codes, Source scales, Source zeroPoints) {
        return decode(real(codes).subtract(spread("zero points", zeroPoints, codes.shape())), scales);
    }

    /**
     * Returns float32 scales with which the largest magnitude of each block becomes the largest code: 127, 448 or 57344. A
     * block of zeros gets 1, and no scale is subnormal.
     *
     * @param codes int8, float8_e4m3fn or float8_e5m2
     * @throws IllegalArgumentException if a value is a NaN, or is infinite in float32
     */
    public Tensor scales(Arena arena, Source values, DType codes) {
        float limit = largestCode(codes);
        Tensor scales = Tensor.allocate(arena, DType.FLOAT32, shapeOfScales(values.shape()));
        if (values.size() > 0) {
            findLargest(Formula.of(values).cast(DType.FLOAT32).abs(), scales);
        }
        Formula largest = Formula.of(scales);
        if (!Reductions.all(largest.lessEqual(Float.MAX_VALUE)).getBoolean()) {
            throw new IllegalArgumentException(
                    "scales of " + values.describe() + ": a value is a NaN or infinite, so its block has no scale");
        }
        // A quotient that was rounded up could make the largest code decode to infinity.
        float quotient = Float.MAX_VALUE / limit;
        float highest = Float.isFinite(quotient * limit) ? quotient : Math.nextDown(quotient);
        Formula.where(largest.equal(0), 1, largest.divide(limit).clip(Float.MIN_NORMAL, highest))
                .copyTo(scales);
        return scales;
    }

    /**
     * Returns the codes of {@code values / scales} as a view. They round to nearest even, and saturate at the type's
     * finite limits. A NaN stays one in float8, and becomes 0 in int8.
     *
     * @param codes int8, float8_e4m3fn or float8_e5m2
     */
    public Formula encode(Source values, Source scales, DType codes) {
        float limit = largestCode(codes);
        Formula quotients = real(values).divide(spread("scales", scales, values.shape()));
        return (codes == DType.INT8 ? quotients.rint() : quotients.clip(-limit, limit)).cast(codes);
    }

    private static float largestCode(DType codes) {
        return switch (codes) {
            case INT8 -> 127;
            case FLOAT8_E4M3FN -> 448;
            case FLOAT8_E5M2 -> 57344;
            default -> throw new IllegalArgumentException("codes are int8, float8_e4m3fn or float8_e5m2, not " + codes);
        };
    }

    private static Formula real(Source source) {
        return Conversions.isFloat(source.dtype())
                ? Formula.of(source)
                : Formula.of(source).cast(DType.FLOAT32);
    }

    /** Whole blocks and short ones are reduced apart, so that each part has plain strides. */
    private void findLargest(Formula sizes, Tensor scales) {
        long[] sharing = sharing(sizes.shape());
        long[] split = new long[2 * sharing.length];
        int rank = 0;
        IntStream.Builder inside = IntStream.builder();
        for (int axis = 0; axis < sharing.length; axis++) {
            long whole = sizes.extent(axis) / sharing[axis];
            long even = whole * sharing[axis];
            if (even < sizes.extent(axis)) {
                findLargest(sizes.narrow(axis, 0, even), scales.narrow(axis, 0, whole));
                findLargest(sizes.narrow(axis, even, sizes.extent(axis) - even), scales.narrow(axis, whole, 1));
                return;
            }
            // Without its extents of 1, the split has no more axes than a tensor may.
            if (whole > 1) {
                split[rank++] = whole;
            }
            if (sharing[axis] > 1) {
                inside.add(rank);
                split[rank++] = sharing[axis];
            }
        }
        Reductions.max(sizes.reshape(Arrays.copyOf(split, rank)), inside.build().toArray(), scales.squeeze());
    }

    /** One of these for each element. */
    private Formula spread(String name, Source given, Shape codes) {
        Shape counts = shapeOfScales(codes);
        if (!Arrays.equals(withoutOnes(given.shape()), withoutOnes(counts))) {
            throw new IllegalArgumentException("the " + name + " of " + codes + ", " + this + ", need the shape "
                    + counts + ", not " + given.shape());
        }
        Formula each = Formula.of(given).reshape(counts);
        long[] sharing = sharing(codes);
        for (int axis = 0; axis < sharing.length; axis++) {
            if (counts.extent(axis) > 1 && sharing[axis] > 1) {
                each = repeated(each, axis, sharing[axis]).narrow(axis, 0, codes.extent(axis));
            }
        }
        return each.broadcast(codes);
    }

    private static Formula repeated(Formula values, int axis, long times) {
        Formula apart = values.unsqueeze(axis + 1);
        long[] copies = apart.shape().toArray();
        copies[axis + 1] = times;
        long[] joined = values.shape().toArray();
        joined[axis] *= times;
        return apart.broadcast(copies).reshape(joined);
    }

    private static long[] withoutOnes(Shape shape) {
        return Arrays.stream(shape.toArray()).filter(extent -> extent != 1).toArray();
    }

    /** For each axis, how many positions share a scale: at least 1, and otherwise at most its extent. */
    private long[] sharing(Shape codes) {
        int first = codes.rank() - block.length;
        if (first < 0) {
            throw new IllegalArgumentException("codes of the shape " + codes + " have too few axes for scales " + this);
        }
        long[] sharing = codes.toArray();
        for (int axis = 0; axis < sharing.length; axis++) {
            long wanted = isShared(codes, axis) ? sharing[axis] : axis < first ? 1 : block[axis - first];
            sharing[axis] = Math.max(Math.min(wanted, sharing[axis]), 1);
        }
        return sharing;
    }

    /** Whether the whole axis shares its scales. */
    private boolean isShared(Shape codes, int axis) {
        Arguments arguments = new Arguments(() -> "scales " + this + " for " + codes);
        return perChannel ? axis != arguments.axis(codes, channels) : block.length == 0;
    }

    /** Returns words such as {@code per block of [128, 128]}. */
    @Override
    public String toString() {
        return perChannel
                ? "per channel of axis " + channels
                : block.length == 0 ? "per tensor" : "per block of " + Arrays.toString(block);
    }
}
