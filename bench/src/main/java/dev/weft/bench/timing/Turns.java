package dev.weft.bench.timing;

import dev.weft.memory.execution.WarmUp;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** Times rivals in turns, so that a change in the machine's speed falls on all alike. */
public final class Turns {
    public static final Duration TURN = Duration.ofMillis(25);

    /** About what C2 needs to compile a generated kernel. */
    private static final Duration WARM_UP = Duration.ofSeconds(1);

    private static final Duration LONGEST_SETTLING = Duration.ofSeconds(5);
    private static final Duration LONGEST_IDLING = Duration.ofSeconds(1);
    private static final int ROUNDS = 7;
    private static final int DUEL_ROUNDS = 15;
    private static final double MOST_SECONDS = 0.4;

    private Turns() {}

    /** Something that can be timed, here or in another process. */
    public interface Rival {
        /** Calls the work for about this long and at least once, and returns the median seconds of a call. */
        double turn(Duration length);
    }

    public static Rival of(Runnable call) {
        return length -> {
            DoubleStream.Builder seconds = DoubleStream.builder();
            long first = System.nanoTime();
            long end;
            do {
                long start = System.nanoTime();
                call.run();
                end = System.nanoTime();
                seconds.add(Math.max(end - start, 1) / 1e9);
            } while (end - first < length.toNanos());
            return median(seconds.build().toArray());
        };
    }

    /** Calls the work for a second, and then {@linkplain #settle until the compiler is done}. */
    public static void warmUp(Rival rival) {
        rival.turn(WARM_UP);
        settle(rival);
    }

    /** Calls the work until no kernel rehearses and the JIT is idle for two turns in a row, within reason. */
    public static void settle(Rival rival) {
        long deadline = System.nanoTime() + LONGEST_SETTLING.toNanos();
        for (int quiet = 0; quiet < 2 && System.nanoTime() < deadline; ) {
            rival.turn(TURN);
            quiet = !WarmUp.isIdle() || isCompiling() ? 0 : quiet + 1;
        }
    }

    /**
     * Uses the work without a pause, in which the compiler would catch up, and times it as each warm-up ends. The timing
     * lasts about a quarter of the warm-up, within three to seven turns, and counts towards the next one.
     *
     * @param warmUps seconds from now, in rising order
     * @param check runs after each timing
     * @return the median seconds of a call after each warm-up
     */
    public static List<Double> afterUse(Rival rival, List<Double> warmUps, Runnable check) {
        List<Double> medians = new ArrayList<>();
        long start = System.nanoTime();
        for (double warmUp : warmUps) {
            long nanos = (long) (warmUp * 1e9);
            for (long left; (left = nanos - (System.nanoTime() - start)) > 0; ) {
                rival.turn(Duration.ofNanos(Math.min(left, TURN.toNanos())));
            }
            double[] seconds = new double[Math.clamp(nanos / 4 / TURN.toNanos(), 3, ROUNDS)];
            for (int k = 0; k < seconds.length; k++) {
                seconds[k] = rival.turn(TURN);
            }
            check.run();
            medians.add(median(seconds));
        }
        return medians;
    }

    /** Waits until this JVM uses no CPU for a turn, within reason. Its compiler would take a core from a rival. */
    public static void awaitIdle() {
        long deadline = System.nanoTime() + LONGEST_IDLING.toNanos();
        Optional<Duration> used;
        do {
            used = cpuTime();
            LockSupport.parkNanos(TURN.toNanos());
        } while (!cpuTime().equals(used) && System.nanoTime() < deadline);
    }

    private static Optional<Duration> cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration();
    }

    /** Asks {@code jcmd Compiler.queue}, since the JVM's counters stand still during one long compilation. */
    private static boolean isCompiling() {
        try {
            ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            Object queue = ManagementFactory.getPlatformMBeanServer().invoke(commands, "compilerQueue", null, null);
            return queue.toString().contains("::");
        } catch (JMException e) {
            throw new IllegalStateException("this JVM does not show its compiler's queue", e);
        }
    }

    /** The median seconds of one call of each rival. A slow one sits out the later rounds. */
    public static double[] race(List<Rival> rivals) {
        List<List<Double>> turns =
                rivals.stream().<List<Double>>map(_ -> new ArrayList<>()).toList();
        for (int round = 0; round < ROUNDS; round++) {
            for (int k = 0; k < rivals.size(); k++) {
                List<Double> seconds = turns.get(k);
                if (round == 0 || seconds.size() * seconds.getLast() < MOST_SECONDS) {
                    seconds.add(rivals.get(k).turn(TURN));
                }
            }
        }
        return turns.stream()
                .mapToDouble(seconds ->
                        median(seconds.stream().mapToDouble(Double::doubleValue).toArray()))
                .toArray();
    }

    /**
     * The seconds of one call of each rival, in the round whose ratio is the median. The machine's speed can change between
     * rounds, and medians taken apart may then come from either side of that.
     */
    public static double[] duel(Rival first, Rival second) {
        return Stream.generate(() -> new double[] {first.turn(TURN), second.turn(TURN)})
                .limit(DUEL_ROUNDS)
                .sorted(Comparator.comparingDouble(seconds -> seconds[0] / seconds[1]))
                .toList()
                .get(DUEL_ROUNDS / 2);
    }

    public static double median(double... values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static double geometricMean(DoubleStream values) {
        return Math.exp(values.map(Math::log).average().orElse(Double.NaN));
    }
}
