package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.kernel.formula.Frame;
import dev.weft.memory.kernel.formula.Port;
import dev.weft.memory.kernel.formula.Routine;
import dev.weft.memory.kernel.formula.RoutineKernel;
import dev.weft.memory.kernel.formula.Sweep;
import dev.weft.memory.kernel.formula.Unrolling;
import dev.weft.memory.kernel.stubs.Simd;
import dev.weft.memory.machine.BoundedCache;
import dev.weft.memory.machine.Caches;
import dev.weft.stubs.internal.x86.MachineCode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A routine as machine code, inside the loops of {@code sweep.c}. Every call first proves that it stays inside each port's segment. */
final class NativeRoutine implements RoutineKernel {
    /** Of all the vectors of a step. That many instructions fit the processor's cache of decoded ones. */
    private static final int HIGHEST_COST = 1000;

    private static final int MOST_LOOPS = 24;

    private static final BoundedCache<List<Object>, CodePages> COMPILED = new BoundedCache<>(512);

    private final MemorySegment function;
    private final Routine routine;
    private final Simd simd;
    private final ByteRange[] ranges;
    private final boolean[] written;
    private final int[] numbers;
    private final Variant usual;

    /** For a call whose last port starts on a cache line, if its rows are whole lines and it may stream. */
    private final @Nullable Variant streaming;

    /** Code, and the {@code struct sweep} that points to it. */
    private record Variant(CodePages code, MemorySegment sweep) {}

    NativeRoutine(MemorySegment function, Simd simd, Routine routine, Sweep sweep, boolean streams) {
        List<Port> ports = routine.ports();
        Unrolling unrolling = Unrolling.of(routine, sweep, simd.vectorBytes() / routine.laneBytes(), HIGHEST_COST);
        this.function = function;
        this.routine = routine;
        this.simd = simd;
        this.usual = variant(unrolling, false);
        this.streaming = streams && writesWholeLines(routine, sweep) ? variant(unrolling, true) : null;
        List<Integer> read = routine.numbers();
        this.numbers = new int[read.size()];
        for (int k = 0; k < numbers.length; k++) {
            numbers[k] = read.get(k);
        }
        this.ranges = new ByteRange[ports.size()];
        this.written = new boolean[ports.size()];
        for (int port = 0; port < ranges.length; port++) {
            written[port] = routine.writes(port);
            ranges[port] = new ByteRange(0, ports.get(port).stored().byteSize())
                    .repeated(sweep.columns(), ports.get(port).step());
            for (Sweep.Outer loop : sweep.loops()) {
                ranges[port] = ranges[port].repeated(loop.turns(), loop.steps()[port]);
            }
        }
    }

    private Variant variant(Unrolling unrolling, boolean streams) {
        Unrolling.Step step = unrolling.step();
        List<Object> key = List.of(routine.instructions(), routine.ports(), step, simd, streams);
        CodePages code = COMPILED.get(key);
        if (code == null) {
            code = COMPILED.keep(key, CodePages.holding(MachineCode.of(routine, step, simd.vectorBytes(), streams)));
        }
        Sweep sweep = unrolling.sweep();
        // The code takes at least one step of one row.
        Objects.checkFromIndexSize(0, step.width(), sweep.columns());
        Objects.checkIndex(sweep.loops().size() - 1, MOST_LOOPS);
        LongBuffer table = LongBuffer.allocate(3 + sweep.loops().size() * (1 + Routine.MOST_PORTS));
        table.put(code.address).put(sweep.columns()).put(sweep.loops().size());
        for (Sweep.Outer loop : sweep.loops().reversed()) {
            table.put(loop.turns()).put(Arrays.copyOf(loop.steps(), Routine.MOST_PORTS));
        }
        return new Variant(code, Arena.ofAuto().allocateFrom(JAVA_LONG, table.array()));
    }

    private static boolean writesWholeLines(Routine routine, Sweep sweep) {
        int step = routine.ports().getLast().step();
        long bytes = (long) step * sweep.columns();
        for (Sweep.Outer loop : sweep.loops()) {
            bytes |= loop.steps()[routine.ports().size() - 1];
        }
        return step == routine.laneBytes() && bytes % Caches.CACHE_LINE == 0;
    }

    @Override
    public void run(Frame frame) {
        MemorySegment room = frame.room;
        MemorySegment[] memory = frame.memory;
        Objects.checkIndex(Frame.KERNEL_BYTES - 1, room.byteSize());
        for (int port = 0; port < ranges.length; port++) {
            if (written[port]) {
                ranges[port].proveWritable(memory[port], frame.offsets[port]);
            } else {
                ranges[port].prove(memory[port], frame.offsets[port]);
            }
            room.setAtIndex(JAVA_LONG, port, frame.offsets[port]);
        }
        for (int port = ranges.length; port < memory.length; port++) {
            frame.set(port, room, 0);
        }
        for (int k = 0; k < numbers.length; k++) {
            room.setAtIndex(JAVA_LONG, Routine.MOST_PORTS + k, frame.numbers[numbers[k]]);
        }
        MemorySegment target = memory[ranges.length - 1];
        boolean aligned =
                target.isNative() && (target.address() + frame.offsets[ranges.length - 1]) % Caches.CACHE_LINE == 0;
        Variant chosen = streaming != null && aligned ? streaming : usual;
        try {
            Downcalls.callRoutine(function, chosen.sweep(), room, memory);
        } finally {
            Reference.reachabilityFence(chosen);
        }
    }

    @Override
    public String toString() {
        return "native " + (streaming == null ? "" : "streaming ") + "routine of "
                + routine.instructions().size() + " instructions, " + simd;
    }
}
