package dev.weft.memory.kernel.vector;

import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;

/** One call in a vector kernel. The receiver, if there is one, is the first argument. */
public record Call(Opcode invoke, ClassDesc owner, String name, MethodTypeDesc type, List<Argument> arguments) {
    sealed interface Argument {}

    /** The result of an earlier call. That of a mask or a scalar has the species of its vectors. */
    public record Value(int id, Species species, boolean invariant) implements Argument {}

    /** Two arguments: a segment or its array, and the place of a byte on one of the step's lines. */
    record Address(int operand, int line, long offset) implements Argument {}

    /** A segment, a value layout and the offset of a byte of the step, as {@code MemorySegment.get} takes them. */
    record Element(int operand, Field layout, long offset) implements Argument {}

    /** One of the longs that the kernel is given. */
    record Given(int index) implements Argument {}

    /** The array of those longs. */
    record AllGiven() implements Argument {}

    record Field(ClassDesc owner, String name, ClassDesc type) implements Argument {}

    /** An array of the lane type. */
    record Table(Species.Lane lane, List<Integer> values) implements Argument {}

    record IntConstant(int value) implements Argument {}

    record LongConstant(long value) implements Argument {}

    boolean accessesMemory() {
        return arguments.size() > 1 && arguments.get(1) instanceof Address;
    }

    boolean changesSpecies() {
        return name.equals("convertShape") || name.startsWith("reinterpret");
    }

    /** Whether the JDK has one such method for vectors of all sizes, and not one in the class of each species. */
    boolean isSharedBySpecies() {
        return name.startsWith("into") || name.startsWith("reinterpretAs");
    }

    /**
     * Whether the result is the same in every step, so that it is worked out before the loops.
     *
     * @param still one bit for each operand that is
     */
    boolean isInvariant(int still) {
        for (Argument argument : arguments) {
            if ((argument instanceof Address address && (still >>> address.operand() & 1) == 0)
                    || (argument instanceof Element element && (still >>> element.operand() & 1) == 0)
                    || (argument instanceof Value value && !value.invariant())) {
                return false;
            }
        }
        return true;
    }
}
