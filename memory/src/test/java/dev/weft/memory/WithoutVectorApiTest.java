package dev.weft.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** In a JVM of its own, since a module cannot be taken away from this one. */
class WithoutVectorApiTest {
    @Test
    void scalarKernelsRunAfterOneWarningThatNamesTheFlag() throws Exception {
        List<String> lines = run();
        assertEquals(
                1,
                lines.stream().filter(line -> line.startsWith("WARNING: Weft")).count(),
                lines.toString());
        assertEquals(
                2,
                lines.stream()
                        .filter(line -> line.contains("--add-modules jdk.incubator.vector"))
                        .count(),
                lines.toString());
    }

    @Test
    void scalarKernelsRunWithoutTheOptimisingCompiler() throws Exception {
        List<String> lines = run("--add-modules=jdk.incubator.vector", "-XX:TieredStopAtLevel=1");
        assertTrue(lines.stream().anyMatch(line -> line.contains("the optimising compiler is off")), lines.toString());
    }

    private static List<String> run(String... flags) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(flags));
        command.addAll(
                List.of("-Duser.language=en", "-cp", System.getProperty("java.class.path"), Copies.class.getName()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output.lines().toList();
    }

    static final class Copies {
        private Copies() {}

        public static void main(String[] args) {
            try (Arena arena = Arena.ofConfined()) {
                Samples samples = new Samples(1, arena);
                Tensor source = samples.dense(DType.FLOAT32, 600, 600);
                PlainCopy.check(source.flip(1), samples.dense(DType.BFLOAT16, 600, 600));
                System.out.println(PlainCopy.check(source.transpose(), samples.dense(DType.FLOAT32, 600, 600))
                        .replace('\n', ' '));
            }
        }
    }
}
