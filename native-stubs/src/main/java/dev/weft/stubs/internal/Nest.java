package dev.weft.stubs.internal;

import dev.weft.memory.kernel.stubs.Stepping;
import dev.weft.views.index.Loop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Loops as the {@code struct nest} of {@code nest.h}. */
final class Nest {
    private static final int MOST_LOOPS = 24;
    private static final int WORDS_PER_LOOP = 5;

    private final List<Stepping> loops = new ArrayList<>();

    /** The loops are listed outermost first. Each but the innermost at least doubles a tile, so there are few. */
    Nest(List<Stepping> outermostFirst) {
        for (Stepping stepping : outermostFirst.reversed()) {
            if (stepping.steps() > 1) {
                loops.add(stepping);
            }
        }
        if (loops.isEmpty()) {
            loops.add(new Stepping(Loop.ONCE, 1));
        }
        Objects.checkIndex(loops.size() - 1, MOST_LOOPS);
    }

    /** Loops whose turns are taken one at a time. */
    static Nest of(List<Loop> outermostFirst) {
        List<Stepping> single = new ArrayList<>();
        for (Loop loop : outermostFirst) {
            single.add(new Stepping(loop, 1));
        }
        return new Nest(single);
    }

    /** The function in these loops, with a table that follows them. Each step touches the ranges around its offsets. */
    NestKernel kernel(String name, Function function, long[] table, long cell, ByteRange read, ByteRange written) {
        MemorySegment constants = followedBy(table);
        long tableAt = constants.byteSize() - (long) Long.BYTES * table.length;
        return new NestKernel(name, function, constants, tableAt, cell, around(read, false), around(written, true));
    }

    private MemorySegment followedBy(long[] table) {
        long[] words = new long[1 + WORDS_PER_LOOP * loops.size() + table.length];
        int next = 0;
        words[next++] = loops.size();
        for (Stepping stepping : loops) {
            Loop loop = stepping.loop();
            words[next++] = stepping.steps();
            words[next++] = loop.source().at(stepping.turnsPerStep());
            words[next++] = loop.target().at(stepping.turnsPerStep());
            words[next++] = loop.source().at(stepping.lastTurn());
            words[next++] = loop.target().at(stepping.lastTurn());
        }
        System.arraycopy(table, 0, words, next, table.length);
        MemorySegment heap = MemorySegment.ofArray(words);
        return Arena.ofAuto().allocate(heap.byteSize(), Long.BYTES).copyFrom(heap);
    }

    private ByteRange around(ByteRange step, boolean inTarget) {
        ByteRange all = step;
        for (Stepping stepping : loops) {
            Loop loop = stepping.loop();
            all = all.repeated(stepping.lastTurn() + 1, (inTarget ? loop.target() : loop.source()).step());
        }
        return all;
    }
}
