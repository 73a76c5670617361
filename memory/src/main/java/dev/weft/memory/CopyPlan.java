package dev.weft.memory;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;

/** A copy or a cast between two layouts, worked out once. */
public final class CopyPlan {
    private final String name;

    private CopyPlan(String name) {
        this.name = name;
    }

    /** Plans for the calling thread. */
    public static CopyPlan of(Tensor source, Tensor target) {
        return of(source, target, Threads.one());
    }

    /** Plans the copy, or the cast if the element types differ. */
    public static CopyPlan of(Tensor source, Tensor target, Threads threads) {
        String name = "copy " + source.describe() + " to " + target.describe();
        if (!source.shape().equals(target.shape())) {
            throw new IllegalArgumentException(name + ": the shapes differ");
        }
        if (IndexMap.of(target.layout()).aliasing() == Aliasing.CERTAIN) {
            throw new IllegalArgumentException(name + ": the target repeats elements");
        }
        return new CopyPlan(name);
    }

    static void copy(Tensor source, Tensor target, Threads threads) {
        if (source.dtype() != target.dtype()) {
            throw new IllegalArgumentException("the element types differ");
        }
        cast(source, target, threads);
    }

    static void cast(Tensor source, Tensor target, Threads threads) {
        of(source, target, threads).run(source, target);
    }

    /** Runs the plan. */
    public void run(Tensor source, Tensor target) {
        IndexMap from = IndexMap.of(source.layout());
        IndexMap to = IndexMap.of(target.layout());
        Format in = Format.of(source);
        Format out = Format.of(target);
        MemorySegment fill = MemorySegment.ofArray(new long[2]);
        for (long index = 0; index < source.shape().size(); index++) {
            long read = from.elementAt(index);
            long written = to.elementAt(index);
            if (written == AxisMap.MASKED) {
                continue;
            }
            if (read == AxisMap.MASKED) {
                Conversions.store(from.fillAt(index), in, fill, 0);
                Conversions.convert(in, fill, 0, out, target.segment(), written * out.width());
            } else {
                Conversions.convert(
                        in, source.segment(), read * in.width(), out, target.segment(), written * out.width());
            }
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
