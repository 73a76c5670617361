package dev.weft.memory.kernel.copy;

import static dev.weft.memory.machine.Vectors.NARROWEST;

import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A shuffle whose vectors are cast on their way out, such as from interleaved bytes to planes of floats. */
public record FusedRecipe(Shuffling shuffle, CastRecipe cast) implements Recipe {
    /** With the widest cast, up to {@code widest} bits, whose input fits in a shuffled vector. Null if there is none. */
    public static @Nullable FusedRecipe of(Shuffling shuffle, Format from, Format to, int widest) {
        for (int bits = widest; bits >= NARROWEST; bits /= 2) {
            CastRecipe cast = new CastRecipe(bits, from, to, 1);
            if (cast.exists() && cast.inputs() == 1 && cast.input().bits() <= shuffle.bits()) {
                return new FusedRecipe(shuffle, cast);
            }
        }
        return null;
    }

    @Override
    public boolean listsColumns() {
        return shuffle.listsColumns();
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
                cast.convertAndStore(step, List.of(step.lowest(part, input)), line, written);
            }
        });
    }

    @Override
    public String toString() {
        return shuffle + ", with a " + cast;
    }
}
