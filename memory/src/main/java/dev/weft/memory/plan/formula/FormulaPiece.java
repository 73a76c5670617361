package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Workers;
import dev.weft.memory.plan.Outline;
import dev.weft.memory.tile.Tiles;
import java.util.List;

/**
 * The same actions, run on each of the equal tiles of a region.
 *
 * @param stagedBytes the scratch memory that their buffers take
 */
record FormulaPiece(Region region, Tiles tiles, List<Action> actions, long stagedBytes) {
    /** Runs one of so many shares of the tiles. */
    void run(Walk walk, int share, int shares) {
        long count = tiles.count();
        long first = shares == 1 ? 0 : Workers.first(count, share, shares);
        long end = shares == 1 ? count : Workers.first(count, share + 1, shares);
        for (long tile = first; tile < end; tile++) {
            long moved = walk.moveTo(region, tiles, tile);
            for (int k = 0; k < actions.size(); k++) {
                Action action = actions.get(k);
                if (tile == first || (action.axes() & moved) != 0) {
                    action.run(walk);
                }
            }
        }
    }

    void explain(Outline out) {
        Outline inside = out.add((tiles.count() == 1 ? "a tile" : tiles.count() + " tiles") + " of "
                + tiles.get(0).shape());
        actions.forEach(action -> action.explain(inside));
    }
}
