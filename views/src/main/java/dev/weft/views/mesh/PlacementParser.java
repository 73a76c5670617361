package dev.weft.views.mesh;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads placements from text. */
final class PlacementParser {
    private static final Pattern REPLICATE = Pattern.compile("(?:replicate|r)(?: ?\\( ?\\))?");
    private static final Pattern SHARD = Pattern.compile("(?:shard|s) ?\\( ?(?:(?:axis|dim) ?=)?([^()]*)\\)");

    private PlacementParser() {}

    static Placement parse(String text) {
        try {
            return placement(Text.tidy(text).toLowerCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw Text.refusal("placement " + Text.quote(text), e);
        }
    }

    /** Placements between the commas that no parentheses enclose. All may stand in a list or a tuple of Python's. */
    static List<Placement> parseAll(String given) {
        String text = Text.bare(Text.tidy(given));
        List<Placement> placements = new ArrayList<>();
        int start = 0;
        boolean enclosed = false;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            enclosed = next == '(' || (enclosed && next != ')');
            if (next == ',' && !enclosed) {
                placements.add(parse(text.substring(start, at).strip()));
                start = at + 1;
            }
        }
        placements.add(parse(text.substring(start).strip()));
        return placements;
    }

    private static Placement placement(String text) {
        if (REPLICATE.matcher(text).matches()) {
            return Placement.replicate();
        }
        Matcher shard = SHARD.matcher(text);
        if (!shard.matches()) {
            throw new IllegalArgumentException(
                    "expected replicate, or a shard such as shard(0) or shard(0, ratios=4:1:1, unit=128)");
        }
        List<String> arguments = Text.split(shard.group(1), ',');
        Placement placement = Placement.shard(Text.smallNumber(arguments.getFirst(), "the axis"));
        Set<String> given = new HashSet<>();
        for (String option : arguments.subList(1, arguments.size())) {
            List<String> sides = Text.split(option, '=');
            String name = sides.size() == 2 ? sides.getFirst() + "=" : option;
            placement = switch (name) {
                case "sizes=" -> placement.withSizes(numbers(sides.getLast(), "the size"));
                case "ratios=" -> placement.withRatios(numbers(sides.getLast(), "the ratio"));
                case "unit=" -> placement.withUnit(Text.number(sides.getLast(), "the unit"));
                case "even" -> placement.withEvenParts();
                case "repeat" -> placement.withRepeats();
                default ->
                    throw new IllegalArgumentException(
                            "expected sizes=A:B:C, ratios=A:B:C, unit=N, even or repeat, not " + Text.quote(option));
            };
            String twice = switch (name) {
                case "sizes=", "ratios=" -> "the sections are given twice";
                case "unit=" -> "the unit is given twice";
                default -> "even or repeat is given twice";
            };
            if (!given.add(twice)) {
                throw new IllegalArgumentException(twice);
            }
        }
        return placement;
    }

    private static long[] numbers(String text, String what) {
        return Text.split(text, ':').stream()
                .mapToLong(number -> Text.number(number, what))
                .toArray();
    }
}
