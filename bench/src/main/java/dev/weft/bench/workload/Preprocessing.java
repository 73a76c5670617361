package dev.weft.bench.workload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.google.gson.JsonObject;
import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** The work of a {@code preprocess}: RGB bytes are resized bilinearly, and normalised into planes of float32. */
public record Preprocessing(int height, int width, boolean antialias) {
    private static final float[] MEAN = {123.675f, 116.28f, 103.53f};
    private static final float[] DEVIATION = {58.395f, 57.12f, 57.375f};
    private static final long LONGEST_SIDE = 1 << 24;

    static Preprocessing parse(JsonObject json, Shape pixels) {
        if (pixels.rank() != 3 || pixels.extent(2) != 3 || !areSides(pixels.toArray())) {
            throw new IllegalArgumentException(
                    "a preprocess takes the shape [height, width, 3] with sides of 1 to 2^24, not " + pixels);
        }
        long[] size = Json.integers(Json.field(json, "size"));
        if (size.length != 2 || !areSides(size)) {
            throw new IllegalArgumentException(
                    "the size must be a height and a width of 1 to 2^24, not " + Arrays.toString(size));
        }
        return new Preprocessing((int) size[0], (int) size[1], Json.truth(Json.field(json, "antialias")));
    }

    private static boolean areSides(long[] extents) {
        return Arrays.stream(extents).allMatch(extent -> extent >= 1 && extent <= LONGEST_SIDE);
    }

    public static float normalised(int level, int channel) {
        return (level - MEAN[channel]) / DEVIATION[channel];
    }

    /** Lets a result be so many levels off. The hundredth on top is for the rounding of floats. */
    static Tolerance within(int levels) {
        return new Tolerance(0, (levels + 0.01) / DEVIATION[1]);
    }

    public Shape planes() {
        return Shape.of(3, height, width);
    }

    /** The timed work. */
    public void run(Tensor pixels, Tensor planes, Threads threads) {
        Formula.of(pixels)
                .resize(antialias ? Filter.BILINEAR : Filter.BILINEAR_ALIASED, height, width)
                .subtract(Tensor.wrap(MEAN))
                .divide(Tensor.wrap(DEVIATION))
                .permute(2, 0, 1)
                .copyTo(planes, threads);
    }

    /** Throws {@link IllegalStateException} unless the call leaves the dense planes within so many levels of right. */
    public void check(Runnable call, Tensor densePixels, Tensor planes, int levels) {
        LongUnaryOperator bits = index -> {
            int channel = (int) (index / width / height);
            int level = level(densePixels, index / width % height, index % width, channel);
            return Conversions.bitsOf(normalised(level, channel), DType.FLOAT32);
        };
        Checks.near(call, new Plain(DType.FLOAT32, planes(), bits, true), 1, planes, within(levels));
    }

    /** The plain evaluation: the weighted mean of the pixels that lie under both tents. */
    private int level(Tensor pixels, long y, long x, int channel) {
        long columns = pixels.extent(1);
        Tent down = tent(y, pixels.extent(0), height);
        Tent across = tent(x, columns, width);
        double sum = 0;
        double weights = 0;
        for (long row = down.first; row < down.end; row++) {
            for (long column = across.first; column < across.end; column++) {
                double weight = down.weight(row) * across.weight(column);
                sum += weight * (pixels.segment().get(JAVA_BYTE, 3 * (row * columns + column) + channel) & 0xFF);
                weights += weight;
            }
        }
        return (int) Math.rint(sum / weights);
    }

    private Tent tent(long position, long from, long to) {
        double scale = (double) from / to;
        double centre = (position + 0.5) * scale;
        double radius = antialias ? Math.max(scale, 1) : 1;
        return new Tent(
                centre, radius, Math.max(0, Math.round(centre - radius)), Math.min(from, Math.round(centre + radius)));
    }

    private record Tent(double centre, double radius, long first, long end) {
        double weight(long pixel) {
            return 1 - Math.abs(pixel + 0.5 - centre) / radius;
        }
    }
}
