package dev.weft.memory.kernel.formula;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.expression.Codes;
import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.HalfFloats;
import dev.weft.memory.kernel.vector.Memory;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import dev.weft.memory.kernel.vector.Species.Lane;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes instructions as calls of the Vector API. A comparison stays a mask for as long as only selects use it. */
public final class VectorWriter {
    private final Program step;
    private final List<Instruction> instructions;
    private final List<Port> ports;
    private final int lanes;
    private final Map<Integer, Value> vectors = new HashMap<>();

    /** For each port, the bytes from the start of the step to this vector. */
    private final List<Long> offsets;

    private VectorWriter(
            Program step, List<Instruction> instructions, List<Port> ports, int lanes, List<Long> offsets) {
        this.step = step;
        this.instructions = instructions;
        this.ports = ports;
        this.lanes = lanes;
        this.offsets = offsets;
    }

    /** One step. Its vectors share the loads and the results that they have in common. */
    static Program program(Routine routine, int lanes, Unrolling.Step shape) {
        Program step = new Program(
                routine.ports().stream()
                        .map(port -> new Memory(port.kind(), port.inEntries()))
                        .toList(),
                shape.still());
        for (List<Long> offsets : shape.vectors()) {
            new VectorWriter(step, routine.instructions(), routine.ports(), lanes, offsets).writeStores();
        }
        return step;
    }

    /** All loads come before the stores, since the target may be an input. */
    private void writeStores() {
        List<Instruction> stores = instructions.stream()
                .filter(each -> each.primitive() == Primitive.STORE)
                .toList();
        stores.forEach(store -> vector(store.first()));
        for (Instruction store : stores) {
            int port = (int) store.detail();
            step.storeTo(
                    port,
                    step.cast(vector(store.first()), Lane.of(ports.get(port).stored())),
                    offsets.get(port));
        }
    }

    /** A cast, between vectors of the lanes in which its two types travel. */
    public static Value cast(Program step, Value value, DType from, DType to) {
        Instructions list = new Instructions();
        Casts.cast(list.add(Primitive.LOAD, Casts.lanesOf(from), 0), from, to).storeTo(1);
        List<Instruction> instructions = list.finish();
        VectorWriter writer =
                new VectorWriter(step, instructions, List.of(), value.species().count(), List.of());
        writer.vectors.put(0, value);
        return writer.vector(instructions.getLast().first());
    }

    private Value vector(int index) {
        Value vector = vectors.get(index);
        if (vector == null) {
            vector = write(index);
            vectors.put(index, vector);
        }
        return vector;
    }

    private Value write(int index) {
        Instruction instruction = instructions.get(index);
        Lane lane = Lane.of(instruction.lanes());
        Species integers = new Species(Lane.integer(lane.bytes), lanes);
        return switch (instruction.primitive()) {
            case LOAD -> load((int) instruction.detail(), lane);
            case NUMBER -> step.reinterpret(step.given(integers, (int) instruction.detail()), lane);
            case CONSTANT -> step.reinterpret(step.constant(integers, instruction.detail()), lane);
            case LESS, LESS_EQUAL, EQUAL, NOT_EQUAL ->
                step.blend(step.constant(integers, 0), step.constant(integers, -1), mask(index));
            case SELECT ->
                step.blend(vector(instruction.third()), vector(instruction.second()), mask(instruction.first()));
            case FROM_FLOAT16 -> fromFloat16(instruction.first());
            case LOOKUP ->
                step.reinterpret(
                        entries(vector(instruction.first()), (int) instruction.detail(), Codes.TABLE_ENTRIES), lane);
            default ->
                instruction.primitive().arity() == 1
                        ? unary(instruction.primitive(), vector(instruction.first()), lane)
                        : binary(instruction, vector(instruction.first()));
        };
    }

    private Value load(int port, Lane lane) {
        DType stored = ports.get(port).stored();
        if (ports.get(port).uniform()) {
            Value all = step.loadEverywhere(port, Lane.of(stored), new Species(lane, lanes), offsets.get(port));
            return Conversions.isUnsigned(stored)
                    ? step.apply(all, "AND", ~(-1 << (Byte.SIZE * stored.byteSize())))
                    : all;
        }
        Value loaded = step.loadFrom(port, new Species(Lane.of(stored), lanes), offsets.get(port));
        return Conversions.isUnsigned(stored) ? step.zeroExtend(loaded, lane) : step.cast(loaded, lane);
    }

    private Value fromFloat16(int index) {
        Instruction load = instructions.get(index);
        int port = (int) load.detail();
        boolean isOne = load.primitive() == Primitive.LOAD
                && !ports.isEmpty()
                && ports.get(port).uniform()
                && ports.get(port).stored() == DType.UINT16;
        return isOne
                ? step.loadFloat16Everywhere(port, new Species(Lane.FLOAT, lanes), offsets.get(port))
                : step.reinterpret(HalfFloats.widenFloat16(step, vector(index)), Lane.FLOAT);
    }

    /** So many entries from a number on. A table that is longer than a vector is halved by a bit of the codes. */
    private Value entries(Value codes, int number, int count) {
        if (count == lanes) {
            return step.lookUp(codes, step.allGiven(codes.species(), number));
        }
        int half = count / 2;
        Value isUpper = step.compare(step.apply(codes, "AND", half), "NE", 0);
        return step.blend(entries(codes, number, half), entries(codes, number + half / 2, half), isUpper);
    }

    private Value mask(int index) {
        Instruction test = instructions.get(index);
        return test.primitive().compares()
                ? step.compare(vector(test.first()), operatorOf(test.primitive()), vector(test.second()))
                : step.compare(vector(index), "NE", 0);
    }

    private Value unary(Primitive primitive, Value x, Lane result) {
        return switch (primitive) {
            case CONVERT -> step.cast(x, result);
            case REINTERPRET -> step.reinterpret(x, result);
            case SQRT -> step.apply(x, "SQRT");
            case TO_FLOAT16 -> HalfFloats.toFloat16(step, bits(x));
            case TO_BFLOAT16 -> HalfFloats.toBfloat16(step, bits(x));
            default -> rounded(primitive, x);
        };
    }

    /** The API has no rounding. Adding a power of two that leaves no room for a fraction does it. */
    private Value rounded(Primitive primitive, Value x) {
        Lane lane = x.species().lane();
        Value large = real(x, lane == Lane.FLOAT ? 0x1p23 : 0x1p52);
        Value size = step.apply(x, "ABS");
        Value sign = step.apply(bits(x), "XOR", bits(size));
        Value nearest = step.apply(step.apply(size, "ADD", large), "SUB", large);
        Value whole = step.apply(step.blend(bits(size), bits(nearest), step.compare(size, "LT", large)), "OR", sign);
        if (primitive != Primitive.RINT) {
            boolean down = primitive == Primitive.FLOOR;
            Value near = step.reinterpret(whole, lane);
            Value next = step.apply(bits(step.apply(near, "ADD", real(x, down ? -1 : 1))), "OR", sign);
            whole = step.blend(whole, next, step.compare(near, down ? "GT" : "LT", x));
        }
        return step.reinterpret(whole, lane);
    }

    private Value real(Value like, double value) {
        Lane lane = like.species().lane();
        long bits = lane == Lane.FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
        return step.reinterpret(step.constant(new Species(Lane.integer(lane.bytes), lanes), bits), lane);
    }

    private Value bits(Value x) {
        return step.reinterpret(x, Lane.integer(x.species().lane().bytes));
    }

    private Value binary(Instruction instruction, Value x) {
        Primitive primitive = instruction.primitive();
        String operator = operatorOf(primitive);
        Instruction second = instructions.get(instruction.second());
        if (primitive.shifts() && second.primitive() == Primitive.CONSTANT) {
            return step.apply(x, operator, second.detail());
        }
        Value y = vector(instruction.second());
        if (primitive == Primitive.AT_MOST || primitive == Primitive.AT_LEAST) {
            return step.reinterpret(
                    step.blend(bits(x), bits(y), step.compare(y, operator, x)),
                    x.species().lane());
        }
        if (!primitive.shifts()) {
            return step.apply(x, operator, y);
        }
        // The API takes a count modulo the width.
        int last = Byte.SIZE * x.species().lane().bytes - 1;
        Value isPast = step.compare(step.apply(y, "AND", ~last), "NE", 0);
        return primitive == Primitive.SHIFT_RIGHT_SIGNED
                ? step.apply(x, operator, step.blend(y, step.constant(x.species(), last), isPast))
                : step.blend(step.apply(x, operator, y), step.constant(x.species(), 0), isPast);
    }

    private static String operatorOf(Primitive primitive) {
        return switch (primitive) {
            case SUBTRACT -> "SUB";
            case MULTIPLY -> "MUL";
            case DIVIDE -> "DIV";
            case MINIMUM -> "MIN";
            case MAXIMUM -> "MAX";
            case SHIFT_LEFT -> "LSHL";
            case SHIFT_RIGHT, SHIFT_DOWN -> "LSHR";
            case SHIFT_RIGHT_SIGNED -> "ASHR";
            case LESS, AT_MOST -> "LT";
            case AT_LEAST -> "GT";
            case LESS_EQUAL -> "LE";
            case EQUAL -> "EQ";
            case NOT_EQUAL -> "NE";
            default -> primitive.name();
        };
    }
}
