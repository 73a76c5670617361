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
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files in the form of PyTorch's writer. tools/cli/src/test/python has the tests against PyTorch itself. */
class DistributedCheckpointTest {
    private final Tensor whole = noise(0, DType.FLOAT32, 5, 4);
    private final Tensor norm = noise(1, DType.FLOAT32, 4);

    @TempDir
    Path folder;

    Path ranks;
    Path merged;

    @BeforeEach
    void writeFourRanks() throws IOException {
        ranks = Files.createDirectory(folder.resolve("ranks"));
        merged = folder.resolve("merged.safetensors");
        save(1, whole.slice(":3, :2"), "0, 0", norm);
        save(2, whole.slice(":3, 2:"), "0, 2", norm);
        save(3, whole.slice("3:, :2"), "3, 0", norm);
        save(4, whole.slice("3:, 2:"), "3, 2", norm);
    }

    private Path fileOf(int rank) {
        return ranks.resolve("shard-0000" + rank + "-model-00001-of-00001.safetensors");
    }

    private void save(int rank, Tensor chunk, String offsets, Tensor replica) throws IOException {
        String info = """
                {"model.embed_tokens.weight": {"saved_offsets": [%s]}, "norm": {"saved_offsets": [0]}}""".formatted(offsets);
        Safetensors.write(
                fileOf(rank),
                Map.of("model.embed_tokens.weight", chunk, "norm", replica),
                Map.of("DCP_SHARDING_INFO", info, "DCP_VERSION", "1.0", "format", "pt"));
    }

    private void assertMergeRefused(Path input, String cause) {
        assertRefused(IOException.class, () -> Reshard.merge(input, merged).run(), cause);
    }

    @Test
    void theFilesAreOneCheckpointAndTheirOffsetsAreDropped() throws IOException {
        Map<String, Tensor> tensors = Map.of("model.embed_tokens.weight", whole, "norm", norm);
        Safetensors.write(folder.resolve("expected"), tensors, Map.of("format", "pt"));
        Reshard.merge(ranks, merged).run();
        assertEquals(-1, Files.mismatch(folder.resolve("expected"), merged));
        split(ranks, folder.resolve("set"), "tp=2", "* tp=shard(-1, ratios=1:1)")
                .run();
        assertHolds(tensors, folder.resolve("set"));
        assertEquals(
                Shape.of(5, 4),
                DistributedCheckpoint.open(ranks)
                        .info("model.embed_tokens.weight")
                        .shape());
    }

    @Test
    void oneRanksFileIsNotTheWholeUnderAnyName() throws IOException {
        assertRefused(IOException.class, () -> Safetensors.map(ranks, Arena.ofAuto()), "merge them with weft reshard");
        assertMergeRefused(fileOf(1), "one of PyTorch's ranks");
        Path alone = Files.createDirectory(folder.resolve("alone"));
        Files.copy(fileOf(1), alone.resolve(fileOf(1).getFileName()));
        assertMergeRefused(alone, "only one of PyTorch's ranks");
        for (int rank = 1; rank <= 4; rank++) {
            Files.move(fileOf(rank), ranks.resolve(rank + ".safetensors"));
        }
        assertMergeRefused(ranks.resolve("1.safetensors"), "one of PyTorch's ranks");
        assertMergeRefused(Files.copy(ranks.resolve("2.safetensors"), folder.resolve("2")), "one of PyTorch's ranks");
        assertEquals(
                Shape.of(5, 4),
                DistributedCheckpoint.open(ranks)
                        .info("model.embed_tokens.weight")
                        .shape());
    }

    @Test
    void missingRanksAreNoticed() throws IOException {
        Files.delete(fileOf(4));
        assertMergeRefused(ranks, "leave a gap");
        Files.delete(fileOf(3));
        Files.writeString(ranks.resolve("config.json"), "{\"vocab_size\": 5}");
        assertMergeRefused(ranks, "the last rank's file may be missing");
    }

    @Test
    void chunksThatDisagreeAreRefused() throws IOException {
        save(4, whole.slice("2:, 2:"), "2, 2", norm);
        assertMergeRefused(ranks, "overlap");
        save(4, whole.slice("3:, 2:").reinterpret(DType.INT32), "3, 2", norm);
        assertMergeRefused(ranks, "int32[2, 2] at [3, 2]");
        save(4, whole.slice("3:, 2:"), "3, -2", norm);
        assertMergeRefused(ranks, "DCP_SHARDING_INFO is refused");
        save(4, whole.slice("3:, 2:"), "3, 2", norm.flip());
        assertMergeRefused(ranks, "\"norm\" differs from its replica");
    }

    @Test
    void aSetStatesTheOffsetsOfItsBlocksAndOfNothingElse() throws IOException {
        Safetensors.write(merged, Map.of("few", whole.slice(":2"), "fused", whole.slice(":4")));
        split(merged, folder.resolve("set"), "tp=3", "few tp=shard(0)\nfused tp=shard(0, ratios=1:1)")
                .run();
        ShardSet set = ShardSet.open(folder.resolve("set"));
        assertEquals(
                "{\"few\":{\"saved_offsets\":[1,0]}}",
                Shard.headerOf(set.fileOf(1)).metadata().get("DCP_SHARDING_INFO"));
        assertArrayEquals(
                new long[] {2, 0},
                ShardMetadata.offsetsIn(Shard.headerOf(set.fileOf(2))).get("few"));
    }
}
