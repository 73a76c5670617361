package dev.weft.bench.workload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.memory.BlockFormat;
import java.lang.foreign.MemorySegment;

/** ggml's formats, each with a decoder of one element that shares nothing with Weft's formulas. */
public enum PlainFormat {
    Q4_0(BlockFormat.Q4_0),
    Q4_1(BlockFormat.Q4_1),
    Q5_0(BlockFormat.Q5_0),
    Q5_1(BlockFormat.Q5_1),
    Q8_0(BlockFormat.Q8_0),
    Q2_K(BlockFormat.Q2_K),
    Q3_K(BlockFormat.Q3_K),
    Q4_K(BlockFormat.Q4_K),
    Q5_K(BlockFormat.Q5_K),
    Q6_K(BlockFormat.Q6_K),
    IQ4_NL(BlockFormat.IQ4_NL),
    IQ4_XS(BlockFormat.IQ4_XS),
    MXFP4(BlockFormat.MXFP4);

    private static final int[] UNEVEN_LEVELS = {-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113
    };

    /** Twice the floats of 4 bits. ggml has no negative zero among them. */
    private static final int[] DOUBLED_FLOATS = {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

    @SuppressWarnings("ImmutableEnumChecker") // it changes only what it has cached
    final BlockFormat weft;

    PlainFormat(BlockFormat weft) {
        this.weft = weft;
    }

    /** An element of little-endian blocks that lie one after another. */
    float element(MemorySegment blocks, long index) {
        Block b = new Block(blocks.asSlice(index / weft.blockSize() * weft.blockBytes(), weft.blockBytes()));
        int k = (int) (index % weft.blockSize());
        return switch (this) {
            case Q4_0 -> b.half(0) * (b.field(2, 4, 16, k) - 8);
            case Q4_1 -> b.half(0) * b.field(4, 4, 16, k) + b.half(2);
            case Q5_0 -> b.half(0) * (b.field(6, 4, 16, k) + 16 * b.field(2, 1, 1, k) - 16);
            case Q5_1 -> b.half(0) * (b.field(8, 4, 16, k) + 16 * b.field(4, 1, 1, k)) + b.half(2);
            case Q8_0 -> b.half(0) * b.signed(2 + k);
            case Q2_K ->
                b.half(80) * b.field(0, 4, 16, k / 16) * b.field(16, 2, 32, k)
                        - b.half(82) * b.field(0, 4, 16, 16 + k / 16);
            case Q3_K -> {
                int scale = b.field(96, 4, 8, k / 16) + 16 * b.field(104, 2, 4, k / 16) - 32;
                yield b.half(108) * scale * (b.field(32, 2, 32, k) + 4 * b.field(0, 1, 32, k) - 4);
            }
            case Q4_K -> b.scaledLessMinimum(k / 32, b.field(16, 4, 32, k));
            case Q5_K -> b.scaledLessMinimum(k / 32, b.field(48, 4, 32, k) + 16 * b.field(16, 1, 32, k));
            case Q6_K ->
                b.half(208) * b.signed(192 + k / 16) * (b.field(0, 4, 64, k) + 16 * b.field(128, 2, 32, k) - 32);
            case IQ4_NL -> b.half(0) * UNEVEN_LEVELS[b.field(2, 4, 16, k)];
            case IQ4_XS -> {
                int scale = b.field(4, 4, 1, k / 32) + 16 * b.field(2, 2, 1, k / 32) - 32;
                yield b.half(0) * scale * UNEVEN_LEVELS[b.field(8, 4, 16, k)];
            }
            case MXFP4 -> Math.scalb(1f, b.unsigned(0) - 128) * DOUBLED_FLOATS[b.field(1, 4, 16, k)];
        };
    }

    private record Block(MemorySegment bytes) {
        int signed(int offset) {
            return bytes.get(JAVA_BYTE, offset);
        }

        int unsigned(int offset) {
            return signed(offset) & 0xFF;
        }

        float half(int offset) {
            return Float.float16ToFloat((short) (unsigned(offset) + 256 * unsigned(offset + 1)));
        }

        /** Field k of so many bits. Fields fill the lowest bits of a run of bytes, then its next bits, and then the next run. */
        int field(int offset, int bits, int run, int k) {
            int perRun = run * 8 / bits;
            return (unsigned(offset + k / perRun * run + k % run) >> (k % perRun / run * bits)) % (1 << bits);
        }

        /** A code of Q4_K or Q5_K, under the scale and the minimum of its group. */
        float scaledLessMinimum(int group, int code) {
            return half(0) * sixBits(group, 0) * code - half(2) * sixBits(group, 1);
        }

        /** The last four groups have a nibble each, and borrow the two bits that the first four leave free. */
        private int sixBits(int group, int which) {
            int shared = unsigned(4 + 4 * which + group % 4);
            return group < 4 ? shared % 64 : field(12, 4, 4, 4 * which + group % 4) + 16 * (shared / 64);
        }
    }
}
