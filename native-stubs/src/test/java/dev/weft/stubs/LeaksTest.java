package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a program drops is freed: imports in automatic arenas, and a class loader that has used this module. */
@Timeout(120)
class LeaksTest {
    private static final String FLAGS = "--enable-native-access=ALL-UNNAMED -Xmx256m";

    private static Path peer;
    private static Path blas;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        peer = C.compile(LeaksTest.class, "dlpack_peer.c", folder);
        blas = C.compile(LeaksTest.class, "blas_recorder.c", folder);
    }

    @Test
    void droppedImportsAreBounded() throws Exception {
        String output = Child.run(Child.java(FLAGS, DropsImports.class, peer.toString()))
                .outputOfSuccess()
                .strip();
        assertTrue(Long.parseLong(output) <= 32, output + " imports of 8 MiB were held at once");
    }

    @Test
    void importsAreRefusedWhereNothingWouldFreeThem() throws Exception {
        Child child = Child.run(Child.java(FLAGS + " -XX:+DisableExplicitGC", DropsImports.class, peer.toString()));
        assertEquals(1, child.status());
        assertTrue(child.output().contains("the JVM ignores System.gc()"), child.output());
    }

    /** Prints the most imports that were not yet deleted. Each claims 8 MiB, and is never read. */
    static final class DropsImports {
        private DropsImports() {}

        public static void main(String[] args) throws InterruptedException {
            C producer = C.load(Path.of(args[0]));
            MemorySegment shape = Arena.global().allocateFrom(JAVA_LONG, 2 << 20);
            long most = 0;
            for (int made = 1; made <= 200; made++) {
                long managed = producer.call("produce", 1, shape, MemorySegment.NULL);
                DLPack.importTensor(MemorySegment.ofAddress(managed), Arena.ofAuto());
                most = Math.max(most, made - producer.call("deletions"));
                // A real producer takes this long to fill its tensor.
                Thread.sleep(2);
            }
            System.out.println(most);
        }
    }

    @Test
    void aClassLoaderUnloadsOnceItsExportsAreDeleted() throws Exception {
        // The JDK refers softly to the last class that a record's equals or hashCode was linked for.
        String flags = FLAGS + " -XX:SoftRefLRUPolicyMSPerMB=0";
        Child.run(Child.java(flags, DropsALoader.class, peer.toString(), blas.toString()))
                .outputOfSuccess();
    }

    static final class DropsALoader {
        private DropsALoader() {}

        public static void main(String[] args) throws Exception {
            C consumer = C.load(Path.of(args[0]));
            long[] managed = new long[1];
            WeakReference<ClassLoader> loader = runPlugin(args[1], managed);
            System.gc();
            assertNotNull(loader.get());
            assertEquals(0, consumer.call("release_on_new_thread", managed[0]));
            Eventually.holds(() -> loader.refersTo(null));
        }

        @SuppressWarnings("unchecked")
        private static WeakReference<ClassLoader> runPlugin(String library, long[] managed) throws Exception {
            List<URL> path = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                path.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                Object plugin = loader.loadClass(Plugin.class.getName())
                        .getConstructor()
                        .newInstance();
                managed[0] = ((ToLongFunction<String>) plugin).applyAsLong(library);
                Thread.currentThread().setContextClassLoader(null);
                return new WeakReference<>(loader);
            }
        }
    }

    /** Uses huge pages, BLAS, the plain evaluation and DLPack, and returns an export that is still open. */
    public static final class Plugin implements ToLongFunction<String> {
        public Plugin() {}

        @Override
        public long applyAsLong(String library) {
            Arena shared = Arena.ofShared();
            Tensor large = Tensor.allocate(shared, DType.FLOAT32, 2000, 2000);
            Tensor corner = large.slice(":4, :4");
            Blas.of(SymbolLookup.libraryLookup(Path.of(library), Arena.global()))
                    .gemm(corner.flip(), corner, corner);
            corner.layout().toSource(new long[2], new long[1]);
            DLPack.importTensor(DLPack.exportTensor(corner.copy(Arena.ofAuto())), Arena.ofAuto());
            return DLPack.exportTensor(large, shared).address();
        }
    }
}
