package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertHolds;
import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.split;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import dev.weft.memory.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.file.AccessDeniedException;
import java.nio.file.CopyOption;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writing where files do not behave as on Linux. */
class OtherSystemsTest {
    @TempDir
    Path folder;

    /** Refuses to replace a file, as Windows does while that is mapped. */
    private static Path inUse(Path path) {
        return new StaleFileSystem() {
            @Override
            public void move(Path from, Path to, CopyOption... options) throws IOException {
                if (Files.exists(to)) {
                    throw new AccessDeniedException(from.toString(), to.toString(), null);
                }
                super.move(from, to, options);
            }
        }.view(path);
    }

    @Test
    void aFileInUseStaysAsItWas() throws IOException {
        Path file = Files.writeString(folder.resolve("a.txt"), "old");
        assertRefused(IOException.class, () -> TextFile.write(inUse(file), "new"), "a.txt", "mapped or open");
        assertEquals("old", Files.readString(file));
        assertEquals(List.of("a.txt"), Folders.names(folder));
    }

    @Test
    void aSetInUseIsReplacedByARerun() throws IOException {
        Path model = Models.write(folder.resolve("model.safetensors"), 0);
        Path set = folder.resolve("set");
        split(model, set, "tp=2", "* replicate").run();
        assertRefused(
                IOException.class,
                () -> split(model, inUse(set), "tp=2").replacing().run(),
                "mapped or open");
        split(model, set, "tp=2").replacing().run();
        assertHolds(Models.tensors(0), set);
    }

    @Test
    void aRenameReplacesAlsoWhereThatMustBeAskedFor() throws IOException {
        Path model = Models.write(folder.resolve("model.safetensors"), 0);
        try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
            Path file = zip.getPath("a.npy");
            Npy.write(file, Tensor.wrap(new int[] {1}));
            Npy.write(file, Tensor.wrap(new int[] {2}));
            try (InputStream in = Files.newInputStream(file)) {
                assertEquals(2, Npy.read(in, Arena.ofAuto()).getInt(0));
            }

            split(model, zip.getPath("set"), "tp=2", "* replicate").run();
            split(model, zip.getPath("set"), "tp=2").replacing().run();
            Path copy = Files.createDirectory(folder.resolve("copy"));
            for (String name : Folders.names(zip.getPath("set"))) {
                Files.copy(zip.getPath("set", name), copy.resolve(name));
            }
            assertHolds(Models.tensors(0), copy);
        }
    }

    @Test
    void noSideFileCanTakeTheManifestsNameWhereCaseIsIgnored() throws IOException {
        Files.writeString(folder.resolve("Weft-Shards.json"), "{}");
        Files.writeString(folder.resolve("notes.txt"), "");
        assertEquals(
                List.of("notes.txt"),
                SideFile.of(folder).stream().map(SideFile::name).toList());
    }
}
