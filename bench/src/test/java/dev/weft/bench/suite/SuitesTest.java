package dev.weft.bench.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.bench.race.Child;
import dev.weft.bench.workload.Workload;
import dev.weft.bench.workload.Workloads;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SuitesTest {
    @Test
    void everyWorkloadScalesUnlessItIsAFixedCrop() throws IOException {
        List<String> fixed = Workloads.builtIn("workloads.jsonl").stream()
                .filter(workload -> Scaling.enlarged(workload).isEmpty())
                .map(Workload::id)
                .toList();
        assertEquals(List.of("frame-to-model-input"), fixed);
    }

    @Test
    void theManyLayoutsAreDistinct() {
        assertEquals(
                2000,
                ManyLayouts.lines(2000).stream()
                        .map(Workload::parse)
                        .map(Workload::layout)
                        .distinct()
                        .count());
    }

    @Test
    void aColdJvmChecksAndReportsItsFirstCall() throws IOException {
        try (Child child = Child.java(ColdStart.FirstCall.class, 50)) {
            assertTrue(Double.isFinite(Double.parseDouble(child.receive())));
        }
    }
}
