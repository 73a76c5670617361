package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.checkpoint.ShardSet;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReshardCommandTest {
    private static final Path LLAMA = Path.of("../../examples/llama-tp.rules");
    private static final String LAYER = "model.layers.0.";

    @TempDir
    Path folder;

    Path model;
    Path set;
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();

    @BeforeEach
    void writeModel() throws IOException {
        model = folder.resolve("my model.safetensors");
        set = folder.resolve("set");
        writeConfig(8, 2, 1);
        writeLlama(Map.of(
                "lm_head.weight",
                counting(11, 4),
                LAYER + "self_attn.q_proj.weight",
                counting(8, 4),
                LAYER + "self_attn.q_proj.bias",
                counting(8),
                LAYER + "self_attn.k_proj.weight",
                counting(2, 4),
                LAYER + "self_attn.v_proj.weight",
                counting(2, 4),
                LAYER + "mlp.gate_proj.weight",
                counting(6, 4),
                LAYER + "mlp.up_proj.weight",
                counting(6, 4)));
    }

    private void writeConfig(int heads, int keyValueHeads, int headSize) throws IOException {
        Files.writeString(
                folder.resolve("config.json"),
                "{\"num_attention_heads\": %d, \"num_key_value_heads\": %d, \"head_dim\": %d}"
                        .formatted(heads, keyValueHeads, headSize));
    }

    private void writeLlama(Map<String, Tensor> particular) throws IOException {
        Map<String, Tensor> tensors = new HashMap<>(particular);
        tensors.put("model.embed_tokens.weight", counting(11, 4));
        tensors.put("model.norm.weight", counting(4));
        tensors.put(LAYER + "input_layernorm.weight", counting(4));
        tensors.put(LAYER + "self_attn.o_proj.weight", counting(4, 8));
        tensors.put(LAYER + "mlp.down_proj.weight", counting(4, 6));
        Safetensors.write(model, tensors, Map.of("format", "pt"));
    }

    private static Tensor counting(long... extents) {
        int[] values = IntStream.range(0, (int) Shape.of(extents).size()).toArray();
        return Tensor.wrap(Tensor.wrap(values).toFloatArray(), extents);
    }

    private int reshard(Object... arguments) {
        return run("reshard", arguments);
    }

    private int run(String command, Object... arguments) {
        out = new StringWriter();
        err = new StringWriter();
        return Main.run(
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                Stream.concat(Stream.of(command), Stream.of(arguments).map(String::valueOf))
                        .toArray(String[]::new));
    }

    private void assertWorks(Object... arguments) {
        assertEquals(0, reshard(arguments), () -> err.toString());
    }

    private void assertFails(int status, String cause, Object... arguments) {
        assertEquals(status, reshard(arguments));
        assertEquals(1, err.toString().lines().count(), err::toString);
        assertTrue(err.toString().contains(cause), err::toString);
    }

    private Tensor shard(int rank, String name) throws IOException {
        return Safetensors.map(ShardSet.open(set).fileOf(rank), Arena.ofAuto()).get(name);
    }

    @Test
    void theExampleRulesGoTwoWaysThenEightThenTwoByTwoAndBack() throws IOException {
        Path merged = folder.resolve("merged.SafeTensors");
        assertWorks(model, set, "--mesh", "tp=2", "--rules", LLAMA);
        assertWorks(set, folder.resolve("8"), "--mesh", "TP = 8", "--rules", LLAMA, "--threads", 2);
        assertWorks(folder.resolve("8"), folder.resolve("4"), "--mesh", "dp=2,tp=2", "--rules", LLAMA);
        assertWorks(folder.resolve("4"), merged);
        assertEquals(-1, Files.mismatch(model, merged));
        assertArrayEquals(
                new int[] {4, 5, 6, 7},
                shard(1, LAYER + "self_attn.q_proj.bias").toIntArray());
        assertEquals("float32[4, 3]", shard(1, LAYER + "mlp.down_proj.weight").describe());
        assertEquals("float32[5, 4]", shard(1, "lm_head.weight").describe());
    }

    @Test
    void theExampleRulesSplitFusedLayersBySection() throws IOException {
        String qkv = LAYER + "self_attn.qkv_proj.weight";
        String gateUp = LAYER + "mlp.gate_up_proj.weight";
        writeConfig(512, 128, 4);
        writeLlama(Map.of(qkv, counting(6144, 1), gateUp, counting(8, 1)));
        assertWorks(model, set, "--mesh", "tp=2", "--rules", LLAMA);
        assertArrayEquals(new int[] {2, 3, 6, 7}, shard(1, gateUp).toIntArray());
        assertArrayEquals(
                new int[] {2048, 4608, 5632},
                shard(1, qkv).take(0, 0, 2048, 2560).toIntArray());

        writeLlama(Map.of(qkv, counting(9000, 1)));
        assertFails(1, "llama-tp.rules, line", model, set, "--mesh", "tp=2", "--rules", LLAMA);
    }

    @Test
    void aDryRunPrintsThePlanAndWritesNothing() {
        assertWorks(model, set, "--mesh", "tp=2", "--rules", LLAMA, "--to", "bfloat16", "--dry-run");
        String plan = out.toString().replaceAll(" +", " ");
        assertTrue(plan.contains("lm_head.weight float32[11, 4] whole tp=shard(0) bfloat16[6, 4]"), plan);
        assertTrue(plan.strip().endsWith("files to write: 2"), plan);
        assertFalse(Files.exists(set));

        assertWorks(model, folder.resolve("a\033.safetensors"), "--dry-run");
        assertTrue(out.toString().contains("a\\u001b.safetensors"), out::toString);
    }

    @Test
    void infoListsASetByItsFolderOrItsManifest() throws IOException {
        Safetensors.write(model, Map.of("a\n", counting(1), "w", counting(2, 3)), Map.of("format", "pt"));
        Path rules = Files.writeString(folder.resolve("rules"), "w tp=shard(1)\n* replicate");
        assertWorks(model, set, "--mesh", "dp=1,tp=2", "--rules", rules);
        for (Path path : List.of(set, set.resolve("weft-shards.json"))) {
            assertEquals(0, run("info", path), err::toString);
            assertEquals(
                    List.of(
                            "a\\u000a  float32[1]     dp=replicate, tp=replicate",
                            "w        float32[2, 3]  dp=replicate, tp=shard(1)",
                            "2 tensors, 28 bytes when merged",
                            "mesh dp=1, tp=2",
                            "metadata format: pt",
                            "checksums and replicas match"),
                    out.toString().lines().toList());
        }
        Path shard = ShardSet.open(set).fileOf(1);
        byte[] bytes = Files.readAllBytes(shard);
        bytes[bytes.length - 1] ^= 1;
        Files.write(shard, bytes);
        assertEquals(0, run("info", set, "--no-verify"));
        assertEquals(1, run("info", set));
        assertTrue(err.toString().contains(shard + ": tensor \"w\" is damaged"), err::toString);
        Files.delete(set.resolve("weft-shards.json"));
        assertEquals(1, run("info", set));
        assertTrue(err.toString().contains("the set is incomplete"), err::toString);
    }

    @Test
    void aViewOfOneShardIsNoShard() throws IOException {
        assertWorks(model, set, "--mesh", "tp=2", "--rules", LLAMA);
        Path view = folder.resolve("view.safetensors");
        assertEquals(0, run("view", ShardSet.open(set).fileOf(1), view, "--tensor", "lm_head.weight"), err::toString);
        assertEquals(
                Map.of("format", "pt"), Safetensors.map(view, Arena.ofAuto()).metadata());
        assertWorks(view, folder.resolve("again.safetensors"));
    }

    @Test
    void anotherJobsSetIsReplacedOnlyOnRequest() throws IOException {
        assertWorks(model, set, "--mesh", "tp=2", "--rules", LLAMA);
        assertWorks(model, set, "--mesh", "tp=2", "--rules", LLAMA);
        assertFails(1, "--replace", model, set, "--mesh", "tp=2", "--rules", LLAMA, "--to", "float16");
        assertFails(1, "--replace", model, set, "--mesh", "tp=4", "--rules", LLAMA, "--dry-run");
        assertWorks(model, set, "--mesh", "tp=2", "--rules", LLAMA, "--to", "float16", "--replace");
        assertEquals(DType.FLOAT16, shard(0, "model.norm.weight").dtype());
    }

    @Test
    void badInputGivesOneLineAndNoOutput() {
        assertFails(2, "needs both --mesh and --rules", model, set);
        assertFails(2, "needs both --mesh and --rules", model, set, "--mesh", "tp=2");
        assertFails(2, "names one file", model, folder.resolve("a.safetensors"), "--mesh", "tp=2");
        assertFails(1, "not a URI", model, "s3://bucket/a.safetensors", "--dry-run");
        assertFails(1, "not a URI", "hdfs:///models/llama", set, "--mesh", "tp=2", "--rules", LLAMA);
        assertFails(2, "--threads must be at least 1", model, set, "--threads", 0);
        assertFails(2, "as in tp=4", model, set, "--mesh", "2", "--rules", LLAMA);
        assertFails(1, "has no axis \"tp\"", model, set, "--mesh", "dp=2", "--rules", LLAMA);
        assertFails(1, "floating-point", model, set, "--mesh", "tp=2", "--rules", LLAMA, "--to", "int8");
        assertFails(1, "no such file", set, folder.resolve("a.safetensors"));
        assertEquals(
                Set.of("config.json", "my model.safetensors"),
                Set.of(folder.toFile().list()));
    }
}
