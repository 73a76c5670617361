package dev.weft.memory.checkpoint;

import dev.weft.memory.machine.Quotes;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One line of {@link ShardingRules}.
 *
 * @param placements the text of each, by the name of a mesh axis as it was written
 */
record ShardingRule(int line, boolean optional, String pattern, Map<String, String> placements) {
    private static final Pattern LINE = Pattern.compile("(?i)(optional )?(\\S++) (.+)");
    private static final Pattern REPLICATE = Pattern.compile("(?i)replicate(?: ?\\( ?\\))?");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("([^ =,()]++) ?= ?([^ =,()]++(?: ?\\([^()]*+\\))?) ?,? ?");

    /** A name that stands where a number would. */
    private static final Pattern NAMED_NUMBER = Pattern.compile("(?i)([=:] ?)([a-z_]\\w*+)");

    /** Reads a line that has single spaces and no comment. */
    static ShardingRule parse(int line, String text) {
        // Such a pattern would match nothing, and an optional rule would not say so.
        if (text.contains("\uFFFD")) {
            throw new IllegalArgumentException("the rule " + Quotes.quote(text) + " is not text in UTF-8");
        }
        Matcher rule = LINE.matcher(text);
        if (!rule.matches()) {
            throw new IllegalArgumentException(
                    "expected a pattern and its placements, as in \"*.weight tp=shard(0)\", not " + Quotes.quote(text));
        }
        return new ShardingRule(line, rule.group(1) != null, rule.group(2), placementsOf(rule.group(3)));
    }

    private static Map<String, String> placementsOf(String text) {
        Map<String, String> placements = new LinkedHashMap<>();
        if (REPLICATE.matcher(text).matches()) {
            return placements;
        }
        Matcher next = ASSIGNMENT.matcher(text);
        for (int at = 0; at < text.length(); at = next.end()) {
            if (!next.region(at, text.length()).lookingAt()) {
                throw new IllegalArgumentException("expected replicate, or a mesh axis and its placement, as in"
                        + " tp=shard(0), not " + Quotes.quote(text.substring(at)));
            }
            placement(next.group(2), _ -> 1);
            if (placements.put(next.group(1), next.group(2)) != null) {
                throw givenTwice(next.group(1));
            }
        }
        return placements;
    }

    private static Placement placement(String text, ToLongFunction<String> numbers) {
        return Placement.parse(NAMED_NUMBER
                .matcher(text)
                .replaceAll(name ->
                        name.group(1) + numbers.applyAsLong(name.group(2).toLowerCase(Locale.ROOT))));
    }

    /** The names that fit the pattern or, if there are none, those that fit it in another letter case. */
    Set<String> select(List<String> names) {
        Set<String> exact = select(names, UnaryOperator.identity());
        return exact.isEmpty() ? select(names, text -> text.toLowerCase(Locale.ROOT)) : exact;
    }

    private Set<String> select(List<String> names, UnaryOperator<String> spelling) {
        Glob glob = Glob.of(spelling.apply(pattern));
        return names.stream().filter(name -> glob.matches(spelling.apply(name))).collect(Collectors.toSet());
    }

    boolean mayPlaceNothing() {
        return optional || Glob.of(pattern).matchesEverything();
    }

    Sharding shardingOver(DeviceMesh mesh, ToLongFunction<String> numbers) {
        List<Placement> byAxis =
                new ArrayList<>(Collections.nCopies(mesh.axisNames().size(), Placement.replicate()));
        boolean[] given = new boolean[byAxis.size()];
        placements.forEach((name, placement) -> {
            int axis = axisOf(mesh, name);
            if (given[axis]) {
                throw givenTwice(name);
            }
            given[axis] = true;
            byAxis.set(axis, placement(placement, numbers));
        });
        return Sharding.of(mesh, byAxis);
    }

    private static int axisOf(DeviceMesh mesh, String name) {
        List<String> alike = mesh.axisNames().contains(name)
                ? List.of(name)
                : mesh.axisNames().stream().filter(name::equalsIgnoreCase).toList();
        if (alike.size() != 1) {
            throw new IllegalArgumentException("the mesh " + mesh + " has no axis " + Quotes.quote(name));
        }
        return mesh.axisNames().indexOf(alike.getFirst());
    }

    private static IllegalArgumentException givenTwice(String axis) {
        return new IllegalArgumentException("the mesh axis " + Quotes.quote(axis) + " is given twice");
    }
}
