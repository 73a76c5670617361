package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertHolds;
import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.noise;
import static dev.weft.memory.checkpoint.Models.split;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped rules on models with real names. Each rank must hold what it needs to compute its part. */
class LlamaRulesTest {
    private static final String ATTENTION = "model.layers.0.self_attn.";
    private static final String MLP = "model.layers.0.mlp.";
    private static final String HEADS = """
            "num_attention_heads": 8, "num_key_value_heads": 2, "head_dim": 32""";

    /** The outputs and inputs of each linear layer, and the axis that tensor parallelism splits. */
    private static final Map<String, List<Integer>> LINEAR = Map.of(
            ATTENTION + "q_proj.", List.of(256, 64, 0),
            ATTENTION + "k_proj.", List.of(64, 64, 0),
            ATTENTION + "o_proj.", List.of(64, 256, 1),
            MLP + "gate_up_proj.", List.of(256, 64, 0),
            MLP + "down_proj.", List.of(64, 128, 1));

    @TempDir
    Path folder;

    Path hub;
    Path set;
    final Map<String, Tensor> tensors = new HashMap<>();

    @BeforeEach
    void addThePlainTensors() throws IOException {
        hub = Files.createDirectory(folder.resolve("hub"));
        set = folder.resolve("set");
        tensors.put("model.embed_tokens.weight", noise(0, DType.FLOAT16, 10, 2));
        tensors.put("model.norm.weight", noise(0, DType.FLOAT16, 2));
    }

    private static String rules() throws IOException {
        return Files.readString(Path.of("../examples/llama-tp.rules"));
    }

    private void writeModel(String config) throws IOException {
        Safetensors.write(hub.resolve("model.safetensors"), tensors);
        Files.writeString(hub.resolve("config.json"), "{" + config + "}");
    }

    private Safetensors rank(int rank) throws IOException {
        return Safetensors.map(ShardSet.open(set).fileOf(rank), Arena.ofAuto());
    }

    private void assertMergesBack() throws IOException {
        Path merged = folder.resolve("merged.safetensors");
        Reshard.merge(set, merged).replacing().run();
        assertEquals(-1, Files.mismatch(hub.resolve("model.safetensors"), merged));
    }

    /** Each element is the number of its head. */
    private static Tensor heads(int count) {
        return Tensor.wrap(IntStream.range(0, count * 128).map(row -> row / 128).toArray(), count * 128L, 1);
    }

    private void addAttention() {
        tensors.put(ATTENTION + "q_proj.weight", heads(32));
        tensors.put(ATTENTION + "k_proj.weight", heads(4));
        tensors.put(ATTENTION + "v_proj.weight", heads(4));
        tensors.put(ATTENTION + "v_proj.bias", heads(4).reshape(512));
        tensors.put(ATTENTION + "qkv_proj.weight", heads(40));
        tensors.put(ATTENTION + "o_proj.weight", heads(32).permute(1, 0));
        tensors.put(MLP + "down_proj.weight", noise(0, DType.FLOAT16, 2, 16));
    }

    private static void assertHeads(Tensor tensor, int... heads) {
        assertArrayEquals(
                IntStream.range(0, heads.length * 128)
                        .map(row -> heads[row / 128])
                        .toArray(),
                tensor.toIntArray());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"hidden_size\": 4096, \"num_attention_heads\": 32, \"num_key_value_heads\": 4, \"head_dim\": null",
                "\"hidden_size\": 2048, \"num_attention_heads\": 32, \"num_key_value_heads\": 4, \"head_dim\": 128",
                "\"limit\": [Infinity], \"text_config\": {\"num_attention_heads\": 32, \"num_key_value_heads\": 4,"
                        + " \"head_dim\": 128}"
            })
    void neighbouringRanksShareAKeyValueHead(String config) throws IOException {
        addAttention();
        writeModel(config);
        split(hub, set, "tp=8", rules()).run();
        for (int rank = 0; rank < 8; rank++) {
            Safetensors file = rank(rank);
            int query = 4 * rank;
            for (String name : List.of("q_proj.weight", "o_proj.weight")) {
                assertHeads(file.get(ATTENTION + name), query, query + 1, query + 2, query + 3);
            }
            for (String name : List.of("k_proj.weight", "v_proj.weight", "v_proj.bias")) {
                assertHeads(file.get(ATTENTION + name), rank / 2);
            }
            assertHeads(
                    file.get(ATTENTION + "qkv_proj.weight"),
                    query,
                    query + 1,
                    query + 2,
                    query + 3,
                    32 + rank / 2,
                    36 + rank / 2);
        }
        assertMergesBack();
        split(set, folder.resolve("tp2"), "tp=2", rules()).run();
        assertHolds(tensors, folder.resolve("tp2"));
    }

    @Test
    void aSplitThatWouldCutAHeadIsRefused() throws IOException {
        addAttention();
        writeModel("\"hidden_size\": 4096, \"num_attention_heads\": 32, \"num_key_value_heads\": 4");
        for (int ranks : new int[] {3, 12, 64}) {
            assertRefused(
                    IllegalArgumentException.class,
                    () -> split(hub, set, "tp=" + ranks, rules()),
                    ranks + " ranks cannot share",
                    "whole units of 128");
        }
        assertRefused(
                IllegalArgumentException.class,
                () -> split(hub, set, "tp=8", "*k_proj.weight tp=shard(0, unit=128)\n* replicate"),
                "would get none",
                "repeat");
    }

    @Test
    void theRulesGiveTheNumbersThatNoConfigDoes() throws IOException {
        addAttention();
        writeModel("\"head_dim\": 64");
        String numbers = "HEAD_DIM = 128\nnum_attention_heads=32\nnum_key_value_heads = 4\n";
        assertRefused(
                IllegalArgumentException.class,
                () -> split(hub, set, "tp=8", numbers + rules()),
                "head_dim is 128 in the rules, and 64 in config.json");
        writeModel("cut short\"");
        assertRefused(IllegalArgumentException.class, () -> split(hub, set, "tp=8", rules()), "cannot be read");
        Files.delete(hub.resolve("config.json"));
        assertRefused(IllegalArgumentException.class, () -> split(hub, set, "tp=8", rules()), "no config.json");
        split(hub, set, "tp=8", numbers + rules()).run();
        assertHeads(rank(7).get(ATTENTION + "k_proj.weight"), 3);
    }

    /** Ways to store a linear layer, each with what a loader makes of one position. */
    enum Quantization {
        PER_TENSOR(""),
        PER_CHANNEL(""),
        CHANNEL_VECTOR(""),
        BLOCKS("\"weight_block_size\": [32, 32]"),
        AWQ("\"group_size\": 32"),
        GPTQ("\"group_size\": 32, \"desc_act\": false"),
        GPTQ_ACT_ORDER("\"group_size\": 32, \"desc_act\": true"),
        PACKED("\"config_groups\": {\"group_0\": {\"weights\": {\"num_bits\": 4, \"group_size\": 32}}}");

        final String config;

        Quantization(String config) {
            this.config = HEADS + ", \"quantization_config\": {" + config + "}";
        }

        Map<String, Tensor> store(int outputs, int inputs) {
            Tensor codes = noise(1, DType.FLOAT8_E4M3FN, outputs, inputs);
            return switch (this) {
                case PER_TENSOR -> Map.of("weight", codes, "weight_scale", words(2, 1), "input_scale", words(3));
                case PER_CHANNEL -> Map.of("weight", codes, "weight_scale", words(2, outputs, 1));
                case CHANNEL_VECTOR -> Map.of("weight", codes, "SCB", words(2, outputs), "weight_format", words(3));
                case BLOCKS -> Map.of("weight", codes, "weight_scale_inv", words(2, outputs / 32, inputs / 32));
                case AWQ ->
                    Map.of(
                            "qweight", words(1, inputs, outputs / 8),
                            "scales", words(2, inputs / 32, outputs),
                            "qzeros", words(3, inputs / 32, outputs / 8));
                case GPTQ, GPTQ_ACT_ORDER ->
                    Map.of(
                            "qweight", words(1, inputs / 8, outputs),
                            "scales", words(2, inputs / 32, outputs),
                            "qzeros", words(3, inputs / 32, outputs / 8),
                            "g_idx",
                                    Tensor.wrap(IntStream.range(0, inputs)
                                            .map(input -> this == GPTQ ? input / 32 : input % (inputs / 32))
                                            .toArray()));
                case PACKED ->
                    Map.of(
                            "weight_packed", words(1, outputs, inputs / 8),
                            "weight_scale", words(2, outputs, inputs / 32),
                            "weight_zero_point", words(3, outputs / 8, inputs / 32),
                            "weight_shape", Tensor.wrap(new long[] {outputs, inputs}));
            };
        }

        /** The code, the scale and the zero point of a weight. */
        List<Integer> load(Function<String, Tensor> layer, int out, int in) {
            Function<String, Integer> code =
                    name -> layer.apply(name).reinterpret(DType.INT8).getInt(out, in);
            int group = this == GPTQ_ACT_ORDER ? layer.apply("g_idx").getInt(in) : in / 32;
            return switch (this) {
                case PER_TENSOR ->
                    List.of(code.apply("weight"), layer.apply("weight_scale").getInt(0));
                case PER_CHANNEL ->
                    List.of(code.apply("weight"), layer.apply("weight_scale").getInt(out, 0));
                case CHANNEL_VECTOR ->
                    List.of(code.apply("weight"), layer.apply("SCB").getInt(out));
                case BLOCKS ->
                    List.of(
                            code.apply("weight"),
                            layer.apply("weight_scale_inv").getInt(out / 32, group));
                case AWQ, GPTQ, GPTQ_ACT_ORDER ->
                    List.of(
                            this == AWQ
                                    ? nibble(layer.apply("qweight").getInt(in, out / 8), out)
                                    : nibble(layer.apply("qweight").getInt(in / 8, out), in),
                            layer.apply("scales").getInt(group, out),
                            nibble(layer.apply("qzeros").getInt(group, out / 8), out));
                case PACKED ->
                    List.of(
                            nibble(layer.apply("weight_packed").getInt(out, in / 8), in),
                            layer.apply("weight_scale").getInt(out, group),
                            nibble(layer.apply("weight_zero_point").getInt(out / 8, group), out));
            };
        }

        private static int nibble(int word, int index) {
            return word >>> (4 * (index % 8)) & 15;
        }
    }

    private static Tensor words(long seed, long... extents) {
        return noise(seed, DType.INT32, extents);
    }

    private void writeModel(Quantization format) throws IOException {
        LINEAR.forEach((layer, shape) ->
                format.store(shape.get(0), shape.get(1)).forEach((name, tensor) -> tensors.put(layer + name, tensor)));
        tensors.put(ATTENTION + "k_scale", words(0, 1));
        writeModel(format.config);
    }

    @ParameterizedTest
    @EnumSource
    void everyRankLoadsTheWeightsThatTheWholeModelHas(Quantization format) throws IOException {
        writeModel(format);
        split(hub, set, "tp=4", rules()).run();
        for (int rank = 0; rank < 4; rank++) {
            Safetensors file = rank(rank);
            Map<String, Tensor> held = new HashMap<>();
            for (String name : file.names()) {
                held.put(name, file.get(name));
            }
            assertEquals(Shape.of(1), held.get(ATTENTION + "k_scale").shape());
            for (String layer : LINEAR.keySet()) {
                assertLoads(format, layer, held, rank);
            }
        }
        assertMergesBack();
    }

    private void assertLoads(Quantization format, String layer, Map<String, Tensor> held, int rank) {
        List<Integer> shape = LINEAR.get(layer);
        boolean rows = shape.get(2) == 0;
        int count = layer.contains("k_proj") ? 32 : shape.get(shape.get(2)) / 4;
        for (int local = 0; local < count; local++) {
            int global = layer.contains("k_proj")
                    ? rank / 2 * 32 + local
                    : layer.contains("gate_up") ? local / 32 * 128 + rank * 32 + local % 32 : rank * count + local;
            for (int other = local % 7; other < 64; other += 7) {
                assertEquals(
                        format.load(name -> tensors.get(layer + name), rows ? global : other, rows ? other : global),
                        format.load(name -> held.get(layer + name), rows ? local : other, rows ? other : local),
                        layer);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCKS", "AWQ", "GPTQ", "PACKED"})
    void aSplitThatWouldCutABlockIsRefused(Quantization format) throws IOException {
        writeModel(format);
        assertRefused(IllegalArgumentException.class, () -> split(hub, set, "tp=8", rules()), ".mlp.", "blocks of 32");
    }

    @Test
    void aRuleMayNameTheStoredTensorsIfItKeepsThemInStep() throws IOException {
        writeModel(Quantization.AWQ);
        String codes = "*q_proj.qweight tp=shard(1)\n";
        split(hub, set, "tp=2", codes + "*q_proj.scales tp=shard(-1)\n* replicate")
                .run();
        assertEquals("int32[2, 16]", rank(1).get(ATTENTION + "q_proj.qzeros").describe());
        assertRefused(
                IllegalArgumentException.class,
                () -> split(hub, set, "tp=2", codes + "*.scales replicate\n* replicate"),
                "q_proj.scales\" must be placed as [shard(1");
    }

    @Test
    void aShortLastBlockNeedsTheConfig() throws IOException {
        tensors.put("w.weight", noise(0, DType.FLOAT8_E4M3FN, 192, 256));
        tensors.put("w.weight_scale_inv", words(0, 2, 2));
        String rows = "w.weight tp=shard(0)\n* replicate";
        writeModel("");
        assertRefused(IllegalArgumentException.class, () -> split(hub, set, "tp=2", rows), "unknown");
        writeModel("\"quantization_config\": {\"weight_block_size\": [128, 128]}");
        assertRefused(IllegalArgumentException.class, () -> split(hub, set, "tp=2", rows), "blocks of 128");
        split(hub, set, "tp=2", rows.replace("shard(0)", "shard(1)")).run();
        assertEquals("int32[2, 1]", rank(1).get("w.weight_scale_inv").describe());
    }

    @Test
    void anUnknownLayoutIsOnlyReplicatedOrPlacedByItsOwnRule() throws IOException {
        tensors.put("w.weight", noise(0, DType.UINT8, 2048, 1));
        tensors.put("w.weight.absmax", words(0, 64));
        writeModel("");
        assertRefused(
                IllegalArgumentException.class,
                () -> split(hub, set, "tp=2", "w.* tp=shard(0)\n* replicate"),
                "\"w.weight.absmax\"",
                "unknown");
        split(hub, folder.resolve("copies"), "tp=2", "* replicate").run();
        split(hub, set, "tp=2", "w.weight tp=shard(0)\n*.absmax tp=shard(0)\n* replicate")
                .run();
        assertEquals("int32[32]", rank(1).get("w.weight.absmax").describe());
    }
}
