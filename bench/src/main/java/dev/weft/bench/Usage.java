package dev.weft.bench;

import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Tells a fault of the command line from a failure of the work, since the two have different exit codes. */
final class Usage {
    private Usage() {}

    /** Makes a value of options alone. Where that is refused, the command line is at fault. */
    static <T> T checked(CommandSpec command, Supplier<T> value) {
        try {
            return value.get();
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
    }
}
