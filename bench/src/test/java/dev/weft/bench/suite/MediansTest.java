package dev.weft.bench.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.bench.timing.Conditions;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MediansTest {
    @Test
    void aRatioIsTakenWithinEachFork() {
        List<JsonObject> results = new ArrayList<>();
        StringWriter table = new StringWriter();
        Medians.report(
                Stream.of(
                                "{id: a, seconds: 8, by_hand_seconds: 2, blocks: 7}",
                                "{id: a, seconds: 1, by_hand_seconds: 1, blocks: 7}",
                                "{id: a, seconds: 3, by_hand_seconds: 6, blocks: 7}")
                        .map(line -> JsonParser.parseString(line).getAsJsonObject())
                        .toList(),
                new Session(List.of(), new Conditions(1, false), true, "", new PrintWriter(table), results));
        assertEquals(
                "[{'id':'a','seconds':3.0,'by_hand_seconds':2.0,'blocks':7,'by_hand_ratio':1.0,'forks':[8.0,1.0,3.0]}]",
                results.toString().replace('"', '\''));
        assertTrue(table.toString().replace(" ", "").contains("by_hand_ratio|1.00x|0.50x|4.00x|"), table::toString);
    }
}
