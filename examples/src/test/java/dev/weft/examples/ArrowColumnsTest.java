package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** pyarrow wrote the sample, in reference/arrow_cases.py. The stored elements of each column count up from 0. */
class ArrowColumnsTest {
    private static final Path SAMPLE = Path.of("src/test/resources/tensors.arrow");

    private final BufferAllocator allocator = new RootAllocator();
    private final Arena arena = Arena.ofConfined();

    @AfterEach
    void nothingLeaks() {
        arena.close();
        assertEquals(0, allocator.getAllocatedMemory());
        allocator.close();
    }

    /** The views are used after the reader has moved on and closed. */
    private List<TensorColumn> batchesOf(Path file, String name) throws IOException {
        List<TensorColumn> batches = new ArrayList<>();
        try (ArrowFileReader reader = new ArrowFileReader(Files.newByteChannel(file), allocator)) {
            while (reader.loadNextBatch()) {
                batches.add(TensorColumn.of(reader.getVectorSchemaRoot().getVector(name), arena));
            }
        }
        return batches;
    }

    @Test
    void everyBatchOutlivesItsReader() throws IOException {
        List<TensorColumn> batches = batchesOf(SAMPLE, "plain");
        assertEquals(
                List.of("float32[2, 2, 3]", "float32[0, 2, 3]", "float32[9, 2, 3]"),
                batches.stream().map(batch -> batch.values().describe()).toList());
        assertArrayEquals(
                IntStream.range(0, 12).toArray(), batches.get(0).values().toIntArray());
        assertArrayEquals(
                IntStream.range(12, 66).toArray(), batches.get(2).values().toIntArray());
        assertEquals(21, batchesOf(SAMPLE, "half").get(2).values().getFloat(8, 1));
    }

    @Test
    void aPermutationOrdersTheAxesAndTheirNames() throws IOException {
        TensorColumn column = batchesOf(SAMPLE, "permuted").getFirst();
        assertEquals("uint16[2, 4, 2, 3]", column.values().describe());
        assertEquals(List.of("C", "H", "W"), column.axisNames());
        assertArrayEquals(
                new long[] {48, 2, 24, 8}, column.values().byteStrides().orElseThrow());
        assertEquals(24 + 12 + 2 * 4 + 3, column.values().getInt(1, 3, 1, 2));
    }

    @Test
    void nullRowsAndNullElementsAreNotValid() throws IOException {
        List<TensorColumn> batches = batchesOf(SAMPLE, "gaps");
        int[] expected = IntStream.range(0, 66)
                .map(k -> k == 2 || k == 41 || k / 6 == 1 || k / 6 == 10 ? -1 : k)
                .toArray();
        int[] found = batches.stream()
                .map(batch -> Formula.where(batch.valid(), batch.values(), -1).permute(0, 2, 1))
                .flatMapToInt(stored -> IntStream.of(stored.toIntArray()))
                .toArray();
        assertArrayEquals(expected, found);
    }

    @Test
    void aViewIsArrowsOwnMemoryUntilItsArenaCloses() {
        try (FixedSizeListVector lists = TensorColumn.toArrow("x", Tensor.wrap(new int[4], 2, 2), allocator)) {
            Tensor values;
            try (Arena brief = Arena.ofConfined()) {
                values = TensorColumn.of(lists, brief).values();
                values.setInt(258, 1, 0);
            }
            assertEquals(List.of(258, 0), lists.getObject(1));
            assertThrows(IllegalStateException.class, () -> values.getInt(1, 0));
        }
    }

    @Test
    void aFormulaBecomesAColumnThatArrowWritesAndReads(@TempDir Path folder) throws IOException {
        Formula rows = Formula.of(Tensor.wrap(IntStream.range(0, 60).toArray(), 2, 3, 10))
                .transpose()
                .multiply(3);
        Path file = folder.resolve("out.arrow");
        try (VectorSchemaRoot root = VectorSchemaRoot.of(TensorColumn.toArrow("x", rows, allocator));
                ArrowFileWriter writer = new ArrowFileWriter(
                        root, null, Files.newByteChannel(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE))) {
            assertEquals(List.of(3, 93, 33, 123, 63, 153), root.getVector("x").getObject(1));
            writer.writeBatch();
        }
        TensorColumn column = batchesOf(file, "x").getFirst();
        assertTrue(rows.copy(arena).contentEquals(column.values()));
        assertTrue(Tensor.wrap(new byte[] {1})
                .reinterpret(DType.BOOL)
                .broadcast(10, 3, 2)
                .contentEquals(column.valid().copy(arena)));
    }

    @Test
    void emptyTensorsAndScalarsMakeColumnsToo() {
        for (Tensor rows :
                List.of(Tensor.wrap(new int[0], 0, 2), Tensor.wrap(new int[0], 3, 0), Tensor.wrap(new int[] {4, 5}))) {
            try (FieldVector vector = TensorColumn.toArrow("x", rows, allocator)) {
                assertTrue(rows.contentEquals(TensorColumn.of(vector, arena).values()), rows::describe);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                     | gives no shape
            {"shape":[2,2]}                        | does not fit lists of 6
            {"shape":[2,3],"permutation":[-1,0]}   | is no permutation
            {"shape":[2,3],"permutation":[0,0]}    | is no permutation
            {"shape":[2,3],"dim_names":["a"]}      | does not name the axes
            {"shape":"wide"}                       | $.shape
            """)
    void badMetadataIsRefused(String json, String cause) {
        Map<String, String> metadata =
                Map.of("ARROW:extension:name", "arrow.fixed_shape_tensor", "ARROW:extension:metadata", json);
        Field field = new Field(
                "x",
                new FieldType(true, new ArrowType.FixedSizeList(6), null, metadata),
                List.of(Field.nullable("item", new ArrowType.Int(8, true))));
        try (FieldVector vector = field.createVector(allocator)) {
            String message =
                    String.valueOf(assertThrows(IllegalArgumentException.class, () -> TensorColumn.of(vector, arena))
                            .getMessage());
            assertTrue(message.startsWith("column x: ") && message.contains(cause), message);
        }
    }

    @Test
    void theProgramSumsWhatIsNotNull() {
        List<String> lines = Console.outputOf(() -> ArrowColumns.main(new String[] {SAMPLE.toString()}))
                .lines()
                .toList();
        assertEquals(15, lines.size());
        assertEquals(
                List.of(
                        "batch 0, column plain: float32[2, 2, 3] sums to 66.0",
                        "batch 0, column permuted: uint16[2, 4, 2, 3] with the axes [C, H, W] sums to 1128.0",
                        "batch 0, column gaps: int64[2, 3, 2] sums to 13.0",
                        "batch 0, column half: float16[2, 2] sums to 6.0",
                        "batch 0, column flags: Weft cannot view elements of the type Bool",
                        "batch 1, column plain: float32[0, 2, 3] sums to 0.0"),
                lines.subList(0, 6));
    }
}
