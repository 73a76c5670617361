package dev.weft.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An input with its right outcome. In a list of seeds it follows a {@code +} if it must be accepted, or a {@code -} if
 * it must be refused, and goes on over indented lines. {@code \xNN} is a byte, and {@code #} starts a line of comment.
 *
 * @param bytes a character for each byte
 */
record Seed(String bytes, boolean accepted) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[^ -~]|\\\\(?=x)| \\z");

    Seed(byte[] input, boolean accepted) {
        this(new String(input, ISO_8859_1), accepted);
    }

    /** The seeds of a list, and then those that the target writes. */
    static List<Seed> of(Target target, Path list) throws IOException {
        List<Seed> seeds = new ArrayList<>();
        for (String entry : Files.readString(list, ISO_8859_1).split("\n+(?! )", -1)) {
            if (!entry.isEmpty() && !entry.startsWith("#")) {
                seeds.add(parse(entry.replace("\n  ", "\n")));
            }
        }
        target.writtenSeeds().forEach(input -> seeds.add(new Seed(input, true)));
        return seeds;
    }

    static Seed parse(String entry) {
        if (!entry.matches("(?s)[+-]( .*)?")) {
            throw new IllegalArgumentException("a seed starts with + or - and a space, unlike " + entry);
        }
        String bytes = ESCAPE.matcher(entry.substring(Math.min(2, entry.length())))
                .replaceAll(hex -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(hex.group(1)))));
        return new Seed(bytes, entry.startsWith("+"));
    }

    byte[] input() {
        return bytes.getBytes(ISO_8859_1);
    }

    /** The line for a list of seeds. */
    @Override
    public String toString() {
        return (accepted ? "+ " : "- ")
                + NEEDS_ESCAPE
                        .matcher(bytes)
                        .replaceAll(c -> "\\\\x%02x".formatted((int) c.group().charAt(0)));
    }
}
