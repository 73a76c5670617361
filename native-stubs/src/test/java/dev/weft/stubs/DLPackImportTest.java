package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** Tensors that a C program made, over the int32 numbers 0, 1, 2, … */
class DLPackImportTest {
    private static C peer;

    private final long deletedBefore = peer.call("deletions");

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        peer = C.load(C.compile(DLPackImportTest.class, "dlpack_peer.c", folder));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2 3   |                       |                           | 0 1 2 3 4 5
        2 3   | 3 1                   | byte_offset=40            | 10 11 12 13 14 15
        2 3   | 1 2                   |                           | 0 2 4 1 3 5
        2 3   | -10 -2                | byte_offset=80            | 20 18 16 10 8 6
        2 3   | 0 7                   |                           | 0 7 14 0 7 14
        1 3   | 9223372036854775807 1 |                           | 0 1 2
              |                       | byte_offset=28            | 7
        0 3   |                       | data=0                    |
        3 0   | -5 99                 | data=0                    |
        2     |                       | minor=99 flags=2          | 0 1
        2     |                       | device=3                  | 0 1
        2     |                       | device=11                 | 0 1
        """)
    void readsInPlaceAndDeletesOnceWithTheArena(String shape, String strides, String fields, String values) {
        Tensor tensor;
        try (Arena arena = Arena.ofConfined()) {
            tensor = DLPack.importTensor(produce(shape, strides, fields), arena);
            assertEquals(Shape.of(numbers(shape)), tensor.shape());
            assertArrayEquals(numbers(values), tensor.toLongArray());
            assertFalse(tensor.segment().isReadOnly());
            assertEquals(0, deletions());
        }
        assertEquals(1, deletions());
        assertFalse(tensor.segment().scope().isAlive());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2 3 |      | major=2 shape=8      | major version is 2
        2 3 |      | major=0              | major version is 0
        2 3 |      | device=2             | device of type 2
        2 3 |      | lanes=4              | 4 lanes of int32
        2 3 |      | lanes=0              | 0 lanes
        2 3 |      | code=3               | code 3 and 32 bits
        2 3 |      | code=8 bits=8        | code 8 and 8 bits
        2 3 |      | code=6 bits=1        | code 6 and 1 bits
        2 3 |      | code=2 bits=128      | code 2 and 128 bits
        2 3 |      | ndim=-1              | rank -1
        2 3 |      | ndim=2000000000      | limits of 0 and 64
        2 3 |      | shape=0              | null shape
        2 3 |      | data=0               | int32[2, 3] has null data
        2 3 |      | byte_offset=-4       | address space
        2 -3 |     |                      | negative extent -3
        4294967296 4294967296 | |         | past the limit
        4611686018427387904 | |           | address space
        2 3 | 1 4611686018427387904  |    | address space
        2 3 | 1 -1000000000000000000 |    | address space
        """)
    void refusesWithTheCauseAndStillDeletesOnce(String shape, String strides, String fields, String cause) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment managed = produce(shape, strides, fields);
            String message = assertThrows(IllegalArgumentException.class, () -> DLPack.importTensor(managed, arena))
                    .getMessage();
            assertTrue(message.startsWith("import by DLPack: ") && message.contains(cause), message);
            assertEquals(1, deletions());
        }
        assertEquals(1, deletions());
    }

    @ParameterizedTest
    @CsvFileSource(resources = "dlpack_types.csv")
    void knowsEveryElementType(String name, int code, int bits) {
        try (Arena arena = Arena.ofConfined()) {
            Tensor tensor = DLPack.importTensor(produce("3", "2", "code=" + code + " bits=" + bits), arena);
            assertEquals(DType.parse(name), tensor.dtype());
            assertEquals(5 * bits / 8, tensor.segment().byteSize());
        }
    }

    @Test
    void writesReachTheProducerUnlessItForbidsThem() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment managed = produce("2 3", "1 2", null);
            DLPack.importTensor(managed, arena).setLong(-9, 1, 2);
            assertEquals(-9, peer.call("owned_number", managed, 5));
            Tensor readOnly = DLPack.importTensor(produce("2 3", null, "flags=3"), arena);
            assertThrows(IllegalArgumentException.class, () -> readOnly.setLong(1, 0, 0));
            assertThrows(IllegalArgumentException.class, () -> readOnly.fill(1));
            assertEquals(5, readOnly.getLong(1, 2));
        }
    }

    @Test
    void holdsMoreElementsThanAnIntCounts() {
        try (Arena arena = Arena.ofConfined()) {
            Tensor tensor = DLPack.importTensor(produce("5000000000 3", "0 1", null), arena);
            assertEquals(2, tensor.getLong(4_999_999_999L, 2));
        }
    }

    @Test
    void deletesOnceIfTheArenaCannotBeUsed() {
        Arena arena = Arena.ofConfined();
        onAnotherThread(() ->
                assertThrows(WrongThreadException.class, () -> DLPack.importTensor(produce("2", null, null), arena)));
        arena.close();
        assertThrows(IllegalStateException.class, () -> DLPack.importTensor(produce("2", null, null), arena));
        assertThrows(NullPointerException.class, () -> DLPack.importTensor(produce("2", null, null), null));
        assertEquals(3, deletions());
    }

    @Test
    void deletesOnWhicheverThreadEndsTheArena() throws InterruptedException {
        Arena shared = Arena.ofShared();
        DLPack.importTensor(produce("2", null, null), shared);
        onAnotherThread(shared::close);
        assertEquals(1, deletions());
        DLPack.importTensor(produce("2", null, null), Arena.ofAuto());
        Eventually.holds(() -> deletions() == 2);
    }

    @Test
    void anImportThatIsExportedAgainIsDeletedByItsLastConsumer() {
        Arena arena = Arena.ofShared();
        MemorySegment again = DLPack.exportTensor(DLPack.importTensor(produce("2", null, "flags=1"), arena), arena);
        assertTrue(peer.text("describe", again).contains("flags 1"));
        assertEquals(0, deletions());
        assertEquals(0, peer.call("release_on_new_thread", again));
        assertEquals(1, deletions());
    }

    @Test
    void allowsANullDeleterButNotANullPointer() {
        try (Arena arena = Arena.ofConfined()) {
            assertEquals(
                    1,
                    DLPack.importTensor(produce("2", null, "deleter=0"), arena).getLong(1));
            assertThrows(IllegalArgumentException.class, () -> DLPack.importTensor(MemorySegment.NULL, arena));
            MemorySegment heap = MemorySegment.ofArray(new long[12]).asSlice(8);
            assertThrows(IllegalArgumentException.class, () -> DLPack.importTensor(heap, arena));
        }
        assertEquals(0, deletions());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2 3 |        |                | 1 | 0 1 2 3 4 5
        2 3 | -10 -2 | byte_offset=80 | 1 | 20 18 16 10 8 6
            |        | byte_offset=28 | 1 | 7
        0 3 |        | data=0         | 1 |
        0   |        | data=1         | 1 |
        2   |        | deleter=0      | 0 | 0 1
        """)
    void readsTheStructureWithoutAVersion(String shape, String strides, String fields, int deletions, String values) {
        try (Arena arena = Arena.ofConfined()) {
            Tensor tensor = DLPack.importTensor(unversioned(produce(shape, strides, fields)), arena);
            assertEquals(Shape.of(numbers(shape)), tensor.shape());
            assertArrayEquals(numbers(values), tensor.toLongArray());
            assertFalse(tensor.segment().isReadOnly());
            assertEquals(0, deletions());
        }
        assertEquals(deletions, deletions());
    }

    @ParameterizedTest
    @CsvSource({"device=2, device of type 2", "lanes=4, 4 lanes", "lanes=32768, 32768 lanes", "ndim=-1, rank -1"})
    void refusesOneWithoutAVersionAndStillDeletesOnce(String field, String cause) {
        MemorySegment managed = unversioned(produce("2 3", null, field));
        String message = assertThrows(
                        IllegalArgumentException.class, () -> DLPack.importTensor(managed, Arena.global()))
                .getMessage();
        assertTrue(message.contains(cause), message);
        assertEquals(1, deletions());
    }

    private static MemorySegment unversioned(MemorySegment managed) {
        return MemorySegment.ofAddress(peer.call("as_legacy", managed));
    }

    private long deletions() {
        return peer.call("deletions") - deletedBefore;
    }

    /** An absent list is a null pointer. */
    private static MemorySegment produce(String shape, String strides, String fields) {
        long managed = peer.call("produce", numbers(shape).length, list(shape), list(strides));
        for (String field : fields == null ? new String[0] : fields.split(" ", -1)) {
            String[] parts = field.split("=", 2);
            peer.call("set", managed, parts[0], Long.parseLong(parts[1]));
        }
        return MemorySegment.ofAddress(managed);
    }

    private static MemorySegment list(String text) {
        return text == null ? MemorySegment.NULL : Arena.global().allocateFrom(JAVA_LONG, numbers(text));
    }

    private static long[] numbers(String text) {
        return text == null
                ? new long[0]
                : Arrays.stream(text.split(" ")).mapToLong(Long::parseLong).toArray();
    }

    private static void onAnotherThread(Runnable action) {
        CompletableFuture.runAsync(action, task -> Thread.ofPlatform().start(task))
                .join();
    }
}
