package dev.weft.memory.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
    private static final Map<Knob, Integer> SETTINGS = Map.of(Knob.RUN_BITS, 128, Knob.THREAD_KIB, 512);

    @TempDir
    Path folder;

    private Path file;
    private String text;

    @BeforeEach
    void save() throws IOException {
        file = folder.resolve("a profile");
        Files.writeString(file, Profile.format(SETTINGS));
        text = Files.readString(file);
    }

    @Test
    void loadsWhatItFormats() throws IOException {
        assertLoads(SETTINGS);
        Files.writeString(file, Profile.format(Map.of()));
        assertLoads(Map.of());
    }

    @Test
    void toleratesWhatEditorsDo() throws IOException {
        Files.writeString(
                file,
                "\uFEFF"
                        + text.replace(" = ", "\t=   ")
                                .replace("\n", " \r\n\r\n")
                                .toUpperCase(Locale.ROOT));
        assertLoads(SETTINGS);
    }

    @Test
    void skipsKnobsThatNoLongerExist() throws IOException {
        Files.writeString(file, text + "retired-knob = anything\n");
        assertLoads(SETTINGS);
    }

    @ParameterizedTest
    @CsvSource({
        "version = 1, version = 2, version",
        "version = 1, '', missing",
        "'cpu = ', 'cpu = Other ', cpu",
        "'jdk = ', jdk = 1, jdk",
        "run-bits = 128, run-bits = 100, run-bits",
        "run-bits = 128, run-bits = wide, wide",
        "run-bits = 128, run-bits, run-bits",
        "run-bits = 128, thread-kib = 64, repeats"
    })
    void ignoresAForeignOrDamagedFile(String good, String bad, String cause) throws IOException {
        Files.writeString(file, text.replace(good, bad));
        assertIgnored(cause);
    }

    @Test
    void ignoresWhatIsNoProfileAtAll() throws IOException {
        Files.writeString(file, text + "#".repeat(1 << 16));
        assertIgnored("limit");
        Files.write(file, new byte[] {(byte) 0x93, 0, (byte) 0xff});
        assertIgnored("UTF-8");
        Files.delete(file);
        assertIgnored("no such file");
        Files.createDirectory(file);
        assertIgnored("no such file");
    }

    @Test
    void thePropertyNamesTheFileOrTurnsItOff() {
        Properties before = (Properties) System.getProperties().clone();
        try {
            System.setProperty(Profile.PROPERTY, file.toString());
            assertEquals(SETTINGS, Profile.load());
            System.setProperty(Profile.PROPERTY, "");
            assertEquals(List.of(), warnings(Map.of(), Profile::load));
        } finally {
            System.setProperties(before);
        }
    }

    private void assertLoads(Map<Knob, Integer> expected) {
        assertEquals(List.of(), warnings(expected, () -> Profile.load(file.toString())));
    }

    private void assertIgnored(String cause) {
        List<String> warnings = warnings(Map.of(), () -> Profile.load(file.toString()));
        assertEquals(1, warnings.size(), warnings::toString);
        assertTrue(
                warnings.getFirst().contains(file + ": ") && warnings.getFirst().contains(cause), warnings::toString);
    }

    private static List<String> warnings(Map<Knob, Integer> expected, Supplier<Map<Knob, Integer>> load) {
        List<String> warnings = new ArrayList<>();
        Logger logger = Logger.getLogger("dev.weft");
        logger.setFilter(record -> !warnings.add(record.getMessage()));
        try {
            assertEquals(expected, load.get());
        } finally {
            logger.setFilter(null);
        }
        return warnings;
    }
}
