package dev.weft.api;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The breaks that are meant, as {@code release/breaks} lists them: {@code BREAK because REASON}. */
final class ListedBreaks {
    private static final Pattern BECAUSE = Pattern.compile("\\s+because\\b");

    private ListedBreaks() {}

    /** Returns a line for each break that is not listed, and for each entry that has no reason or is no break. */
    static List<String> objections(String list, List<String> breaks) {
        List<String> objections = new ArrayList<>();
        Set<String> listed = new HashSet<>();
        for (String entry : entries(list)) {
            String[] parts = BECAUSE.split(entry, 2);
            listed.add(parts[0]);
            if (!breaks.contains(parts[0])) {
                objections.add("Listed, but no break: " + parts[0]);
            } else if (parts.length == 1 || parts[1].codePoints().noneMatch(Character::isLetter)) {
                objections.add("Listed without \"because\" and a reason: " + parts[0]);
            }
        }
        breaks.stream().filter(each -> !listed.contains(each)).forEach(objections::add);
        return objections;
    }

    private static List<String> entries(String list) {
        return list.replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
    }
}
