package dev.weft.bench.suite;

import dev.weft.bench.workload.Operands;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Layout;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Users' layouts and padded accessors against loops by hand, on a million elements. All the classes share one JVM. */
final class CustomLayouts {
    private static final int SIDE = 1024;

    private CustomLayouts() {}

    static void run(Session session) {
        try (Arena arena = Arena.ofShared()) {
            Operands operands = new Operands(arena, session.conditions().heap());
            List<Duel> plain = duels(operands, SampleLayouts.plain(SIDE), false);
            List<Duel> withRuns = duels(operands, SampleLayouts.withRuns(SIDE), true);
            // Every class has run before any is timed.
            plain.forEach(Duel::check);
            withRuns.forEach(Duel::check);
            int most = session.quick() ? 2 : Integer.MAX_VALUE;
            Computing.race(
                    session,
                    "beside toSource for each element",
                    "",
                    plain.stream().limit(most).toList());
            Computing.race(
                    session,
                    "runs, beside MemorySegment.copy",
                    "",
                    withRuns.stream().limit(most).toList());
            Computing.race(session, "accessor of a padded view", "", AccessorDuels.stencils(operands, SIDE));
        }
    }

    /** A read and a write of each layout. */
    static List<Duel> duels(Operands operands, List<Layout> layouts, boolean byRuns) {
        List<Duel> duels = new ArrayList<>();
        for (Layout layout : layouts) {
            String name = layout.getClass().getSimpleName().toLowerCase(Locale.ROOT);
            Tensor stored = operands.elements(DType.FLOAT32, layout.sourceShape());
            Tensor read = operands.zeros(DType.FLOAT32, layout.shape());
            duels.add(new Duel(
                    "read-" + name,
                    read,
                    () -> stored.view(layout).copyTo(read),
                    LayoutByHand.of(layout, stored.segment(), read.segment(), true, byRuns)));
            Tensor values = operands.elements(DType.FLOAT32, layout.shape());
            Tensor written = operands.zeros(DType.FLOAT32, layout.sourceShape());
            duels.add(new Duel(
                    "write-" + name,
                    written,
                    () -> values.copyTo(written.view(layout)),
                    LayoutByHand.of(layout, written.segment(), values.segment(), false, byRuns)));
        }
        return duels;
    }
}
