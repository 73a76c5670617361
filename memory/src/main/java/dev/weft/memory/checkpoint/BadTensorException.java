package dev.weft.memory.checkpoint;

import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A job's refusal of a tensor's data: its bytes do not match their checksum, its replicas differ, or a cast would ruin
 * it. The same job would fail again. The message names the tensor and the cause.
 */
public final class BadTensorException extends IOException {
    private static final long serialVersionUID = 1;

    BadTensorException(Path file, String tensor, String cause) {
        super(file + ": tensor " + Quotes.quote(tensor) + " " + cause);
    }
}
