package dev.weft.stubs;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever keeps the stubs from loading, the copy is done in Java, and the plan says why. */
@ExtendWith(NeedsStubs.class)
class WithoutStubsTest {
    private static final String ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @ParameterizedTest
    @CsvSource({
        "--illegal-native-access=deny, without --enable-native-access=ALL-UNNAMED",
        "--enable-native-access=ALL-UNNAMED -Dweft.native=false, turned off",
        "--enable-native-access=ALL-UNNAMED -Dos.arch=riscv64, none for Linux on riscv64",
        "--enable-native-access=ALL-UNNAMED -Djava.io.tmpdir=/dev/null, cannot be written to java.io.tmpdir"
    })
    void planNamesTheObstacle(String flags, String obstacle) throws Exception {
        expect(obstacle, Child.java(flags, Transpose.class));
    }

    @ParameterizedTest
    @CsvSource({"-DPLAIN, need AVX2 and F16C", "-DLACKING, does not load: undefined symbol: nowhere_to_be_found"})
    void hugePagesOutlastALibraryThatCannotRun(String flag, String obstacle, @TempDir Path folder) throws Exception {
        String output = expect(obstacle, withLibrary(C.compile(getClass(), "vector_bits.c", folder, flag), folder));
        assertTrue(output.contains("huge pages: true"), output);
    }

    @Test
    void aLibraryForAnotherCpuIsCalledThat(@TempDir Path folder) throws Exception {
        Path library = C.forAnotherCpu(C.compile(getClass(), "vector_bits.c", folder));
        expect("does not load: it is for another CPU (can't load ", withLibrary(library, folder));
    }

    @Test
    void aJarWithoutTheLibraryNamesThePlatform(@TempDir Path folder) throws Exception {
        Path classes = Path.of(
                Blas.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(path -> !path.endsWith("libweft.so")).toList()) {
                Files.copy(file, folder.resolve("classes").resolve(classes.relativize(file)));
            }
        }
        String classPath = Stream.of(CLASS_PATH.split(":"))
                .map(entry -> Path.of(entry).equals(classes) ? folder + "/classes" : entry)
                .collect(joining(":"));
        String output =
                expect("their jar has no library for linux-x86_64", Child.java(classPath, ACCESS, Transpose.class));
        assertTrue(output.contains("huge pages: true"), output);
    }

    /** The mount is the child's alone, and ends with it. */
    @Test
    void aNoexecFolderIsCalledThat(@TempDir Path folder) throws Exception {
        String script = "exec unshare -Urm sh -c 'mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"' \"$0\" \"$@\"";
        List<String> mounted = List.of("sh", "-c", script, folder.toString());
        Child trial =
                Child.run(Stream.concat(mounted.stream(), Stream.of("true")).toList());
        if (trial.status() != 0) {
            throw Missing.prerequisite(
                    getClass(), "Its test of noexec needs user namespaces: " + trial.output(), false);
        }
        List<String> java = Child.java(ACCESS + " -Djava.io.tmpdir=" + folder, Transpose.class);
        expect(
                folder + " is mounted noexec",
                Stream.concat(mounted.stream(), java.stream()).toList());
    }

    /** The library hides the real one. */
    private static List<String> withLibrary(Path library, Path folder) throws IOException {
        Path place = Files.createDirectories(folder.resolve("dev/weft/stubs/internal/linux-x86_64"));
        Files.move(library, place.resolve("libweft.so"));
        return Child.java(folder + ":" + CLASS_PATH, ACCESS, Transpose.class);
    }

    private static String expect(String obstacle, List<String> command) throws Exception {
        String output = Child.run(command).outputOfSuccess();
        assertTrue(output.contains(obstacle) && output.endsWith("7.0"), output);
        assertFalse(output.contains("restricted"), output);
        return output;
    }

    static final class Transpose {
        private Transpose() {}

        public static void main(String[] args) throws IOException {
            MemorySegment large =
                    Tensor.allocate(Arena.global(), DType.INT8, 4 << 20).segment();
            System.out.println("huge pages: " + HugePagesTest.isAdvised(large));
            Tensor source = Tensor.allocate(Arena.global(), DType.FLOAT32, 2000, 2000);
            Tensor target = Tensor.allocate(Arena.global(), DType.FLOAT32, 2000, 2000);
            source.setFloat(7, 3, 1999);
            CopyPlan plan = CopyPlan.of(source.transpose(), target);
            plan.run(source.transpose(), target);
            System.out.print(plan + "\n" + target.getFloat(1999, 3));
        }
    }
}
