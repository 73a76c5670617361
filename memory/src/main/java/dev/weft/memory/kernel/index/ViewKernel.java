package dev.weft.memory.kernel.index;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.kernel.layout.Route;
import dev.weft.views.index.Evaluator;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Runs;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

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
    private final int unit;
    private final boolean takes;
    private final Row.Key key;
    private final Row element;
    private final Row run;
    /** Moves the elements of a list. It is made for the first one. */
    private @Nullable RowKernel listed;

    /** For work of so many bytes, on a map that counts in units of so many. */
    public ViewKernel(IndexMap map, int unit, Format format, Row.Key key, long byteSize, boolean eager) {
        this.map = map;
        this.format = format;
        this.width = format.width();
        this.evaluator = new Route(map, byteSize / width, false).evaluator();
        this.unit = unit;
        this.takes = key.action() == Action.TAKE;
        this.key = key.withBytes(width).withoutVectors();
        this.element = this.key.build();
        this.run = Row.choose(key, byteSize, eager);
    }

    @Override
    public void move(Rows rows, long tableAt, long indexAt, long streamAt, int count) {
        int length = rows.rowBytes() / width;
        int together = Math.max(BLOCK / length, 1);
        for (int first = 0; first < count; first += together) {
            int some = Math.min(together, count - first);
            for (long done = 0; done < length; done += BLOCK) {
                int part = (int) Math.min(BLOCK, length - done);
                addPositions(rows.indices(), indexAt + (long) first * Long.BYTES, some, tableAt + done, part);
                moveRuns(rows, evaluator.evaluate(some * part), streamAt + ((long) first * length + done) * width);
            }
        }
    }

    /** Gives the evaluator {@code length} positions of each of so many rows. */
    private void addPositions(MemorySegment starts, long at, int count, long offset, int length) {
        Runs positions = evaluator.positions();
        if (length > 1) {
            for (long k = 0; k < count; k++) {
                positions.add(offset + Bits.load(starts, at + k * Long.BYTES, Long.BYTES), 1, length);
            }
            return;
        }
        int place = positions.reserve(count);
        long[] list = positions.list();
        MemorySegment.copy(starts, JAVA_LONG_UNALIGNED, at, list, place, count);
        for (int k = place; k < place + count; k++) {
            list[k] += offset;
        }
        positions.addListed(place, count);
    }

    private void moveRuns(Rows rows, Runs runs, long streamAt) {
        long next = streamAt;
        Rows ofList = null;
        for (int r = 0; r < runs.size(); r++) {
            int count = runs.count(r);
            Number fill = runs.fill(r);
            if (fill != null) {
                if (takes) {
                    fill(fill, rows.stream(), next, count * width);
                }
            } else if (runs.isListed(r) && count >= SHORTEST_RUN) {
                ofList = ofList != null ? ofList : ofList(rows, runs);
                listed(ofList).move(ofList, map.base() * unit, runs.start(r) * Long.BYTES, next, count);
            } else if (runs.stride(r) * unit == width && count >= SHORTEST_RUN) {
                run.apply(rows.table(), (map.base() + runs.start(r)) * unit, rows.stream(), next, count * width);
            } else {
                for (int k = 0; k < count; k++) {
                    long at = (map.base() + runs.index(r, k)) * unit;
                    element.apply(rows.table(), at, rows.stream(), next + (long) k * width, width);
                }
            }
            next += (long) count * width;
        }
    }

    /** The table's elements as rows, with the list as their indices. */
    private Rows ofList(Rows rows, Runs runs) {
        MemorySegment list = MemorySegment.ofArray(runs.list());
        return new Rows(rows.table(), list, rows.stream(), map.span(), unit, width, rows.low(), rows.high());
    }

    private RowKernel listed(Rows ofList) {
        if (listed == null) {
            listed = new RowKernel.Key(key, ofList.indices().getClass(), Long.BYTES, false).build();
        }
        return listed;
    }

    private void fill(Number fill, MemorySegment stream, long at, int bytes) {
        Numbers.store(fill, format, stream, at);
        for (long done = width; done < bytes; done *= 2) {
            MemorySegment.copy(stream, at, stream, at + done, Math.min(done, bytes - done));
        }
    }
}
