package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Calls a parser, and tells a documented refusal from an accident. A refusal gives an empty result. */
final class Refusals {
    /** A call that reads a file. */
    @FunctionalInterface
    interface Reading<T> {
        T read() throws IOException;
    }

    /** The JDK's own words, which show an accident that a broad {@code catch} has dressed as a refusal. */
    private static final List<String> ACCIDENTS = List.of(
            ": null",
            "Exception",
            "out of bounds for",
            "For input string",
            "long overflow",
            "integer overflow",
            "Too many open files");

    private static final int LONGEST_MESSAGE = 4000;
    private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cs}]");

    private final String input;

    Refusals(byte[] input) {
        this.input = new String(input, UTF_8);
    }

    /** Allows {@link IllegalArgumentException}. */
    <T> Optional<T> ofText(Supplier<T> parser) {
        return ofText(parser, IllegalArgumentException.class);
    }

    /** Allows one more class too. A subclass, such as {@link NumberFormatException}, is an accident. */
    <T> Optional<T> ofText(Supplier<T> parser, Class<? extends RuntimeException> alsoDocumented) {
        try {
            return Optional.of(parser.get());
        } catch (RuntimeException e) {
            if (e.getClass() != IllegalArgumentException.class && e.getClass() != alsoDocumented) {
                throw e;
            }
            namesACause(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Allows an {@link IOException} that names a file in the folder. */
    <T> Optional<T> ofFile(Path folder, Reading<T> parser) {
        try {
            return Optional.of(parser.read());
        } catch (IOException e) {
            describesAFile(folder, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** A file may come from anyone, so its text must neither flood a log nor steer a terminal. */
    void describesAFile(Path folder, String message) {
        namesACause(message);
        require(message.contains(folder.toString()), "the message names the file: " + message);
        require(message.length() <= LONGEST_MESSAGE, "the message is short: " + message);
        require(!HIDDEN.matcher(message).find(), "the message is one line of visible text: " + message);
    }

    private void namesACause(String message) {
        require(message.strip().contains(" ") && !message.endsWith(": "), "the message has a cause: " + message);
        for (String words : ACCIDENTS) {
            // A message quotes the input, perhaps with other spaces.
            boolean quoted = input.contains(words.substring(words.lastIndexOf(' ') + 1));
            require(quoted || !message.contains(words), "the message is Weft's own: " + message);
        }
    }
}
