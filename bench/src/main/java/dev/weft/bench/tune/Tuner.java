package dev.weft.bench.tune;

import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Knobs;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** Coordinate descent: one knob at a time, with the earlier winners in place. */
public final class Tuner {
    private final List<Probe> probes;
    private final Trials trials;
    private final PrintWriter out;
    private final Map<Knob, Integer> settings = new HashMap<>();

    /** The knobs of each user's workload under the present settings. */
    private final IdentityHashMap<Probe, Set<Knob>> surveyed = new IdentityHashMap<>();

    public Tuner(List<Probe> probes, Trials trials, PrintWriter out) {
        this.probes = probes;
        this.trials = trials;
        this.out = out;
    }

    /** Returns the settings to start from, with these knobs chosen anew as far as the time allows. */
    public Map<Knob, Integer> tune(List<Knob> knobs, Map<Knob, Integer> start) {
        settings.putAll(start);
        // A wrong result ends the work before anything is timed.
        probes.stream().filter(probe -> !probe.isBuiltIn()).forEach(this::survey);
        for (int k = 0; k < knobs.size(); k++) {
            print("[" + (k + 1) + "/" + knobs.size() + "] " + knobs.get(k) + " ");
            try {
                Map<Knob, Integer> before = Map.copyOf(settings);
                print(choose(knobs.get(k)));
                if (!settings.equals(before)) {
                    surveyed.clear();
                }
            } catch (TimeoutException _) {
                print(" out of time; not tuned: " + knobs.subList(k, knobs.size()));
                break;
            } finally {
                out.println();
            }
        }
        return Map.copyOf(settings);
    }

    private String choose(Knob knob) throws TimeoutException {
        Settings defaults = Knobs.settings(Map.of());
        boolean isWidth = knob.name().endsWith("_BITS");
        int standard = isWidth ? defaults.bits(knob) : defaults.get(knob);
        List<Probe> affected =
                probes.stream().filter(probe -> affects(knob, probe)).toList();
        if (affected.isEmpty() && !probes.stream().allMatch(Probe::isBuiltIn)) {
            return "affects none of the workloads";
        }
        List<Integer> candidates = knob.candidates().stream()
                .filter(value -> value != standard && (!isWidth || value <= defaults.vectorBits()))
                .toList();
        if (TileCandidates.KNOBS.contains(knob) && affected.stream().allMatch(Probe::isBuiltIn)) {
            candidates = new TileCandidates(knob, settings, affected).worthTrying(standard, candidates);
        }
        if (candidates.isEmpty() || affected.isEmpty()) {
            return "has nothing to try on this machine";
        }
        Map<Integer, Gain> gains = gains(knob, candidates, affected);
        gains.forEach((value, gain) -> print(" " + value + ": " + Table.ratio(gain.speedUp()) + ";"));
        Optional<Integer> best = gains.entrySet().stream()
                .filter(entry -> entry.getValue().beyondNoise())
                .max(Comparator.comparingDouble(entry -> entry.getValue().speedUp()))
                .map(Map.Entry::getKey);
        // The JIT compiler's luck lasts as long as a JVM does, so a winner must win again in fresh ones.
        if (best.isPresent()
                && gains(knob, List.of(best.get()), affected).values().stream().allMatch(Gain::beyondNoise)) {
            settings.put(knob, best.get());
            return " changes from " + standard + " to " + best.get();
        }
        settings.remove(knob);
        return " stays " + standard;
    }

    private boolean affects(Knob knob, Probe probe) {
        return probe.isBuiltIn()
                ? probe.knobs().contains(knob)
                        && probe.conditions().threads() <= Runtime.getRuntime().availableProcessors()
                : survey(probe).contains(knob);
    }

    private Set<Knob> survey(Probe probe) {
        return surveyed.computeIfAbsent(probe, _ -> KnobSurvey.knobsOf(probe, settings));
    }

    private Map<Integer, Gain> gains(Knob knob, List<Integer> candidates, List<Probe> affected)
            throws TimeoutException {
        List<Map<Knob, Integer>> rivals = new ArrayList<>(List.of(new HashMap<>(settings)));
        rivals.getFirst().remove(knob);
        for (int candidate : candidates) {
            rivals.add(new HashMap<>(settings));
            rivals.getLast().put(knob, candidate);
        }
        List<double[][]> results = new ArrayList<>();
        for (Probe probe : affected) {
            print(".");
            results.add(trials.seconds(probe, rivals));
        }
        Map<Integer, Gain> gains = new LinkedHashMap<>();
        for (int k = 0; k < candidates.size(); k++) {
            int rival = k + 1;
            gains.put(
                    candidates.get(k),
                    Gain.of(results.stream()
                            .map(seconds -> speedUps(seconds[0], seconds[rival]))
                            .toList()));
        }
        return gains;
    }

    private static double[] speedUps(double[] standard, double[] candidate) {
        return IntStream.range(0, standard.length)
                .mapToDouble(round -> standard[round] / candidate[round])
                .toArray();
    }

    private void print(String progress) {
        out.print(progress);
        out.flush();
    }
}
