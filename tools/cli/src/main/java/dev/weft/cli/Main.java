package dev.weft.cli;

import dev.weft.bench.BenchCommand;
import dev.weft.bench.RaceCommand;
import dev.weft.bench.TuneCommand;
import dev.weft.memory.DType;
import dev.weft.views.mesh.DeviceMesh;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;

/** The entry point, and the one place that turns a failure into a line on stderr and an exit code. */
@Command(
        name = "weft",
        description = "Slices, permutes and converts tensor files in one pass.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            InfoCommand.class,
            ViewCommand.class,
            ReshardCommand.class,
            LayoutCommand.class,
            BenchCommand.class,
            RaceCommand.class,
            TuneCommand.class
        })
public final class Main {
    /** These wait for other processes, and an interrupt would not end them. A signal ends them at once. */
    private static final Set<String> MEASURING = Set.of("bench", "race", "tune");

    private Main() {}

    public static void main(String[] args) {
        PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
        PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
        String command = args.length == 0 ? "" : args[0];
        // One copy would be over before the JIT had compiled its vector kernel. Benchmarks measure the default.
        if (command.equals("view") || command.equals("demo")) {
            System.getProperties().putIfAbsent("weft.eager", "true");
        }
        int exitCode;
        try (Interruption interruption = new Interruption()) {
            if (!MEASURING.contains(command)) {
                interruption.install();
            }
            exitCode = run(out, err, interruption::hasHappened, args);
        }
        System.exit(exitCode);
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        return run(out, err, () -> false, args);
    }

    private static int run(PrintWriter out, PrintWriter err, BooleanSupplier signalled, String... args) {
        CommandLine program = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(DType.class, converter(DType::parse))
                .registerConverter(DeviceMesh.class, converter(DeviceMesh::parse))
                .setParameterExceptionHandler((e, _) -> misuse(err, e, e.getCommandLine()))
                .setExecutionExceptionHandler((e, command, _) -> {
                    if (signalled.getAsBoolean()) {
                        // The user asked for this end, and the JVM exits with the signal's own code.
                        return ExitCode.SOFTWARE;
                    }
                    return e instanceof TypeConversionException
                            ? misuse(err, e, command)
                            : fail(err, messageOf(e), ExitCode.SOFTWARE);
                });
        String version = "weft " + Main.class.getPackage().getImplementationVersion();
        program.getCommandSpec().version(version);
        program.getSubcommands().values().forEach(each -> each.getCommandSpec().version(version));
        if (args.length == 0) {
            program.usage(out);
            return ExitCode.USAGE;
        }
        try {
            return program.execute(args);
        } catch (VirtualMachineError e) {
            return fail(err, messageOf(e, program.getParseResult().subcommand()), ExitCode.SOFTWARE);
        }
    }

    /** The JVM reports a fault under a mapping as an InternalError, and does not know the file. */
    private static String messageOf(VirtualMachineError e, @Nullable ParseResult command) {
        Object first = command == null ? null : command.matchedPositionalValue(0, null);
        return e instanceof InternalError && first instanceof Path input
                ? input + ": cannot read: it was truncated while in use, or its disk failed (" + e.getMessage() + ")"
                : e.toString();
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(messageOf(e));
            }
        };
    }

    /** A fault of the command line itself, which no file could mend. */
    private static int misuse(PrintWriter err, Exception e, CommandLine command) {
        return fail(
                err, messageOf(e) + " (see " + command.getCommandSpec().qualifiedName() + " --help)", ExitCode.USAGE);
    }

    private static String messageOf(Exception e) {
        return Objects.requireNonNullElse(e.getMessage(), e.toString());
    }

    private static int fail(PrintWriter err, String message, int exitCode) {
        // A file name or an argument may hold line ends and escapes.
        err.println("weft: " + message.replaceAll("\\p{Cc}+", " "));
        return exitCode;
    }
}
