package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.CopyKey;
import dev.weft.memory.plan.Plan;
import dev.weft.memory.plan.Planner;
import dev.weft.memory.plan.formula.FormulaPlan;
import dev.weft.memory.tile.Tile;
import dev.weft.views.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Either loads the tiles of a view into dense scratch memory, or stores them from there. Where the view repeats itself,
 * equal tiles share a plan, and take no view step. It holds no memory, so it serves any thread and any view that differs from
 * the first in its buffers, its bases and its numbers alone.
 */
public final class TileMover {
    private final Layout arrangement;
    private final Format format;
    private final Settings settings;

    /** Of the leaves, along the axes of the tiles. */
    private final @Nullable Shifts shifts;

    private final List<Move> moves = new CopyOnWriteArrayList<>();

    /**
     * What moves the tiles of some extents: a copy, a formula's plan, or neither.
     *
     * @param starts for each leaf, from its base to that of such a tile at the first position
     */
    @SuppressWarnings("ArrayRecordComponent") // Nothing compares it.
    private record Move(
            long[] extents,
            long[] starts,
            @Nullable Plan copy,
            @Nullable FormulaPlan formula,
            boolean isNeedless) {}

    /** The tiles are cut from the view as the arrangement shows it. */
    public TileMover(Expression view, Layout arrangement, Format format, Settings settings) {
        this.arrangement = arrangement;
        this.format = format;
        this.settings = settings;
        this.shifts =
                Shifts.of(view.view(arrangement).leaves(), arrangement.shape().rank());
    }

    /** Copies or computes a tile into the memory of an operand, from its start. */
    public void load(Expression view, Tile tile, Operand room) {
        if (shifts != null && shifts.repeatsAt(tile)) {
            Move move = known(tile);
            move = move != null ? move : planLoad(view, tile, room.segment());
            long[] moved = shiftsOf(move, tile);
            if (move.copy() != null) {
                Operand source = view.leaves().getFirst();
                move.copy().run(source.segment(), source.base() + moved[0], room.segment(), 0);
                return;
            }
            if (move.formula() != null) {
                move.formula().run(view, room, moved, 0, 1);
                return;
            }
        }
        Operand held = Operand.dense(room.segment(), format, tile.shape());
        Evaluation.run(tile.of(view.view(arrangement)), held, Threads.one(), settings);
    }

    /** Copies the start of native memory to a tile. */
    public void store(MemorySegment room, Operand view, Tile tile) {
        Move move = storing(room, view, tile);
        if (move != null && move.copy() != null) {
            move.copy().run(room, 0, view.segment(), baseOf(move, view, tile));
        } else {
            Operand place = tile.of(view.view(arrangement));
            Copy.run(Operand.dense(room, format, place.shape()), place, Threads.one(), settings);
        }
    }

    /** The byte offset of a tile that already lies as it would in scratch memory, and so needs no store. Otherwise -1. */
    public long offsetInPlace(MemorySegment room, Operand view, Tile tile) {
        Move move = storing(room, view, tile);
        return move != null && move.isNeedless() ? baseOf(move, view, tile) : -1;
    }

    private long baseOf(Move move, Operand view, Tile tile) {
        return view.base() + shiftsOf(move, tile)[0];
    }

    /** From the base of each leaf to that of its tile, and then 0 for the scratch memory. */
    private long[] shiftsOf(Move move, Tile tile) {
        long[] moved = Arrays.copyOf(move.starts(), move.starts().length + 1);
        Objects.requireNonNull(shifts).add(tile, moved);
        return moved;
    }

    private long[] startsOf(List<Operand> leaves, List<Operand> parts, Tile tile) {
        long[] starts = new long[leaves.size()];
        Objects.requireNonNull(shifts).add(tile, starts);
        for (int leaf = 0; leaf < starts.length; leaf++) {
            starts[leaf] = parts.get(leaf).base() - leaves.get(leaf).base() - starts[leaf];
        }
        return starts;
    }

    private @Nullable Move storing(MemorySegment room, Operand view, Tile tile) {
        if (shifts == null || !shifts.repeatsAt(tile)) {
            return null;
        }
        Move move = known(tile);
        if (move != null) {
            return move;
        }
        Operand place = tile.of(view.view(arrangement));
        Plan copy = Planner.find(CopyKey.of(Operand.dense(room, format, place.shape()), place, settings));
        boolean isNeedless =
                StagingBuffer.isNeedless(place, format) && place.segment().isNative();
        return keep(new Move(tile.extents(), startsOf(List.of(view), List.of(place), tile), copy, null, isNeedless));
    }

    private Move planLoad(Expression view, Tile tile, MemorySegment room) {
        Expression part = tile.of(view.view(arrangement));
        Operand held = Operand.dense(room, format, part.shape());
        Operand copied = part.copiedAs(held.dtype());
        Plan copy = copied == null ? null : Planner.find(CopyKey.of(copied, held, settings));
        FormulaPlan formula = copied == null ? FormulaPlan.find(part, held, settings) : null;
        return keep(new Move(tile.extents(), startsOf(view.leaves(), part.leaves(), tile), copy, formula, false));
    }

    private @Nullable Move known(Tile tile) {
        for (int k = 0; k < moves.size(); k++) {
            if (Arrays.equals(moves.get(k).extents(), tile.extents())) {
                return moves.get(k);
            }
        }
        return null;
    }

    private Move keep(Move move) {
        moves.add(move);
        return move;
    }
}
