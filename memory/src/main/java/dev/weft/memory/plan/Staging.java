package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Stride;
import java.util.List;

/** A tile as two moves, by way of a scratch buffer that holds it in the order of the target. */
record Staging(Move gather, Move scatter) {
    private static final int CACHE_LINE = 64;

    /** With elements of the given format in the buffer. */
    static Staging of(Move tile, Format staged) {
        int count = tile.loops().size();
        Loop[] in = new Loop[count];
        Loop[] out = new Loop[count];
        long pitch = staged.width();
        long adjacent = tile.to().width();
        for (int k = count - 1; k >= 0; k--) {
            Loop loop = tile.loops().get(k);
            // Lines a power of two apart would share a few cache sets. Pad them, unless the target has them adjacent.
            pitch += loop.target().step() != adjacent && pitch % (4 * CACHE_LINE) == 0 ? CACHE_LINE : 0;
            in[k] = new Loop(loop.extent(), loop.source(), Stride.of(pitch));
            out[k] = new Loop(loop.extent(), Stride.of(pitch), loop.target());
            pitch *= loop.extent();
            adjacent = loop.target().step() * loop.extent();
        }
        return new Staging(
                Move.normalised(
                        new Box(0, 0, List.of(in), null),
                        tile.from(),
                        staged,
                        tile.sides().toNative()),
                Move.normalised(
                        new Box(0, 0, List.of(out), null),
                        staged,
                        tile.to(),
                        tile.sides().fromNative()));
    }
}
