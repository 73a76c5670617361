package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.UINT8;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.operation.Arguments;
import dev.weft.views.Shape;
import java.util.stream.IntStream;

/**
 * The weights of 4 bits that safetensors checkpoints hold, as float32 views. The parameters have the names of the stored
 * tensors. Each method throws {@link IllegalArgumentException} if their types or shapes do not fit each other.
 */
public final class PackedWeights {
    private static final int BITS = 4;
    private static final int PER_WORD = Integer.SIZE / BITS;

    /** E2M1: a sign, two exponent bits and one fraction bit. */
    private static final float[] FLOATS = {0, 0.5f, 1, 1.5f, 2, 3, 4, 6, -0f, -0.5f, -1, -1.5f, -2, -3, -4, -6};

    private static final int MX_BLOCK_BYTES = 16;

    private PackedWeights() {}

    /**
     * Returns the weight of a layer in AWQ's GEMM form, as [outputs, inputs].
     *
     * @param qweight int32[inputs, outputs / 8]
     * @param qzeros int32[groups, outputs / 8]
     * @param scales floats [groups, outputs], where the groups divide the inputs evenly
     */
    public static Formula awq(Source qweight, Source qzeros, Source scales) {
        Arguments arguments = checked("awq", qweight, qzeros, scales);
        if (!qweight.shape().equals(Shape.of(qweight.extent(0), qzeros.extent(1)))) {
            throw arguments.refuse("qweight must be [inputs, " + qzeros.extent(1) + "], with 8 outputs in each word");
        }
        long inputs = qweight.extent(0);
        long groups = scales.extent(0);
        if (inputs % groups != 0) {
            throw arguments.refuse(groups + " groups do not divide " + inputs + " inputs");
        }
        return Scaling.perBlock(inputs / groups, 1)
                .decode(interleaved(qweight), scales, interleaved(qzeros))
                .transpose();
    }

    /** A word of AWQ holds its four even outputs, and then its four odd ones. */
    private static Formula interleaved(Source words) {
        long rows = words.extent(0);
        return Formula.of(words)
                .unpack(BITS)
                .reshape(rows, words.extent(1), 2, 4)
                .swapAxes(2, 3)
                .reshape(rows, -1);
    }

    /**
     * Returns the weight of a layer whose {@code checkpoint_format} is {@code gptq} or not stated, as [outputs, inputs]. That
     * form stores each zero point less one, modulo 16.
     *
     * @param qweight int32[inputs / 8, outputs]
     * @param qzeros int32[groups, outputs / 8]
     * @param scales floats [groups, outputs]
     * @param gIdx the group of each input, in any order. It is read now.
     */
    public static Formula gptq(Source qweight, Source qzeros, Source scales, Source gIdx) {
        return gptq("gptq", qweight, qzeros, scales, gIdx, 1);
    }

    /** The same as {@link #gptq}, for the format {@code gptq_v2}, which stores its zero points as they are. */
    public static Formula gptqV2(Source qweight, Source qzeros, Source scales, Source gIdx) {
        return gptq("gptqV2", qweight, qzeros, scales, gIdx, 0);
    }

    private static Formula gptq(String name, Source qweight, Source qzeros, Source scales, Source gIdx, int added) {
        Arguments arguments = checked(name, qweight, qzeros, scales);
        long outputs = scales.extent(1);
        long inputs = qweight.extent(0) * PER_WORD;
        if (qweight.extent(1) != outputs) {
            throw arguments.refuse("qweight must be [inputs / 8, " + outputs + "]");
        }
        if (!gIdx.shape().equals(Shape.of(inputs)) || Conversions.isFloat(Conversions.partOf(gIdx.dtype()))) {
            throw arguments.refuse("g_idx must be " + inputs + " integers, one for each input, not " + gIdx.describe());
        }
        long[] groups = gIdx.toLongArray();
        for (long group : groups) {
            if (group < 0 || group >= scales.extent(0)) {
                throw arguments.refuse("g_idx names the group " + group + " of " + scales.extent(0));
            }
        }
        Formula codes = Formula.of(qweight).unpack(BITS).swapAxes(1, 2).reshape(inputs, outputs);
        Formula zeros =
                Formula.of(qzeros).unpack(BITS).add(added).bitwiseAnd(15).reshape(scales.shape());
        long size = evenSize(groups, scales.extent(0));
        Formula weight = size > 0
                ? Scaling.perBlock(size, 1).decode(codes, scales, zeros)
                : codes.subtract(zeros.take(0, groups))
                        .multiply(Formula.of(scales).take(0, groups));
        return weight.transpose();
    }

    /** The size of the groups if they simply follow each other, which strides can say. Otherwise 0. */
    private static long evenSize(long[] groups, long count) {
        long size =
                IntStream.range(0, groups.length).takeWhile(k -> groups[k] == 0).count();
        boolean even = size > 0
                && Math.ceilDiv(groups.length, size) == count
                && IntStream.range(0, groups.length).allMatch(k -> groups[k] == k / size);
        return even ? size : 0;
    }

    private static Arguments checked(String name, Source qweight, Source qzeros, Source scales) {
        Arguments arguments = new Arguments(() -> name + " of qweight " + qweight.describe() + ", qzeros "
                + qzeros.describe() + " and scales " + scales.describe());
        if (qweight.dtype() != INT32 || qzeros.dtype() != INT32 || !Conversions.isFloat(scales.dtype())) {
            throw arguments.refuse("qweight and qzeros must be int32, and the scales floats");
        }
        if (qweight.rank() != 2 || scales.rank() != 2 || qweight.size() == 0 || scales.size() == 0) {
            throw arguments.refuse("they must be matrices that are not empty");
        }
        if (scales.extent(1) % PER_WORD != 0
                || !qzeros.shape().equals(Shape.of(scales.extent(0), scales.extent(1) / PER_WORD))) {
            throw arguments.refuse("for codes of 4 bits, qzeros must have a word for every 8 scales of a group");
        }
        return arguments;
    }

    /**
     * Returns MXFP4 elements, of which 32 share a power of two. A byte holds two that follow each other, with the first in its
     * low bits. A scale of 255 stands for NaN.
     *
     * @param blocks uint8[..., groups, 16], or uint8[..., groups * 16]
     * @param scales uint8[..., groups], in the format E8M0
     * @return float32[..., groups * 32]
     */
    public static Formula mxfp4(Source blocks, Source scales) {
        Arguments arguments =
                new Arguments(() -> "mxfp4 of blocks " + blocks.describe() + " and scales " + scales.describe());
        if (blocks.dtype() != UINT8 || scales.dtype() != UINT8 || scales.rank() == 0) {
            throw arguments.refuse("both must be uint8, and the scales need an axis");
        }
        Formula powers = powersOfTwo(scales).unsqueeze(-1);
        long[] grouped = powers.shape().toArray();
        grouped[scales.rank()] = MX_BLOCK_BYTES;
        long[] rows = scales.shape().toArray();
        rows[scales.rank() - 1] *= MX_BLOCK_BYTES;
        if (!blocks.shape().equals(Shape.of(grouped)) && !blocks.shape().equals(Shape.of(rows))) {
            throw arguments.refuse("the blocks need the shape " + Shape.of(grouped) + " or " + Shape.of(rows));
        }
        rows[scales.rank() - 1] *= 2;
        return Formula.of(blocks)
                .reshape(grouped)
                .unpack(BITS)
                .lookup(FLOATS)
                .multiply(powers.unsqueeze(-1))
                .reshape(rows);
    }

    /** E8M0 is the exponent of a float32 alone. One fraction bit makes 2^-127 of the least, and a NaN of the greatest. */
    private static Formula powersOfTwo(Source exponents) {
        Formula e = Formula.of(exponents).cast(INT32);
        Formula isExtreme = e.add(1).bitwiseAnd(0xFE).equal(0);
        return e.leftShift(23).bitwiseOr(isExtreme.cast(INT32).leftShift(22)).reinterpret(FLOAT32);
    }
}
