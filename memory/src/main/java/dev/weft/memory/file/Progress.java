package dev.weft.memory.file;

import dev.weft.memory.Source;
import java.util.Collection;
import java.util.function.DoubleConsumer;

/** Joins the progress of tensors that are written one after another into one fraction, which ends at exactly 1. */
public final class Progress {
    private final DoubleConsumer listener;
    private final double total;
    private int left;
    private double done;

    public Progress(Collection<? extends Source> tensors, DoubleConsumer listener) {
        this.listener = listener;
        this.total = tensors.stream().mapToDouble(Progress::weight).sum();
        this.left = tensors.size();
    }

    /** An empty tensor counts too, so that only the last tensor reaches 1. */
    private static double weight(Source tensor) {
        return (double) tensor.shape().size() * tensor.dtype().byteSize() + 1;
    }

    /** The listener for the next tensor's own fraction. */
    public DoubleConsumer next(Source tensor) {
        double from = done / total;
        done += weight(tensor);
        left--;
        double to = left == 0 ? 1 : done / total;
        return fraction -> listener.accept(fraction == 1 ? to : from + fraction * (to - from));
    }

    /** Reports the end where no tensor will. */
    public void endIfEmpty() {
        if (total == 0) {
            listener.accept(1);
        }
    }
}
