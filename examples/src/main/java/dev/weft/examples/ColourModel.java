package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Reductions;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Stands in for a trained model. From normalised planes [batch, RGB, height, width] it gives [batch, class]: the share of
 * the pixels that are nearest to each colour.
 */
final class ColourModel {
    static final Tensor MEAN = Tensor.wrap(new float[] {123.7f, 116.3f, 103.5f});
    static final Tensor DEVIATION = Tensor.wrap(new float[] {58.4f, 57.1f, 57.4f});
    static final List<String> CLASSES = List.of("black", "grey", "white", "red", "green", "blue", "yellow");

    private static final Tensor COLOURS = Tensor.wrap(
                    new int[] {0, 0, 0, 128, 128, 128, 255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 0},
                    7,
                    3)
            .cast(Arena.ofAuto(), DType.UINT8);

    // These are constants of onnx.proto, whose field numbers the calls below use too.
    private static final int FLOAT_ELEMENTS = 1;
    private static final int INT_ATTRIBUTE = 2;
    private static final int IR_VERSION = 7;
    private static final int OPERATOR_SET = 13;

    private ColourModel() {}

    /** A picture of upright stripes in the colours of these classes. */
    static Tensor stripes(long height, long stripeWidth, String... classes) {
        long[] rows = Arrays.stream(classes).mapToLong(CLASSES::indexOf).toArray();
        return COLOURS.take(0, rows)
                .reshape(rows.length, 1, 3)
                .broadcast(height, rows.length, stripeWidth, 3)
                .reshape(height, -1, 3);
    }

    /** The bytes of an ONNX file. */
    static byte[] onnx() {
        // The colour c nearest to x has the greatest c.x - c.c / 2, which is a convolution of one pixel.
        Formula colours = Formula.of(COLOURS).subtract(MEAN).divide(DEVIATION);
        Tensor bias = Reductions.sum(Arena.ofAuto(), colours.multiply(colours).divide(-2), 1);
        byte[] alongClasses = field(5, text(1, "axis"), number(3, 1), number(20, INT_ATTRIBUTE));
        byte[] floats = field(2, field(1, number(1, FLOAT_ELEMENTS)));
        byte[] graph = field(
                7,
                text(2, "colours"),
                initializer("weights", colours.reshape(-1, 3, 1, 1)),
                initializer("bias", bias),
                node("Conv", List.of("batch", "weights", "bias"), "scores"),
                node("Hardmax", List.of("scores"), "nearest", alongClasses),
                node("GlobalAveragePool", List.of("nearest"), "pooled"),
                node("Flatten", List.of("pooled"), "shares"),
                field(11, text(1, "batch"), floats), // the input
                field(12, text(1, "shares"), floats)); // the output
        return joined(number(1, IR_VERSION), graph, field(8, number(2, OPERATOR_SET)));
    }

    private static byte[] node(String operator, List<String> inputs, String output, byte[]... attributes) {
        byte[] names = joined(inputs.stream().map(input -> text(1, input)).toArray(byte[][]::new));
        return field(1, names, text(2, output), text(4, operator), joined(attributes));
    }

    private static byte[] initializer(String name, Source values) {
        byte[][] extents = Arrays.stream(values.shape().toArray())
                .mapToObj(extent -> number(1, extent))
                .toArray(byte[][]::new);
        ByteBuffer data = ByteBuffer.allocate(Float.BYTES * (int) values.size());
        data.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(values.toFloatArray());
        return field(5, joined(extents), number(2, FLOAT_ELEMENTS), text(8, name), field(9, data.array()));
    }

    private static byte[] text(int field, String value) {
        return field(field, value.getBytes(UTF_8));
    }

    private static byte[] number(int field, long value) {
        return joined(varint(8L * field), varint(value));
    }

    private static byte[] field(int field, byte[]... parts) {
        byte[] content = joined(parts);
        return joined(varint(8L * field + 2), varint(content.length), content);
    }

    private static byte[] varint(long value) {
        return value < 128 ? new byte[] {(byte) value} : joined(new byte[] {(byte) (value | 128)}, varint(value >> 7));
    }

    private static byte[] joined(byte[]... parts) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(bytes::writeBytes);
        return bytes.toByteArray();
    }
}
