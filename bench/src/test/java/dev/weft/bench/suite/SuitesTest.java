package dev.weft.bench.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import dev.weft.bench.race.Child;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import dev.weft.bench.workload.Workloads;
import dev.weft.memory.machine.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;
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
    void theManyLayoutsMakeVectorKernels() throws JMException {
        Settings settings = Settings.current();
        Set<String> before = shuffleKernels();
        ManyLayouts.copyAll(ManyLayouts.lines(1000), new Conditions(1, false));
        Set<String> made = shuffleKernels();
        made.removeAll(before);
        assertTrue(made.size() >= 5, made::toString);
        assertSame(settings, Settings.current());
    }

    /** The hidden classes of that name, from {@code jcmd VM.class_hierarchy}. */
    private static Set<String> shuffleKernels() throws JMException {
        Object classes = ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "vmClassHierarchy",
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
        return classes.toString()
                .lines()
                .filter(line -> line.contains("ShuffleKernel"))
                .collect(Collectors.toCollection(HashSet::new));
    }

    @Test
    void theFramesAreTimedBesideTheLoopAndChecked() throws IOException {
        List<JsonObject> results = new ArrayList<>();
        ColdStart.frames(session(List.of(), results), List.of(2), 1);
        assertEquals("2-frames-java", results.getLast().get("id").getAsString());
        assertTrue(results.getLast().get("loop_seconds").getAsDouble() > 0);
        assertThrows(IllegalStateException.class, () -> FrameJob.check(new byte[] {1, 2, 3}, new float[] {1, 2, 3}));
    }

    @Test
    void picturesAreTimedBesideJava2dFirstAndWarm() throws IOException {
        List<JsonObject> results = new ArrayList<>();
        List<Workload> workloads = List.of(
                Workload.parse("{id: a, dtype: int8, shape: [9], op: copy}"),
                Workload.parse("{id: b, op: preprocess, shape: [50, 70, 3], size: [16, 23], antialias: true}"));
        ColdStart.pictures(session(workloads, results));
        List<JsonObject> inJava = results.stream()
                .filter(result -> result.get("id").getAsString().endsWith("-java"))
                .toList();
        assertEquals(
                List.of("b-first-100-java", "b-warm-java"),
                inJava.stream().map(result -> result.get("id").getAsString()).toList());
        for (String field : List.of("seconds", "loop_seconds")) {
            double warm = inJava.getLast().get(field).getAsDouble();
            assertTrue(warm > 0 && warm < inJava.getFirst().get(field).getAsDouble(), inJava::toString);
        }
        assertThrows(
                IllegalArgumentException.class, () -> ColdStart.pictures(session(workloads.subList(0, 1), results)));
    }

    private static Session session(List<Workload> workloads, List<JsonObject> results) {
        return new Session(workloads, new Conditions(1, false), true, "", new PrintWriter(new StringWriter()), results);
    }

    @Test
    void aColdJvmChecksAndReportsItsFirstCall() throws IOException {
        try (Child child = Child.java(ColdStart.FirstCall.class, 50)) {
            assertTrue(Double.isFinite(Double.parseDouble(child.receive())));
        }
    }
}
