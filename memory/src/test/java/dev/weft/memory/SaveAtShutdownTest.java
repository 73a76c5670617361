package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** SIGTERM reaches a program that has written all parts of a checkpoint, and has named none. */
@Timeout(120)
class SaveAtShutdownTest {
    enum Program {
        HAS_NO_HOOK,
        WAITS_IN_ITS_HOOK,
        SAVES_IN_ITS_HOOK
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"WAITS_IN_ITS_HOOK", "SAVES_IN_ITS_HOOK"})
    void aSaveThatAHookWaitsForCompletes(Program program) throws IOException, InterruptedException {
        terminate(program);
        assertEquals(3, files().size(), files()::toString);
        try (Arena arena = Arena.ofConfined()) {
            assertArrayEquals(
                    new int[] {3, 4}, Safetensors.map(folder, arena).get("b").toIntArray());
        }
    }

    @Test
    void aSaveThatNothingWaitsForLeavesNoFile() throws IOException, InterruptedException {
        terminate(Program.HAS_NO_HOOK);
        assertEquals(List.of(), files());
    }

    private void terminate(Program program) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process saver = new ProcessBuilder(
                        java, "-cp", classPath, Saver.class.getName(), program.name(), folder.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertEquals("ready", saver.inputReader().readLine());
            assertFalse(Files.exists(folder.resolve("m.safetensors.index.json")));
            assertEquals(program == Program.SAVES_IN_ITS_HOOK ? 0 : 2, files().size());
        } finally {
            saver.toHandle().destroy();
            saver.waitFor();
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    static final class Saver {
        private static final CompletableFuture<Boolean> mayGoOn = new CompletableFuture<>();

        private Saver() {}

        public static void main(String[] args) {
            Path folder = Path.of(args[1]);
            switch (Program.valueOf(args[0])) {
                case HAS_NO_HOOK -> save(folder, Saver::stall);
                case WAITS_IN_ITS_HOOK -> {
                    CompletableFuture<Boolean> saved = new CompletableFuture<>();
                    onShutdown(() -> {
                        // Hooks run side by side, so this gives Weft's own the time to do any harm.
                        mayGoOn.completeOnTimeout(true, 300, TimeUnit.MILLISECONDS)
                                .join();
                        saved.join();
                    });
                    try {
                        save(folder, Saver::stall);
                    } finally {
                        saved.complete(true);
                    }
                }
                case SAVES_IN_ITS_HOOK -> {
                    onShutdown(() -> save(folder, () -> {}));
                    stall();
                }
            }
        }

        private static void onShutdown(Runnable hook) {
            Runtime.getRuntime().addShutdownHook(new Thread(hook));
        }

        private static void stall() {
            System.out.println("ready");
            mayGoOn.join();
        }

        private static void save(Path folder, Runnable atTheEnd) {
            Map<String, Tensor> tensors =
                    new TreeMap<>(Map.of("a", Tensor.wrap(new int[] {1, 2}), "b", Tensor.wrap(new int[] {3, 4})));
            WriteOptions options = WriteOptions.defaults().onProgress(fraction -> {
                if (fraction == 1) {
                    atTheEnd.run();
                }
            });
            try {
                Safetensors.writeParts(folder.resolve("m.safetensors.index.json"), tensors, Map.of(), 8, options);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
