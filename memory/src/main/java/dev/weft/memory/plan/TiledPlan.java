package dev.weft.memory.plan;

import dev.weft.memory.kernel.copy.VectorKernel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plan of a copy that comes apart into strided boxes. */
final class TiledPlan implements Plan {
    /** Pieces take turns at this grain, so that a pad is written while the rows beside it are in cache. */
    private static final long TURN_BYTES = 128 << 10;

    /** Each turn visits every piece. So many visits that find nothing to do cost less than a tile does. */
    private static final int VISITS_PER_TILE = 16;

    /** Few enough to be multiplied by the parts of a job within an int. */
    private static final int MOST_TURNS = 1 << 16;

    private static final int MOST_EXPLAINED = 12;

    private final Piece[] pieces;
    private final int turns;
    /** Set for a small copy, on which the loops over turns, pieces and tiles would show. */
    private final @Nullable Piece onlyTile;

    TiledPlan(List<Piece> pieces, long byteSize) {
        this.pieces = pieces.toArray(new Piece[0]);
        long tiles = 0;
        for (Piece piece : pieces) {
            tiles += piece.tiles().count();
        }
        this.onlyTile = tiles == 1 && pieces.getFirst().fill() == null ? pieces.getFirst() : null;
        long affordable = VISITS_PER_TILE * tiles / Math.max(pieces.size(), 1);
        this.turns = pieces.size() == 1 ? 1 : Math.clamp(Math.min(byteSize / TURN_BYTES, affordable), 1, MOST_TURNS);
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to) {
        if (onlyTile != null) {
            onlyTile.task()
                    .run(
                            source,
                            from + onlyTile.part().box().source(),
                            target,
                            to + onlyTile.part().box().target());
        } else {
            run(source, from, target, to, 0, 1);
        }
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts) {
        int each = parts == 1 ? turns : Math.ceilDiv(turns, parts);
        for (int turn = part * each; turn < (part + 1) * each; turn++) {
            for (Piece piece : pieces) {
                piece.run(source, from, target, to, turn, parts * each);
            }
        }
    }

    @Override
    public List<VectorKernel> kernels() {
        List<VectorKernel> kernels = new ArrayList<>();
        for (Piece piece : pieces) {
            piece.task().addKernels(kernels);
        }
        return kernels;
    }

    int pieces() {
        return pieces.length;
    }

    @Override
    public void explain(Outline out) {
        if (pieces.length == 0) {
            out.add("nothing to write");
        }
        for (int k = 0; k < Math.min(pieces.length, MOST_EXPLAINED); k++) {
            pieces[k].explain(out);
        }
        if (pieces.length > MOST_EXPLAINED) {
            out.add("and " + (pieces.length - MOST_EXPLAINED) + " more pieces");
        }
    }
}
