package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species.Lane;
import java.util.ArrayList;
import java.util.List;

/**
 * Between one vector of bytes and several of wider lanes, all of one size. The API's own conversions keep the count of
 * lanes, and it has no vector of fewer than eight bytes.
 */
final class ByteLanes {
    private ByteLanes() {}

    /** Each byte, extended to a lane. */
    static List<Value> spread(Program step, Value bytes, Lane wide, boolean signed) {
        int lanes = bytes.species().count() / wide.bytes;
        List<Value> parts = new ArrayList<>();
        for (int part = 0; part < wide.bytes; part++) {
            int first = part * lanes;
            Value repeated = step.reinterpret(step.permute(bytes, lane -> first + lane / wide.bytes), wide);
            parts.add(step.apply(repeated, signed ? "ASHR" : "LSHR", Byte.SIZE * (wide.bytes - 1L)));
        }
        return parts;
    }

    /** The lowest byte of each lane, of as many vectors as a lane has bytes. */
    static Value packed(Program step, List<Value> parts) {
        int width = parts.size();
        int lanes = parts.getFirst().species().count();
        Value mixed = step.apply(parts.getFirst(), "AND", 0xff);
        for (int part = 1; part < width; part++) {
            Value low = step.apply(parts.get(part), "AND", 0xff);
            mixed = step.apply(mixed, "OR", step.apply(low, "LSHL", (long) Byte.SIZE * part));
        }
        return step.permute(step.reinterpret(mixed, Lane.BYTE), lane -> lane % lanes * width + lane / lanes);
    }
}
