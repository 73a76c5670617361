package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.ClosedChannelException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What all formats do alike with threads, arenas and file systems. */
class FileAccessTest {
    private static final Tensor VECTOR = Tensor.wrap(new int[] {1, 2, 3});
    private static final Map<String, Tensor> NAMED = Map.of("x", VECTOR);

    enum Kind {
        NPY("a.npy"),
        STORED("a.npz"),
        DEFLATED("a.npz"),
        SAFETENSORS("a.safetensors"),
        PARTS("a.safetensors.index.json");

        private final String fileName;

        Kind(String fileName) {
            this.fileName = fileName;
        }

        Path write(Path folder, WriteOptions options) throws IOException {
            Path file = folder.resolve(fileName);
            switch (this) {
                case NPY -> Npy.write(file, VECTOR, options);
                case STORED -> Npz.write(file, NAMED, options);
                case DEFLATED -> Npz.write(file, NAMED, options.compressed());
                case SAFETENSORS -> Safetensors.write(file, NAMED, Map.of(), options);
                case PARTS -> Safetensors.writeParts(file, NAMED, Map.of(), 1, options);
            }
            return file;
        }

        Tensor read(Path file, Arena arena) throws IOException {
            return switch (this) {
                case NPY -> Npy.map(file, arena);
                case STORED, DEFLATED -> {
                    try (Npz npz = Npz.open(file, arena)) {
                        yield npz.get("x");
                    }
                }
                case SAFETENSORS, PARTS -> Safetensors.map(file, arena).get("x");
            };
        }
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsAWriteAndLeavesNothing(Kind kind) throws IOException {
        WriteOptions options =
                WriteOptions.defaults().onPlan(_ -> Thread.currentThread().interrupt());
        assertInterrupted(() -> kind.write(folder, options));
        try (Stream<Path> left = Files.list(folder)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsAnOpening(Kind kind) throws IOException {
        Path file = kind.write(folder, WriteOptions.defaults());
        Thread.currentThread().interrupt();
        assertInterrupted(() -> kind.read(file, Arena.ofAuto()));
    }

    @Test
    void anInterruptDoesNotCloseAnOpenArchive() throws IOException {
        try (Npz npz = Npz.open(Kind.DEFLATED.write(folder, WriteOptions.defaults()), Arena.ofAuto())) {
            Thread.currentThread().interrupt();
            assertArrayEquals(VECTOR.toIntArray(), npz.get("x").toIntArray());
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTensorEndsWithItsArena(Kind kind) throws IOException {
        Path file = kind.write(folder, WriteOptions.defaults());
        Arena arena = Arena.ofConfined();
        Tensor tensor = kind.read(file, arena);
        assertEquals(3, tensor.getInt(2));
        arena.close();
        assertThrows(IllegalStateException.class, () -> tensor.getInt(2));
        assertThrows(IllegalStateException.class, () -> kind.read(file, arena));
    }

    @ParameterizedTest
    @EnumSource
    void aFileInsideAJarIsRefusedWithTheCause(Kind kind) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(folder.resolve("a.jar"), Map.of("create", "true"))) {
            Path file = kind.write(jar.getPath("/"), WriteOptions.defaults());
            Exception e = assertThrows(IOException.class, () -> kind.read(file, Arena.ofAuto()));
            assertTrue(e.getMessage().endsWith("not on the default file system; copy it there"), e.getMessage());
        }
    }

    private static void assertInterrupted(Executable call) {
        IOException e = assertThrows(IOException.class, call);
        assertTrue(Thread.interrupted());
        assertTrue(e.getMessage().endsWith(": the thread was interrupted"), e.getMessage());
        assertTrue(e.getCause() instanceof ClosedChannelException);
    }
}
