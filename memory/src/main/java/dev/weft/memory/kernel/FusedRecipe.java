package dev.weft.memory.kernel;

import dev.weft.memory.kernel.Instruction.Value;

/** A shuffle whose vectors are cast on their way out, such as from interleaved bytes to planes of floats. */
public record FusedRecipe(ShuffleRecipe shuffle, CastRecipe cast) implements Recipe {
    /** Whether each shuffled vector holds one or more whole inputs of the cast. */
    public boolean exists() {
        return cast.exists() && cast.input().bits() <= shuffle.bits();
    }

    @Override
    public int columns() {
        return shuffle.columns();
    }

    @Override
    public void write(Program step) {
        Species input = cast.input();
        shuffle.write(step, (vector, line, offset) -> {
            int laneBytes = vector.species().lane().bytes;
            for (int start = 0; start < vector.species().byteSize(); start += input.byteSize()) {
                int skipped = start / laneBytes;
                Value part = step.permute(vector, lane -> lane ^ skipped);
                long written =
                        (offset + start) / cast.from().width() * cast.to().width();
                step.store(cast.convert(step, step.lowest(part, input)), line, written);
            }
        });
    }

    @Override
    public String toString() {
        return shuffle + ", with a " + cast;
    }
}
