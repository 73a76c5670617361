package dev.weft.bench.suite;

import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Dequantizing;
import dev.weft.bench.workload.Operands;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Looks up one row of a quantised table in each call, as a model does for a token. The rows come in a shuffled order. */
final class RowLookups {
    private final Dequantizing work;
    private final Tensor blocks;
    private final Formula table;
    private final Tensor whole;
    private final Tensor output;
    private final int[] order;
    private int next;

    RowLookups(Dequantizing work, Tensor blocks, Tensor whole, Operands operands) {
        this.work = work;
        this.blocks = blocks;
        this.table = work.decode(blocks);
        this.whole = whole;
        this.output = operands.zeros(DType.FLOAT32, Shape.of(whole.extent(1)));
        List<Integer> rows = IntStream.range(0, (int) whole.extent(0)).boxed().collect(Collectors.toList());
        Collections.shuffle(rows, new SplittableRandom(0));
        this.order = rows.stream().mapToInt(Integer::intValue).toArray();
    }

    List<Bout> bouts(String place) {
        long[] token = new long[1];
        Tensor indices = Tensor.wrap(token);
        Tensor oneRow = output.reshape(1, output.size());
        IntConsumer take = row -> {
            token[0] = row;
            Indexing.take(table, 0, indices, oneRow);
        };
        return List.of(
                bout("take-" + place, take),
                bout("select-" + place, row -> table.select(0, row).copyTo(output)));
    }

    /** The lookup must leave its row in the output. */
    Bout bout(String id, IntConsumer lookup) {
        Runnable call = () -> {
            lookup.accept(order[next]);
            next = (next + 1) % order.length;
        };
        Turns.Rival all = Turns.of(this::decodeAll);
        return new Bout(id, () -> check(id, call), Turns.of(call), length -> all.turn(length) / order.length);
    }

    private void decodeAll() {
        table.copyTo(whole);
    }

    private void check(String id, Runnable call) {
        whole.fill(0);
        work.check(this::decodeAll, blocks, whole);
        long bytes = output.size() * Float.BYTES;
        for (int k = 0; k < order.length; k++) {
            int row = order[next];
            call.run();
            if (MemorySegment.mismatch(whole.segment(), row * bytes, (row + 1) * bytes, output.segment(), 0, bytes)
                    >= 0) {
                throw new IllegalStateException(id + ": wrong result for row " + row);
            }
        }
    }
}
