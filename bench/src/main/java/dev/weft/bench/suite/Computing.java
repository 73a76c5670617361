package dev.weft.bench.suite;

import dev.weft.bench.race.NumpySums;
import dev.weft.bench.workload.Operands;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;

/** Accessors, map, zip and formulas against loops written by hand; and sums against NumPy. */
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
        runFormulas(session);
    }

    static void runFormulas(Session session) {
        try (Arena arena = Arena.ofShared()) {
            Operands operands = new Operands(arena, session.conditions().heap());
            race(session, "formula", "", FormulaDuels.all(operands));
            race(session, List.of("lambda", "native memory", "arrays", "time taken"), "", FormulaDuels.lambdas(arena));
        }
    }

    static void race(Session session, String title, String suffix, List<Duel> duels) {
        race(session, List.of(title, "Weft", "by hand", "time taken"), suffix, duels);
    }

    private static void race(Session session, List<String> heads, String suffix, List<Duel> duels) {
        Bout.runAll(
                session,
                heads,
                suffix,
                "by_hand_seconds",
                duels.stream().map(Duel::bout).toList());
    }
}
