package dev.weft.memory.machine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine on hosts, arenas and class paths that the JDK allows, and that are not the usual ones. */
class HostTest {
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
        MemorySegment used = Arena.ofAuto().allocate(5, Caches.CACHE_LINE).fill((byte) 7);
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
    void aProviderWithoutItsClassOnlyTurnsTheStubsOff(@TempDir Path folder) throws Exception {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(Stubs.class.getName()), "dev.weft.Missing");
        List<URL> path = new ArrayList<>(List.of(folder.toUri().toURL()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Class<?> type = loader.loadClass(Settings.class.getName());
            Object settings = type.getMethod("current").invoke(null);
            Class<?> stubs = loader.loadClass(StubsLoader.class.getName());
            assertNull(stubs.getMethod("stubs", type).invoke(null, settings));
            String obstacle = (String) stubs.getMethod("obstacle", type).invoke(null, settings);
            assertTrue(obstacle.contains("dev.weft.Missing"), obstacle);
        }
    }
}
