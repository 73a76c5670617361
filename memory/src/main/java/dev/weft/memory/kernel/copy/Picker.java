package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.copy.ShuffleRecipe.Pick;
import dev.weft.memory.kernel.copy.ShuffleRecipe.Place;
import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/** Builds the vectors of a shuffle out of loads, permutes and blends, with as few permutes as it can find. */
final class Picker {
    private final Program step;
    private final Species species;
    /** For each source vector and each lane of any result, the lane that goes there. */
    private final Map<Place, Map<Integer, Integer>> placements = new HashMap<>();
    /** Whether no two results want different lanes of one source in the same place, as when interleaving by three. */
    private final boolean permutesOnce;

    /** For results that follow each other in these lines. */
    Picker(Program step, Species species, List<List<Pick>> lines) {
        this.step = step;
        this.species = species;
        boolean agree = true;
        for (List<Pick> line : lines) {
            for (int at = 0; at < line.size(); at++) {
                Pick pick = line.get(at);
                Map<Integer, Integer> placement = placements.computeIfAbsent(pick.vector(), _ -> new HashMap<>());
                agree &= placement.computeIfAbsent(at % species.count(), _ -> pick.lane()) == pick.lane();
            }
        }
        this.permutesOnce =
                agree && placements.size() <= lines.size() * lines.getFirst().size() / species.count();
    }

    /** The vector with these lanes. */
    Value gather(List<Pick> picks) {
        List<Place> waiting =
                new ArrayList<>(picks.stream().map(Pick::vector).distinct().toList());
        Value result = null;
        while (!waiting.isEmpty()) {
            List<Place> group = permutesOnce ? List.of(waiting.getFirst()) : disjoint(waiting, picks);
            waiting.removeAll(group);
            IntPredicate inGroup = lane -> group.contains(picks.get(lane).vector());
            Map<Integer, Integer> shared =
                    permutesOnce ? placements.getOrDefault(group.getFirst(), Map.of()) : Map.of();
            Value placed = step.permute(
                    blended(group, picks),
                    lane -> inGroup.test(lane) ? picks.get(lane).lane() : shared.getOrDefault(lane, lane));
            result = result == null ? placed : step.blend(result, placed, inGroup);
        }
        return Objects.requireNonNull(result);
    }

    /** Vectors whose wanted lanes do not collide, so that they can be blended first and then share a permute. */
    private static List<Place> disjoint(List<Place> vectors, List<Pick> picks) {
        List<Place> group = new ArrayList<>();
        long used = 0;
        for (Place vector : vectors) {
            long lanes = lanesOf(vector, picks);
            if ((used & lanes) == 0) {
                used |= lanes;
                group.add(vector);
            }
        }
        return group;
    }

    private Value blended(List<Place> group, List<Pick> picks) {
        Value merged = load(group.getFirst());
        for (Place vector : group.subList(1, group.size())) {
            long lanes = lanesOf(vector, picks);
            merged = step.blend(merged, load(vector), lane -> (lanes >>> lane & 1) != 0);
        }
        return merged;
    }

    private Value load(Place vector) {
        return step.load(species, vector.line(), vector.offset());
    }

    private static long lanesOf(Place vector, List<Pick> picks) {
        long lanes = 0;
        for (Pick pick : picks) {
            lanes |= pick.vector().equals(vector) ? 1L << pick.lane() : 0;
        }
        return lanes;
    }
}
