package dev.weft.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that {@code view} and {@code reshard} share. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class RunOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    private int threads = 1;

    @Option(names = "--threads", paramLabel = "N", description = "Use up to N threads. Default: 1.")
    void threads(int count) {
        if (count < 1) {
            throw new ParameterException(command.commandLine(), "--threads must be at least 1, not " + count);
        }
        threads = count;
    }

    int threads() {
        return threads;
    }

    @Option(names = "--no-native", description = "Run in pure Java, without the native stubs.")
    void noNative(boolean given) {
        if (given) {
            System.setProperty("weft.native", "false");
        }
    }
}
