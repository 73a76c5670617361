package dev.weft.bench.race;

import dev.weft.bench.race.Peers.Form;
import dev.weft.bench.race.Peers.Offer;
import dev.weft.bench.timing.Memcpy;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.Workload;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who runs against Weft on one workload.
 *
 * @param notes why each other peer does not
 */
record Lineup(Workload workload, Turns.Rival memcpy, List<Form> entrants, Map<String, String> notes) {

    static Lineup of(Workload workload, List<Offer> offers, Digest weft, Arena arena) {
        Map<String, String> notes = new TreeMap<>();
        List<Form> entrants = entrants(offers, peer -> weft.accepts(peer, workload), notes);
        return new Lineup(workload, Memcpy.rival(arena, workload.bytes()), entrants, notes);
    }

    /** memcpy, and then the entrants. */
    List<Turns.Rival> rivals() {
        return Stream.concat(Stream.of(memcpy), entrants.stream().map(Form::rival))
                .toList();
    }

    /** The result, from seconds that start with those of the {@link #rivals}. */
    Heat heat(@Nullable Double warmUp, double weft, double[] seconds) {
        Map<String, Double> peers = new LinkedHashMap<>();
        Map<String, String> forms = new LinkedHashMap<>();
        for (int k = 0; k < entrants.size(); k++) {
            peers.put(entrants.get(k).peer(), seconds[k + 1]);
            forms.put(entrants.get(k).peer(), entrants.get(k).name());
        }
        return new Heat(
                workload.id(), workload.family(), warmUp, workload.bytes(), weft, seconds[0], peers, forms, notes);
    }

    /** Each peer's fastest form among those whose result is right. */
    static List<Form> entrants(List<Offer> offers, Predicate<Digest> isRight, Map<String, String> notes) {
        offers.forEach(offer -> notes.putAll(offer.notes()));
        Map<String, List<Form>> byPeer = offers.stream()
                .flatMap(offer -> offer.forms().stream())
                .collect(Collectors.groupingBy(Form::peer, LinkedHashMap::new, Collectors.toList()));
        List<Form> entrants = new ArrayList<>();
        byPeer.forEach((peer, forms) -> {
            List<Form> right =
                    forms.stream().filter(form -> isRight.test(form.digest())).toList();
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
}
