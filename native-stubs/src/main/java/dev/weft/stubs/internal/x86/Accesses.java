package dev.weft.stubs.internal.x86;

import static dev.weft.stubs.internal.x86.Opcode.*;
import static dev.weft.stubs.internal.x86.Value.NONE;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.formula.Port;

/** Loads and stores of one vector of a port. None touches a byte beyond its last element. */
record Accesses(Listing list, int laneBytes) {
    /** A shuffle of AVX2 stays within so many bytes. */
    private static final int HALF = 16;

    Value load(Port port, Address at) {
        int width = port.stored().byteSize();
        boolean signed = port.stored() == DType.INT8 || port.stored() == DType.INT16;
        if (port.uniform()) {
            Value all = everywhere(at, width);
            return width >= Integer.BYTES
                    ? all
                    : list.apply(signed ? VPSRAVD : VPSRLVD, all, list.ints(Integer.SIZE - Byte.SIZE * width));
        }
        if (port.step() != width) {
            return port.gathered() ? gather(at, port.step(), width, signed) : channel(at, port.step());
        }
        Opcode widens = width == 1 ? (signed ? VPMOVSXBD : VPMOVZXBD) : signed ? VPMOVSXWD : VPMOVZXWD;
        return list.load(width == laneBytes ? VMOVUPS : width == Integer.BYTES ? VPMOVZXDQ : widens, at);
    }

    Value everywhere(Address at, int width) {
        return list.load(
                width == 1 ? VPBROADCASTB : width == 2 ? VPBROADCASTW : width == 4 ? VPBROADCASTD : VPBROADCASTQ, at);
    }

    Value loadFloat16(Port port, Address at) {
        return port.uniform() ? list.apply(VCVTPH2PS, everywhere(at, Short.BYTES)) : list.load(VCVTPH2PS, at);
    }

    /** One element at a time, since the instruction that gathers is slower on most processors. */
    private Value gather(Address at, int step, int width, boolean signed) {
        Opcode insert = width == 1 ? VPINSRB : width == 2 ? VPINSRW : VPINSRD;
        int lanes = HALF / Integer.BYTES;
        Value all = list.ints(0);
        for (int part = 0; part < list.vectorBytes / HALF; part++) {
            Value some = list.ints(0);
            for (int lane = 0; lane < lanes; lane++) {
                Address element = at.plus((part * lanes + lane) * step);
                some = list.add(new Value(insert, HALF, lane * Integer.BYTES / width, element, some));
            }
            all = part == 0 ? some : list.apply(VINSERTI128, part, all, some);
        }
        Value spare = list.ints(Integer.SIZE - Byte.SIZE * width);
        return signed ? list.apply(VPSRAVD, list.apply(VPSLLVD, all, spare), spare) : all;
    }

    /** Bytes that lie a step apart. They come from two half vectors, of which the second ends with the last byte. */
    private Value channel(Address at, int step) {
        int half = list.vectorBytes / 2;
        int lanes = list.vectorBytes / Integer.BYTES;
        int second = (lanes - 1) * step + 1 - half;
        byte[] from = new byte[list.vectorBytes];
        for (int lane = 0; lane < lanes; lane++) {
            from[Integer.BYTES * lane] = (byte) (lane * step + (lane < lanes / 2 ? 0 : half - second));
        }
        Value low = list.add(new Value(VMOVUPS, half, NONE, at));
        Opcode insert = list.hasAvx512() ? VINSERTI32X8 : VINSERTI128;
        Value both = list.add(new Value(insert, list.vectorBytes, 1, at.plus(second), low));
        return list.apply(VPAND, shuffled(both, from), list.ints(0xFF));
    }

    void store(Value lanes, int width, Address at, boolean streams) {
        if (streams) {
            list.add(new Value(VMOVNTPS, list.vectorBytes, NONE, at, lanes));
        } else {
            storePacked(width == laneBytes ? lanes : packed(lanes, laneBytes, width), width, at);
        }
    }

    void storePacked(Value elements, int width, Address at) {
        int bytes = list.vectorBytes / laneBytes * width;
        list.add(new Value(
                bytes == Long.BYTES ? VMOVQ_STORE : VMOVUPS_STORE, Math.max(bytes, HALF), NONE, at, elements));
    }

    /** The low bytes of each lane, side by side at the start of the vector. */
    Value packed(Value lanes, int size, int kept) {
        byte[] words = new byte[list.vectorBytes];
        if (kept == Integer.BYTES) {
            for (int word = 0; word < list.vectorBytes / size; word++) {
                words[Integer.BYTES * word] = (byte) (2 * word);
            }
            return list.apply(VPERMD, list.bytes(words), lanes);
        }
        int reach = list.hasAvx512() ? list.vectorBytes : HALF;
        byte[] from = new byte[list.vectorBytes];
        for (int k = 0; k < from.length; k++) {
            from[k] = (byte) ((k % reach / kept * size + k % kept) % reach);
        }
        if (list.hasAvx512()) {
            return shuffled(lanes, from);
        }
        // Each half now starts with so many words.
        int filled = HALF / size * kept / Integer.BYTES;
        for (int word = 0; word < 2 * filled; word++) {
            words[Integer.BYTES * word] = (byte) (word / filled * HALF / Integer.BYTES + word % filled);
        }
        return list.apply(VPERMD, list.bytes(words), shuffled(lanes, from));
    }

    private Value shuffled(Value bytes, byte[] from) {
        return list.hasAvx512()
                ? list.apply(VPERMB, list.bytes(from), bytes)
                : list.apply(VPSHUFB, bytes, list.bytes(from));
    }
}
