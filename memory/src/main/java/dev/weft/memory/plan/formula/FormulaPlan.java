package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.formula.Frame;
import dev.weft.memory.machine.BoundedCache;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.Outline;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable program that computes an expression into a target. It holds no buffer. */
public final class FormulaPlan {
    /** Pieces take turns after so many positions, so that an edge is written while the rows beside it are in cache. */
    private static final long TURN_SIZE = 1 << 17;

    private static final int MOST_TURNS = 1 << 16;
    private static final int MOST_EXPLAINED = 6;

    /** A plan of more actions than this is made anew each time, since it would hold much memory. */
    private static final int MOST_REMEMBERED_ACTIONS = 1024;

    private static final BoundedCache<FormulaKey, Optional<FormulaPlan>> RECENT = new BoundedCache<>(128);

    private final FormulaKey key;
    private final List<FormulaPiece> pieces = new ArrayList<>();
    private final long[] fills;
    private final long roomBytes;
    private final int turns;

    private FormulaPlan(FormulaKey key, int numbers, List<Region> regions) {
        this.key = key;
        Kernels kernels = Kernels.of(key);
        Pruning pruning = new Pruning(key, numbers);
        for (Region region : regions) {
            RegionPlanner.addPieces(kernels, pruning.nodesIn(region), region, pieces);
        }
        this.fills = pruning.fills();
        long staged = 0;
        for (FormulaPiece piece : pieces) {
            staged = Math.max(staged, piece.stagedBytes());
        }
        this.roomBytes = Frame.KERNEL_BYTES + staged;
        long size = key.operands().getLast().map().shape().size();
        this.turns = regions.size() == 1 ? 1 : Math.clamp(size / TURN_SIZE, 1, MOST_TURNS);
    }

    /** For a real target of the source's shape. Null if it may repeat elements, or an operand is no few strided boxes in memory. */
    public static @Nullable FormulaPlan find(Expression source, Operand target, Settings settings) {
        if (source.resizes()) {
            return null;
        }
        FormulaKey key = FormulaKey.of(source, target, settings);
        boolean light = key.isLight();
        Optional<FormulaPlan> known = light ? RECENT.get(key) : null;
        if (known != null) {
            return known.orElse(null);
        }
        List<Operand> operands = new ArrayList<>(source.leaves());
        operands.add(target);
        List<Region> regions = source.size() == 0 ? List.of() : target.isOneToOne() ? Cover.of(operands) : null;
        FormulaPlan plan = regions == null ? null : new FormulaPlan(key, source.numbers().length, regions);
        if (light && (plan == null || plan.actions() <= MOST_REMEMBERED_ACTIONS)) {
            RECENT.keep(key, Optional.ofNullable(plan));
        }
        return plan;
    }

    private int actions() {
        int actions = 0;
        for (FormulaPiece piece : pieces) {
            actions += piece.actions().size();
        }
        return actions;
    }

    /** Whether it serves its own source with this target, which does not overlap that. */
    public boolean fits(Operand target, Settings settings) {
        return key.settings().equals(settings) && key.operands().getLast().matches(target);
    }

    /** Whether it serves these operands too. */
    public boolean fits(Expression source, Operand target) {
        return !source.resizes() && key.matches(source, target);
    }

    /**
     * Runs one of so many parts, which may run side by side.
     *
     * @param shifts for each leaf and then the target, the bytes by which to move it, or null for none
     */
    public void run(Expression source, Operand target, long @Nullable [] shifts, int part, int parts) {
        try (Scratch scratch = Scratch.borrow();
                Arena larger = roomBytes > Scratch.BYTE_SIZE ? Arena.ofConfined() : null;
                Walk walk = Walk.in(scratch)) {
            MemorySegment room = larger == null ? scratch.segment() : larger.allocate(roomBytes, Caches.CACHE_LINE);
            walk.start(source, target, shifts, fills, room);
            int each = Math.ceilDiv(turns, parts);
            for (int turn = part * each; turn < (part + 1) * each; turn++) {
                for (int k = 0; k < pieces.size(); k++) {
                    pieces.get(k).run(walk, turn, parts * each);
                }
            }
        }
    }

    /** The vector kernels that it runs once they are ready. */
    public List<Specialisation<?>> kernels() {
        List<Specialisation<?>> kernels = new ArrayList<>();
        pieces.forEach(piece -> piece.actions().forEach(action -> action.addKernels(kernels)));
        return kernels;
    }

    public void explain(Outline out) {
        if (pieces.isEmpty()) {
            out.add("nothing to write");
        }
        pieces.stream().limit(MOST_EXPLAINED).forEach(piece -> piece.explain(out));
        if (pieces.size() > MOST_EXPLAINED) {
            out.add("and " + (pieces.size() - MOST_EXPLAINED) + " more pieces");
        }
    }
}
