package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.copy.ShuffleRecipe.Pick;
import dev.weft.memory.kernel.copy.ShuffleRecipe.Place;
import dev.weft.views.index.Loop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Writes a shuffle as the {@code struct pattern} of {@code shuffle.c}. */
final class Shuffler {
    private static final int HALF = 16;
    private static final int MOST = 7;

    /** Past this, the library has only the steps that interleave: as many outputs as inputs. */
    private static final int FEW = 4;

    private static final int OFFSETS = 3 * Long.BYTES;
    private static final int PICKS = OFFSETS + MOST * Long.BYTES;
    /** The index for which a byte shuffle gives 0. */
    private static final byte NONE = (byte) 0x80;

    private Shuffler() {}

    /** Null unless the recipe writes one line, in a few vectors of 16 bytes, and the grid holds two of its steps. */
    static @Nullable GridKernel of(Function function, ShuffleRecipe recipe, Grid grid, boolean streams) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        if (recipe.bits() != HALF * Byte.SIZE || recipe.cell().size() > 1 || columns.extent() < 2L * recipe.columns()) {

            return null;
        }
        List<Pick> picks = recipe.picks(0);
        int laneBytes = recipe.laneBytes();
        int outputs = picks.size() * laneBytes / HALF;
        List<Place> inputs = picks.stream().map(Pick::vector).distinct().toList();
        if (inputs.size() > MOST
                || (Math.max(inputs.size(), outputs) > FEW && inputs.size() != outputs)
                || (long) outputs * HALF != recipe.columns() * columns.target().step()) {
            return null;
        }
        MemorySegment pattern =
                Arena.ofAuto().allocate(PICKS + MOST * MOST * HALF, Long.BYTES).fill(NONE);
        MemorySegment.copy(new long[] {inputs.size(), outputs, recipe.columns()}, 0, pattern, JAVA_LONG, 0, 3);
        LongSummaryStatistics offsets = new LongSummaryStatistics();
        for (int in = 0; in < inputs.size(); in++) {
            long offset =
                    inputs.get(in).line() * grid.sourceLine() + inputs.get(in).offset();
            pattern.set(JAVA_LONG, OFFSETS + (long) in * Long.BYTES, offset);
            offsets.accept(offset);
        }
        for (int at = 0; at < outputs * HALF; at++) {
            Pick pick = picks.get(at / laneBytes);
            long vector = (long) (at / HALF) * MOST + inputs.indexOf(pick.vector());
            pattern.set(
                    JAVA_BYTE, PICKS + vector * HALF + at % HALF, (byte) (pick.lane() * laneBytes + at % laneBytes));
        }
        long starts = columns.extent() - recipe.columns() + 1;
        ByteRange read = new ByteRange(offsets.getMin(), offsets.getMax() + HALF)
                .repeated(starts, columns.source().step())
                .repeated(rows.extent(), rows.source().step());
        ByteRange written = new ByteRange(0, (long) outputs * HALF)
                .repeated(starts, columns.target().step())
                .repeated(rows.extent(), rows.target().step());
        String name = (streams ? "native streaming " : "native ") + recipe.pattern();
        return new GridKernel(name, function, pattern, grid, streams ? 1 : 0, read, written);
    }
}
