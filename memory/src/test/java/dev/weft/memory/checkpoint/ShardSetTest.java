package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.split;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.sun.management.ThreadMXBean;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Sharding;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Works on a copy of a set of version 1, which must stay readable as it is. Each of its tensors counts from 0. */
class ShardSetTest {
    @TempDir
    Path folder;

    Path set;
    Path manifest;

    @BeforeEach
    void copySet() throws IOException {
        set = Files.createDirectory(folder.resolve("set"));
        manifest = set.resolve("weft-shards.json");
        for (int file = -1; file < 4; file++) {
            Path copy = file < 0 ? manifest : shard(file);
            try (var in = getClass().getResourceAsStream("/shard-set-v1/" + copy.getFileName())) {
                Files.copy(in, copy);
            }
        }
    }

    private Path shard(int rank) {
        return set.resolve("rank-0000" + rank + "-of-00004.safetensors");
    }

    @Test
    void versionOneOpensAndMerges() throws IOException {
        ShardSet opened = ShardSet.open(set);
        DeviceMesh mesh = DeviceMesh.parse("dp=2, tp=2");
        assertEquals(mesh, opened.mesh());
        assertEquals(List.of("gate_up", "grid", "norm", "qkv"), List.copyOf(opened.names()));
        assertEquals("float32[3, 5]", opened.info("grid").toString());
        assertEquals(Sharding.parse(mesh, "replicate, shard(0, sizes=8:4:4, unit=2)"), opened.sharding("qkv"));
        assertEquals(Map.of("format", "pt"), opened.metadata());
        assertEquals(shard(3), opened.fileOf(3));
        assertRefused(IllegalArgumentException.class, () -> opened.fileOf(4), "rank 4", "dp=2, tp=2");
        assertRefused(NoSuchElementException.class, () -> opened.info("gird"), "\"grid\"");

        Reshard.merge(set, folder.resolve("merged.safetensors")).run();
        try (Arena arena = Arena.ofConfined()) {
            Safetensors merged = Safetensors.map(folder.resolve("merged.safetensors"), arena);
            assertEquals(opened.names(), merged.names());
            for (String name : merged.names()) {
                int[] values = merged.get(name).toIntArray();
                assertArrayEquals(IntStream.range(0, values.length).toArray(), values, name);
            }
        }
    }

    /** Weft 0.1.0 wrote the first, with empty shards and stale metadata. The second must stay readable too. */
    @ParameterizedTest
    @CsvSource({"shard-set-0.1.0, false", "shard-set-v2, true"})
    void storedSetsOpenWhole(String name, boolean hasChecksums) throws IOException {
        Path stored = Path.of("src/test/resources", name);
        assertEquals(hasChecksums, ShardSet.open(stored).hasChecksums());
        ShardSet.open(stored).verify();
        split(stored, folder.resolve("again"), "tp=2", "* tp=shard(0)").run();
        Reshard.merge(folder.resolve("again"), folder.resolve("stored.safetensors"))
                .run();
        Reshard.merge(set, folder.resolve("counting.safetensors")).run();
        assertEquals(-1, Files.mismatch(folder.resolve("counting.safetensors"), folder.resolve("stored.safetensors")));
    }

    @Test
    void theReplicasOfVersionOneAreCompared() throws IOException {
        Models.flipLastBit(shard(3), "norm");
        assertRefused(
                BadTensorException.class,
                Reshard.merge(set, folder.resolve("x"))::run,
                shard(3) + ": tensor \"norm\" differs from its replica in " + shard(0).getFileName());
    }

    @Test
    void theManifestIsWrittenAsVersionOneWas() throws IOException {
        assertArrayEquals(Files.readAllBytes(manifest), ManifestJson.encode(ManifestJson.read(manifest)));
    }

    @Test
    void unknownKeysAndAnEditorsHabitsDoNotMatter() throws IOException {
        String text = Files.readString(manifest).replace("\"id\"", "\"later\": [{}], \"id\"");
        Files.writeString(manifest, "\uFEFF" + text.replace("\n", "\r\n"));
        assertEquals(4, ShardSet.open(manifest).names().size());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version": 1        | "version": 3, "mesh": 0   | version 3, and this Weft reads versions 1 to 2
            "version": 1        | "version": "1"            | at "$.version": expected a number, and found a string
            weft-shards         | other                     | the format is "other"
            "files"             | "flies"                   | "files" of the manifest is missing
            "id"                | id                        | not valid JSON
            "rank-00001         | "../set/rank-00001        | not directly inside the folder
            "rank-00001         | "/rank-00001              | not directly inside the folder
            "rank-00001         | "..\\\\rank-00001         | not directly inside the folder
            "rank-00001         | "C:rank-00001             | not directly inside the folder
            "rank-00001-of-00004.safetensors" | ".."        | not directly inside the folder
            "rank-00001-of-00004.safetensors", | ''         | 3 files for 4 ranks
            [2,2]               | [2,99999]                 | past the limit of 65536
            [3,5]               | [3,-5]                    | at "$.tensors.grid.shape[1]": -5 is no whole number
            [3,5]               | [4,5]                     | "grid" is float32[1, 3], and the manifest says float32[2, 3]
            "files"             | "id": "other", "files"    | the key "id" appears twice
            "rank-00001         | "\\ud800                  | half a surrogate pair
            "rank-00001         | "\\n                      | holds a control character
            shard(1)            | \\u001b[2J                | placement "\\u001b[2J"
            "F32"               | "F31"                     | unknown element type "F31"
            "norm"              | "mron"                    | holds tensor "norm", which the manifest lacks
            shard(1)            | shard(2)                  | tensor "grid"
            """)
    void aDamagedManifestIsRefused(String part, String replacement, String cause) throws IOException {
        String text = Files.readString(manifest);
        assertTrue(text.contains(part), text);
        Files.writeString(manifest, text.replace(part, replacement));
        assertRefused(IOException.class, () -> ShardSet.open(set), set.toString(), cause);
    }

    @Test
    void aManifestThatIsCutShortIsRefused() throws IOException {
        String text = Files.readString(manifest);
        for (int length : new int[] {0, 1, text.length() / 2, text.length() - 2}) {
            Files.writeString(manifest, text.substring(0, length));
            assertRefused(IOException.class, () -> ShardSet.open(set), manifest.toString());
        }
    }

    @Test
    void ranksThatAreOnlyClaimedTakeNoMemoryForEachTensor() throws IOException {
        Map<String, Tensor> tensors = new HashMap<>();
        IntStream.range(0, 2000).forEach(k -> tensors.put("t" + k, Tensor.wrap(new byte[0])));
        Safetensors.write(set.resolve("0"), tensors, Map.of("weft.set", "many", "weft.rank", "0"));
        Map<String, Object> weight = Map.of("dtype", "I8", "shape", List.of(0), "placements", List.of("replicate"));
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("format", "weft-shards");
        fields.put("version", 1);
        fields.put("id", "many");
        fields.put("mesh", Map.of("names", List.of("dp"), "shape", List.of(65_536)));
        fields.put("metadata", Map.of());
        fields.put(
                "files", IntStream.range(0, 65_536).mapToObj(Integer::toString).toList());
        fields.put("tensors", tensors.keySet().stream().collect(Collectors.toMap(name -> name, _ -> weight)));
        Files.writeString(manifest, new Gson().toJson(fields));

        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long before = threads.getCurrentThreadAllocatedBytes();
        assertRefused(IOException.class, () -> ShardSet.open(set), "rank 1", "no such file");
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(allocated < 2000L * 65_536 * Long.BYTES / 4, () -> allocated + " bytes");
    }

    @Test
    void aMissingShardIsNamed() throws IOException {
        Files.delete(shard(2));
        assertShardRefused(2, "no such file");
    }

    @Test
    void aTruncatedShardIsNamed() throws IOException {
        byte[] bytes = Files.readAllBytes(shard(3));
        Files.write(shard(3), Arrays.copyOf(bytes, bytes.length - 1));
        assertShardRefused(3, "shorter than its header says");
    }

    @Test
    void swappedShardsAreNamed() throws IOException {
        byte[] first = Files.readAllBytes(shard(0));
        Files.move(shard(1), shard(0), REPLACE_EXISTING);
        Files.write(shard(1), first);
        assertShardRefused(0, "that of rank \"1\"");
    }

    @Test
    void aShardOfAnotherSetWithTheSameShapesIsNamed() throws IOException {
        Path other = folder.resolve("other");
        set = folder.resolve("mine");
        split(Models.write(folder.resolve("a.safetensors"), 0), set, "tp=4").run();
        split(Models.write(folder.resolve("b.safetensors"), 100), other, "tp=4").run();
        Files.copy(ShardSet.open(other).fileOf(1), shard(1), REPLACE_EXISTING);
        assertShardRefused(1, "belongs to the set");
        Models.write(shard(1), 0);
        assertShardRefused(1, "belongs to no set");
    }

    @Test
    void oneShardIsNotTakenForTheWhole() {
        assertRefused(IOException.class, () -> Reshard.merge(shard(0), folder.resolve("x")), "one shard of a set");
    }

    private void assertShardRefused(int rank, String cause) {
        assertRefused(IOException.class, () -> Reshard.merge(set, folder.resolve("x")), shard(rank) + ": ", cause);
    }
}
