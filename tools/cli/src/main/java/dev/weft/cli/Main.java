package dev.weft.cli;

import dev.weft.bench.BenchCommand;
import dev.weft.bench.RaceCommand;
import dev.weft.bench.TuneCommand;
import dev.weft.memory.DType;
import dev.weft.views.mesh.DeviceMesh;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The entry point. */
@Command(
        name = "weft",
        description = "Slices, permutes and converts tensor files and pictures in one pass.",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND")
public final class Main {
    /** In the order of the help. */
    private static final List<Map.Entry<String, Class<?>>> COMMANDS = List.of(
            Map.entry("demo", DemoCommand.class),
            Map.entry("info", InfoCommand.class),
            Map.entry("show", ShowCommand.class),
            Map.entry("view", ViewCommand.class),
            Map.entry("reshard", ReshardCommand.class),
            Map.entry("layout", LayoutCommand.class),
            Map.entry("bench", BenchCommand.class),
            Map.entry("race", RaceCommand.class),
            Map.entry("tune", TuneCommand.class));

    /** These wait for other processes, and an interrupt would not end them. A signal ends them at once. */
    private static final Set<String> MEASURING = Set.of("bench", "race", "tune");

    private Main() {}

    public static void main(String[] args) {
        HeadStart headStart = new HeadStart(args);
        // picocli would load dozens of classes for converters to types that no option has.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        // Pictures need no display, and Java2D would load the libraries for one wherever DISPLAY is set.
        System.setProperty("java.awt.headless", "true");
        PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
        PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
        String command = args.length == 0 ? "" : args[0];
        int exitCode;
        try (Interruption interruption = new Interruption()) {
            // No interrupt ends a reduction, and show has nothing to clean up.
            if (!MEASURING.contains(command) && !command.equals("show")) {
                interruption.install();
            }
            exitCode = run(out, err, interruption::hasHappened, args);
        }
        headStart.awaitEnd();
        // System.exit first sets up the JDK's logging, which a short command would feel.
        if (exitCode != ExitCode.OK || MEASURING.contains(command)) {
            System.exit(exitCode);
        }
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        return run(out, err, () -> false, args);
    }

    private static int run(PrintWriter out, PrintWriter err, BooleanSupplier signalled, String... args) {
        Complaints complaints = new Complaints(err, signalled);
        CommandLine program = withCommands(args.length == 0 ? "" : args[0])
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(DType.class, new Converter<>(DType::parse))
                .registerConverter(DeviceMesh.class, new Converter<>(DeviceMesh::parse))
                .setParameterExceptionHandler(complaints)
                .setExecutionExceptionHandler(complaints);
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
            return complaints.handleError(e, program.getParseResult().subcommand());
        }
    }

    /** To read the options of a command takes long, so the others are left out where the first argument names one. */
    private static CommandLine withCommands(String first) {
        CommandLine program = new CommandLine(new Main());
        for (Map.Entry<String, Class<?>> command : COMMANDS) {
            if (command.getKey().equals(first)) {
                return program.addSubcommand(command.getValue());
            }
        }
        COMMANDS.forEach(command -> program.addSubcommand(command.getValue()));
        return program;
    }

    /** No lambda, for the reason that {@link Complaints} gives. */
    private record Converter<T>(Function<String, T> parser) implements ITypeConverter<T> {
        @Override
        public T convert(String text) {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(Complaints.messageOf(e));
            }
        }
    }
}
