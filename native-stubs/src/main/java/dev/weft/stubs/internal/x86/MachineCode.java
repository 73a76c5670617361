package dev.weft.stubs.internal.x86;

import static dev.weft.stubs.internal.x86.General.CONSTANTS;
import static dev.weft.stubs.internal.x86.General.LAST;
import static dev.weft.stubs.internal.x86.General.POSITION;
import static dev.weft.stubs.internal.x86.General.ROWS;
import static dev.weft.stubs.internal.x86.General.STEPS;

import dev.weft.memory.kernel.formula.Frame;
import dev.weft.memory.kernel.formula.Routine;
import dev.weft.memory.kernel.formula.Unrolling;
import dev.weft.memory.machine.Caches;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A routine as the function that {@code sweep.c} calls: {@code rows(ports, steps, rows, positions, room)}. The room starts with the
 * routine's {@linkplain Routine#numbers numbers}. The last step of a row slides back to end with it.
 */
public final class MachineCode {
    /** About the codes of a tile. */
    private static final int AHEAD = 32 << 10;

    private final Listing list;
    private final Encoder out;
    private final Routine routine;
    private final Unrolling.Step shape;
    private final boolean streams;
    private final int ports;

    private MachineCode(Listing list, Routine routine, Unrolling.Step shape, boolean streams) {
        this.list = list;
        this.out = new Encoder(list.hasAvx512());
        this.routine = routine;
        this.shape = shape;
        this.streams = streams;
        this.ports = routine.ports().size();
    }

    /** The code and then its constants, for any address on a cache line. With {@code streams}, the last port bypasses the caches. */
    public static byte[] of(Routine routine, Unrolling.Step step, int vectorBytes, boolean streams) {
        List<Integer> numbers = routine.numbers();
        Listing list = new Listing(vectorBytes, Long.BYTES * numbers.size());
        for (List<Long> offsets : step.vectors()) {
            List<Address> places = new ArrayList<>();
            for (int port = 0; port < offsets.size(); port++) {
                int stride = Math.toIntExact(step.strides().get(port));
                places.add(new Address(
                        General.ofPort(port), stride, Math.toIntExact(offsets.get(port)), !step.isStill(port)));
            }
            new Selector(list, routine, numbers, places).addStores(streams);
        }
        byte[] code = new MachineCode(list, routine, step, streams).write();
        Objects.checkFromIndexSize(Long.BYTES * Routine.MOST_PORTS, list.roomBytes(), Frame.KERNEL_BYTES);
        return code;
    }

    private byte[] write() {
        out.bytes(0xF3, 0x0F, 0x1E, 0xFA); // endbr64
        for (int register : General.SAVED) {
            out.push(register);
        }
        for (int port = 0; port < ports; port++) {
            out.general(Encoder.MOVE, General.ofPort(port), CONSTANTS, Long.BYTES * port);
        }
        out.bytes(0x48, 0x8D, 0x3D); // lea rdi, [rip + the distance to the constants]
        out.integer(0);
        int afterLea = out.size();
        new Allocator(list, out, list.before).write();
        loops(shape.width());
        for (int k = General.SAVED.length - 1; k >= 0; k--) {
            out.pop(General.SAVED[k]);
        }
        out.bytes(0xC5, 0xF8, 0x77, 0xC3); // vzeroupper, ret

        int constantsAt = Math.ceilDiv(out.size(), Caches.CACHE_LINE) * Caches.CACHE_LINE;
        ByteBuffer all = ByteBuffer.allocate(constantsAt + list.constants.size() * list.vectorBytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(out.toBytes())
                .putInt(afterLea - Integer.BYTES, constantsAt - afterLea)
                .position(constantsAt);
        for (ByteBuffer constant : list.constants.keySet()) {
            all.put(constant.duplicate());
        }
        return all.array();
    }

    /** In a large job, a step of whole blocks asks for the codes of a later tile, whose scales will be gathered before it runs. */
    private void prefetch() {
        for (int port = 0; port < ports && shape.vectors().size() > 1; port++) {
            if (routine.ports().get(port).step() == 1 && !routine.writes(port) && !shape.isStill(port)) {
                int stride = Math.toIntExact(shape.strides().get(port));
                for (int offset = 0; offset < shape.reach(port, 0) + Caches.CACHE_LINE; offset += Caches.CACHE_LINE) {
                    out.prefetch(new Address(General.ofPort(port), stride, AHEAD + offset, true));
                }
            }
        }
    }

    private void loops(int width) {
        Allocator step = new Allocator(list, out, list.step);
        step.pinInvariants();
        out.add(LAST, -width);
        int nextRow = out.label();
        out.general(Encoder.XOR, POSITION, POSITION);
        int nextStep = out.label();
        if (streams) {
            prefetch();
        }
        step.write();
        out.add(POSITION, width);
        out.general(Encoder.COMPARE, POSITION, LAST);
        out.jumpIf(Encoder.LESS_EQUAL, nextStep);
        if (width > 1) {
            out.add(POSITION, -width);
            out.general(Encoder.COMPARE, POSITION, LAST);
            out.general(Encoder.MOVE, POSITION, LAST);
            out.jumpIf(Encoder.LESS, nextStep);
        }
        for (int port = 0; port < ports; port++) {
            out.general(Encoder.ADD, General.ofPort(port), STEPS, Long.BYTES * port);
        }
        out.add(ROWS, -1);
        out.jumpIf(Encoder.GREATER, nextRow);
    }
}
