package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tensors that a C program reads, and then releases. */
class DLPackExportTest {
    private static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

    private static C peer;

    private final AtomicInteger closings = new AtomicInteger();

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        peer = C.load(C.compile(DLPackExportTest.class, "dlpack_peer.c", folder));
    }

    @Test
    void describesEveryStridedView() {
        Tensor tensor = numbers(Arena.ofAuto());
        expect(0, " 4@6 6@1", tensor);
        expect(0, " 6@1 4@6", tensor.transpose());
        expect(0, " 2@-12 3@-1", tensor.slice("::-2, 4:1:-1"));
        expect(0, " 1@6 6@1 1@1", tensor.slice("2:3").reshape(1, 6, 1));
        expect(0, " 2@3 3@1 4@6", tensor.transpose().reshape(2, 3, 4));
        expect(0, " 4@7", tensor.diagonal(1, 0, 1));
        expect(0, "", tensor.slice("2, 3"));
        expect(0, " null 0@6 6@1", tensor.slice(":0"));
        expect(1, " 4@6 6@1", Tensor.wrap(tensor.segment().asReadOnly(), DType.INT32, tensor.shape()));
        expect(1, " 5@0 6@1", tensor.slice("1").broadcast(5, 6));
        expect(1, " 4@1 3@1", tensor.slice("1").windows(0, 3));
    }

    @ParameterizedTest
    @CsvFileSource(resources = "dlpack_types.csv")
    void namesEveryElementType(String name, int code, int bits) {
        Tensor tensor = Tensor.allocate(Arena.ofAuto(), DType.parse(name), 5);
        MemorySegment managed = DLPack.exportTensor(tensor.flip());
        assertEquals("v1.1 flags 0 device 1:0 type " + code + ":" + bits + "x1 5@-1", peer.text("describe", managed));
        assertEquals(tensor.segment().address(), peer.call("element", managed, 4));
        peer.call("release", managed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"release", "release_on_new_thread"})
    void theLastDeleterClosesTheArena(String release) {
        Arena arena = watched(Arena.ofShared());
        List<MemorySegment> exports = IntStream.range(0, 20)
                .mapToObj(_ -> DLPack.exportTensor(numbers(arena), arena))
                .toList();
        exports.stream().skip(1).parallel().forEach(managed -> assertEquals(0, peer.call(release, managed)));
        assertTrue(arena.scope().isAlive());
        assertEquals(0, peer.call(release, exports.getFirst()));
        assertFalse(arena.scope().isAlive());
        assertEquals(1, closings.get());
    }

    @Test
    void theStructureWithoutAVersionSharesAnArenaWithTheOther() {
        Arena arena = watched(Arena.ofShared());
        Tensor tensor = numbers(arena);
        MemorySegment versioned = DLPack.exportTensor(tensor, arena);
        MemorySegment managed = MemorySegment.ofAddress(
                peer.call("from_legacy", DLPack.exportUnversioned(tensor.slice("::-2, 4:1:-1"), arena)));
        peer.call("release", versioned);
        assertThrows(IllegalStateException.class, arena::close);
        assertEquals("v0.0 flags 0 device 1:0 type 0:32x1 2@-12 3@-1", peer.text("describe", managed));
        assertEquals(8, read(managed, 5));
        assertEquals(0, peer.call("release_on_new_thread", managed));
        assertEquals(1, closings.get());
    }

    @Test
    void whatIsReadOnlyNeedsAVersion() {
        try (Arena arena = Arena.ofShared()) {
            Tensor tensor = numbers(arena);
            Tensor readOnly = Tensor.wrap(tensor.segment().asReadOnly(), DType.INT32, tensor.shape());
            refuses("it is read-only", () -> DLPack.exportUnversioned(readOnly, arena));
            refuses("it repeats elements", () -> DLPack.exportUnversioned(tensor.broadcast(2, 4, 6), arena));
        }
    }

    enum Source {
        ALLOCATION,
        SLICE,
        HUGE_PAGES,
        BUFFER_OF_A_SEGMENT,
        MAPPED_FILE,
        IMPORT
    }

    @ParameterizedTest
    @EnumSource
    void javaCannotFreeWhatAConsumerHolds(Source source, @TempDir Path folder) throws IOException {
        Arena arena = watched(Arena.ofShared());
        Tensor tensor = switch (source) {
            case ALLOCATION -> numbers(arena);
            case SLICE -> Tensor.wrap(arena.allocate(4096).asSlice(128, 96), DType.INT32, Shape.of(4, 6));
            case HUGE_PAGES -> Tensor.allocate(arena, DType.INT32, 2000, 2000).slice(":4, :6");
            case BUFFER_OF_A_SEGMENT ->
                Tensor.wrap(arena.allocate(96).asByteBuffer().order(ByteOrder.nativeOrder()), DType.INT32, 4, 6);
            case MAPPED_FILE -> {
                try (FileChannel file = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE)) {
                    yield Tensor.wrap(file.map(MapMode.READ_WRITE, 0, 96, arena), DType.INT32, Shape.of(4, 6));
                }
            }
            case IMPORT -> DLPack.importTensor(DLPack.exportTensor(numbers(Arena.ofAuto())), arena);
        };
        tensor.setLong(77, 3, 5);
        MemorySegment managed = DLPack.exportTensor(tensor, arena);
        assertThrows(IllegalStateException.class, arena::close);
        assertEquals(0, closings.get());
        assertEquals(77, read(managed, 23));
        assertEquals(0, peer.call("release_on_new_thread", managed));
        assertEquals(1, closings.get());
    }

    @Test
    void manyArenasShareAFewThreadsAndCloseOneByOne() throws InterruptedException {
        List<Arena> arenas = Stream.generate(Arena::ofShared).limit(200).toList();
        List<MemorySegment> exports = arenas.parallelStream()
                .map(arena -> DLPack.exportTensor(numbers(arena), arena))
                .toList();
        Eventually.holds(() -> guards().size() <= 5);
        guards().forEach(Thread::interrupt);
        for (int turn = 0; turn < arenas.size(); turn++) {
            int k = turn * 7 % arenas.size();
            assertThrows(IllegalStateException.class, arenas.get(k)::close);
            assertEquals(23, read(exports.get(k), 23));
            peer.call("release", exports.get(k));
            assertFalse(arenas.get(k).scope().isAlive());
        }
        Eventually.holds(() -> guards().isEmpty());
    }

    private static List<Thread> guards() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("weft-dlpack-guard"))
                .toList();
    }

    @Test
    void anInterruptCutsNeitherTheExportNorTheDeleterShort() {
        Arena arena = Arena.ofShared();
        Thread.currentThread().interrupt();
        peer.call("release", DLPack.exportTensor(numbers(arena), arena));
        assertTrue(Thread.interrupted());
        assertFalse(arena.scope().isAlive());
    }

    @Test
    void anExportThatNoOneTookIsGivenUpByImportingIt() {
        Arena arena = watched(Arena.ofShared());
        try (Arena brief = Arena.ofConfined()) {
            DLPack.importTensor(DLPack.exportTensor(numbers(arena), arena), brief);
        }
        assertEquals(1, closings.get());
    }

    @Test
    void anArenaThatADowncallHoldsClosesAfterIt() throws InterruptedException {
        Arena arena = watched(Arena.ofShared());
        Tensor tensor = numbers(arena);
        peer.call("release", DLPack.exportTensor(tensor, arena), tensor.segment());
        assertThrows(IllegalStateException.class, () -> DLPack.exportTensor(tensor, arena));
        Eventually.holds(() -> closings.get() == 1);
    }

    @Test
    void anAutomaticArenaLivesUntilTheDeleter() throws InterruptedException {
        MemorySegment managed = DLPack.exportTensor(numbers(watched(Arena.ofAuto())));
        AtomicInteger collected = new AtomicInteger();
        MemorySegment.NULL.reinterpret(Arena.ofAuto(), _ -> collected.incrementAndGet());
        Eventually.holds(() -> collected.get() == 1);
        assertEquals(0, closings.get());
        assertEquals(23, read(managed, 23));
        assertEquals(0, peer.call("release_on_new_thread", managed));
        Eventually.holds(() -> closings.get() == 1);
    }

    @Test
    void memoryThatNeverClosesNeedsNoArenaButMayNameIt() {
        for (Arena arena : List.of(Arena.global(), Arena.ofAuto())) {
            Tensor tensor = numbers(arena);
            peer.call("release", DLPack.exportTensor(tensor));
            peer.call("release", DLPack.exportTensor(tensor, arena));
            assertEquals(23, tensor.getInt(3, 5));
        }
        ByteBuffer direct = ByteBuffer.allocateDirect(8).order(ByteOrder.nativeOrder());
        expect(0, " 2@1", Tensor.wrap(direct.putInt(4, 77), DType.INT32));
    }

    @Test
    void noFailureEscapesTheDeleter() {
        List<Throwable> logged = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.weft");
        logger.setFilter(entry -> !logged.add(entry.getThrown()));
        try {
            Arena failing = Arena.ofShared();
            MemorySegment.NULL.reinterpret(failing, _ -> {
                throw new StackOverflowError();
            });
            assertEquals(0, peer.call("release_on_new_thread", DLPack.exportTensor(numbers(failing), failing)));
        } finally {
            logger.setFilter(null);
        }
        assertEquals(
                List.of(StackOverflowError.class),
                logged.stream().map(Object::getClass).toList());
    }

    @Test
    void refusesWithTheCauseAndLeavesTheArena() {
        Tensor tensor;
        try (Arena shared = Arena.ofShared();
                Arena confined = Arena.ofConfined()) {
            tensor = numbers(shared);
            refuses("on the heap", () -> DLPack.exportTensor(Tensor.wrap(new int[4])));
            refuses("byte order is " + FOREIGN, () -> DLPack.exportTensor(tensor.withOrder(FOREIGN), shared));
            for (Tensor view : List.of(
                    tensor.transpose().reshape(24),
                    tensor.roll(0, 1),
                    tensor.take(0, 2, 0, 1),
                    tensor.pad(new long[][] {{1, 0}, {0, 0}}, 0))) {
                refuses("cannot express", () -> DLPack.exportTensor(view, shared));
            }
            refuses("pass it", () -> DLPack.exportTensor(tensor));
            refuses("not the one", () -> DLPack.exportTensor(tensor, Arena.ofAuto()));
            refuses("confined", () -> DLPack.exportTensor(numbers(confined), confined));
            refuses("confined", () -> DLPack.exportTensor(numbers(confined)));
        }
        assertThrows(IllegalStateException.class, () -> DLPack.exportTensor(tensor));
    }

    @Test
    void bytesHaveNoOrder() {
        MemorySegment managed = DLPack.exportTensor(
                Tensor.allocate(Arena.ofAuto(), DType.UINT8, 3).withOrder(FOREIGN));
        assertTrue(peer.text("describe", managed).endsWith("1:8x1 3@1"));
        peer.call("release", managed);
    }

    private static void expect(int flags, String axes, Tensor view) {
        MemorySegment managed = DLPack.exportTensor(view);
        assertEquals("v1.1 flags " + flags + " device 1:0 type 0:32x1" + axes, peer.text("describe", managed));
        int[] values = view.toIntArray();
        for (int index = 0; index < values.length; index++) {
            assertEquals(values[index], read(managed, index));
            long offset = peer.call("element", managed, index) - view.segment().address();
            assertTrue(offset >= 0 && offset < view.segment().byteSize(), "it is no copy");
        }
        peer.call("release", managed);
    }

    private static int read(MemorySegment managed, long index) {
        return MemorySegment.ofAddress(peer.call("element", managed, index))
                .reinterpret(Integer.BYTES)
                .get(JAVA_INT, 0);
    }

    private static void refuses(String cause, Executable export) {
        String message = assertThrows(IllegalArgumentException.class, export).getMessage();
        assertTrue(message.startsWith("export int32[") && message.contains(cause), message);
    }

    private static Tensor numbers(Arena arena) {
        return Tensor.wrap(arena.allocateFrom(JAVA_INT, IntStream.range(0, 24).toArray()), DType.INT32, Shape.of(4, 6));
    }

    private Arena watched(Arena arena) {
        AtomicInteger count = closings;
        MemorySegment.NULL.reinterpret(arena, _ -> count.incrementAndGet());
        return arena;
    }
}
