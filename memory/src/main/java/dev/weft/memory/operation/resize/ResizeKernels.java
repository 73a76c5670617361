package dev.weft.memory.operation.resize;

import dev.weft.memory.DType;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.resize.NeighbourWeigher;
import dev.weft.memory.kernel.resize.PixelWeigher;
import dev.weft.memory.kernel.resize.ScalarPixelWeigher;
import dev.weft.memory.kernel.resize.ScalarWeigher;
import dev.weft.memory.kernel.resize.Taps;
import dev.weft.memory.kernel.resize.Weigher;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives one thread of a resize the best kernels that are ready. */
final class ResizeKernels {
    private final @Nullable Stubs stubs;
    private final Settings settings;
    private final Map<DType, Weigher> scalars = new EnumMap<>(DType.class);
    private final PixelWeigher scalarPixels = new ScalarPixelWeigher();

    ResizeKernels(@Nullable Stubs stubs, Settings settings) {
        this.stubs = stubs;
        this.settings = settings;
    }

    /** For rows of this length, and so many elements in all. */
    Weigher forRows(Operand source, Taps taps, int columns, long elements) {
        DType input = source.dtype();
        if (stubs != null && columns >= Weigher.SHORTEST_ROW) {
            return stubs.weigher(input);
        }
        Weigher vector = new Weigher.Key(
                        input, taps.isExact(), source.segment().getClass(), settings.bits(Knob.FORMULA_BITS))
                .choose(columns, elements * Float.BYTES, settings.isEager());
        if (vector == null && !scalars.containsKey(input)) {
            scalars.put(input, new ScalarWeigher(input));
        }
        return vector != null ? vector : Objects.requireNonNull(scalars.get(input));
    }

    PixelWeigher forPixels(long elements) {
        if (stubs != null) {
            return stubs.pixelWeigher();
        }
        PixelWeigher vector = settings.bits(Knob.FORMULA_BITS) == 0
                ? null
                : Specialisation.of(PixelWeigher.WITH_VECTORS).choose(elements * Float.BYTES, settings.isEager());
        return vector != null ? vector : scalarPixels;
    }

    /** Null unless the stubs can weigh pixels with these taps from their nearest neighbours alone. */
    @Nullable
    NeighbourWeigher forNeighbours(Taps down, Taps across) {
        boolean suits = down.isExact() && down.longest() <= 2 && across.longest() <= 2;
        return stubs != null && suits ? stubs.neighbourWeigher() : null;
    }
}
