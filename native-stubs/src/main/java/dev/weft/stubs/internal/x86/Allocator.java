package dev.weft.stubs.internal.x86;

import static dev.weft.stubs.internal.x86.Value.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a straight list of instructions, and gives their values vector registers on the way. When those run out, the value that
 * is needed last goes to the room.
 */
@SuppressWarnings("ReferenceEquality") // The values of a listing are distinct.
final class Allocator {
    /** The one mask register in use. It never outlasts the instruction after a comparison. */
    private static final int K1 = 1;

    /** For the sources of an instruction that must first be fetched. */
    private static final int SPARE_REGISTERS = 2;

    private final Listing listing;
    private final Encoder out;
    private final List<Value> values;

    /** For each register, its value. */
    private final @Nullable Value[] held;

    /** One bit for each register that holds an invariant through all steps. */
    private int pinned;

    /** The comparison whose result is in the mask register alone. */
    private @Nullable Value masked;

    Allocator(Listing listing, Encoder out, List<Value> values) {
        this.listing = listing;
        this.out = out;
        this.values = values;
        this.held = new Value[listing.hasAvx512() ? 32 : 16];
        for (int place = 0; place < values.size(); place++) {
            for (Value source : values.get(place).sources) {
                source.uses.add(place);
            }
        }
    }

    /** Loads the invariants that are used most into the registers that the instructions can spare. */
    void pinInvariants() {
        List<Value> invariants = new ArrayList<>();
        int live = 0;
        int peak = 0;
        int[] ends = new int[values.size()];
        for (int place = 0; place < ends.length; place++) {
            Value value = values.get(place);
            for (Value source : value.sources) {
                if (source.invariant && !invariants.contains(source)) {
                    invariants.add(source);
                }
            }
            live -= ends[place];
            if (!value.uses.isEmpty()) {
                ends[value.uses.getLast()]++;
                peak = Math.max(peak, ++live);
            }
        }
        for (int spare = held.length - peak - SPARE_REGISTERS; spare > 0 && !invariants.isEmpty(); spare--) {
            Value best = invariants.getFirst();
            for (Value invariant : invariants) {
                best = invariant.uses.size() > best.uses.size() ? invariant : best;
            }
            invariants.remove(best);
            pinned |= 1 << fetch(best, pinned);
        }
    }

    void write() {
        for (int place = 0; place < values.size(); place++) {
            write(values.get(place), place + 1 < values.size() ? values.get(place + 1) : null);
        }
        for (Value value : held) {
            if (value != null) {
                value.register = NONE;
            }
        }
    }

    private void write(Value value, @Nullable Value next) {
        Value[] sources = value.sources;
        Opcode opcode = value.opcode;
        int flexible = flexibleSource(value);
        int[] registers = fetchSources(value, flexible);
        Address address = flexible != NONE && registers[flexible] == NONE
                ? Objects.requireNonNull(sources[flexible].home)
                : value.address;
        releaseSources(value);
        if (opcode.stores()) {
            out.vector(opcode, value.length, registers[0], 0, 0, address, NONE, 0);
        } else if (opcode == Opcode.VBLENDVPS) {
            blend(value, registers, address);
        } else if (opcode.compares() && listing.hasAvx512()) {
            compare(value, registers, address, next);
        } else if (opcode == Opcode.VCVTPS2PH) {
            out.vector(opcode, value.length, registers[0], 0, assign(value, pinned), null, value.immediate, 0);
        } else {
            boolean hasSecond = sources.length + (value.address == null ? 0 : 1) == 2;
            int last = sources.length == 0 ? 0 : registers[sources.length - 1];
            out.vector(
                    opcode,
                    value.length,
                    assign(value, pinned),
                    hasSecond ? registers[0] : 0,
                    last,
                    address,
                    value.immediate,
                    0);
        }
    }

    /** The source that may stay in memory: the only one or the second, unless the instruction has an address already. */
    private static int flexibleSource(Value value) {
        boolean takesMemory = value.address == null && value.opcode != Opcode.VCVTPS2PH;
        return takesMemory ? Math.min(value.sources.length, 2) - 1 : NONE;
    }

    /** The register of each source. The flexible one may have none, and so may a mask that is in the mask register. */
    private int[] fetchSources(Value value, int flexible) {
        int busy = pinned;
        for (Value source : value.sources) {
            busy |= source.register == NONE ? 0 : 1 << source.register;
        }
        int[] registers = new int[value.sources.length];
        for (int k = 0; k < registers.length; k++) {
            Value source = value.sources[k];
            registers[k] = k == flexible || source == masked ? source.register : fetch(source, busy);
            busy |= registers[k] == NONE ? 0 : 1 << registers[k];
        }
        return registers;
    }

    private void releaseSources(Value value) {
        for (Value source : value.sources) {
            source.uses.removeFirst();
            if (source.uses.isEmpty() && source.register != NONE && (pinned >>> source.register & 1) == 0) {
                release(source);
            }
        }
    }

    /** A truth value is a vector, unless all that reads it is the blend that follows. */
    private void compare(Value value, int[] registers, @Nullable Address address, @Nullable Value next) {
        out.vector(value.opcode, value.length, K1, registers[0], registers[1], address, value.immediate, 0);
        if (next != null && next.opcode == Opcode.VBLENDVPS && next.sources[2] == value && value.uses.size() == 1) {
            masked = value;
        } else {
            Opcode spread = value.opcode.w == 0 ? Opcode.VPMOVM2D : Opcode.VPMOVM2Q;
            out.vector(spread, value.length, assign(value, pinned), 0, K1, null, NONE, 0);
        }
    }

    private void blend(Value value, int[] registers, @Nullable Address address) {
        int result = assign(value, pinned);
        if (!listing.hasAvx512()) {
            out.vector(value.opcode, value.length, result, registers[0], registers[1], address, registers[2] << 4, 0);
            return;
        }
        if (masked == null) {
            out.vector(Opcode.VPMOVD2M, value.length, K1, 0, registers[2], null, NONE, 0);
        }
        Opcode opcode = masked != null && masked.opcode.w == 1 ? Opcode.VPBLENDMQ : Opcode.VPBLENDMD;
        out.vector(opcode, value.length, result, registers[0], registers[1], address, NONE, K1);
        masked = null;
    }

    private int fetch(Value value, int busy) {
        if (value.register == NONE) {
            Address home = Objects.requireNonNull(value.home);
            out.vector(Opcode.VMOVUPS, listing.vectorBytes, assign(value, busy), 0, 0, home, NONE, 0);
        }
        return value.register;
    }

    /** Takes a register that is not busy. */
    private int assign(Value value, int busy) {
        int register = Arrays.asList(held).indexOf(null);
        if (register == NONE) {
            Value victim = neededLast(busy);
            register = victim.register;
            if (victim.home == null) {
                victim.home = listing.slot();
                out.vector(Opcode.VMOVUPS_STORE, listing.vectorBytes, register, 0, 0, victim.home, NONE, 0);
            }
            release(victim);
        }
        held[register] = value;
        value.register = register;
        return register;
    }

    private Value neededLast(int busy) {
        Value last = null;
        for (Value value : held) {
            if (value != null
                    && (busy >>> value.register & 1) == 0
                    && (last == null || nextUse(value) > nextUse(last))) {
                last = value;
            }
        }
        return Objects.requireNonNull(last);
    }

    private static int nextUse(Value value) {
        return value.uses.isEmpty() ? Integer.MAX_VALUE : value.uses.getFirst();
    }

    private void release(Value value) {
        held[value.register] = null;
        value.register = NONE;
    }
}
