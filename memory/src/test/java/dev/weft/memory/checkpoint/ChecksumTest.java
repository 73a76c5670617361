package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.noise;
import static dev.weft.memory.checkpoint.Models.snapshot;
import static dev.weft.memory.checkpoint.Models.split;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sets that are damaged after they were written. */
class ChecksumTest {
    private static final String RULES = """
            square dp=shard(0), tp=shard(1)
            qkv    tp=shard(0, ratios=2:1:1, repeat)
            *      replicate
            """;

    @TempDir
    Path folder;

    Path model;
    Path set;
    List<Path> files;

    @BeforeEach
    void writeSet() throws IOException {
        model = folder.resolve("model.safetensors");
        set = folder.resolve("set");
        Safetensors.write(
                model,
                Map.of(
                        "square", noise(0, DType.INT8, 4, 4),
                        "qkv", noise(1, DType.INT8, 4, 3),
                        "norm", noise(2, DType.INT8, 3)));
        job().run();
        files = IntStream.range(0, 4).mapToObj(ShardSet.open(set)::fileOf).toList();
    }

    private Reshard job() throws IOException {
        return split(model, set, "dp=2, tp=2", RULES);
    }

    private void assertAllRefuse(String... parts) throws IOException {
        Map<String, Integer> before = snapshot(folder);
        assertRefused(IOException.class, () -> ShardSet.open(set).verify(), parts);
        assertRefused(
                IOException.class,
                () -> Reshard.merge(set, folder.resolve("a.safetensors")).run(),
                parts);
        for (String mesh : List.of("tp=3", "tp=5")) {
            assertRefused(
                    IOException.class,
                    () -> split(set, folder.resolve("b"), mesh, "* replicate").run(),
                    parts);
        }
        assertEquals(before, snapshot(folder));
    }

    @Test
    void placementsThatTradePlacesAreRefusedAlsoUnderTheOlderVersion() throws IOException {
        Path manifest = set.resolve("weft-shards.json");
        String traded = Files.readString(manifest).replace("\"shard(0)\",\"shard(1)\"", "\"shard(1)\",\"shard(0)\"");
        for (String text : List.of(traded, traded.replace("\"version\": 2", "\"version\": 1"))) {
            Files.writeString(manifest, text);
            assertAllRefuse("the manifest has been changed");
        }
    }

    @Test
    void aChangedBitIsFoundInEveryShardAndEveryReplica() throws IOException {
        for (Path file : files) {
            for (String name : List.of("square", "qkv", "norm")) {
                Models.flipLastBit(file, name);
                assertAllRefuse(file.toString(), "tensor \"" + name + "\" is damaged");
                Models.flipLastBit(file, name);
            }
        }
        ShardSet.open(set).verify();
    }

    @ParameterizedTest
    @CsvSource({"norm, 3", "qkv, 2", "qkv, 1"})
    void aReplicaThatDiffersIsRefusedThoughItMatchesItsChecksum(String name, int rank) throws IOException {
        Path file = files.get(rank);
        String before = checksumOf(file, name);
        Models.flipLastBit(file, name);
        replaceInHeader(file, before, checksumOf(file, name));
        assertAllRefuse("tensor \"" + name + "\" differs from its replica");
    }

    private static String checksumOf(Path file, String name) throws IOException {
        CRC32C sum = new CRC32C();
        sum.update(Safetensors.map(file, Arena.ofAuto()).get(name).toByteArray());
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    private static void replaceInHeader(Path file, String part, String replacement) throws IOException {
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        assertTrue(text.contains(part), text);
        Files.writeString(file, text.replace(part, replacement), StandardCharsets.ISO_8859_1);
    }

    @Test
    void wrongOffsetsForPyTorchAreFound() throws IOException {
        replaceInHeader(files.get(3), "saved_offsets\\\":[2,2]", "saved_offsets\\\":[2,0]");
        assertRefused(
                IOException.class, ShardSet.open(set)::verify, files.get(3).toString(), "DCP_SHARDING_INFO");
        assertEquals(List.of(3), job().pending());
    }

    @Test
    void aRerunRewritesADamagedFileWithOrWithoutReplacing() throws IOException {
        Map<String, Integer> whole = snapshot(set);
        for (Reshard job : List.of(job(), job().replacing())) {
            Models.flipLastBit(files.get(2), "square");
            assertEquals(List.of(2), job.pending());
            job.run();
            assertEquals(whole, snapshot(set));
        }
    }

    @Test
    void aRerunRewritesADamagedDraft() throws IOException {
        Reshard job = split(model, folder.resolve("other"), "dp=2, tp=2", RULES);
        job.begin();
        job.write(1);
        Models.flipLastBit(folder.resolve("other/.weft-partial/" + job.id() + "-1"), "square");
        job.run();
        assertEquals(snapshot(set), snapshot(folder.resolve("other")));
    }
}
