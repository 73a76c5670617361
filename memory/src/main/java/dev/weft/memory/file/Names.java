package dev.weft.memory.file;

import dev.weft.memory.machine.Quotes;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The names that files give their tensors: any text at all, of any length. */
public final class Names {
    /** The order of the names' UTF-8 bytes, which is also Python's. */
    public static final Comparator<String> ORDER =
            Comparator.comparing(name -> name.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned);

    private static final Pattern OUTWARD = Pattern.compile("^([A-Za-z]:)?/|(^|/)\\.\\.(/|\\z)");
    private static final int LONGEST_PATH = 1024;
    private static final int SUGGESTIONS = 3;

    private Names() {}

    /** Refuses half a surrogate pair, which a Java string and a JSON escape can hold, and UTF-8 cannot. */
    public static String requireUnicode(String text) {
        if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException("the text " + Quotes.quote(text) + " holds half a surrogate pair");
        }
        return text;
    }

    /**
     * Whether a file name could lead out of its folder on any system. It judges the name alone. Where the folder's own
     * symbolic links lead is its owner's choice: in a Hugging Face cache they all lead out of it.
     */
    static boolean leadsOutside(String name) {
        return OUTWARD.matcher(name.replace('\\', '/')).find();
    }

    /** A path that one file gives for another. Messages show it whole, so it must be short and free of controls. */
    public static Path path(String name) {
        if (name.length() > LONGEST_PATH) {
            throw new IllegalArgumentException(
                    "the file name " + Quotes.quote(name) + " is past the limit of " + LONGEST_PATH + " characters");
        }
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("the file name " + Quotes.quote(name) + " holds a control character");
        }
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException(
                    "this system or its locale allows no file named " + Quotes.quote(name), e);
        }
    }

    /** What a file holds under a name, or else an exception that suggests other names. */
    public static <T> T find(Path file, Map<String, T> tensors, String name) {
        return find(Origin.of(file), tensors, name);
    }

    public static <T> T find(Origin origin, Map<String, T> tensors, String name) {
        T found = tensors.get(name);
        if (found == null) {
            throw new NoSuchElementException(
                    origin + ": no tensor is named " + Quotes.quote(name) + "; " + suggest(name, tensors.keySet()));
        }
        return found;
    }

    private static String suggest(String wanted, Collection<String> names) {
        if (names.isEmpty()) {
            return "the file has none";
        }
        Set<String> pairs = letterPairs(wanted);
        String nearest = names.stream()
                .map(name -> Map.entry(name, likeness(pairs, letterPairs(name))))
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(SUGGESTIONS)
                .map(scored -> Quotes.quote(scored.getKey()))
                .collect(Collectors.joining(", "));
        return (names.size() <= SUGGESTIONS ? "the file has " : "the nearest of " + names.size() + " are ") + nearest;
    }

    /** Dice's coefficient. Unlike an edit distance, it finds a name from a part of it, and takes linear time. */
    private static double likeness(Set<String> some, Set<String> others) {
        return 2.0 * some.stream().filter(others::contains).count() / (some.size() + others.size());
    }

    private static Set<String> letterPairs(String name) {
        String text = " " + Quotes.start(name).toLowerCase(Locale.ROOT) + " ";
        return IntStream.range(1, text.length())
                .mapToObj(end -> text.substring(end - 1, end + 1))
                .collect(Collectors.toSet());
    }
}
