package dev.weft.stubs.internal.x86;

import static dev.weft.stubs.internal.x86.Value.NONE;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The instructions of one step of a routine, while they are being chosen. One that is there already is not added again, and one
 * that gives the same in every step goes before the loops.
 */
final class Listing {
    final int vectorBytes;
    final List<Value> before = new ArrayList<>();
    final List<Value> step = new ArrayList<>();

    /** The vectors that follow the code, in order. */
    final Map<ByteBuffer, Value> constants = new LinkedHashMap<>();

    private final Map<Value, Value> known = new HashMap<>();
    private int roomBytes;

    /** So many bytes at the start of the room are taken. */
    Listing(int vectorBytes, int taken) {
        this.vectorBytes = vectorBytes;
        this.roomBytes = Math.ceilDiv(taken, vectorBytes) * vectorBytes;
    }

    boolean hasAvx512() {
        return vectorBytes == 64;
    }

    int roomBytes() {
        return roomBytes;
    }

    /** A new place for a vector in the room. */
    Address slot() {
        roomBytes += vectorBytes;
        return Address.fixed(General.ROOM, roomBytes - vectorBytes);
    }

    Value apply(Opcode opcode, Value... sources) {
        return apply(opcode, NONE, sources);
    }

    Value apply(Opcode opcode, int immediate, Value... sources) {
        return add(new Value(opcode, vectorBytes, immediate, null, sources));
    }

    Value load(Opcode opcode, Address address) {
        return add(new Value(opcode, vectorBytes, NONE, address));
    }

    /** The lanes of {@code chosen} where the top bit of the mask is set. */
    Value select(Value mask, Value chosen, Value otherwise) {
        return apply(Opcode.VBLENDVPS, otherwise, chosen, mask);
    }

    Value add(Value value) {
        Value earlier = known.putIfAbsent(value, value);
        if (earlier != null) {
            return earlier;
        }
        if (value.invariant) {
            value.home = slot();
            before.add(value);
            before.add(new Value(Opcode.VMOVUPS_STORE, vectorBytes, NONE, value.home, value));
        } else {
            step.add(value);
        }
        return value;
    }

    Value ints(int bits) {
        return longs((long) bits << Integer.SIZE | Integer.toUnsignedLong(bits));
    }

    Value floats(float value) {
        return ints(Float.floatToRawIntBits(value));
    }

    Value doubles(double value) {
        return longs(Double.doubleToRawLongBits(value));
    }

    Value longs(long bits) {
        ByteBuffer vector = ByteBuffer.allocate(vectorBytes).order(ByteOrder.LITTLE_ENDIAN);
        while (vector.hasRemaining()) {
            vector.putLong(bits);
        }
        return bytes(vector.array());
    }

    Value bytes(byte[] vector) {
        Value constant = constants.get(ByteBuffer.wrap(vector));
        if (constant == null) {
            Address home = Address.fixed(General.CONSTANTS, constants.size() * vectorBytes);
            constant = new Value(Opcode.VMOVUPS, vectorBytes, NONE, home);
            constant.home = home;
            constants.put(ByteBuffer.wrap(vector), constant);
        }
        return constant;
    }
}
