package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.split;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SideFileTest {
    private static final String CONFIG = "\uFEFF{\"torch_dtype\" : \"bfloat16\", \"name\": \"é\"}\r\n";

    @TempDir
    Path folder;

    Path hub;
    Path set;

    @BeforeEach
    void writeModel() throws IOException {
        hub = Files.createDirectory(folder.resolve("hub"));
        set = folder.resolve("set");
        Safetensors.write(hub.resolve("model.safetensors"), Map.of("w", Tensor.wrap(new float[2])));
        Files.writeString(hub.resolve("config.json"), CONFIG);
        Files.createSymbolicLink(hub.resolve("tokenizer.json"), Files.writeString(folder.resolve("blob"), "words"));
        Files.createDirectory(hub.resolve("original"));
        for (String name : List.of("LICENSE", ".token", "pytorch_model.bin", "pytorch_model.bin.index.json")) {
            Files.writeString(hub.resolve(name), name);
        }
    }

    private Reshard job(Path input) throws IOException {
        return split(input, set, "tp=1", "* replicate");
    }

    private static List<String> sideFilesIn(Path output) throws IOException {
        return Folders.names(output).stream()
                .filter(name -> !name.endsWith(".safetensors") && !name.equals("weft-shards.json"))
                .toList();
    }

    @Test
    void theyGoToASetAndOnToAMergeThatHasAFolderOfItsOwn() throws IOException {
        Files.setPosixFilePermissions(hub.resolve("LICENSE"), PosixFilePermissions.fromString("r--------"));
        job(hub).run();
        Reshard.merge(set, folder.resolve("whole/model.safetensors")).run();
        for (Path output : List.of(set, folder.resolve("whole"))) {
            assertEquals(List.of("LICENSE", "config.json", "tokenizer.json"), sideFilesIn(output));
            assertEquals(CONFIG, Files.readString(output.resolve("config.json")));
            assertFalse(Files.isSymbolicLink(output.resolve("tokenizer.json")));
            assertEquals("r--------", Models.modeOf(output.resolve("LICENSE")));
        }
        Reshard.merge(set, folder.resolve("loose.safetensors")).run();
        assertEquals(List.of("blob", "hub", "set", "whole"), sideFilesIn(folder));
    }

    @Test
    void aLoneFileTakesOnlyWellKnownNamesAlong() throws IOException {
        job(hub.resolve("model.safetensors")).run();
        assertEquals(List.of("config.json", "tokenizer.json"), sideFilesIn(set));
    }

    @Test
    void theConfigFollowsACast() throws IOException {
        job(hub).castTo(DType.FLOAT16).run();
        assertEquals(CONFIG.replace("bfloat16", "float16"), Files.readString(set.resolve("config.json")));
        assertEquals(List.of(), job(hub).castTo(DType.FLOAT16).pending());
    }

    @Test
    void anotherVersionIsReplacedOnlyOnRequestAndNeverInTheInput() throws IOException {
        Path config = Files.writeString(Files.createDirectory(set).resolve("config.json"), "mine");
        assertRefused(FileAlreadyExistsException.class, job(hub)::run, config.toString(), "--replace");
        assertEquals(List.of("config.json"), Folders.names(set));
        job(hub).replacing().run();
        assertEquals(CONFIG, Files.readString(config));

        Files.delete(config);
        Files.createSymbolicLink(config, hub.resolve("config.json"));
        assertRefused(IOException.class, job(hub).castTo(DType.FLOAT16).replacing()::run, "the input");
        assertEquals(CONFIG, Files.readString(config));
    }
}
