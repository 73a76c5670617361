package dev.weft.views.index;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The stages of a map that has many, outermost first. A loop that adds a step and reads on each turn would walk ever
 * more of them, so the next step starts from fewer: they are {@linkplain AxisFolder folded}, or else written out as a
 * table once walking them has cost as much as that does.
 *
 * <p>The fields are racy but safe. They decide only which of several equal lists the next step starts from.
 */
final class DeepStages extends AbstractList<Stage> implements RandomAccess {
    /** Everyday views have fewer stages than this, and keep the plans that their steps give them. */
    static final int DEEP = 16;

    /** A table this short is made in about the time of a plan, so it need not be earned. */
    private static final int FREE_TABLE = 256;

    /** 8 MiB of heap, which a view may hold unasked. */
    private static final int LONGEST_TABLE = 1 << 20;

    /** The most stages that a table leaves: itself, and one for its fills. */
    private static final int TABLE_STAGES = 2;

    private final List<Stage> stages;
    /** Folding is tried again at twice the depth that it last left, so attempts that fail take linear time in all. */
    private final int foldAt;
    /** The positions that were followed through these stages, and through those that they grew from. */
    private long followed;

    private @Nullable DeepStages shortened;

    private DeepStages(List<Stage> stages, int foldAt, long followed) {
        this.stages = List.copyOf(stages);
        this.foldAt = foldAt;
        this.followed = followed;
    }

    /** The stages that some steps have made of {@code before}. */
    static DeepStages of(List<Stage> stages, List<Stage> before) {
        return before instanceof DeepStages deep
                ? new DeepStages(stages, deep.foldAt, deep.followed)
                : new DeepStages(stages, DEEP, 0);
    }

    /** Notes that so many positions are sent through some stages. */
    static void charge(List<Stage> stages, long positions) {
        if (stages instanceof DeepStages deep && deep.followed < LONGEST_TABLE) {
            deep.followed += positions;
        }
    }

    /** Equal stages for a view of this size, which reach no further than {@code span}. */
    DeepStages shortened(long size, long span) {
        DeepStages known = shortened;
        if (known != null) {
            return known;
        }
        boolean earned = size <= Math.clamp(followed, FREE_TABLE, LONGEST_TABLE);
        if (!earned && stages.size() < foldAt) {
            return this;
        }
        try {
            known = folded();
            known = earned && known.size() >= DEEP / 2 ? known.tabulated((int) size, span) : known;
        } catch (ArithmeticException _) {
            // The shorter form needs a shape past the limit of a long.
            known = new DeepStages(stages, 2 * stages.size(), 0);
        }
        shortened = known;
        return known;
    }

    private DeepStages folded() {
        List<Stage> fewer = Simplifier.joined(AxisFolder.fold(stages.reversed()));
        return new DeepStages(fewer.reversed(), 2 * fewer.size(), followed);
    }

    /** A user's layout may answer otherwise next time, so only what lies outside it is written out. */
    private DeepStages tabulated(int size, long span) {
        int count = 0;
        while (count < stages.size() && !(stages.get(count) instanceof Opaque)) {
            count++;
        }
        if (count <= TABLE_STAGES) {
            return new DeepStages(stages, foldAt, 0);
        }
        long extent = count < stages.size() && stages.get(count) instanceof Opaque opaque
                ? opaque.layout().shape().size()
                : span;
        List<Stage> fewer = new ArrayList<>(stages.subList(count, stages.size()).reversed());
        for (AxisMap map : Tabulation.of(stages.subList(0, count), size, extent)) {
            fewer.add(new Remapped(1, map, extent, 1));
            extent = map.extent();
        }
        return new DeepStages(fewer.reversed(), 2 * fewer.size(), 0);
    }

    @Override
    public Stage get(int index) {
        return stages.get(index);
    }

    @Override
    public int size() {
        return stages.size();
    }
}
