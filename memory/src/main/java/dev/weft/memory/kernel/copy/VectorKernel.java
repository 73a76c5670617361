package dev.weft.memory.kernel.copy;

import dev.weft.memory.execution.Specialisation;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;

/** The vector kernel of one recipe, shared by every plan that needs it. It may run once it {@linkplain #isReady is ready}. */
public final class VectorKernel implements Kernel {
    private final Specialisation<Kernel> specialisation;

    public VectorKernel(Recipe recipe, Sides sides, Loop columns) {
        ConstantSteps steps = recipe.listsColumns() ? null : ConstantSteps.of(columns, recipe.columns());
        this.specialisation = Specialisation.of(new RecipeBlueprint(recipe, sides, steps));
    }

    /** A rough count of the machine instructions in a step. */
    public int cost() {
        return ((RecipeBlueprint) specialisation.blueprint()).cost();
    }

    /** Whether it should move so many bytes now, and not its stand-in. */
    public boolean isReady(long byteSize, boolean eager) {
        return specialisation.choose(byteSize, eager) != null;
    }

    public Specialisation<?> specialisation() {
        return specialisation;
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid grid) {
        specialisation.chosen().run(source, from, target, to, grid);
    }

    @Override
    public String toString() {
        return specialisation.blueprint().toString();
    }
}
