package dev.weft.stubs;

import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import java.util.List;

/** Indexed and masked operations that reach the first and the last row of their tables. */
record GuardedIndexing(GuardedSamples samples) {
    void run() {
        for (DType dtype : GuardedSamples.WIDTHS) {
            rows(dtype);
            elements(dtype);
        }
    }

    private void rows(DType dtype) {
        for (long length : new long[] {1, 2, 3, 7, 15, 19, 67, 301}) {
            for (DType indexType : List.of(DType.INT32, DType.INT64)) {
                Tensor table = samples.small(dtype, 5, length);
                Tensor rows = samples.small(dtype, 19, length);
                Tensor indices = samples.indices(indexType, 5, 19);
                samples.check(rows, target -> Indexing.take(table, 0, indices, target));
                samples.check(table, target -> Indexing.put(target, 0, indices, rows));
                samples.check(table, target -> Indexing.add(target, 0, indices, rows));
            }
        }
    }

    private void elements(DType dtype) {
        Tensor table = samples.small(dtype, 3, 67);
        Tensor values = samples.small(dtype, 3, 43);
        Tensor along = samples.indices(DType.INT32, 67, 3 * 43).reshape(3, 43);
        samples.check(values, target -> Indexing.takeAlongAxis(table, 1, along, target));
        samples.check(table, target -> Indexing.putAlongAxis(target, 1, along, values));
        samples.check(table, target -> Indexing.addAlongAxis(target, 1, along, values));
        Tensor backward = samples.indices(DType.INT64, 3, 7).flip();
        Tensor rows = samples.small(dtype, 7, 67);
        samples.check(rows, target -> Indexing.take(table.roll(0, 1).roll(1, 5), 0, backward, target));
        samples.check(table, target -> Indexing.put(target.roll(0, 1).roll(1, 5), 0, backward, rows));
        samples.check(samples.small(dtype, 45), target -> Indexing.accumulate(target.windows(0, 43), values));
        Tensor mask = samples.noise(DType.BOOL, 3, 67);
        samples.indices(DType.INT32, 2, 3 * 67).reshape(3, 67).castTo(mask);
        mask.setBoolean(true, 0, 0);
        Tensor selected = samples.small(dtype, Indexing.countNonzero(mask));
        samples.check(selected, target -> Indexing.maskedSelect(table, mask, target));
        samples.check(samples.small(dtype, 3, 67), target -> Indexing.maskedAssign(target, mask, selected));
    }
}
