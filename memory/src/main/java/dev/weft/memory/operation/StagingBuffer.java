package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.CopyKey;
import dev.weft.memory.plan.Planner;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A room of scratch memory that shows one tile of an operand at a time: dense, in row-major order, in one format, and in
 * no mapped file. Every operation passes through it what its kernels cannot use in place. It serves one thread of one call.
 */
public final class StagingBuffer {
    private final MemorySegment room;
    private final Format format;
    private final Settings settings;
    /** The part whose elements the room holds, if that is known. The next tile of a broadcast is often the same. */
    private @Nullable Operand loaded;

    public StagingBuffer(MemorySegment room, Format format, Settings settings) {
        this.room = room;
        this.format = format;
        this.settings = settings;
    }

    /** Whether an operand is already as a buffer of this format would show it. */
    public static boolean isNeedless(Operand operand, Format format) {
        return operand.isDense() && operand.format().equals(format) && !operand.isMapped();
    }

    /** The part itself if it will do, or else its {@linkplain #load copy}. */
    public Operand read(Operand part) {
        return isNeedless(part, format) ? part : load(part);
    }

    /** The same for a part that may have to be computed. */
    public Operand read(Expression part) {
        Operand stored = part.stored();
        return stored != null ? read(stored) : load(part);
    }

    /** Copies or computes a part into the room. */
    public Operand load(Expression part) {
        Operand stored = part.stored();
        if (stored != null) {
            return load(stored);
        }
        Operand held = blank(part.shape());
        Evaluation.run(part, held, Threads.one(), settings);
        return held;
    }

    /** Copies a part into the room. */
    public Operand load(Operand part) {
        Operand held = Operand.dense(room, format, part.shape());
        if (!holds(part)) {
            loaded = null;
            copy(part, held);
            loaded = part.map().isStrided() ? part : null;
        }
        return held;
    }

    private boolean holds(Operand part) {
        return loaded != null
                && loaded.segment().equals(part.segment())
                && loaded.base() == part.base()
                && loaded.unit() == part.unit()
                && loaded.map().equals(part.map());
    }

    /** The room with arbitrary contents, to be written and then {@linkplain #store stored}. */
    public Operand blank(Shape shape) {
        loaded = null;
        return Operand.dense(room, format, shape);
    }

    /** Copies the start of the room to a part. */
    public void store(Operand part) {
        copy(blank(part.shape()), part);
    }

    private void copy(Operand source, Operand target) {
        Planner.find(CopyKey.of(source, target, settings))
                .run(source.segment(), source.base(), target.segment(), target.base());
    }
}
