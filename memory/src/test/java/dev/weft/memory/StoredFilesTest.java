package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.machine.Profile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Weft 0.1.0 wrote these files, and every later release opens them whole. They are never written again. */
class StoredFilesTest {
    private static final Path FOLDER = Path.of("src/test/resources/stored-0.1.0");

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @ParameterizedTest
    @ValueSource(strings = {"matrix.npy", "fortran-big-endian.npy"})
    void npy(String name) throws IOException {
        assertMatrix(Npy.map(FOLDER.resolve(name), arena));
        assertMatrix(Npy.read(FOLDER.resolve(name), arena));
    }

    @ParameterizedTest
    @ValueSource(strings = {"stored.npz", "deflated.npz"})
    void npz(String name) throws IOException {
        try (Npz archive = Npz.open(FOLDER.resolve(name), arena)) {
            assertTensors(archive);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"one.safetensors", "parts.safetensors.index.json"})
    void safetensors(String name) throws IOException {
        Safetensors checkpoint = Safetensors.map(FOLDER.resolve(name), arena);
        assertTensors(checkpoint);
        assertEquals(Map.of("format", "pt"), checkpoint.metadata());
    }

    /** It sets every knob of its release. A profile is for one CPU and one JDK, so those two lines become this one's. */
    @Test
    void aProfileOfVersion1(@TempDir Path scratch) throws IOException {
        String text = Files.readString(FOLDER.resolve("profile"))
                .replace("cpu = AMD EPYC, family 25, model 1", "cpu = " + Profile.cpu())
                .replace("jdk = 25", "jdk = " + Runtime.version().feature());
        Path file = Files.writeString(scratch.resolve("profile"), text);
        List<String> loaded = Profile.load(file.toString()).entrySet().stream()
                .map(setting -> setting.getKey() + " = " + setting.getValue())
                .sorted()
                .toList();
        assertEquals(20, loaded.size());
        assertEquals(text.lines().skip(4).sorted().toList(), loaded);
    }

    private static void assertTensors(NamedTensors tensors) throws IOException {
        assertEquals(List.of("größe/ids", "matrix"), List.copyOf(tensors.names()));
        assertEquals("int64[3]", tensors.get("größe/ids").describe());
        assertArrayEquals(new long[] {3, -1, 1L << 40}, tensors.get("größe/ids").toLongArray());
        assertMatrix(tensors.get("matrix"));
    }

    private static void assertMatrix(Tensor tensor) {
        assertEquals("float32[2, 3]", tensor.describe());
        assertArrayEquals(new float[] {0, 1, 2, 3, 4, -5.5f}, tensor.toFloatArray());
    }
}
