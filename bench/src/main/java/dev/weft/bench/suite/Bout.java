package dev.weft.bench.suite;

import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Turns;
import java.util.List;

/**
 * Weft and one rival, to be timed in turns.
 *
 * @param check throws if a result is wrong
 */
record Bout(String id, Runnable check, Turns.Rival weft, Turns.Rival rival) {

    /** Prints a table of four columns, and stores each rival's time in the field of that name. */
    static void runAll(Session session, List<String> heads, String suffix, String field, List<Bout> bouts) {
        Table table = new Table(session.out(), bouts.stream().map(Bout::id).toList(), heads);
        double worst = 0;
        for (Bout bout : bouts) {
            bout.check.run();
            Turns.warmUp(bout.weft);
            Turns.warmUp(bout.rival);
            double[] seconds = Turns.duel(bout.weft, bout.rival);
            worst = Math.max(worst, seconds[0] / seconds[1]);
            session.result(bout.id + suffix, seconds[0]).addProperty(field, seconds[1]);
            table.row(bout.id, Table.time(seconds[0]), Table.time(seconds[1]), Table.ratio(seconds[0] / seconds[1]));
        }
        session.out().println("\nAt worst, Weft takes " + Table.ratio(worst) + " as long\n");
    }
}
