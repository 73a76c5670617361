package dev.weft.bench.peers;

import dev.weft.bench.RaceCommand;
import java.util.List;
import picocli.CommandLine;

/** {@code weft race}, with ND4J and ImgLib2 in the field. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(
                        new RaceCommand(threads -> List.of(new Nd4jPeer(threads), new ImgLib2Peer(threads))))
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println("weft race: " + failure.getMessage());
                    return 1;
                })
                .execute(arguments));
    }
}
