package dev.weft.bench.suite;

import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Memcpy;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.timing.WorkloadBenchmark;
import dev.weft.bench.workload.Workload;
import java.util.stream.DoubleStream;

/** Each workload under JMH in a JVM of its own, beside a memcpy of the bytes that it writes. */
final class Throughput {
    private Throughput() {}

    static void run(Session session) {
        Table table = session.workloadTable("workload", "Weft", "memcpy", "GB/s", "of memcpy");
        DoubleStream.Builder ratios = DoubleStream.builder();
        for (Workload workload : session.workloads()) {
            double seconds = WorkloadBenchmark.seconds(workload, session.conditions(), session.schedule());
            long bytes = workload.bytes();
            double memcpy = Memcpy.seconds(bytes);
            session.result(workload.id(), seconds);
            ratios.add(memcpy / seconds);
            table.row(
                    workload.id(),
                    Table.time(seconds),
                    Table.time(memcpy),
                    Table.decimal(bytes / seconds / 1e9, 1),
                    Table.ratio(memcpy / seconds));
        }
        session.out()
                .println("\nGeometric mean: " + Table.ratio(Turns.geometricMean(ratios.build())) + " memcpy's speed");
    }
}
