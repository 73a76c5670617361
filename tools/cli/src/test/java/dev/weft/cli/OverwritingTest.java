package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a command line, ~ is the test's folder, and the last word is the output. */
class OverwritingTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        Tensor w = Tensor.wrap(new int[] {1, 2, 3});
        Npy.write(folder.resolve("w.npy"), w);
        Npy.write(folder.resolve("two.npy"), w);
        Files.write(folder.resolve("two.npy"), Files.readAllBytes(folder.resolve("w.npy")), StandardOpenOption.APPEND);
        Npz.write(folder.resolve("model.NPZ"), Map.of("w", w, "b", w));
        Safetensors.write(folder.resolve("model.safetensors"), Map.of("w", w, "b", w));
        Safetensors.write(folder.resolve("b.safetensors"), Map.of("b", w));
        Safetensors.write(folder.resolve("noted.safetensors"), Map.of("w", w), Map.of("format", "pt"));
        Files.createSymbolicLink(folder.resolve("link.npy"), Path.of("model.safetensors"));
        Files.writeString(folder.resolve("notes"), "notes");
        Files.writeString(folder.resolve("cut.npz"), "PK\3\4");
        Files.writeString(folder.resolve("logo.svg"), "<svg xmlns=\"http://www.w3.org/2000/svg\"><circle/></svg>");
        Files.createFile(folder.resolve("empty"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            view --tensor w ~/w.npy ~/model.safetensors | other tensors, such as "b"
            view --tensor w ~/w.npy ~/model.NPZ         | other tensors, such as "b"
            view --tensor w ~/model.NPZ ~/model.NPZ     | other tensors, such as "b"
            view ~/w.npy ~/b.safetensors                | other tensors, such as "b"
            view ~/w.npy ~/noted.safetensors            | other metadata, such as "format"
            view ~/two.npy ~/two.npy                    | 140 more bytes after its first array
            view ~/w.npy ~/link.npy                     | not an npy file: it is a safetensors file
            view ~/w.npy ~/notes                        | not an npy file
            view ~/w.npy ~/cut.npz                      | the zip archive is truncated
            layout 4:1 --svg ~/notes                    | something other than a picture of a layout
            layout 4:1 --svg ~/logo.svg                 | something other than a picture of a layout
            """)
    void otherContentsGoOnlyOnRequest(String command, String cause) throws IOException {
        Path output = outputOf(command);
        byte[] before = Files.readAllBytes(output);
        Outcome refused = run(command);
        assertEquals(1, refused.exitCode());
        assertTrue(refused.err().startsWith("weft: " + output + ": cannot write: it holds "), refused.err());
        assertTrue(refused.err().contains(cause) && refused.err().endsWith("(--replace)\n"), refused.err());
        assertArrayEquals(before, Files.readAllBytes(output));

        assertEquals(0, run(command + " --replace").exitCode());
        assertFalse(Arrays.equals(before, Files.readAllBytes(output)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            view ~/w.npy ~/out.npy                       | --slice=1:
            view ~/w.npy ~/out.npz                       | --slice=1:
            view ~/noted.safetensors ~/out.safetensors   | --slice=1:
            view ~/noted.safetensors ~/noted.safetensors | --slice=1:
            view ~/w.npy ~/empty                         | --slice=1:
            layout (4,4) --svg ~/out.svg                 | --morton
            layout (4,4) --svg ~/empty                   | --morton
            """)
    void anEarlierResultIsReplacedUnasked(String command, String change) throws IOException {
        assertEquals("", run(command).err());
        byte[] first = Files.readAllBytes(outputOf(command));
        assertEquals("", run(command + " " + change).err());
        assertFalse(Arrays.equals(first, Files.readAllBytes(outputOf(command))));
    }

    private Path outputOf(String command) {
        return folder.resolve(command.substring(command.lastIndexOf('/') + 1));
    }

    private Outcome run(String command) {
        return Outcome.of(Stream.of(command.split(" "))
                .map(word -> word.replace("~", folder.toString()))
                .toArray());
    }
}
