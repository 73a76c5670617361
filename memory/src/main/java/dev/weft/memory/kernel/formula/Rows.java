package dev.weft.memory.kernel.formula;

/** The two innermost loops of a routine in Java. */
interface Rows {
    /** Runs on rows that lie {@code steps[port]} bytes apart. It leaves the frame as it is. */
    void run(Frame frame, long[] steps, int rows, int columns);
}
