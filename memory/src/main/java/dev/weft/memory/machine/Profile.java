package dev.weft.memory.machine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tuner's choices for one CPU and one feature release of the JDK, as a file of {@link Properties}.
 *
 * <p>A profile only ever changes speed, so a bad one costs a warning and nothing else.
 */
public final class Profile {
    /** Names the profile's file. An empty value means no profile. */
    public static final String PROPERTY = "weft.profile";

    private static final String VERSION = "1";
    private static final int MOST_BYTES = 64 * 1024;
    private static final List<String> CPU_FIELDS =
            List.of("model name", "cpu family", "model", "CPU implementer", "CPU part");

    private Profile() {}

    /** The knobs in the user's profile, or none. */
    public static Map<Knob, Integer> load() {
        String file = location();
        // On every start-up's path: java.io is loaded already, and nothing else is needed unless there is a file.
        if (file.isEmpty() || (System.getProperty(PROPERTY) == null && !new File(file).exists())) {
            return Map.of();
        }
        return load(file);
    }

    /** The knobs in a file, or none and one warning if it is missing, foreign or damaged. */
    public static Map<Knob, Integer> load(String file) {
        try {
            return knobs(entries(text(Path.of(file))));
        } catch (IOException | InvalidPathException e) {
            return ignore(file, e.toString());
        } catch (IllegalArgumentException e) {
            return ignore(file, String.valueOf(e.getMessage()));
        }
    }

    /** The file that {@link #load()} reads. */
    public static String location() {
        String named = System.getProperty(PROPERTY);
        if (named != null) {
            return named;
        }
        String config = System.getenv("XDG_CONFIG_HOME");
        File folder = config == null || config.isEmpty()
                ? new File(System.getProperty("user.home"), ".config")
                : new File(config);
        return new File(new File(folder, "weft"), "profile").getPath();
    }

    /** The text of a profile for this machine. */
    public static String format(Map<Knob, Integer> settings) {
        StringBuilder text = new StringBuilder("# Written by `weft tune`. A knob that is absent has its default.\n");
        text.append("version = %s\ncpu = %s\njdk = %s\n".formatted(VERSION, cpu(), jdk()));
        new TreeMap<>(settings).forEach((knob, value) -> text.append(knob + " = " + value + "\n"));
        return text.toString();
    }

    /** The CPU's name, with its model numbers: a hypervisor may give many generations one name. */
    public static String cpu() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), ISO_8859_1)) {
            String fields = lines.takeWhile(line -> !line.isBlank())
                    .map(line -> line.split("\\s*:\\s*", 2))
                    .filter(field -> field.length == 2 && CPU_FIELDS.contains(field[0]))
                    .sorted((a, b) -> CPU_FIELDS.indexOf(a[0]) - CPU_FIELDS.indexOf(b[0]))
                    .map(field ->
                            field[0].equals("model name") ? field[1] : field[0].replace("cpu ", "") + " " + field[1])
                    .collect(Collectors.joining(", "));
            return fields.isEmpty() ? System.getProperty("os.arch") : tidy(fields);
        } catch (IOException _) {
            return tidy(System.getenv().getOrDefault("PROCESSOR_IDENTIFIER", System.getProperty("os.arch")));
        }
    }

    private static String jdk() {
        return Integer.toString(Runtime.version().feature());
    }

    private static String text(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException("there is no such file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new IllegalArgumentException("it is past the limit of " + MOST_BYTES + " bytes");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replace("\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("it is not UTF-8 text", e);
        }
    }

    private static Map<String, String> entries(String text) throws IOException {
        Map<String, String> entries = new HashMap<>();
        new Properties() {
            @Override
            public synchronized @Nullable Object put(Object name, Object value) {
                if (entries.put(name.toString().toLowerCase(Locale.ROOT), tidy(value.toString())) != null) {
                    throw new IllegalArgumentException("it repeats the name " + Quotes.quote(name.toString()));
                }
                return null;
            }
        }.load(new StringReader(text));
        return entries;
    }

    /** Names that are not knobs are skipped, so a profile outlives a knob's removal. */
    private static Map<Knob, Integer> knobs(Map<String, String> entries) {
        expect(entries, "version", List.of(VERSION));
        expect(entries, "cpu", List.of(cpu()));
        expect(entries, "jdk", List.of(jdk()));
        Map<Knob, Integer> knobs = new EnumMap<>(Knob.class);
        for (Knob knob : Knob.values()) {
            if (entries.containsKey(knob.toString())) {
                knobs.put(knob, expect(entries, knob.toString(), knob.candidates()));
            }
        }
        return Map.copyOf(knobs);
    }

    private static <T> T expect(Map<String, String> entries, String name, List<T> allowed) {
        String value = entries.get(name);
        for (T candidate : allowed) {
            if (String.valueOf(candidate).equalsIgnoreCase(value)) {
                return candidate;
            }
        }
        throw new IllegalArgumentException("its " + name + " is " + (value == null ? "missing" : Quotes.quote(value))
                + ", and must be " + (allowed.size() == 1 ? "\"" + allowed.getFirst() + "\"" : "one of " + allowed));
    }

    private static String tidy(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }

    private static Map<Knob, Integer> ignore(String file, String reason) {
        System.getLogger("dev.weft")
                .log(
                        System.Logger.Level.WARNING,
                        "Ignoring the profile " + file + ": " + reason + ". `weft tune` writes a new one.");
        return Map.of();
    }
}
