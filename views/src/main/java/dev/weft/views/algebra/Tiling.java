package dev.weft.views.algebra;

import dev.weft.views.Chain;
import dev.weft.views.Layout;
import dev.weft.views.algebra.TilerOperation.Factors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** Takes an operation through the modes of a tiler, and groups the modes that come of it. */
enum Tiling {
    /** Each mode stays in its place: {@code ((tile, rest), (tile, rest))}. */
    LOGICAL,
    /** The first halves in one mode, and the second in another: {@code ((tile, tile), (rest, rest))}. */
    ZIPPED,
    /** Zipped, with the second mode unpacked: {@code ((tile, tile), rest, rest)}. */
    TILED;

    Modes apply(String name, TilerOperation operation, Modes layout, Tiler tiler) {
        return Failures.guard(name, tiler, layout, () -> {
            try {
                return group(walk(layout, tiler, operation::closedForm, UnaryOperator.identity()), tiler);
            } catch (Composition.Unmet e) {
                throw NoClosedFormException.of(e.condition, chain(operation, layout, tiler));
            }
        });
    }

    private Chain chain(TilerOperation operation, Modes layout, Tiler tiler) {
        PaddedFactors axes = new PaddedFactors();
        Modes outer = walk(
                layout,
                tiler,
                (mode, tile) -> axes.prepend(operation.factors(mode, tile)),
                mode -> axes.prepend(new Factors(mode, Modes.dense(mode.extents()))));
        return Chain.of(axes.flattened(), group(outer, tiler));
    }

    /** Replaces each mode that the tiler tells apart, from the last to the first. */
    private static Modes walk(Modes layout, Tiler tiler, BinaryOperator<Modes> tiled, UnaryOperator<Modes> untiled) {
        return switch (tiler) {
            case NoTiler _ -> untiled.apply(layout);
            case NestedLayout tile -> tiled.apply(layout, Modes.of(tile));
            case ByMode tilers -> {
                layout.checkHasModes(tilers.tilers().size(), tilers);
                List<Modes> modes = new ArrayList<>();
                for (int k = layout.rank() - 1; k >= 0; k--) {
                    modes.add(walk(layout.mode(k), tilers.get(k), tiled, untiled));
                }
                yield Modes.join(modes.reversed());
            }
        };
    }

    private Modes group(Modes logical, Tiler tiler) {
        return switch (this) {
            case LOGICAL -> logical;
            case ZIPPED -> zip(logical, tiler);
            case TILED -> {
                Modes zipped = zip(logical, tiler);
                List<NestedLayout> modes = new ArrayList<>(zipped.mode(1).modes());
                modes.addFirst(zipped.mode(0));
                yield Modes.join(modes);
            }
        };
    }

    private static Modes zip(Modes logical, Tiler tiler) {
        return switch (tiler) {
            case NoTiler _ -> Modes.join(Modes.of(1, 0), logical);
            case NestedLayout _ -> logical;
            case ByMode tilers -> {
                List<NestedLayout> firsts = new ArrayList<>();
                List<NestedLayout> seconds = new ArrayList<>(logical.modes());
                for (int k = 0; k < tilers.tilers().size(); k++) {
                    Modes pair = zip(logical.mode(k), tilers.get(k));
                    firsts.add(pair.mode(0));
                    seconds.set(k, pair.mode(1));
                }
                yield Modes.join(Modes.join(firsts), Modes.join(seconds));
            }
        };
    }

    /** The inner factors as the axes of one view, each padded as far as its outer factor reaches. */
    private static final class PaddedFactors {
        private final List<Modes> inners = new ArrayList<>();
        private final List<long[]> widths = new ArrayList<>();
        private long size = 1;

        /** Returns the outer factor over the row-major indices of the view. */
        Modes prepend(Factors factors) {
            long extent = Math.max(factors.inner().size(), factors.outer().cosize());
            inners.addFirst(factors.inner());
            widths.addFirst(new long[] {0, extent - factors.inner().size()});
            Modes outer = factors.outer().scaled(size);
            size = Math.multiplyExact(size, extent);
            return outer;
        }

        Layout flattened() {
            Layout view = Modes.join(inners);
            if (widths.stream().anyMatch(width -> width[1] > 0)) {
                view = view.pad(widths.toArray(long[][]::new), 0);
            }
            return inners.size() == 1 ? view : view.reshape(size);
        }
    }
}
