package dev.weft.memory.plan;

import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One task, run on each of many equal tiles. With a {@code fill} it reads {@code element}, and not the source. */
record Piece(
        Box tiles,
        Task task,
        @Nullable Number fill,
        @Nullable MemorySegment element) {
    /** Runs this part's share of the tiles. */
    void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts) {
        long count = tiles.size();
        long end = parts == 1 ? count : count * (part + 1) / parts;
        for (long tile = parts == 1 ? 0 : count * part / parts; tile < end; tile++) {
            long read = tiles.source() + (element == null ? from : 0);
            long written = tiles.target() + to;
            long rest = tile;
            for (int k = tiles.loops().size() - 1; rest > 0; k--) {
                Loop loop = tiles.loops().get(k);
                read += loop.source().at(rest % loop.extent());
                written += loop.target().at(rest % loop.extent());
                rest /= loop.extent();
            }
            task.run(element == null ? source : element, read, target, written);
        }
    }

    void explain(Outline out) {
        String origin = fill == null ? "from byte " + tiles.source() : "fill " + fill;
        Outline inside = out.add(origin + " to byte " + tiles.target());
        for (Loop loop : tiles.loops()) {
            inside = inside.add("tiles " + loop);
        }
        task.explain(inside);
    }
}
