package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitCheckpointTest {
    private static final String FIRST = "model-00001-of-00003.safetensors";
    private static final String SECOND = "model-00002-of-00003.safetensors";
    private static final String THIRD = "model-00003-of-00003.safetensors";
    private static final Map<String, String> METADATA = Map.of("format", "pt");

    private final Map<String, Tensor> tensors = new TreeMap<>(Map.of(
            "a", Tensor.wrap(new int[] {1}),
            "b", Tensor.wrap(new int[] {2}),
            "c", Tensor.wrap(new int[] {3, 4, 5}),
            "d", Tensor.wrap(new int[] {6})));

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    private Path index;

    @BeforeEach
    void writeThreeParts() throws IOException {
        index = folder.resolve("model.safetensors.index.json");
        Safetensors.writeParts(index, tensors, METADATA, 8, WriteOptions.defaults());
    }

    @Test
    void theIndexHasHuggingFacesForm() throws IOException {
        assertEquals("""
                {
                  "metadata": {
                    "total_size": 24
                  },
                  "weight_map": {
                    "a": "model-00001-of-00003.safetensors",
                    "b": "model-00001-of-00003.safetensors",
                    "c": "model-00002-of-00003.safetensors",
                    "d": "model-00003-of-00003.safetensors"
                  }
                }
                """, Files.readString(index));
    }

    @Test
    void opensByItsIndexOrItsFolder() throws IOException {
        Files.writeString(folder.resolve("._model.safetensors.index.json"), "from macOS");
        assertWhole(index);
        assertWhole(folder);
        assertEquals(folder.resolve(SECOND), Safetensors.map(folder, arena).fileOf("c"));
    }

    @Test
    void opensAnIndexAsAnEditorSavesIt() throws IOException {
        Files.writeString(
                index, "\ufeff" + Files.readString(index).replace("\n", "\r\n").replace(THIRD, "./" + THIRD));
        assertWhole(Files.move(index, folder.resolve("Model.SafeTensors.Index.JSON")));
        assertWhole(folder);
    }

    @Test
    void opensAHuggingFaceCache(@TempDir Path cache) throws IOException {
        Path snapshot = Files.createDirectories(cache.resolve("snapshots/main"));
        Files.createDirectory(cache.resolve("blobs"));
        for (Path file : listing()) {
            Path blob = Path.of("../../blobs", Integer.toHexString(file.hashCode()));
            Files.move(file, snapshot.resolve(blob));
            Files.createSymbolicLink(snapshot.resolve(file.getFileName()), blob);
        }
        assertWhole(snapshot);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "a/../../x", "..", "/x", "..\\\\x", "\\\\\\\\host\\\\x", "C:\\\\x"})
    void aPartNeverLeadsOutside(String part) throws IOException {
        Files.writeString(index, Files.readString(index).replace(THIRD, part));
        assertRefused(index, "is not inside the folder of the index");
    }

    @Test
    void namesAMissingOrTruncatedPart() throws IOException {
        Path part = folder.resolve(SECOND);
        Files.write(part, Arrays.copyOf(Files.readAllBytes(part), (int) Files.size(part) - 1));
        assertRefused(part, "shorter than its header says");
        Files.delete(part);
        assertRefused(part, "no such file");
    }

    @Test
    void namesAPartThatLacksATensor() throws IOException {
        Tensor any = Tensor.wrap(new int[1]);
        Path part = folder.resolve(FIRST);
        Safetensors.write(part, Map.of("a", any));
        assertRefused(index, "the part \"" + FIRST + "\" lacks tensor \"b\"");
    }

    @Test
    void theIndexDecidesWhereAPartHoldsMore() throws IOException {
        Tensor stale = Tensor.wrap(new int[] {-1});
        Safetensors.write(
                folder.resolve(FIRST),
                Map.of("a", tensors.get("a"), "b", tensors.get("b"), "d", stale, "unlisted", stale),
                METADATA);
        Safetensors.write(folder.resolve(THIRD), Map.of("a", stale, "d", tensors.get("d")), METADATA);
        assertWhole(folder);
    }

    @Test
    void aFileThatTransformersWouldPreferToTheIndexMakesAFolderAmbiguous() throws IOException {
        Safetensors.write(folder.resolve("consolidated.safetensors"), tensors);
        assertWhole(folder);
        Safetensors.write(folder.resolve("model.safetensors"), tensors, METADATA);
        assertRefused(folder, "both \"model.safetensors.index.json\" and \"model.safetensors\"");
        assertWhole(index);
        Files.writeString(index, Files.readString(index).replaceAll("model-\\d+-of-\\d+", "model"));
        assertWhole(folder);
    }

    @Test
    void refusesJsonThatIsNoIndex() throws IOException {
        Files.writeString(index, "{\"hidden_size\": 4096}");
        assertRefused(index, "not a safetensors index: it has no weight_map");
        Files.writeString(index, "{\"weight_map\": {\"a\": \"x\", \"a\": \"y\"}}");
        assertRefused(index, "the key \"a\" appears twice");
        Files.writeString(index, "{\"weight_map\": {\"a\": \"mod");
        assertRefused(index, "the index is not valid JSON");
        Files.writeString(index, "version https://git-lfs.github.com/spec/v1\n");
        assertRefused(index, "not a safetensors index: it is a Git LFS pointer");
    }

    @Test
    void aFolderMustHoldOneWholeCheckpoint() throws IOException {
        Files.delete(index);
        Files.delete(folder.resolve(SECOND));
        Files.delete(folder.resolve(THIRD));
        assertRefused(folder, "the part \"" + FIRST + "\" and no index");
        Files.delete(folder.resolve(FIRST));
        assertRefused(folder, "the folder has no *.safetensors.index.json and no *.safetensors");
        Safetensors.write(folder.resolve("a-00001-of-00001.safetensors"), tensors, METADATA);
        assertWhole(folder);
        Safetensors.write(folder.resolve("b.safetensors"), tensors);
        assertRefused(folder, "the folder has 2 checkpoints");
    }

    @Test
    void aWriteThatFailsChangesNothing() throws IOException {
        List<Path> before = listing();
        WriteOptions failing = WriteOptions.defaults().onProgress(fraction -> {
            if (fraction == 1) {
                throw new IllegalStateException("in the last part");
            }
        });
        Path other = folder.resolve("other.safetensors.index.json");
        assertThrows(IllegalStateException.class, () -> Safetensors.writeParts(other, tensors, METADATA, 8, failing));
        assertThrows(
                IllegalArgumentException.class, () -> Safetensors.writeParts(other, tensors, METADATA, 0, failing));
        assertThrows(
                IllegalArgumentException.class,
                () -> Safetensors.writeParts(folder.resolve("other"), tensors, METADATA, 8, failing));
        assertThrows(
                FileAlreadyExistsException.class, () -> Safetensors.writeParts(index, tensors, METADATA, 8, failing));
        assertEquals(before, listing());
        assertWhole(folder);
    }

    private List<Path> listing() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    private void assertWhole(Path path) throws IOException {
        Safetensors checkpoint = Safetensors.map(path, arena);
        assertEquals(List.copyOf(tensors.keySet()), List.copyOf(checkpoint.names()));
        assertEquals(METADATA, checkpoint.metadata());
        for (Map.Entry<String, Tensor> each : tensors.entrySet()) {
            assertArrayEquals(
                    each.getValue().toIntArray(), checkpoint.get(each.getKey()).toIntArray());
        }
    }

    private void assertRefused(Path culprit, String cause) {
        String message = assertThrows(IOException.class, () -> Safetensors.map(folder, arena))
                .getMessage();
        assertTrue(message.startsWith(culprit + ": cannot read: ") && message.contains(cause), message);
    }
}
