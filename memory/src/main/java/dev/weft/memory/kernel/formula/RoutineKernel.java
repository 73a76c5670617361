package dev.weft.memory.kernel.formula;

/** Runs one routine over one sweep. */
public interface RoutineKernel {
    void run(Frame frame);
}
