package dev.weft.stubs;

import dev.weft.memory.BlockFormat;
import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Reduction;
import dev.weft.memory.Tensor;
import java.util.List;

/** Formulas, resizes, folds and searches, on rows that end in part of a vector and on rows that do not. */
record GuardedFormulas(GuardedSamples samples) {
    void run() {
        for (DType dtype : List.of(DType.UINT8, DType.FLOAT16, DType.INT32, DType.FLOAT32, DType.FLOAT64)) {
            for (long columns : new long[] {3, 64, 67}) {
                Tensor dense = samples.small(dtype, 9, columns);
                for (Tensor view : List.of(dense, dense.flip(0), dense.transpose())) {
                    formulas(view);
                    reductions(view);
                }
            }
        }
        for (long channels = 3; channels <= 4; channels++) {
            formulas(samples.small(DType.UINT8, 67, channels).transpose());
            resizes(samples.small(DType.UINT8, 11, 37, channels));
            resizes(samples.small(DType.FLOAT32, 11, 37, channels).flip(1));
        }
        resizes(samples.small(DType.UINT8, 11, 19, 1));
        for (BlockFormat format : List.of(BlockFormat.Q5_1, BlockFormat.Q3_K, BlockFormat.Q6_K, BlockFormat.IQ4_XS)) {
            Formula decoded = format.decode(samples.small(DType.UINT8, 19, format.blockBytes()));
            samples.check(samples.small(DType.FLOAT32, 19, format.blockSize()), decoded::copyTo);
        }
    }

    private void resizes(Tensor pixels) {
        for (Filter filter : List.of(Filter.BILINEAR_ALIASED, Filter.BICUBIC)) {
            for (long side : new long[] {5, 43}) {
                Formula resized = Formula.of(pixels).resize(filter, side, side);
                samples.check(samples.small(pixels.dtype(), resized.shape().toArray()), resized::copyTo);
            }
        }
    }

    private void formulas(Tensor view) {
        Formula scaled = Formula.of(view)
                .multiply(samples.small(view.dtype(), view.extent(1)))
                .add(samples.small(view.dtype(), view.extent(0), 1));
        for (DType dtype : List.of(view.dtype(), DType.INT16)) {
            samples.check(samples.small(dtype, view.shape().toArray()), scaled::castTo);
        }
    }

    private void reductions(Tensor view) {
        for (int axis = 0; axis < 2; axis++) {
            Reduction reduction = Reduction.of(view, axis);
            Tensor result = samples.small(DType.FLOAT32, view.extent(1 - axis));
            samples.check(result, reduction::sum);
            samples.check(result, reduction::mean);
            samples.check(result, reduction::min);
            samples.check(result, reduction::argmax);
        }
    }
}
