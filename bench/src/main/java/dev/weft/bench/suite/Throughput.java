package dev.weft.bench.suite;

import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Memcpy;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.timing.WorkloadBenchmark;
import dev.weft.bench.workload.Workload;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Each workload under JMH in JVMs of its own, beside a memcpy of the bytes that it writes. */
final class Throughput {
    private Throughput() {}

    static void run(Session session) {
        Table table = session.workloadTable("workload", "Weft", "spread", "memcpy", "GB/s", "of memcpy");
        DoubleStream.Builder ratios = DoubleStream.builder();
        for (Workload workload : session.workloads()) {
            double[] forks = WorkloadBenchmark.seconds(workload, session.conditions(), session.schedule());
            double seconds = Turns.median(forks);
            long bytes = workload.bytes();
            double memcpy = Memcpy.seconds(bytes);
            session.result(workload.id(), seconds).add("forks", Medians.list(forks));
            ratios.add(memcpy / seconds);
            table.row(
                    workload.id(),
                    Table.time(seconds),
                    spread(forks),
                    Table.time(memcpy),
                    Table.decimal(bytes / seconds / 1e9, 1),
                    Table.ratio(memcpy / seconds));
        }
        session.out()
                .println("\nGeometric mean: " + Table.ratio(Turns.geometricMean(ratios.build())) + " memcpy's speed");
    }

    /** The slowest fork's time over the fastest's. */
    private static String spread(double[] forks) {
        var seconds = Arrays.stream(forks).summaryStatistics();
        return forks.length == 1 ? "-" : Table.ratio(seconds.getMax() / seconds.getMin());
    }
}
