package dev.weft.stubs.internal;

import dev.weft.memory.kernel.stubs.GatherBlock;
import dev.weft.memory.kernel.stubs.Simd;
import dev.weft.memory.kernel.stubs.Stubs.Gatherer;
import dev.weft.views.index.Loop;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A block as the table of {@code gather.c}. No load reaches outside the range between the block's own elements. */
final class GatherTable {
    /** Stands for the source of a byte that is zero, or has its load already. */
    private static final long NONE = Long.MAX_VALUE;

    /** The same for a byte in a gap of the target. */
    private static final long GAP = NONE - 1;

    /** Eight indices for which a byte shuffle gives 0. */
    private static final long NO_PICKS = 0x8080808080808080L;

    /** The most lines whose vectors share their loads. */
    private static final int MOST_LINES = 4;

    private static final int LOAD_WORDS = 2;

    /** A line's words before its picks. */
    private static final int HEAD_WORDS = 2;

    private final int vectorBytes;
    private final int loadBytes;
    private final int lineWords;

    /** The source of each byte of the first line. */
    private final long[] bytes;

    private final Loop lines;
    private final int groupLines;
    private final ByteRange read;
    private final ByteRange written;
    /** The loads of each group. */
    private final List<List<long[]>> groups = new ArrayList<>();

    GatherTable(GatherBlock block, LaneCast cast, Simd simd) {
        this.vectorBytes = simd.vectorBytes();
        this.loadBytes = simd.loadBytes();
        this.lineWords = HEAD_WORDS + vectorBytes / Long.BYTES;
        long[] elements = block.offsets(false);
        long[] places = block.offsets(true);
        int width = block.to().width();
        this.bytes = new long[(int) places[places.length - 1] + width];
        Arrays.fill(bytes, GAP);
        long lowest = 0;
        long highest = 0;
        for (int at = 0; at < width; at++) {
            int source = cast.sourceOf(at);
            for (int k = 0; k < elements.length; k++) {
                bytes[(int) places[k] + at] = source < 0 ? NONE : elements[k] + source;
                lowest = Math.min(lowest, elements[k]);
                highest = Math.max(highest, elements[k]);
            }
        }
        this.lines = block.lines();
        int count = (int) lines.extent();
        this.groupLines = Math.ceilDiv(count, Math.ceilDiv(count, MOST_LINES));
        this.read = new ByteRange(
                lowest + lines.source().lowest(count),
                highest + lines.source().highest(count) + block.from().width());
        this.written =
                new ByteRange(lines.target().lowest(count), lines.target().highest(count) + bytes.length);
        Objects.checkFromIndexSize(0, loadBytes, read.end() - read.first());
        // The last group slides back over the one before, and so does the last vector of a line.
        for (int line = 0; line < count; line += groupLines) {
            for (int next = 0; next < bytes.length; next = pastGap(next + vectorBytes)) {
                int first = Math.clamp(bytes.length - vectorBytes, 0, next);
                groups.add(loadsOf(Math.min(line, count - groupLines), first));
            }
        }
    }

    private int pastGap(int start) {
        int next = start;
        while (next < bytes.length && bytes[next] == GAP) {
            next++;
        }
        return next;
    }

    private long sourceOf(int targetByte) {
        return targetByte < bytes.length ? bytes[targetByte] : GAP;
    }

    /** Covers the sources of each half with the fewest loads, from the lowest on. */
    private List<long[]> loadsOf(int firstLine, int firstByte) {
        List<long[]> loads = new ArrayList<>();
        loads.add(idleLoad(firstLine, firstByte));
        for (int half = 0; half < vectorBytes / loadBytes; half++) {
            long[] left = new long[groupLines * loadBytes];
            for (int k = 0; k < left.length; k++) {
                long source = sourceOf(firstByte + half * loadBytes + k % loadBytes);
                left[k] = source >= GAP ? NONE : source + lines.source().at(firstLine + k / loadBytes);
            }
            for (int count = 0; lowest(left) != NONE; count++) {
                if (count == loads.size()) {
                    loads.add(idleLoad(firstLine, firstByte));
                }
                pick(left, half, loads.get(count));
            }
        }
        return loads;
    }

    private void pick(long[] left, int half, long[] load) {
        long start = Math.min(lowest(left), read.end() - loadBytes);
        load[half] = start;
        for (int k = 0; k < left.length; k++) {
            if (left[k] < start + loadBytes) {
                int at = half * loadBytes + k % loadBytes;
                int word = LOAD_WORDS + k / loadBytes * lineWords + HEAD_WORDS + at / Long.BYTES;
                load[word] ^= (0x80 | (left[k] - start)) << (at % Long.BYTES * Byte.SIZE);
                left[k] = NONE;
            }
        }
    }

    private static long lowest(long[] sources) {
        long lowest = NONE;
        for (long source : sources) {
            lowest = Math.min(lowest, source);
        }
        return lowest;
    }

    private long[] idleLoad(int firstLine, int firstByte) {
        long[] load = new long[LOAD_WORDS + groupLines * lineWords];
        Arrays.fill(load, NO_PICKS);
        Arrays.fill(load, 0, LOAD_WORDS, read.first());
        long stored = 0;
        for (int k = 0; k < vectorBytes; k++) {
            stored |= sourceOf(firstByte + k) == GAP ? 0 : 1L << k;
        }
        for (int line = 0; line < groupLines; line++) {
            load[LOAD_WORDS + line * lineWords] = lines.target().at(firstLine + line) + firstByte;
            load[LOAD_WORDS + line * lineWords + 1] = stored;
        }
        return load;
    }

    Gatherer kernel(String name, Function function, Nest nest, int raisedBits) {
        int loads = 1;
        for (List<long[]> group : groups) {
            loads = Math.max(loads, group.size());
        }
        long[] idle = idleLoad(0, 0);
        LongBuffer table = LongBuffer.allocate(3 + groups.size() * loads * idle.length);
        table.put(groups.size()).put(groupLines).put(loads);
        for (List<long[]> group : groups) {
            for (int k = 0; k < loads; k++) {
                table.put(k < group.size() ? group.get(k) : idle);
            }
        }
        NestKernel kernel = nest.kernel(
                name + ", " + loads + (loads == 1 ? " load for " : " loads for ") + groupLines + " of "
                        + groups.size() * groupLines + " vectors",
                function,
                table.array(),
                raisedBits,
                read,
                written);
        return new Gatherer(kernel, loads);
    }
}
