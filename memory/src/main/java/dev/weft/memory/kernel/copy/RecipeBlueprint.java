package dev.weft.memory.kernel.copy;

import dev.weft.memory.execution.Blueprint;
import java.lang.foreign.Arena;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that changes the code of a copy's vector kernel. */
final class RecipeBlueprint implements Blueprint<Kernel> {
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
            cost = recipe.program(sides).cost();
        }
        return cost;
    }

    @Override
    public Kernel build() {
        return Assembler.assemble(recipe, sides, steps);
    }

    @Override
    public Rehearsal rehearse(Kernel kernel, Arena arena) {
        return new KernelRehearsal(kernel, recipe, sides, steps, arena);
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
