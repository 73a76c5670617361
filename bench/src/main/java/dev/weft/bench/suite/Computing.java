package dev.weft.bench.suite;

import dev.weft.bench.race.NumpySums;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Operands;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;

/** Accessors, map and zip against loops written by hand, before and after others have run; and sums against NumPy. */
final class Computing {
    private Computing() {}

    static void run(Session session) throws IOException {
        try (NumpySums numpy = NumpySums.start(session.python());
                Arena arena = Arena.ofShared()) {
            Operands operands = new Operands(arena, session.conditions().heap());
            List<Duel> maps = MapDuels.all(operands, session.quick());
            List<Duel> accessors = AccessorDuels.all(operands);
            race(session, "map and zip", "", maps);
            MapDuels.runOthers(arena);
            race(session, "map and zip, after ten other lambdas", "-mixed", maps);
            race(session, "accessor", "", accessors);
            AccessorDuels.runOthers(arena);
            race(session, "accessor, after other types and layouts", "-mixed", AccessorDuels.late(operands));
            SumRace.run(session, numpy);
        }
    }

    private static void race(Session session, String title, String suffix, List<Duel> duels) {
        Table table = new Table(
                session.out(), duels.stream().map(Duel::id).toList(), List.of(title, "Weft", "by hand", "time taken"));
        double worst = 0;
        for (Duel duel : duels) {
            duel.check();
            Turns.Rival weft = Turns.of(duel.weft());
            Turns.Rival byHand = Turns.of(duel.byHand());
            Turns.warmUp(weft);
            Turns.warmUp(byHand);
            double[] seconds = Turns.duel(weft, byHand);
            worst = Math.max(worst, seconds[0] / seconds[1]);
            session.result(duel.id() + suffix, seconds[0]).addProperty("by_hand_seconds", seconds[1]);
            table.row(duel.id(), Table.time(seconds[0]), Table.time(seconds[1]), Table.ratio(seconds[0] / seconds[1]));
        }
        session.out().println("\nAt worst, Weft takes " + Table.ratio(worst) + " as long\n");
    }
}
