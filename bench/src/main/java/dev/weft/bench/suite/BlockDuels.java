package dev.weft.bench.suite;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.bench.workload.Dequantizing;
import dev.weft.bench.workload.Operands;
import dev.weft.bench.workload.PlainFormat;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.util.List;
import java.util.function.BiConsumer;

/** Quantised tensors decoded by a formula that is built in each call, and by a loop over arrays as a user would write it. */
final class BlockDuels {
    private static final Shape SHAPE = Shape.of(64, 4096);

    private BlockDuels() {}

    static List<Duel> all(Operands operands) {
        return List.of(
                duel("q8-0", PlainFormat.Q8_0, BlockDuels::q8Loop, operands),
                duel("q4-k", PlainFormat.Q4_K, BlockDuels::q4kLoop, operands));
    }

    private static Duel duel(String id, PlainFormat format, BiConsumer<byte[], float[]> loop, Operands operands) {
        Dequantizing work = new Dequantizing(format, SHAPE);
        Tensor blocks = work.blocks(operands);
        Tensor output = operands.zeros(DType.FLOAT32, SHAPE);
        byte[] in = blocks.segment().toArray(JAVA_BYTE);
        float[] out = new float[(int) SHAPE.size()];
        return new Duel(
                id, output, () -> work.decode(blocks).copyTo(output), Tensor.wrap(out), () -> loop.accept(in, out), 0);
    }

    private static void q8Loop(byte[] in, float[] out) {
        for (int block = 0, to = 0; block < in.length; block += 34, to += 32) {
            float scale = half(in, block);
            for (int k = 0; k < 32; k++) {
                out[to + k] = scale * in[block + 2 + k];
            }
        }
    }

    private static void q4kLoop(byte[] in, float[] out) {
        for (int block = 0, to = 0; block < in.length; block += 144) {
            float scaleStep = half(in, block);
            float minimumStep = half(in, block + 2);
            for (int group = 0; group < 8; group++, to += 32) {
                int packed = block + 4 + group % 4;
                int first = in[packed] & 0xFF;
                int second = in[packed + 4] & 0xFF;
                int third = in[packed + 8] & 0xFF;
                float scale = scaleStep * (group < 4 ? first & 63 : (third & 15) + 16 * (first >> 6));
                float minimum = minimumStep * (group < 4 ? second & 63 : (third >> 4) + 16 * (second >> 6));
                int codes = block + 16 + group / 2 * 32;
                int shift = group % 2 * 4;
                for (int k = 0; k < 32; k++) {
                    out[to + k] = scale * ((in[codes + k] >> shift) & 15) - minimum;
                }
            }
        }
    }

    private static float half(byte[] in, int offset) {
        return Float.float16ToFloat((short) ((in[offset] & 0xFF) | (in[offset + 1] << 8)));
    }
}
