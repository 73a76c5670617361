package dev.weft.bench.suite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonObject;
import dev.weft.bench.timing.Conditions;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReshardingTest {
    @TempDir
    Path folder;

    private List<String> run(double gigabytes) throws IOException {
        List<JsonObject> results = new ArrayList<>();
        PrintWriter out = new PrintWriter(Writer.nullWriter());
        Resharding.run(new Session(
                List.of(), new Conditions(1, false), true, 1, "", new Disk(folder, gigabytes), out, results));
        return results.stream().map(result -> result.get("id").getAsString()).toList();
    }

    @Test
    void aTinyRunChecksEveryJobAndLeavesNothing() throws IOException {
        assertEquals(List.of("split-1-to-4", "reshard-4-to-3", "merge-3-to-1"), run(0.001));
        assertArrayEquals(new String[0], folder.toFile().list());
    }

    @Test
    void aSizeThatTheDiskCannotHoldIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> run(1e12));
        assertThrows(IllegalArgumentException.class, () -> run(0));
    }

    @Test
    void eightGigabytesAreFourteenLayersOfFullWidth() {
        Map<String, Tensor> model = Llama.of(8e9);
        assertEquals(14 * 9 + 3, model.size());
        assertEquals(
                "bfloat16[4096, 14336]",
                model.get("model.layers.13.mlp.down_proj.weight").describe());
        assertEquals("bfloat16[128256, 4096]", model.get("lm_head.weight").describe());
    }
}
