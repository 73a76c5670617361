package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT16;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.DType.UINT16;
import static dev.weft.memory.DType.UINT8;

import dev.weft.views.Slice;
import java.nio.ByteOrder;
import java.util.function.Function;

/**
 * The descriptions of ggml's block formats, which use the exported API alone. Those with 256 elements cut them into groups
 * with small scales of their own, which the block's float16 scale multiplies.
 */
enum GgmlFormat implements Function<Blocks, Formula> {
    Q4_0(32, 18),
    Q4_1(32, 20),
    Q5_0(32, 22),
    Q5_1(32, 24),
    Q8_0(32, 34),
    Q2_K(256, 84),
    Q3_K(256, 110),
    Q4_K(256, 144),
    Q5_K(256, 176),
    Q6_K(256, 210),
    IQ4_NL(32, 18),
    IQ4_XS(256, 136),
    MXFP4(32, 17);

    private static final float[] UNEVEN_LEVELS = {
        -127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113
    };

    /** Twice the floats of 4 bits. ggml keeps them as integers, and so has no -0. */
    private static final float[] DOUBLED_FLOATS = {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

    final int blockSize;
    final int blockBytes;

    GgmlFormat(int blockSize, int blockBytes) {
        this.blockSize = blockSize;
        this.blockBytes = blockBytes;
    }

    @Override
    public Formula apply(Blocks blocks) {
        return switch (this) {
            case Q4_0 -> scaled(nibbles(blocks, 2).subtract(8), half(blocks, 0));
            case Q4_1 -> scaled(nibbles(blocks, 4), half(blocks, 0)).add(half(blocks, 2));
            case Q5_0 -> scaled(fiveBits(blocks, 2).subtract(16), half(blocks, 0));
            case Q5_1 -> scaled(fiveBits(blocks, 4), half(blocks, 0)).add(half(blocks, 2));
            case Q8_0 -> scaled(blocks.formula(2, INT8, 32), half(blocks, 0));
            case Q2_K -> q2k(blocks);
            case Q3_K -> q3k(blocks);
            case Q4_K -> withMinima(blocks, planes(blocks, 16, 4, 32, 4));
            case Q5_K -> withMinima(blocks, joined(planes(blocks, 48, 4, 32, 4), 4, planes(blocks, 16, 1, 32, 1)));
            case Q6_K -> q6k(blocks);
            case IQ4_NL -> scaled(nibbles(blocks, 2).lookup(UNEVEN_LEVELS), half(blocks, 0));
            case IQ4_XS -> iq4xs(blocks);
            case MXFP4 ->
                scaled(nibbles(blocks, 1).lookup(DOUBLED_FLOATS), halfPowerOfTwo(blocks.formula(0, UINT8, 1)));
        };
    }

    private static Formula q2k(Blocks blocks) {
        Formula pairs = blocks.formula(0, UINT8, 16).cast(INT32);
        Formula scales = pairs.bitwiseAnd(15).multiply(half(blocks, 80));
        Formula minima = pairs.rightShift(4).multiply(half(blocks, 82));
        return scaled(planes(blocks, 16, 2, 32, 2), scales).subtract(minima.unsqueeze(-1));
    }

    private static Formula q3k(Blocks blocks) {
        Formula codes = joined(planes(blocks, 32, 2, 32, 2), 2, planes(blocks, 0, 1, 32, 1));
        Formula low = bytesOfWords(blocks, 96, 2, 4).permute(0, 3, 1, 2);
        Formula high = bytesOfWords(blocks, 104, 1, 2).permute(0, 3, 1, 2);
        return scaled(codes.subtract(4), joined(low, 4, high).subtract(32).multiply(half(blocks, 108)));
    }

    /**
     * Q4_K and Q5_K have eight scales and eight minima of 6 bits in three words. The first four of each are the low bits of the
     * bytes of the first and the second word. The others have their top bits above those, and share the third word's nibbles.
     */
    private static Formula withMinima(Blocks blocks, Formula codes) {
        Formula nibbles = bytesOfWords(blocks, 4, 3, 4);
        Formula tops = bytesOfWords(blocks, 4, 3, 2).narrow(3, 2, 2).swapAxes(2, 3);
        Formula lowScales = nibbles.select(3, 0).slice(Slice.all(), Slice.all().step(2));
        Formula lowMinima = nibbles.narrow(1, 1, 2).diagonal(0, 1, 3).swapAxes(1, 2);
        Formula scales = joined(lowScales, 4, tops.select(1, 0)).multiply(half(blocks, 0));
        Formula minima = joined(lowMinima, 4, tops.select(1, 1)).multiply(half(blocks, 2));
        return scaled(codes, scales).subtract(minima.unsqueeze(-1));
    }

    private static Formula q6k(Blocks blocks) {
        Formula codes = joined(planes(blocks, 0, 2, 64, 4), 4, planes(blocks, 128, 2, 32, 2));
        return scaled(codes.subtract(32), blocks.formula(192, INT8, 16).multiply(half(blocks, 208)));
    }

    private static Formula iq4xs(Blocks blocks) {
        Formula scales = joined(
                bytesOfWords(blocks, 4, 1, 4), 4, blocks.formula(2, UINT16).unpack(2));
        return scaled(
                planes(blocks, 8, 8, 16, 4).lookup(UNEVEN_LEVELS),
                scales.subtract(32).multiply(half(blocks, 0)));
    }

    /** Codes in runs of bytes. The lowest field of each byte of a run comes first, then the next field of each, and so on. */
    private static Formula planes(Blocks blocks, int offset, int runs, int runBytes, int bits) {
        return blocks.formula(offset, UINT8, runs, runBytes).unpack(bits).swapAxes(2, 3);
    }

    private static Formula nibbles(Blocks blocks, int offset) {
        return flat(planes(blocks, offset, 1, 16, 4));
    }

    /** A word with the top bit of each code, and then their nibbles. */
    private static Formula fiveBits(Blocks blocks, int offset) {
        return joined(
                nibbles(blocks, offset + 4), 4, blocks.formula(offset, INT32).unpack(1));
    }

    /** The fields of bytes, as [block, word, byte, field]. Four bytes are read as one word, which takes fewer loads. */
    private static Formula bytesOfWords(Blocks blocks, int offset, int words, int bits) {
        Tensor packed = blocks.field(offset, INT32, words).withOrder(ByteOrder.LITTLE_ENDIAN);
        return Formula.of(packed).unpack(bits).reshape(blocks.count(), words, Integer.BYTES, Byte.SIZE / bits);
    }

    private static Formula joined(Formula low, int lowBits, Formula high) {
        return flat(low).bitwiseOr(flat(high).leftShift(lowBits));
    }

    private static Formula half(Blocks blocks, int offset) {
        return blocks.formula(offset, FLOAT16, 1);
    }

    /** 2^(e - 128), as the bits of a float32. The two least are subnormal. */
    private static Formula halfPowerOfTwo(Formula exponents) {
        Formula e = exponents.cast(INT32);
        return e.subtract(1).leftShift(23).maximum(e.add(1).leftShift(21)).reinterpret(FLOAT32);
    }

    /** Each of a block's scales multiplies an equal share of its codes. The result is [block, scale, code]. */
    private static Formula scaled(Formula codes, Formula scales) {
        long groups = scales.extent(1);
        Formula products =
                codes.reshape(codes.extent(0), groups, perBlock(codes) / groups).multiply(scales.unsqueeze(-1));
        return groups == 1 ? products.select(1, 0) : products;
    }

    private static Formula flat(Formula values) {
        return values.reshape(values.extent(0), perBlock(values));
    }

    private static long perBlock(Formula values) {
        long size = 1;
        for (int axis = 1; axis < values.rank(); axis++) {
            size *= values.extent(axis);
        }
        return size;
    }
}
