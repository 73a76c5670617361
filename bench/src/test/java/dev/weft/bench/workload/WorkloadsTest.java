package dev.weft.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadsTest {
    private static final String LINE = "{\"id\": \"a\", \"dtype\": \"int8\", \"shape\": [4, 5], \"op\": \"copy\"}";

    @TempDir
    Path folder;

    @Test
    void theProjectsFilesAreValid() throws IOException {
        assertEquals(35, Workloads.builtIn("workloads.jsonl").size());
        assertTrue(Workloads.read(Path.of("sweep.jsonl"), ClassPath.NONE).size() >= 70);
    }

    @Test
    void toleratesWhatEditorsDo() throws IOException {
        Path file = Files.writeString(folder.resolve("w"), "\uFEFF\r\n" + LINE.replace("int8", "INT8") + "\r\n \r\n");
        assertEquals(
                Workload.parse(LINE).dtype(),
                Workloads.read(file, ClassPath.NONE).getFirst().dtype());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'dtype': 'float'                              | not "float"
            'shape': [4.5]                                | not 4.5
            'shape': 4                                    | a list
            'op': 'sort'                                  | not "sort"
            'op': 'take'                                  | "axis" is missing
            'op': 'take', 'axis': 2, 'count': 1           | no axis 2
            'op': 'put', 'axis': 0, 'count': 5            | 0 to 4, not 5
            'op': 'select', 'steps': [['flip', [0]]]      | has steps
            'op': 'write', 'to': 'int16'                  | casts
            'steps': [['roll', 1]]                        | roll
            'steps': [['slice', '7']]                     | index 7
            'steps': [['pad', [[1, 1], [0, 0]], 'mean']]  | not "mean"
            'id': 'a'                                     | earlier line
            'id'                                          | JSON
            """)
    void anErrorNamesTheLineAndTheCause(String fields, String cause) throws IOException {
        String bad = LINE.replace("\"a\"", "\"b\"").replace("}", ", " + fields.replace('\'', '"') + "}");
        assertRefused(Files.writeString(folder.resolve("w"), LINE + "\n\n" + bad), ", line 3: ", cause);
    }

    @Test
    void refusesWhatIsNoWorkloadFile() throws IOException {
        assertRefused(Files.writeString(folder.resolve("w"), "\n"), ": ", "no workloads");
        assertRefused(Files.writeString(folder.resolve("w"), LINE, UTF_16), ": ", "UTF-8");
        assertRefused(folder.resolve("absent"), ": ", "no such file");
        assertRefused(folder, ": ", "folder");
    }

    @Test
    void onlyPicksByIdAndRefusesAnUnknownOne() throws IOException {
        List<Workload> all = Workloads.builtIn("workloads.jsonl");
        assertEquals(
                List.of("crop", "im2col"),
                Workloads.only(all, List.of("im2col", " crop")).stream()
                        .map(Workload::id)
                        .toList());
        assertThrows(IllegalArgumentException.class, () -> Workloads.only(all, List.of("crop", "corp")));
    }

    @Test
    void onlyTakesANameForAFamilyBeforeAnOp() {
        Workload copy = Workload.parse("{id: select-1, dtype: int8, shape: [4], op: copy}");
        List<Workload> all = List.of(copy, Workload.parse("{id: b, dtype: int8, shape: [4], op: select}"));
        assertEquals(List.of(copy), Workloads.only(all, List.of("select")));
        assertEquals(List.of(copy), Workloads.only(all, List.of("copy")));
    }

    private static void assertRefused(Path file, String place, String cause) {
        String message = assertThrows(IllegalArgumentException.class, () -> Workloads.read(file, ClassPath.NONE))
                .getMessage();
        assertTrue(message.startsWith(file + place) && message.contains(cause), message);
    }
}
