package dev.weft.spark;

import dev.weft.memory.checkpoint.BadTensorException;
import dev.weft.memory.checkpoint.Reshard;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/** Gives Spark one task for each file that is pending, and commits on the driver. */
final class SparkJob {
    private SparkJob() {}

    /** Runs a job that the planner has made on the driver. */
    static void run(JavaSparkContext spark, Reshard job, JobPlanner planner) throws IOException {
        List<Integer> ranks = job.begin();
        if (!ranks.isEmpty()) {
            Broadcast<SharedPlan> plan = spark.broadcast(new SharedPlan(planner, job.id()));
            List<String> refusals = spark.parallelize(ranks, ranks.size())
                    .flatMap(rank -> write(plan.value().job(), rank).iterator())
                    .collect();
            if (!refusals.isEmpty()) {
                job.discard();
                throw new IOException(refusals.getFirst());
            }
        }
        job.commit();
    }

    /**
     * Returns the reason if the data is refused. Spark would retry a task that throws, and would give the job up while
     * others still write drafts.
     */
    private static List<String> write(Reshard job, int rank) throws IOException {
        try {
            job.write(rank);
            return List.of();
        } catch (BadTensorException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    /** An executor holds one copy of a broadcast, so it reads the input's headers once and not for every task. */
    private static final class SharedPlan implements Serializable {
        private static final long serialVersionUID = 1;

        private final JobPlanner planner;
        private final String id;
        private transient @Nullable Reshard job;

        SharedPlan(JobPlanner planner, String id) {
            this.planner = planner;
            this.id = id;
        }

        synchronized Reshard job() throws IOException {
            if (job == null) {
                Reshard planned = planner.plan();
                if (!planned.id().equals(id)) {
                    throw new IOException("this executor sees another input than the driver did: the files have"
                            + " changed, or are not on storage that all machines share");
                }
                job = planned;
            }
            return job;
        }
    }
}
