package dev.weft.memory.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SwitchesTest {
    private static final String NAME = "weft.sample";

    private final Logger logger = Logger.getLogger("dev.weft");
    private final List<String> warnings = new ArrayList<>();

    @BeforeEach
    void listen() {
        logger.setFilter(entry -> !warnings.add(entry.getMessage()));
    }

    @AfterEach
    void restore() {
        logger.setFilter(null);
        System.clearProperty(NAME);
    }

    @ParameterizedTest
    @CsvSource({"' FALSE ', false,", "True, true,", "'', true,", "off, true, true or false"})
    void aFlagIsReadAsTypedOrWarnedOf(String text, boolean value, String wanted) {
        System.setProperty(NAME, text);
        assertEquals(value, Switches.flag(NAME, true));
        assertWarned(text, wanted);
    }

    @ParameterizedTest
    @CsvSource({"' 128', 128,", "0256, 256,", "0, 0,", "avx2, 512, a whole number from 0 to 999999999"})
    void aNumberIsReadAsTypedOrWarnedOf(String text, int value, String wanted) {
        System.setProperty(NAME, text);
        assertEquals(value, Switches.number(NAME, 512));
        assertWarned(text, wanted);
    }

    private void assertWarned(String text, String wanted) {
        String warning = "Weft ignores weft.sample=\"" + text + "\": it must be " + wanted;
        assertEquals(wanted == null ? List.of() : List.of(warning), warnings);
    }
}
