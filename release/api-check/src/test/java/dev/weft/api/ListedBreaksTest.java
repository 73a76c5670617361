package dev.weft.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListedBreaksTest {
    private static final String FILL = "api.Box.fill(int, long): method removed";
    private static final String OPEN = "api.Open: now sealed";

    @Test
    void aBreakWithItsReasonPassesHoweverTheListWasSaved() {
        String list = "\uFEFF# A comment\r\n\r\n  " + FILL + "  because it lost data, because of a race \r\n";
        assertEquals(List.of(), ListedBreaks.objections(list, List.of(FILL)));
    }

    @Test
    void aBreakThatIsNotListedFails() {
        assertEquals(List.of(OPEN), ListedBreaks.objections(FILL + " because it lost data", List.of(FILL, OPEN)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " because", " because  ", " because ..."})
    void anEntryWithNoReasonFails(String rest) {
        assertEquals(
                List.of("Listed without \"because\" and a reason: " + FILL),
                ListedBreaks.objections(FILL + rest, List.of(FILL)));
    }

    @Test
    void anEntryThatIsNoBreakFails() {
        assertEquals(
                List.of("Listed, but no break: " + OPEN),
                ListedBreaks.objections(OPEN + " because it is safer", List.of()));
    }
}
