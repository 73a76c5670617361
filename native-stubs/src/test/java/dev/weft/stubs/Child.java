package dev.weft.stubs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that has ended, with all that it printed. */
record Child(int status, String output) {
    static Child run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Child(process.waitFor(), output);
    }

    /** The command for a JVM on this class path. The flags are separated by spaces. */
    static List<String> java(String flags, Class<?> main, String... arguments) {
        return java(System.getProperty("java.class.path"), flags, main, arguments);
    }

    static List<String> java(String classPath, String flags, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        if (!flags.contains("jdk.incubator.vector")) {
            // These JVMs end too soon to repay the optimising compiler, but vector kernels refuse to run without it.
            command.add("-XX:TieredStopAtLevel=1");
        }
        command.addAll(List.of(flags.split(" ")));
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    String outputOfSuccess() {
        assertEquals(0, status, output);
        return output;
    }
}
