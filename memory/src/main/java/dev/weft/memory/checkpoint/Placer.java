package dev.weft.memory.checkpoint;

import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies rules to the tensors of one checkpoint. */
final class Placer {
    private final ShardingRules rules;
    private final DeviceMesh mesh;
    private final ModelConfig config;
    /** For each name, the first rule that matches it. */
    private final Map<String, ShardingRule> chosen = new HashMap<>();
    /** For each rule's line, all the names that it matches. */
    private final Map<Integer, Set<String>> matches = new HashMap<>();

    private final Map<String, Weight> placed = new TreeMap<>();

    private Placer(ShardingRules rules, DeviceMesh mesh, ModelConfig config) {
        this.rules = rules;
        this.mesh = mesh;
        this.config = config;
    }

    /** Spreads each tensor over the mesh. The result is in the order of the names. */
    static List<Weight> place(
            ShardingRules rules, List<SafetensorsEntry> tensors, DeviceMesh mesh, ModelConfig config) {
        List<QuantizedLayer> layers = QuantizedFormats.find(tensors, config);
        Placer placer = new Placer(rules, mesh, config);
        placer.choose(Stream.concat(tensors.stream(), layers.stream().map(QuantizedLayer::plain))
                .map(SafetensorsEntry::name)
                .distinct()
                .toList());
        layers.forEach(placer::placeLayer);
        List<String> left = new ArrayList<>();
        for (SafetensorsEntry tensor : tensors) {
            if (!placer.placed.containsKey(tensor.name()) && !placer.placeAlone(tensor)) {
                left.add(tensor.name());
            }
        }
        if (!left.isEmpty()) {
            throw rules.unmatched(left);
        }
        return List.copyOf(placer.placed.values());
    }

    private void choose(List<String> names) {
        for (ShardingRule rule : rules.lines()) {
            under(rule, () -> {
                rule.shardingOver(mesh, _ -> 1);
                Set<String> found = rule.select(names);
                int before = chosen.size();
                found.forEach(name -> chosen.putIfAbsent(name, rule));
                if (chosen.size() > before) {
                    matches.put(rule.line(), found);
                } else if (!rule.mayPlaceNothing()) {
                    throw new IllegalArgumentException(Quotes.quote(rule.pattern())
                            + (found.isEmpty()
                                    ? " matches no tensor"
                                    : " matches only tensors that earlier rules place")
                            + "; correct the line, or start it with \"optional\"");
                }
            });
        }
    }

    private boolean placeAlone(SafetensorsEntry tensor) {
        ShardingRule rule = chosen.get(tensor.name());
        if (QuantizedFormats.isScale(tensor.name()) && tensor.shape().size() == 1) {
            List<Placement> copies = Collections.nCopies(mesh.axisNames().size(), Placement.replicate());
            add(new Weight(tensor, Sharding.of(mesh, copies)));
        } else if (rule != null) {
            under(rule, () -> add(byRule(rule, tensor)));
        }
        return placed.containsKey(tensor.name());
    }

    /** A rule that matches the plain weight's name means its axes. One that matches only the codes' name means theirs. */
    private void placeLayer(QuantizedLayer layer) {
        ShardingRule plain = chosen.get(layer.plain().name());
        ShardingRule stored = chosen.get(layer.codes().name());
        if (plain != null && (stored == null || plain.line() <= stored.line())) {
            under(plain, () -> {
                Sharding sharding = byRule(plain, layer.plain()).sharding();
                add(layer.follow(layer.codes(), sharding));
                layer.followers().forEach(tensor -> placeFollower(layer, tensor, Optional.of(sharding)));
            });
        } else if (stored != null) {
            under(stored, () -> {
                Weight codes = byRule(stored, layer.codes());
                add(codes);
                Optional<Sharding> sharding = layer.plainShardingOf(codes);
                sharding.ifPresent(known -> requireAlike(codes, layer.follow(layer.codes(), known)));
                layer.followers().forEach(tensor -> placeFollower(layer, tensor, sharding));
            });
        }
    }

    private void placeFollower(QuantizedLayer layer, SafetensorsEntry tensor, Optional<Sharding> weight) {
        Optional<Weight> own = Optional.ofNullable(chosen.get(tensor.name()))
                .filter(rule -> !matches(rule, layer.plain()) && !matches(rule, layer.codes()))
                .map(rule -> byRule(rule, tensor));
        Optional<Weight> following = weight.filter(sharding -> layer.canFollow(tensor, sharding))
                .map(sharding -> layer.follow(tensor, sharding));
        if (own.isPresent() && following.isPresent()) {
            requireAlike(own.get(), following.get());
        }
        add(own.or(() -> following).orElseThrow(() -> layer.unknown(tensor)));
    }

    private boolean matches(ShardingRule rule, SafetensorsEntry tensor) {
        return matches.getOrDefault(rule.line(), Set.of()).contains(tensor.name());
    }

    private void requireAlike(Weight own, Weight following) {
        if (!IntStream.range(0, mesh.size()).allMatch(rank -> own.blocksAt(rank).equals(following.blocksAt(rank)))) {
            throw new IllegalArgumentException("tensor " + Quotes.quote(own.name()) + " must be placed as "
                    + following.sharding().placements() + " to follow its weight, and its own rule says "
                    + own.sharding().placements() + "; remove that rule");
        }
    }

    private Weight byRule(ShardingRule rule, SafetensorsEntry tensor) {
        Weight weight = new Weight(tensor, rule.shardingOver(mesh, name -> rules.number(name, config)));
        for (int axis = 0; axis < mesh.axisNames().size(); axis++) {
            requireUnitsForAll(
                    tensor,
                    weight.sharding().placements().get(axis),
                    mesh.shape().extent(axis));
        }
        return weight;
    }

    /** A unit stands for a head or a block, and a rank that has none of them cannot compute its part of the layer. */
    private static void requireUnitsForAll(SafetensorsEntry tensor, Placement placement, long ranks) {
        if (placement.unit() == 1 || placement.hasEvenParts()) {
            return;
        }
        for (long size : placement.sectionSizes(tensor.shape())) {
            long units = size / placement.unit();
            if (units > 0 && (ranks - 1) * Math.ceilDiv(units, ranks) >= units) {
                throw new IllegalArgumentException("tensor " + Quotes.quote(tensor.name()) + ": some of " + ranks
                        + " ranks would get none of its " + units + " units of " + placement.unit()
                        + "; to let ranks share key-value heads, add \"repeat\", as in shard(0, unit=128, repeat)");
            }
        }
    }

    private void add(Weight weight) {
        placed.put(weight.name(), weight);
    }

    private void under(ShardingRule rule, Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException e) {
            throw rules.refusal(rule.line(), e);
        }
    }
}
