package dev.weft.bench.peers;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import dev.weft.bench.race.Peers;
import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Operands;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.DType;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A library in this JVM. Each of its forms gets the same warm-up as Weft. */
abstract class JvmPeer implements Peers {
    private static final Operands HEAP = new Operands(Arena.global(), true);
    private static final Gson GSON = new Gson();

    private final String name;

    JvmPeer(String name) {
        this.name = name;
    }

    /** Hands over each form with its name, or throws if the library cannot express the workload. */
    abstract void offer(Workload workload, BiConsumer<String, Job> forms);

    @Override
    public List<String> names() {
        return List.of(name);
    }

    @Override
    public Offer prepare(Workload workload) {
        List<Form> forms = new ArrayList<>();
        try {
            offer(workload, (form, job) -> {
                Turns.Rival rival = Turns.of(job.call());
                double first = rival.turn(Duration.ZERO);
                forms.add(new Form(name, form, Digest.of(workload, job.result()), rival));
                if (first < 1) { // A longer call has been its own warm-up.
                    Turns.warmUp(rival);
                }
            });
            return new Offer(forms, Map.of());
        } catch (RuntimeException e) {
            return new Offer(
                    forms,
                    Map.of(
                            name,
                            String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
        }
    }

    /** A workload's elements in a Java array. */
    static MemorySegment elements(DType dtype, Shape shape) {
        return HEAP.elements(dtype, shape).segment();
    }

    static MemorySegment zeros(DType dtype, Shape shape) {
        return HEAP.zeros(dtype, shape).segment();
    }

    static <T> T argument(JsonArray step, int index, Class<T> type) {
        return GSON.fromJson(step.get(index), type);
    }

    static List<JsonArray> steps(Workload workload) {
        return workload.steps().stream().map(JsonElement::getAsJsonArray).toList();
    }

    static UnsupportedOperationException lacks(Object feature) {
        return new UnsupportedOperationException("no form for " + feature);
    }
}
