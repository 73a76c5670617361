package dev.weft.bench.suite;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.INT8;

import dev.weft.bench.workload.Operands;
import dev.weft.memory.Elementwise;
import dev.weft.memory.Elementwise.FloatBinaryOperator;
import dev.weft.memory.Elementwise.FloatUnaryOperator;
import dev.weft.memory.Formula;
import dev.weft.memory.Reduction;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.SplittableRandom;

/** Formulas as a user writes them, built anew in each call. The loop by hand always runs over arrays. */
final class FormulaDuels {
    /** A loop adds its floats in another order, and has another exp. */
    private static final double ERROR = 1e-4;

    private static final float EPSILON = 1e-5f;
    private static final int WIDTH = 4096;
    private static final int HALF_HEAD = 64;
    private static final int CLASSES = 1000;
    private static final int SIDE = 64;

    private final Operands operands;
    private final SplittableRandom random = new SplittableRandom(0);

    private FormulaDuels(Operands operands) {
        this.operands = operands;
    }

    static List<Duel> all(Operands operands) {
        FormulaDuels duels = new FormulaDuels(operands);
        return List.of(
                duels.rmsNorm(), duels.rotary(), duels.softmax(), duels.binning(), duels.pooling(), duels.addBytes());
    }

    /** Each lambda on native memory, beside itself on arrays. */
    static List<Duel> lambdas(Arena arena) {
        Tensor x = new Operands(arena, true).elements(FLOAT32, Shape.of(1 << 14));
        Tensor y = Tensor.wrap(x.flip().toFloatArray());
        Tensor z = Tensor.wrap(new float[(int) x.size()]);
        Tensor nativeX = x.copy(arena);
        Tensor nativeY = y.copy(arena);
        Tensor nativeZ = z.copy(arena);
        FloatUnaryOperator map = a -> 0.5f * a + 1;
        FloatBinaryOperator zip = (a, b) -> 2 * a + b;
        return List.of(
                new Duel(
                        "map-native",
                        nativeZ,
                        () -> Elementwise.mapFloat(nativeX, nativeZ, map),
                        z,
                        () -> Elementwise.mapFloat(x, z, map),
                        0),
                new Duel(
                        "zip-native",
                        nativeZ,
                        () -> Elementwise.zipFloat(nativeX, nativeY, nativeZ, zip),
                        z,
                        () -> Elementwise.zipFloat(x, y, z, zip),
                        0));
    }

    private Duel rmsNorm() {
        float[] in = floats(WIDTH);
        float[] gains = floats(WIDTH);
        float[] out = new float[WIDTH];
        Tensor input = tensor(in, WIDTH);
        Tensor weight = tensor(gains, WIDTH);
        Tensor meanSquare = operands.zeros(FLOAT32, Shape.of(1));
        Tensor output = tensor(out, WIDTH);
        Runnable weft = () -> {
            Formula x = Formula.of(input);
            Reduction.of(x.multiply(x), -1).mean(meanSquare);
            x.divide(Formula.of(meanSquare).add(EPSILON).sqrt())
                    .multiply(weight)
                    .copyTo(output);
        };
        return new Duel("rms-norm", output, weft, Tensor.wrap(out), () -> rmsNormLoop(in, gains, out), ERROR);
    }

    private static void rmsNormLoop(float[] in, float[] gains, float[] out) {
        float squares = 0;
        for (float value : in) {
            squares += value * value;
        }
        float scale = (float) (1 / Math.sqrt(squares / in.length + EPSILON));
        for (int k = 0; k < in.length; k++) {
            out[k] = in[k] * scale * gains[k];
        }
    }

    /** The table of sines has a row for each half of a head, with the sign that it needs. */
    private Duel rotary() {
        float[] in = floats(WIDTH);
        float[] cos = floats(HALF_HEAD);
        float[] sin = floats(2 * HALF_HEAD);
        float[] out = new float[WIDTH];
        Tensor input = tensor(in, WIDTH / HALF_HEAD / 2, 2, HALF_HEAD);
        Tensor cosines = tensor(cos, HALF_HEAD);
        Tensor sines = tensor(sin, 2, HALF_HEAD);
        Tensor output = operands.zeros(FLOAT32, input.shape());
        Runnable weft = () -> {
            Formula x = Formula.of(input);
            x.multiply(cosines).add(x.flip(1).multiply(sines)).copyTo(output);
        };
        return new Duel("rotary", output, weft, Tensor.wrap(out), () -> rotaryLoop(in, cos, sin, out), 0);
    }

    private static void rotaryLoop(float[] in, float[] cos, float[] sin, float[] out) {
        int half = cos.length;
        for (int head = 0; head < in.length; head += 2 * half) {
            for (int k = 0; k < half; k++) {
                float first = in[head + k];
                float second = in[head + half + k];
                out[head + k] = first * cos[k] + second * sin[k];
                out[head + half + k] = second * cos[k] + first * sin[half + k];
            }
        }
    }

    private Duel softmax() {
        float[] in = floats(SIDE * CLASSES);
        float[] out = new float[in.length];
        Tensor scores = tensor(in, SIDE, CLASSES);
        Tensor perRow = operands.zeros(FLOAT32, Shape.of(SIDE, 1));
        Tensor output = operands.zeros(FLOAT32, scores.shape());
        Runnable weft = () -> {
            Reduction.of(scores, -1).max(perRow);
            Formula.of(scores).subtract(perRow).exp().copyTo(output);
            Reduction.of(output, -1).sum(perRow);
            Formula.of(output).divide(perRow).copyTo(output);
        };
        return new Duel("softmax", output, weft, Tensor.wrap(out), () -> softmaxLoop(in, out), ERROR);
    }

    private static void softmaxLoop(float[] in, float[] out) {
        for (int row = 0; row < in.length; row += CLASSES) {
            float most = Float.NEGATIVE_INFINITY;
            for (int k = row; k < row + CLASSES; k++) {
                most = Math.max(most, in[k]);
            }
            float sum = 0;
            for (int k = row; k < row + CLASSES; k++) {
                out[k] = (float) Math.exp(in[k] - most);
                sum += out[k];
            }
            for (int k = row; k < row + CLASSES; k++) {
                out[k] /= sum;
            }
        }
    }

    private Duel binning() {
        float[] in = floats(8 * SIDE * SIDE * SIDE);
        float[] out = new float[in.length / 8];
        Tensor volume = tensor(in, 2 * SIDE, 2 * SIDE, 2 * SIDE);
        Tensor output = operands.zeros(FLOAT32, Shape.of(SIDE, SIDE, SIDE));
        Runnable weft = () ->
                Reduction.of(volume.reshape(SIDE, 2, SIDE, 2, SIDE, 2), 1, 3, 5).sum(output);
        return new Duel("bin-by-two", output, weft, Tensor.wrap(out), () -> binningLoop(in, out), ERROR);
    }

    private static void binningLoop(float[] in, float[] out) {
        int row = 2 * SIDE;
        int plane = row * row;
        for (int z = 0; z < SIDE; z++) {
            for (int y = 0; y < SIDE; y++) {
                for (int x = 0; x < SIDE; x++) {
                    int near = 2 * (z * plane + y * row + x);
                    int far = near + plane;
                    float front = in[near] + in[near + 1] + in[near + row] + in[near + row + 1];
                    float back = in[far] + in[far + 1] + in[far + row] + in[far + row + 1];
                    out[(z * SIDE + y) * SIDE + x] = front + back;
                }
            }
        }
    }

    private Duel pooling() {
        int channels = 48;
        float[] in = floats(4 * SIDE * SIDE * channels);
        float[] out = new float[in.length / 4];
        Tensor features = tensor(in, 2 * SIDE, 2 * SIDE, channels);
        Tensor output = operands.zeros(FLOAT32, Shape.of(SIDE, SIDE, channels));
        Runnable weft = () ->
                Reduction.of(features.reshape(SIDE, 2, SIDE, 2, channels), 1, 3).max(output);
        return new Duel("max-pool", output, weft, Tensor.wrap(out), () -> poolingLoop(in, out, channels), 0);
    }

    private static void poolingLoop(float[] in, float[] out, int channels) {
        int row = 2 * SIDE * channels;
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                int from = 2 * (y * row + x * channels);
                int to = (y * SIDE + x) * channels;
                for (int c = 0; c < channels; c++) {
                    float upper = Math.max(in[from + c], in[from + channels + c]);
                    float lower = Math.max(in[from + row + c], in[from + row + channels + c]);
                    out[to + c] = Math.max(upper, lower);
                }
            }
        }
    }

    private Duel addBytes() {
        Tensor a = operands.elements(INT8, Shape.of(1 << 16));
        Tensor b = operands.zeros(INT8, a.shape());
        a.flip().copyTo(b);
        Tensor output = operands.zeros(INT8, a.shape());
        byte[] first = a.toByteArray();
        byte[] second = b.toByteArray();
        byte[] out = new byte[first.length];
        Runnable byHand = () -> {
            for (int k = 0; k < out.length; k++) {
                out[k] = (byte) (first[k] + second[k]);
            }
        };
        return new Duel("add-bytes", output, () -> Formula.of(a).add(b).copyTo(output), Tensor.wrap(out), byHand, 0);
    }

    /** They are positive, so that no sum cancels. */
    private float[] floats(int count) {
        float[] values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextFloat(1, 9);
        }
        return values;
    }

    private Tensor tensor(float[] values, long... extents) {
        Tensor tensor = operands.zeros(FLOAT32, Shape.of(extents));
        Tensor.wrap(values, extents).copyTo(tensor);
        return tensor;
    }
}
