package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;
import static dev.weft.fuzz.Checks.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** A tuner's profile, in which {@code $cpu} and {@code $jdk} stand for this machine's. A refusal is one warning. */
final class ProfileTarget implements Target {
    private final Logger logger = Logger.getLogger("dev.weft");
    private final String cpu = Profile.cpu();
    private final Path file;

    ProfileTarget(Path folder) {
        file = folder.resolve("profile");
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        String text = new String(input, ISO_8859_1)
                .replace("$cpu", cpu)
                .replace("$jdk", Integer.toString(Runtime.version().feature()));
        Files.writeString(file, text, ISO_8859_1);
        List<String> warnings = new ArrayList<>();
        Map<Knob, Integer> knobs = load(warnings);
        if (!warnings.isEmpty()) {
            require(warnings.size() == 1 && knobs.isEmpty(), "a bad profile gives one warning and no knobs");
            new Refusals(input).describesAFile(file, warnings.getFirst());
            return false;
        }
        knobs.forEach((knob, value) -> require(knob.candidates().contains(value), "a setting is a candidate"));
        Files.writeString(file, Profile.format(knobs));
        equal(knobs, load(warnings), "the knobs once saved");
        equal(List.of(), warnings, "the warnings once saved");
        return true;
    }

    private Map<Knob, Integer> load(List<String> warnings) {
        logger.setFilter(record -> !warnings.add(record.getMessage()));
        try {
            return Profile.load(file.toString());
        } finally {
            logger.setFilter(null);
        }
    }

    @Override
    public List<byte[]> writtenSeeds() throws IOException {
        Files.writeString(
                file,
                Profile.format(Arrays.stream(Knob.values())
                        .collect(Collectors.toMap(
                                knob -> knob, knob -> knob.candidates().getLast()))));
        return List.of(Files.readAllBytes(file));
    }
}
