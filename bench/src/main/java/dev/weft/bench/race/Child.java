package dev.weft.bench.race;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.bench.timing.Jmh;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Another process, spoken to in lines. If it dies, the error quotes the last line of its stderr. */
public final class Child implements AutoCloseable {
    private static final List<String> SCRIPTS = List.of(
            "cold.py",
            "computed.py",
            "everyday.py",
            "expressions.py",
            "ggml_peer.py",
            "numpy_peer.py",
            "onednn_peer.py",
            "opencv_peer.py",
            "operands.py",
            "peers.py",
            "steps.py",
            "sums.py",
            "torch_peer.py",
            "xla_peer.py");

    private final String program;
    private final Path folder;
    private final Process process;

    private Child(List<String> command, Path folder) throws IOException {
        this.program = command.getFirst();
        this.folder = folder;
        // For a race that is interrupted. The JVM deletes these in reverse order.
        folder.toFile().deleteOnExit();
        Stream.concat(SCRIPTS.stream(), Stream.of("stderr"))
                .forEach(name -> folder.resolve(name).toFile().deleteOnExit());
        try {
            process = new ProcessBuilder(command)
                    .redirectError(folder.resolve("stderr").toFile())
                    .start();
        } catch (IOException e) {
            deleteFolder();
            throw e;
        }
    }

    /** Runs one of this module's scripts. */
    public static Child python(String python, String script, Object... arguments) throws IOException {
        Path folder = Files.createTempDirectory("weft");
        for (String name : SCRIPTS) {
            try (InputStream source = Objects.requireNonNull(Child.class.getResourceAsStream(name), name)) {
                Files.copy(source, folder.resolve(name));
            }
        }
        List<String> command =
                new ArrayList<>(List.of(python, "-B", folder.resolve(script).toString()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return new Child(command, folder);
    }

    /** Runs a main class in a fresh JVM with this one's flags, but not its archive of classes, which a user's program lacks. */
    public static Child java(Class<?> main, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Jmh.forkFlags().stream()
                .filter(flag -> !flag.matches("-XX:(SharedArchiveFile|AOTCache)=.*"))
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return new Child(command, Files.createTempDirectory("weft"));
    }

    /** For the other JVM: takes its stdout for the answers, so that what a user's layout prints cannot pass for one. */
    public static PrintWriter answers() {
        PrintWriter answers = new PrintWriter(System.out, true, UTF_8);
        System.setOut(System.err);
        return answers;
    }

    public void send(String line) {
        try {
            BufferedWriter writer = process.outputWriter(UTF_8);
            writer.write(line + "\n");
            writer.flush();
        } catch (IOException _) {
            throw death();
        }
    }

    public String receive() {
        try {
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw death();
            }
            return line;
        } catch (IOException _) {
            throw death();
        }
    }

    /** All the lines up to the end of the process, which must succeed. */
    public List<String> receiveAll() {
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        if (process.onExit().join().exitValue() != 0) {
            throw death();
        }
        return lines;
    }

    private IllegalStateException death() {
        int status = process.onExit().join().exitValue();
        try {
            String reason = new String(Files.readAllBytes(folder.resolve("stderr")), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                    .reduce("no message", (_, last) -> last);
            return new IllegalStateException(program + " ended with status " + status + ": " + reason);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        deleteFolder();
    }

    private void deleteFolder() {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
            Files.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
