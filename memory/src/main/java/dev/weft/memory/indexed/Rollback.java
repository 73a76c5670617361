package dev.weft.memory.indexed;

import dev.weft.memory.Tensor;
import dev.weft.memory.engine.Scratch;
import dev.weft.views.index.Aliasing;

/**
 * A saved copy of a small table. A bad index must leave the table as it was, and where there are far more indices than
 * elements, as in a histogram, saving the table is cheaper than reading every index twice.
 */
final class Rollback implements AutoCloseable {
    private final Scratch scratch = Scratch.borrow();
    private final Tensor table;
    private final Tensor saved;

    Rollback(Tensor table) {
        this.table = table;
        this.saved = Operands.blank(table, table.order(), scratch.segment());
        table.copyTo(saved);
    }

    static boolean pays(Tensor table, Tensor indices) {
        long byteSize = Operands.byteSize(table);
        return byteSize <= Scratch.BYTE_SIZE
                && 8 * byteSize <= Operands.byteSize(indices)
                && Operands.byteSize(indices) >= Scratch.BYTE_SIZE
                && Operands.map(table).aliasing() == Aliasing.NONE;
    }

    void restore() {
        saved.copyTo(table);
    }

    @Override
    public void close() {
        scratch.close();
    }
}
