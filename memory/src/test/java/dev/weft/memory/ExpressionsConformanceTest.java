package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** NumPy's answers for formulas and their reductions, on every {@linkplain TestSettings#tiers tier}. */
class ExpressionsConformanceTest {
    @TestFactory
    Stream<DynamicTest> everyCaseHolds() throws IOException {
        List<JsonObject> cases = Cases.lines(Cases.path("expressions.jsonl"));
        assertTrue(cases.size() > 0);
        return TestSettings.tiers().stream()
                .flatMap(settings -> cases.stream()
                        .map(json -> DynamicTest.dynamicTest(
                                settings + ": " + json.get("inputs") + " " + json.get("expression"),
                                () -> settings.run(() -> ExpressionCase.check(json)))));
    }
}
