package dev.weft.memory.plan;

import dev.weft.memory.execution.Workers;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One task, run on each of many equal tiles. With a {@code fill} it reads {@code element}, and not the source. */
record Piece(
        EqualTiles part,
        Tiles tiles,
        Task task,
        @Nullable Number fill,
        @Nullable MemorySegment element) {
    /** Runs one of so many shares of the tiles. */
    void run(MemorySegment source, long from, MemorySegment target, long to, int share, int shares) {
        Box box = part.box();
        long count = tiles.count();
        long end = shares == 1 ? count : Workers.first(count, share + 1, shares);
        for (long tile = shares == 1 ? 0 : Workers.first(count, share, shares); tile < end; tile++) {
            long read = box.source() + (element == null ? from : 0);
            long written = box.target() + to;
            for (int k = 0; tile > 0 && k < box.loops().size(); k++) {
                long turn = tiles.start(tile, k);
                read += box.loops().get(k).source().at(turn);
                written += box.loops().get(k).target().at(turn);
            }
            task.run(element == null ? source : element, read, target, written);
        }
    }

    void explain(Outline out) {
        String origin = fill == null ? "from byte " + part.box().source() : "fill " + fill;
        Outline inside = out.add(origin + " to byte " + part.box().target());
        for (Loop loop : part.between()) {
            inside = inside.add("tiles " + loop);
        }
        task.explain(inside);
    }
}
