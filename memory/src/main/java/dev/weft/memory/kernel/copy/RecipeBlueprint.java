package dev.weft.memory.kernel.copy;

import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.machine.Caches;
import dev.weft.views.index.Loop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that changes the code of a copy's vector kernel. */
final class RecipeBlueprint implements Blueprint<Kernel> {
    /** The rows of a full play. */
    private static final int ROW_STEPS = 2;

    /** The instructions of the loops, for each step. */
    private static final int LOOP_COST = 4;

    private final Recipe recipe;
    private final Sides sides;
    private final @Nullable ConstantSteps steps;
    /** Worked out on first use. Racy but safe. */
    private int cost;

    RecipeBlueprint(Recipe recipe, Sides sides, @Nullable ConstantSteps steps) {
        this.recipe = recipe;
        this.sides = sides;
        this.steps = steps;
    }

    int cost() {
        if (cost == 0) {
            cost = new Program(recipe, sides).cost();
        }
        return cost;
    }

    @Override
    public Kernel build() {
        return Assembler.assemble(recipe, sides, steps);
    }

    /** The steps start in the middle of each segment, since some run backward. Rows and lines all lie in one place. */
    @Override
    public Rehearsal rehearse(Kernel kernel, Arena arena) {
        Grid single = grid(1, 1);
        Grid full = grid(ROW_STEPS, ConstantSteps.FEWEST_STEPS);
        Loop columns = full.columns();
        long step = Math.max(
                Math.abs(columns.source().step()), Math.abs(columns.target().step()));
        long reach = new Program(recipe, sides).farthestOffset() + columns.extent() * step + Caches.CACHE_LINE;
        int middle = (int) (Math.ceilDiv(reach, Caches.CACHE_LINE) * Caches.CACHE_LINE);
        MemorySegment source = SegmentKinds.allocate(sides.source(), 2 * middle, arena);
        MemorySegment target = SegmentKinds.allocate(sides.target(), 2 * middle, arena);
        int instructions = ROW_STEPS * ConstantSteps.FEWEST_STEPS * (cost() + LOOP_COST);
        return brief -> {
            kernel.run(source, middle, target, middle, brief ? single : full);
            return instructions;
        };
    }

    /** The last step of a row is a short one, where a step has several columns. */
    private Grid grid(long rowSteps, long columnSteps) {
        long count = Math.max(columnSteps * recipe.columns() - 1, recipe.columns());
        Loop columns = steps == null ? Loop.of(count, 0, 0) : Loop.of(count, steps.source(), steps.target());
        if (recipe.listsColumns() && columnSteps > 1) {
            columns = Loop.of(2, 0, 0).around(Loop.of(columnSteps / 2, 1, 1));
        }
        return new Grid(Loop.of(rowSteps * recipe.rows(), 0, 0), columns);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RecipeBlueprint that
                && recipe.equals(that.recipe)
                && sides.equals(that.sides)
                && Objects.equals(steps, that.steps);
    }

    @Override
    public int hashCode() {
        return Objects.hash(recipe, sides, steps);
    }

    @Override
    public String toString() {
        return recipe.toString();
    }
}
