package dev.weft.memory.file;

import dev.weft.memory.BlockFormat;
import dev.weft.memory.DType;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor type of ggml. It is plain if it has a {@code dtype}, and Weft decodes it if it has a {@code format}.
 *
 * @param blockSize the elements of a block
 */
public record GgmlType(
        int number,
        String name,
        int blockSize,
        int blockBytes,
        @Nullable DType dtype,
        @Nullable BlockFormat format) {
    private static final Map<Integer, GgmlType> BY_NUMBER = Stream.of(
                    plain(0, DType.FLOAT32),
                    plain(1, DType.FLOAT16),
                    decoded(2, BlockFormat.Q4_0),
                    decoded(3, BlockFormat.Q4_1),
                    decoded(6, BlockFormat.Q5_0),
                    decoded(7, BlockFormat.Q5_1),
                    decoded(8, BlockFormat.Q8_0),
                    listed(9, "Q8_1", 32, 36),
                    decoded(10, BlockFormat.Q2_K),
                    decoded(11, BlockFormat.Q3_K),
                    decoded(12, BlockFormat.Q4_K),
                    decoded(13, BlockFormat.Q5_K),
                    decoded(14, BlockFormat.Q6_K),
                    listed(15, "Q8_K", 256, 292),
                    listed(16, "IQ2_XXS", 256, 66),
                    listed(17, "IQ2_XS", 256, 74),
                    listed(18, "IQ3_XXS", 256, 98),
                    listed(19, "IQ1_S", 256, 50),
                    decoded(20, BlockFormat.IQ4_NL),
                    listed(21, "IQ3_S", 256, 110),
                    listed(22, "IQ2_S", 256, 82),
                    decoded(23, BlockFormat.IQ4_XS),
                    plain(24, DType.INT8),
                    plain(25, DType.INT16),
                    plain(26, DType.INT32),
                    plain(27, DType.INT64),
                    plain(28, DType.FLOAT64),
                    listed(29, "IQ1_M", 256, 56),
                    plain(30, DType.BFLOAT16),
                    listed(34, "TQ1_0", 256, 54),
                    listed(35, "TQ2_0", 256, 66),
                    decoded(39, BlockFormat.MXFP4),
                    listed(40, "NVFP4", 64, 36),
                    listed(41, "Q1_0", 128, 18),
                    listed(42, "Q2_0", 64, 18))
            .collect(Collectors.toUnmodifiableMap(GgmlType::number, type -> type));

    /** Nothing for a number that ggml has given up, or had not yet given out. */
    static Optional<GgmlType> of(int number) {
        return Optional.ofNullable(BY_NUMBER.get(number));
    }

    private static GgmlType plain(int number, DType dtype) {
        return new GgmlType(number, dtype.toString(), 1, dtype.byteSize(), dtype, null);
    }

    private static GgmlType decoded(int number, BlockFormat format) {
        return new GgmlType(number, format.name(), format.blockSize(), format.blockBytes(), null, format);
    }

    private static GgmlType listed(int number, String name, int blockSize, int blockBytes) {
        return new GgmlType(number, name, blockSize, blockBytes, null, null);
    }
}
