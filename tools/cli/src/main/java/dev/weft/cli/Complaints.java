package dev.weft.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;

/**
 * The one place that turns a failure into a line on stderr and an exit code. It is a class because picocli's bytecode is
 * too old for a class archive to hold lambdas of its interfaces.
 */
record Complaints(PrintWriter err, BooleanSupplier signalled)
        implements IParameterExceptionHandler, IExecutionExceptionHandler {
    @Override
    public int handleParseException(ParameterException e, String[] args) {
        return misuse(e, e.getCommandLine());
    }

    @Override
    public int handleExecutionException(Exception e, CommandLine command, ParseResult parsed) {
        if (signalled.getAsBoolean()) {
            // The user asked for this end, and the JVM exits with the signal's own code.
            return ExitCode.SOFTWARE;
        }
        return e instanceof TypeConversionException ? misuse(e, command) : fail(messageOf(e), ExitCode.SOFTWARE);
    }

    /** The JVM reports a fault under a mapping as an InternalError. It knows the file of no error. */
    int handleError(VirtualMachineError e, @Nullable ParseResult command) {
        Object first = command == null ? null : command.matchedPositionalValue(0, null);
        String file = first instanceof Path input ? input + ": " : "";
        String message = switch (e) {
            case OutOfMemoryError shortage -> file + outOfMemory(shortage);
            case InternalError _
            when !file.isEmpty() ->
                file + "cannot read: it was truncated while in use, or its disk failed (" + e.getMessage() + ")";
            default -> e.toString();
        };
        return fail(message, ExitCode.SOFTWARE);
    }

    /** The JVM has one error for the heap and for native memory, and only its words tell them apart. */
    static String outOfMemory(OutOfMemoryError e) {
        String cause = String.valueOf(e.getMessage());
        if (!cause.contains("heap") && !cause.contains("GC overhead")) {
            return "out of memory: " + cause;
        }
        long mebibytes = Math.ceilDiv(Runtime.getRuntime().maxMemory(), 1 << 20);
        return "out of memory: Java's heap of " + mebibytes + " MiB is too small; allow more, as with JAVA_OPTS=-Xmx"
                + Math.ceilDiv(4 * mebibytes, 1024) + "g";
    }

    static String messageOf(Exception e) {
        return Objects.requireNonNullElse(e.getMessage(), e.toString());
    }

    /** A fault of the command line itself, which no file could mend. */
    private int misuse(Exception e, CommandLine command) {
        return fail(messageOf(e) + " (see " + command.getCommandSpec().qualifiedName() + " --help)", ExitCode.USAGE);
    }

    private int fail(String message, int exitCode) {
        // A message may have several lines, and a file name or an argument in it may hold anything.
        err.println("weft: " + Terminal.harmless(message.replaceAll("(\r?\n)+", " ")));
        return exitCode;
    }
}
