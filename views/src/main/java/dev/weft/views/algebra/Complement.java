package dev.weft.views.algebra;

import dev.weft.views.algebra.Modes.WeightedDigit;
import java.util.ArrayList;
import java.util.List;

/** The places, in rising order, at which copies of a layout can start without meeting. */
final class Complement {
    private final Modes layout;
    /** The copies that fit between the modes of the layout, by rising stride. */
    private final List<Modes> gaps = new ArrayList<>();
    /** How far the layout and those copies reach. Further copies start at its multiples. */
    private long span = 1;

    private Complement(Modes layout, boolean holesAllowed) {
        this.layout = layout;
        for (WeightedDigit digit : layout.digitsByStride()) {
            long stride = digit.stride();
            if (stride == 0) {
                continue;
            }
            if (stride < span || (stride % span != 0 && !holesAllowed)) {
                throw refused("stride " + stride + (stride < span ? " is less than " : " is no multiple of ") + span
                        + ", the span of the finer modes");
            }
            gaps.add(Modes.of(stride / span, span));
            span = Math.multiplyExact(digit.extent(), stride);
        }
    }

    /** The places from which copies cover each offset below {@code extent} once. */
    static Modes covering(Modes layout, long extent) {
        if (extent < 0) {
            throw new IllegalArgumentException("extent " + extent + " is negative");
        }
        Complement complement = new Complement(layout, false);
        if (layout.size() == 0) {
            throw complement.refused("it is empty");
        }
        return complement.repeated(Math.ceilDiv(extent, complement.span));
    }

    /** At least {@code count} places. Padding that no copy fits into stays free. */
    static Modes places(Modes layout, long count) {
        Complement complement = new Complement(layout, true);
        return complement.repeated(Math.ceilDiv(count, complement.repeated(1).size()));
    }

    private Modes repeated(long times) {
        List<Modes> modes = new ArrayList<>(gaps);
        modes.add(Modes.of(times, span));
        return Coalescing.coalesce(modes.reversed());
    }

    private IllegalArgumentException refused(String cause) {
        return new IllegalArgumentException(Failures.text(layout) + " has no complement, as " + cause);
    }
}
