package dev.weft.cli;

import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;

/** Starts the engine on another processor, by one small copy, while picocli reads the arguments. */
final class HeadStart implements Runnable {
    private static final int SIDE = 64;

    private final Thread thread = new Thread(this, "weft-head-start");

    HeadStart(String[] args) {
        boolean wanted = args.length > 0 && args[0].equals("view");
        for (String argument : args) {
            // The first copy settles whether the stubs are used, so this option has to come before it.
            wanted &= !argument.startsWith("--no-native");
        }
        if (wanted && Runtime.getRuntime().availableProcessors() > 1) {
            thread.start();
        }
    }

    /** To exit in the middle could leave the stubs' temporary file behind. */
    void awaitEnd() {
        try {
            thread.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        try (Arena arena = Arena.ofConfined()) {
            Tensor source = Tensor.wrap(new float[SIDE * SIDE], SIDE, SIDE).permute(1, 0);
            source.copyTo(Tensor.wrap(arena.allocate(Float.BYTES * SIDE * SIDE), source.dtype(), source.shape()));
        }
    }
}
