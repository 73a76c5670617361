package dev.weft.memory.plan;

import static dev.weft.memory.machine.Caches.PAGE;

import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Loop;
import java.util.List;

/** How far a move reaches past the caches, and in what pattern. That decides its tiles, and whether they are staged. */
enum CacheFit {
    /** The caches hold the job. */
    NEAR,
    /** They cannot hold it, or its lines would evict each other, but one pass over each tile is still the best. */
    FAR,
    /** A far move that is long in the source along one loop, and in the target along another. */
    FAR_TRANSPOSE,
    /** A far move that is made of short loops, such as into or out of Morton order. */
    FAR_SCRAMBLE;

    /** A transpose over fewer elements in a row is better done in one pass. */
    private static final int SHORTEST_STAGED = 16;

    /** Runs of this range of bytes, such as complex128 elements, are transposed as elements are. */
    private static final int SHORTEST_CELL = 16;

    private static final int LONGEST_CELL = 32;

    /** The fewest elements in a tile, however small a box's share is. */
    private static final int SMALLEST_TILE = 64;

    /** The whole job, of which the move may be a part, reads and writes {@code footprint} bytes. */
    static CacheFit of(Settings settings, Move move, long footprint) {
        boolean large = footprint >= settings.bytes(Knob.STAGE_KIB);
        if (large && scrambles(settings, move)) {
            return FAR_SCRAMBLE;
        }
        Crossing crossing = Crossing.of(move);
        boolean crowded = crossing != null && crossing.isCrowded() && footprint >= Caches.INNER_CACHE;
        if (!large && !crowded) {
            return NEAR;
        }
        boolean transposes = crossing != null ? crossing.side() >= SHORTEST_STAGED : transposesRuns(move);
        return transposes ? FAR_TRANSPOSE : FAR;
    }

    /** Whether a move goes by blocks, and steps within a page on one side where it steps across pages on the other. */
    private static boolean scrambles(Settings settings, Move move) {
        boolean crosses = false;
        for (Loop loop : move.loops()) {
            crosses |= (Move.pitch(loop, false) < PAGE) != (Move.pitch(loop, true) < PAGE);
        }
        Match match = crosses && ShortLoops.prevailIn(move) ? new RecipeMatcher(settings, move).find() : null;
        return match != null && match.recipe().listsColumns();
    }

    /** Whether short runs come to lie side by side from different pages. */
    private static boolean transposesRuns(Move move) {
        return move.runBytes() >= SHORTEST_CELL
                && move.runBytes() <= LONGEST_CELL
                && move.adjacentBytes() >= SHORTEST_STAGED * move.runBytes()
                && Math.abs(move.inner(1).source().step()) >= PAGE;
    }

    /** Whether each tile goes by way of scratch memory. */
    boolean isStaged() {
        return this == FAR_TRANSPOSE || this == FAR_SCRAMBLE;
    }

    /**
     * Cuts the move into tiles.
     *
     * @param share how large they are, beside the usual size, unless they are staged
     * @param spread how many bytes of memory a tile takes for each of its own
     */
    List<EqualTiles> cut(Settings settings, Move move, double share, double spread) {
        double bytes = switch (this) {
            case NEAR, FAR -> share * (double) settings.bytes(Knob.TILE_KIB);
            case FAR_TRANSPOSE -> (double) settings.bytes(Knob.TRANSPOSE_TILE_KIB);
            case FAR_SCRAMBLE -> (double) settings.bytes(Knob.TILE_KIB);
        };
        int width = Math.max(move.from().width(), move.to().width());
        long size = Math.max(SMALLEST_TILE, (long) (bytes / spread / width));
        long sourceRun = this == FAR_SCRAMBLE
                ? PAGE / move.width()
                : Math.min(settings.get(Knob.TILE_RUN_BYTES) / move.width(), (long) Math.sqrt((double) size));
        return EqualTiles.cut(move.box(), sourceRun, size);
    }
}
