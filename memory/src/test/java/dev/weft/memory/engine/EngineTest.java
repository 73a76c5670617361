package dev.weft.memory.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine on hosts, arenas and class paths that the JDK allows, and that are not the usual ones. */
class EngineTest {
    /** Hands out the same memory again and again. */
    private record Recycling(MemorySegment memory) implements Arena {
        @Override
        public MemorySegment allocate(long byteSize, long byteAlignment) {
            return memory.asSlice(0, byteSize, byteAlignment);
        }

        @Override
        public MemorySegment.Scope scope() {
            return memory.scope();
        }

        @Override
        public void close() {}
    }

    @Test
    void aUsersArenaGivesZerosToo() {
        MemorySegment used = Arena.ofAuto().allocate(5, Engine.CACHE_LINE).fill((byte) 7);
        Tensor.allocate(new Recycling(used), DType.INT16, 2);
        assertArrayEquals(new byte[] {0, 0, 0, 0, 7}, used.toArray(JAVA_BYTE));
    }

    @Test
    void eachHostThatCannotUseVectorsHasItsCause() {
        assertNull(Vectors.obstacleOn("mixed mode, sharing", LITTLE_ENDIAN, 128));
        assertEquals("this machine is big-endian", Vectors.obstacleOn("mixed mode", BIG_ENDIAN, 128));
        assertTrue(Vectors.obstacleOn("mixed mode", LITTLE_ENDIAN, 64).contains("no vectors of 128 bits"));
        assertTrue(Vectors.obstacleOn("interpreted mode", LITTLE_ENDIAN, 64).contains("compiler is off"));
    }

    @Test
    void thePoolKeepsAllThatEveryCoreHoldsAtOnce() {
        int count = 4 * Runtime.getRuntime().availableProcessors();
        List<Scratch> first = Stream.generate(Scratch::borrow).limit(count).toList();
        first.forEach(Scratch::close);
        List<Scratch> second = Stream.generate(Scratch::borrow).limit(count).toList();
        second.forEach(Scratch::close);
        assertEquals(Set.copyOf(first), Set.copyOf(second));
    }

    @Test
    void aProviderWithoutItsClassOnlyTurnsTheStubsOff(@TempDir Path folder) throws Exception {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(Stubs.class.getName()), "dev.weft.Missing");
        List<URL> path = new ArrayList<>(List.of(folder.toUri().toURL()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Class<?> type = loader.loadClass(Engine.class.getName());
            Object engine = type.getMethod("current").invoke(null);
            assertNull(type.getMethod("stubs").invoke(engine));
            String obstacle = (String) type.getMethod("stubsObstacle").invoke(engine);
            assertTrue(obstacle.contains("dev.weft.Missing"), obstacle);
        }
    }
}
