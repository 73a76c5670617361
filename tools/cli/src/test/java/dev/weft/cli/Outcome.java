package dev.weft.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What one run of the program printed, with {@code \n} for line ends. */
record Outcome(int exitCode, String out, String err) {
    static Outcome of(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int exitCode = Main.run(new PrintWriter(out, true), new PrintWriter(err, true), words);
        return new Outcome(exitCode, lines(out), lines(err));
    }

    static Outcome success(String out) {
        return new Outcome(0, out, "");
    }

    static Outcome failure(String message) {
        return new Outcome(1, "", "weft: " + message + "\n");
    }

    static Outcome misuse(String command, String message) {
        return new Outcome(2, "", "weft: " + message + " (see weft " + command + " --help)\n");
    }

    private static String lines(StringWriter writer) {
        return writer.toString().replace(System.lineSeparator(), "\n");
    }
}
