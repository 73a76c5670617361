package dev.weft.memory.kernel.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.Evaluator;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Runs;
import java.lang.foreign.MemorySegment;

/** The kernel that is right for any table. Its offsets count the table's positions, and it serves one thread. */
public final class ViewKernel implements RowKernel {
    /** Positions to evaluate at once. */
    private static final int BLOCK = 4096;

    /** Shorter runs go faster an element at a time. */
    private static final int SHORTEST_RUN = 8;

    private final IndexMap map;
    private final Evaluator evaluator;
    private final Format format;
    private final int width;
    private final boolean takes;
    private final Row element;
    private final Row run;

    /** For work of so many bytes. */
    public ViewKernel(IndexMap map, Format format, Row.Key key, long byteSize, boolean eager) {
        this.map = map;
        this.evaluator = new Evaluator(map);
        this.format = format;
        this.width = format.width();
        this.takes = key.action() == Action.TAKE;
        this.element = key.withBytes(width).withoutVectors().build();
        this.run = Row.choose(key, byteSize, eager);
    }

    @Override
    public void move(Rows rows, long tableAt, long indexAt, long streamAt, int count) {
        int length = rows.rowBytes() / width;
        for (long k = 0; k < count; k++) {
            long position = tableAt + Bits.load(rows.indices(), indexAt + k * Long.BYTES, Long.BYTES);
            long start = streamAt + k * rows.rowBytes();
            if (length == 1) {
                moveElement(rows, position, start);
                continue;
            }
            for (long done = 0; done < length; done += BLOCK) {
                Runs runs = evaluator.evaluate(position + done, (int) Math.min(BLOCK, length - done));
                moveRuns(rows, runs, start + done * width);
            }
        }
    }

    private void moveElement(Rows rows, long position, long streamAt) {
        long at = map.elementAt(position);
        if (at != AxisMap.MASKED) {
            element.apply(rows.table(), at * width, rows.stream(), streamAt, width);
        } else if (takes) {
            fill(map.fillAt(position), rows.stream(), streamAt, width);
        }
    }

    private void moveRuns(Rows rows, Runs runs, long streamAt) {
        long next = streamAt;
        for (int r = 0; r < runs.size(); r++) {
            int count = runs.count(r);
            long at = (map.base() + runs.start(r)) * width;
            long step = runs.stride(r) * width;
            Number fill = runs.fill(r);
            if (fill != null) {
                if (takes) {
                    fill(fill, rows.stream(), next, count * width);
                }
            } else if (step == width && count >= SHORTEST_RUN) {
                run.apply(rows.table(), at, rows.stream(), next, count * width);
            } else {
                for (long k = 0; k < count; k++) {
                    element.apply(rows.table(), at + k * step, rows.stream(), next + k * width, width);
                }
            }
            next += (long) count * width;
        }
    }

    private void fill(Number fill, MemorySegment stream, long at, int bytes) {
        Numbers.store(fill, format, stream, at);
        for (long done = width; done < bytes; done *= 2) {
            MemorySegment.copy(stream, at, stream, at + done, Math.min(done, bytes - done));
        }
    }
}
