package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.vector.GeneratedRehearsal;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.machine.Caches;
import dev.weft.views.index.Loop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A copy's kernel on memory of its own. */
final class KernelRehearsal extends GeneratedRehearsal {
    private static final Grid EMPTY = new Grid(Loop.of(0, 0, 0), Loop.ONCE);

    /** The steps of a row that enters the counted loop. */
    private static final int LONG_ROW = 8;

    private final Kernel kernel;
    private final Recipe recipe;
    private final @Nullable ConstantSteps steps;
    private final Grid oneLongRow;
    private final Grid twoShortRows;
    private final Grid full;
    private final int instructions;
    private final int middle;
    private final MemorySegment source;
    private final MemorySegment target;

    /** The steps start in the middle of each segment, since some run backward. Rows and lines all lie in one place. */
    KernelRehearsal(Kernel kernel, Recipe recipe, Sides sides, @Nullable ConstantSteps steps, Arena arena) {
        this.kernel = kernel;
        this.recipe = recipe;
        this.steps = steps;
        this.oneLongRow = grid(1, LONG_ROW);
        this.twoShortRows = grid(2, 1);
        this.full = grid(2, ConstantSteps.FEWEST_STEPS);
        Program program = recipe.program(sides);
        this.instructions = 2 * ConstantSteps.FEWEST_STEPS * (program.cost() + LOOP_COST);
        Loop columns = full.columns();
        long step = Math.max(
                Math.abs(columns.source().step()), Math.abs(columns.target().step()));
        // Listed columns have no step, and lie within a byte of each other.
        long reach = program.farthestOffset() + columns.extent() * Math.max(step, 1) + Caches.CACHE_LINE;
        this.middle = (int) (Math.ceilDiv(reach, Caches.CACHE_LINE) * Caches.CACHE_LINE);
        this.source = SegmentKinds.allocate(sides.source(), 2 * middle, arena);
        this.target = SegmentKinds.allocate(sides.target(), 2 * middle, arena);
    }

    /** The last step of a row is a short one, where a step has several columns. */
    private Grid grid(long rowSteps, long columnSteps) {
        long count = Math.max(columnSteps * recipe.columns() - recipe.columns() / 2, recipe.columns());
        Loop columns = steps == null ? Loop.of(count, 0, 0) : Loop.of(count, steps.source(), steps.target());
        if (recipe.listsColumns() && columnSteps > 1) {
            columns = Loop.of(2, 0, 0).around(Loop.of(columnSteps / 2, 1, 1));
        }
        return new Grid(Loop.of(rowSteps * recipe.rows(), 0, 0), columns);
    }

    @Override
    protected void runFewSteps() {
        run(oneLongRow);
        run(twoShortRows);
    }

    @Override
    protected void runNoRows() {
        run(EMPTY);
    }

    @Override
    public int play(boolean brief) {
        run(brief ? twoShortRows : full);
        return instructions;
    }

    private void run(Grid grid) {
        kernel.run(source, middle, target, middle, grid);
    }
}
