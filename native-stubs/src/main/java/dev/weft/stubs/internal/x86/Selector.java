package dev.weft.stubs.internal.x86;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.formula.Instruction;
import dev.weft.memory.kernel.formula.Port;
import dev.weft.memory.kernel.formula.Primitive;
import dev.weft.memory.kernel.formula.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the instructions for one vector of a routine to a listing. */
final class Selector {
    private final Listing list;
    private final Routine routine;
    private final Accesses accesses;
    private final Operators operators;
    private final Converters converters;

    /** The routine's {@linkplain Routine#numbers numbers}, in their order in the room. */
    private final List<Integer> numbers;

    /** For each port, where this vector lies. */
    private final List<Address> places;

    private final @Nullable Value[] values;

    Selector(Listing list, Routine routine, List<Integer> numbers, List<Address> places) {
        this.list = list;
        this.routine = routine;
        this.numbers = numbers;
        this.places = places;
        this.accesses = new Accesses(list, routine.laneBytes());
        this.operators = new Operators(list);
        this.converters = new Converters(list, accesses);
        this.values = new Value[routine.instructions().size()];
    }

    /** With {@code streams}, the last port is aligned to whole vectors, and is written past the caches. */
    void addStores(boolean streams) {
        for (Instruction store : routine.instructions()) {
            if (store.primitive() == Primitive.STORE) {
                int width = portOf(store).stored().byteSize();
                Instruction stored = instruction(store.first());
                if (stored.primitive() == Primitive.TO_FLOAT16 && width == Short.BYTES) {
                    accesses.storePacked(converters.toPackedFloat16(value(stored.first())), width, placeOf(store));
                } else {
                    accesses.store(
                            value(store.first()),
                            width,
                            placeOf(store),
                            streams && store.detail() == places.size() - 1);
                }
            }
        }
    }

    private Instruction instruction(int index) {
        return routine.instructions().get(index);
    }

    private Port portOf(Instruction access) {
        return routine.ports().get((int) access.detail());
    }

    private Address placeOf(Instruction access) {
        return places.get((int) access.detail());
    }

    private Value value(int index) {
        Value value = values[index];
        if (value == null) {
            value = select(instruction(index));
            values[index] = value;
        }
        return value;
    }

    private Value select(Instruction it) {
        Instruction first = instruction(it.first());
        int width = it.lanes().byteSize();
        return switch (it.primitive()) {
            case LOAD -> accesses.load(portOf(it), placeOf(it));
            case NUMBER -> accesses.everywhere(numberOf(it), width);
            case CONSTANT -> width == Long.BYTES ? list.longs(it.detail()) : list.ints((int) it.detail());
            case REINTERPRET -> value(it.first());
            case CONVERT -> converters.convert(value(it.first()), first.lanes(), it.lanes());
            case FROM_FLOAT16 ->
                first.primitive() == Primitive.LOAD
                                && portOf(first).stored().byteSize() == Short.BYTES
                                && !portOf(first).gathered()
                        ? accesses.loadFloat16(portOf(first), placeOf(first))
                        : converters.fromFloat16(value(it.first()));
            case TO_FLOAT16 -> list.apply(Opcode.VPMOVZXWD, converters.toPackedFloat16(value(it.first())));
            case TO_BFLOAT16 -> converters.toBfloat16(value(it.first()));
            case LOOKUP -> lookup(value(it.first()), numberOf(it));
            case SELECT -> {
                // The mask comes last, so that it can stay in a mask register.
                Value chosen = value(it.second());
                Value otherwise = value(it.third());
                yield list.select(value(it.first()), chosen, otherwise);
            }
            case SQRT, RINT, FLOOR, CEIL -> operators.unary(it.primitive(), it.lanes(), value(it.first()));
            default ->
                saturates(it)
                        ? converters.saturated(value(instruction(first.first()).first()), value(it.second()))
                        : operators.binary(it.primitive(), first.lanes(), value(it.first()), value(it.second()));
        };
    }

    private Address numberOf(Instruction given) {
        return Address.fixed(General.ROOM, Long.BYTES * numbers.indexOf((int) given.detail()));
    }

    private Value lookup(Value codes, Address table) {
        Value low = list.apply(Opcode.VPERMD, codes, list.load(Opcode.VMOVUPS, table));
        if (list.hasAvx512()) {
            return low;
        }
        Value high = list.apply(Opcode.VPERMD, codes, list.load(Opcode.VMOVUPS, table.plus(list.vectorBytes)));
        return list.select(list.apply(Opcode.VPSLLVD, codes, list.ints(28)), high, low);
    }

    /** Whether it ends a cast of a float32 to a narrow unsigned type. */
    private boolean saturates(Instruction upper) {
        Instruction lower = instruction(upper.first());
        Instruction cast = instruction(lower.first());
        return upper.primitive() == Primitive.MINIMUM
                && lower.primitive() == Primitive.MAXIMUM
                && cast.primitive() == Primitive.CONVERT
                && cast.lanes() == DType.INT32
                && instruction(cast.first()).lanes() == DType.FLOAT32
                && constantOf(lower) == 0
                && constantOf(upper) > 0;
    }

    /** Its second argument, or -1 if that is no constant. */
    private int constantOf(Instruction binary) {
        Instruction second = instruction(binary.second());
        return second.primitive() == Primitive.CONSTANT ? (int) second.detail() : -1;
    }
}
