package dev.weft.bench.suite;

import dev.weft.bench.race.Heat;
import dev.weft.bench.race.LocalRacer;
import dev.weft.bench.race.Peers;
import dev.weft.bench.race.Racer;
import dev.weft.bench.race.WeftPeer;
import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Workload;
import java.lang.foreign.Arena;
import java.util.List;

/** Whether workloads spoil each other's compiled code: a JVM that has run them all races a fresh one on each. */
final class MixedJvm {
    private MixedJvm() {}

    static void run(Session session) {
        session.out().println("Running every workload on Java arrays and on native memory first.\n");
        Table table = session.workloadTable("workload", "mixed JVM", WeftPeer.NAME, "time taken");
        for (Workload workload : session.workloads()) {
            for (boolean heap : List.of(true, false)) {
                try (Arena arena = Arena.ofShared()) {
                    Conditions conditions = new Conditions(session.conditions().threads(), heap);
                    Turns.warmUp(Turns.of(conditions.prepare(workload, arena).call()));
                }
            }
        }
        double worst = 0;
        for (Workload workload : session.workloads()) {
            try (Racer mixed = new LocalRacer(session.conditions());
                    Peers fresh = new WeftPeer(session.conditions())) {
                Heat heat = Heat.run(workload, mixed, List.of(fresh));
                double own = heat.seconds()
                        * heat.lead().orElseThrow(() -> new IllegalStateException(heat.id() + ": " + heat.notes()));
                worst = Math.max(worst, heat.seconds() / own);
                session.result(heat.id(), heat.seconds()).addProperty("own_jvm_seconds", own);
                table.row(heat.id(), Table.time(heat.seconds()), Table.time(own), Table.ratio(heat.seconds() / own));
            }
        }
        session.out().println("\nAt worst, the mixed JVM takes " + Table.ratio(worst) + " as long");
    }
}
