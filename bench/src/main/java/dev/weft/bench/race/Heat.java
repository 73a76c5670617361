package dev.weft.bench.race;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import dev.weft.bench.race.Peers.Offer;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Workload;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The race on one workload. Times are the median seconds of one call.
 *
 * @param warmUp the seconds of use after which Weft was timed, or null if it was used until the compiler was done
 * @param bytes how many a call writes
 * @param seconds Weft's time
 * @param peers the time of each peer that ran
 * @param forms the form in which it ran
 * @param notes why each other peer did not
 */
public record Heat(
        String id,
        String family,
        @SerializedName("warm_up") @Nullable Double warmUp,
        long bytes,
        double seconds,
        double memcpy,
        Map<String, Double> peers,
        Map<String, String> forms,
        Map<String, String> notes) {

    /** Weft warms up until the compiler is done, and then takes turns with the peers. */
    public static Heat run(Workload workload, Racer racer, List<Peers> field) {
        // Nothing is timed yet, so both sides may get ready at once.
        CompletableFuture<List<Offer>> offers = CompletableFuture.supplyAsync(
                () -> offers(workload, field),
                task -> Thread.ofPlatform().daemon().start(task));
        try (Arena arena = Arena.ofConfined()) {
            Racer.Start weft = racer.start(workload, List.of());
            Lineup lineup = Lineup.of(workload, offers.join(), weft.digest(), arena);
            Turns.settle(weft.rival());
            List<Turns.Rival> rivals = new ArrayList<>(lineup.rivals());
            rivals.add(weft.rival());
            double[] seconds = Turns.race(rivals);
            return lineup.heat(null, seconds[seconds.length - 1], seconds);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /**
     * A heat for each fixed warm-up, all with the same times of the peers. Weft runs alone, since a peer at work would
     * take a core from its compiler, and a pause for a peer's turn would give the compiler time.
     */
    public static List<Heat> run(Workload workload, Racer racer, List<Peers> field, List<Double> warmUps) {
        List<Offer> offers = offers(workload, field);
        Racer.Start weft = racer.start(workload, warmUps);
        try (Arena arena = Arena.ofConfined()) {
            Lineup lineup = Lineup.of(workload, offers, weft.digest(), arena);
            double[] seconds = Turns.race(lineup.rivals());
            return IntStream.range(0, warmUps.size())
                    .mapToObj(k -> lineup.heat(warmUps.get(k), weft.seconds().get(k), seconds))
                    .toList();
        }
    }

    /**
     * The heat in which Weft's lead over the best peer, or else over memcpy, is the median, or the worse of the middle two.
     * It is taken whole, since only times from the same turns compare.
     */
    static Heat median(List<Heat> forks) {
        return forks.stream()
                .sorted(Comparator.comparingDouble(heat -> heat.lead().orElse(heat.memcpy / heat.seconds)))
                .toList()
                .get((forks.size() - 1) / 2);
    }

    private static List<Offer> offers(Workload workload, List<Peers> field) {
        return field.stream().map(peers -> peers.prepare(workload)).toList();
    }

    /** How many times faster Weft is than the best peer, if any ran. */
    public OptionalDouble lead() {
        return peers.values().stream().mapToDouble(peer -> peer / seconds).min();
    }

    public String toJson() {
        return new Gson().toJson(this);
    }
}
