package dev.weft.bench.tune;

import dev.weft.bench.timing.Jmh;
import dev.weft.bench.timing.WorkloadBenchmark;
import dev.weft.memory.machine.Knob;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Each trial in a fresh JVM, with one JMH iteration for each turn. The one under way at the deadline is killed. */
public final class JmhTrials implements Trials {
    private static final Duration TURN = Duration.ofMillis(50);
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 9;

    private final long deadline;

    public JmhTrials(Duration budget) {
        deadline = System.nanoTime() + budget.toNanos();
    }

    @Override
    public double[][] seconds(Probe probe, List<Map<Knob, Integer>> rivals) throws TimeoutException {
        Jmh.Schedule schedule = new Jmh.Schedule(1, WARM_UP_ROUNDS * rivals.size(), ROUNDS * rivals.size(), TURN);
        if (TURN.toNanos() * (schedule.warmUps() + schedule.measurements()) > deadline - System.nanoTime()) {
            throw new TimeoutException();
        }
        double[] turns = beforeDeadline(new FutureTask<>(() -> WorkloadBenchmark.measure(
                probe.workload(),
                probe.conditions(),
                rivals.stream().map(probe::applied).toList(),
                schedule)[0]));
        double[][] seconds = new double[rivals.size()][ROUNDS];
        for (int turn = 0; turn < turns.length; turn++) {
            seconds[turn % rivals.size()][turn / rivals.size()] = turns[turn];
        }
        return seconds;
    }

    private double[] beforeDeadline(FutureTask<double[]> trial) throws TimeoutException {
        Thread.ofPlatform().daemon().start(trial);
        try {
            return trial.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
            throw e;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the tuner was interrupted", e);
        }
    }
}
