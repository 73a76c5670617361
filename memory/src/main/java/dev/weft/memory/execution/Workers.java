package dev.weft.memory.execution;

import dev.weft.memory.Threads;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;

/** The threads that one job is allowed and is worth, and how its items are shared between them. */
public final class Workers {
    /** No machine gains from more, and the number of parts stays small. */
    private static final int MOST_THREADS = 1024;

    /** There are several parts for each thread, so that one which starts late or runs slowly holds up little. */
    private static final int FEWEST_PARTS = 4;

    private static final int MOST_PARTS = 16;

    /** A part has its own set-up, so a job gets more than the fewest only if each is this large. */
    private static final long PART_BYTES = 128 << 10;

    /** Never started: it only stands for a thread that owns no arena. */
    private static final Thread STRANGER = new Thread(null, null, "weft-stranger", 0, false);

    /** Works on the items from {@code first} up to, but not including, {@code end}. */
    public interface RangeTask {
        void run(long first, long end);
    }

    private final Threads threads;
    private final int count;
    private final long byteSize;
    private final String whyAlone;

    private Workers(Threads threads, int count, long byteSize, String whyAlone) {
        this.threads = threads;
        this.count = count;
        this.byteSize = byteSize;
        this.whyAlone = whyAlone;
    }

    /** For a job of so many bytes, which touches these operands. */
    public static Workers of(Threads threads, Settings settings, long byteSize, Operand... operands) {
        if (threads.count() == 1) {
            return all(threads);
        }
        for (Operand operand : operands) {
            if (isConfined(operand)) {
                return new Workers(threads, 1, byteSize, "an arena is confined");
            }
        }
        int most = Math.min(threads.count(), MOST_THREADS);
        return new Workers(
                threads, Math.clamp(byteSize / settings.bytes(Knob.THREAD_KIB), 1, most), byteSize, "it is small");
    }

    /** For a job that is worth every thread. */
    public static Workers all(Threads threads) {
        return new Workers(threads, Math.min(threads.count(), MOST_THREADS), Long.MAX_VALUE, "");
    }

    private static boolean isConfined(Operand operand) {
        Computed computed = operand.computed();
        return computed == null
                ? isConfined(operand.segment())
                : computed.inputs().stream().anyMatch(Workers::isConfined);
    }

    /** Whether only one thread may touch the segment. */
    public static boolean isConfined(MemorySegment segment) {
        return !segment.isAccessibleBy(STRANGER);
    }

    /** The caller alone, unless the target is proved or declared one-to-one. */
    public Workers writing(Operand target) {
        return count == 1 || target.isOneToOne()
                ? this
                : new Workers(threads, 1, byteSize, "the order of the writes matters");
    }

    public int count() {
        return count;
    }

    /** Into how many parts to cut so many items. */
    public int parts(long items) {
        int each = count == 1 ? 1 : Math.clamp(byteSize / PART_BYTES / count, FEWEST_PARTS, MOST_PARTS);
        return (int) Math.min(items, (long) each * count);
    }

    /** The first of the items that fall to a part. */
    public static long first(long items, int part, int parts) {
        return items / parts * part + items % parts * part / parts;
    }

    /** Cuts so many items into parts, and {@linkplain #run runs} those. */
    public void share(long items, RangeTask task) {
        int parts = parts(items);
        run(parts, part -> task.run(first(items, part, parts), first(items, part + 1, parts)));
    }

    /**
     * Runs each part once. After a failure the parts not yet begun are skipped, and it is thrown once those under way
     * have ended. An interrupt is kept for the caller, and cuts nothing short.
     */
    public void run(int parts, IntConsumer task) {
        if (count > 1 && parts > 1) {
            new SharedJob(parts, task).run(threads.executor(), Math.min(count, parts) - 1);
            return;
        }
        for (int part = 0; part < parts; part++) {
            task.accept(part);
        }
        PageFaults.report();
    }

    @Override
    public String toString() {
        return count > 1 ? count + " threads" : "1 thread" + (whyAlone.isEmpty() ? "" : ", because " + whyAlone);
    }
}
