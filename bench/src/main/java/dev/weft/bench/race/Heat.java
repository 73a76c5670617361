package dev.weft.bench.race;

import com.google.gson.Gson;
import dev.weft.bench.race.Peers.Form;
import dev.weft.bench.race.Peers.Offer;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Memcpy;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Workload;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/**
 * The race on one workload. Times are the median seconds of one call.
 *
 * @param bytes how many a call writes
 * @param seconds Weft's time
 * @param peers the time of each peer that ran
 * @param forms the form in which it ran
 * @param notes why each other peer did not
 */
public record Heat(
        String id,
        long bytes,
        double seconds,
        double memcpy,
        Map<String, Double> peers,
        Map<String, String> forms,
        Map<String, String> notes) {

    public static Heat run(Workload workload, Conditions conditions, List<Peers> field) {
        // Nothing is timed yet, so both sides may get ready at once.
        CompletableFuture<List<Offer>> offers = CompletableFuture.supplyAsync(
                () -> field.stream().map(peers -> peers.prepare(workload)).toList(),
                task -> Thread.ofPlatform().daemon().start(task));
        try (Arena arena = Arena.ofShared()) {
            Job job = conditions.prepare(workload, arena);
            long crc32 = field.isEmpty() ? 0 : Job.crc32(job.result());
            long bytes = workload.bytes();
            Turns.Rival weft = Turns.of(job.call());
            List<Turns.Rival> rivals = new ArrayList<>(List.of(weft, Memcpy.rival(arena, bytes)));
            Turns.warmUp(weft);

            Map<String, String> notes = new TreeMap<>();
            List<Form> entrants = entrants(offers.join(), crc32, notes);
            entrants.forEach(form -> rivals.add(form.rival()));
            Turns.settle(weft);
            double[] seconds = Turns.race(rivals);
            Heat heat = new Heat(
                    workload.id(), bytes, seconds[0], seconds[1], new LinkedHashMap<>(), new LinkedHashMap<>(), notes);
            for (int k = 0; k < entrants.size(); k++) {
                heat.peers.put(entrants.get(k).peer(), seconds[k + 2]);
                heat.forms.put(entrants.get(k).peer(), entrants.get(k).name());
            }
            return heat;
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Each peer's fastest form among those whose result has the same bytes as Weft's. */
    static List<Form> entrants(List<Offer> offers, long crc32, Map<String, String> notes) {
        offers.forEach(offer -> notes.putAll(offer.notes()));
        Map<String, List<Form>> byPeer = offers.stream()
                .flatMap(offer -> offer.forms().stream())
                .collect(Collectors.groupingBy(Form::peer, LinkedHashMap::new, Collectors.toList()));
        List<Form> entrants = new ArrayList<>();
        byPeer.forEach((peer, forms) -> {
            List<Form> right =
                    forms.stream().filter(form -> form.crc32() == crc32).toList();
            if (right.isEmpty()) {
                notes.put(peer, "its result differs from Weft's");
            } else {
                notes.remove(peer);
                entrants.add(right.size() == 1 ? right.getFirst() : fastest(right));
            }
        });
        return entrants;
    }

    private static Form fastest(List<Form> forms) {
        List<Double> seconds =
                forms.stream().map(form -> form.rival().turn(Turns.TURN)).toList();
        return forms.get(seconds.indexOf(Collections.min(seconds)));
    }

    /** How many times faster Weft is than the best peer, if any ran. */
    public OptionalDouble lead() {
        return peers.values().stream().mapToDouble(peer -> peer / seconds).min();
    }

    public String toJson() {
        return new Gson().toJson(this);
    }
}
