package dev.weft.memory.plan;

import static dev.weft.memory.engine.Engine.PAGE;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.views.index.Loop;

/** How far a move reaches past the caches, and in what pattern. That decides its tiles, and whether they are staged. */
enum Reach {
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

    /** About the size of a second-level cache. */
    private static final int INNER_CACHE = 1 << 20;

    /** The whole job, of which the move may be a part, reads and writes {@code footprint} bytes. */
    static Reach of(Engine engine, Move move, long footprint) {
        boolean large = footprint >= 1024L * engine.get(Knob.STAGE_KIB);
        if (large && scrambles(engine, move)) {
            return FAR_SCRAMBLE;
        }
        Crossing crossing = Crossing.of(move);
        boolean crowded = crossing != null && crossing.isCrowded() && footprint >= INNER_CACHE;
        if (!large && !crowded) {
            return NEAR;
        }
        boolean transposes = crossing != null ? crossing.side() >= SHORTEST_STAGED : transposesRuns(move);
        return transposes ? FAR_TRANSPOSE : FAR;
    }

    /** Whether a move goes by blocks, and steps within a page on one side where it steps across pages on the other. */
    private static boolean scrambles(Engine engine, Move move) {
        boolean crosses = false;
        for (Loop loop : move.loops()) {
            crosses |= (Move.pitch(loop, false) < PAGE) != (Move.pitch(loop, true) < PAGE);
        }
        Match match = crosses && ShortLoops.prevailIn(move) ? new Matcher(engine, move).find() : null;
        return match != null && match.recipe().listsColumns();
    }

    /** Whether runs of 16 to 32 bytes, such as complex128 elements, come to lie side by side from different pages. */
    private static boolean transposesRuns(Move move) {
        return move.runBytes() >= 16
                && move.runBytes() <= 32
                && move.adjacentBytes() >= SHORTEST_STAGED * move.runBytes()
                && Math.abs(move.inner(1).source().step()) >= PAGE;
    }

    /** Whether each tile goes by way of scratch memory. */
    boolean isStaged() {
        return this == FAR_TRANSPOSE || this == FAR_SCRAMBLE;
    }

    /** What cuts the move into tiles, which are {@code share} times the usual size unless they are staged. */
    Tiler tiler(Engine engine, Move move, double share) {
        double kibibytes = switch (this) {
            case NEAR, FAR -> share * engine.get(Knob.TILE_KIB);
            case FAR_TRANSPOSE -> engine.get(Knob.TRANSPOSE_TILE_KIB);
            case FAR_SCRAMBLE -> engine.get(Knob.TILE_KIB);
        };
        int width = Math.max(move.from().width(), move.to().width());
        long size = Math.max(64, (long) (1024 * kibibytes / width));
        long sourceRun = this == FAR_SCRAMBLE
                ? PAGE / move.width()
                : Math.min(engine.get(Knob.TILE_RUN_BYTES) / move.width(), (long) Math.sqrt((double) size));
        return new Tiler(sourceRun, size);
    }
}
