package dev.weft.memory.kernel.copy;

import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;

/** One call in a vector kernel. The receiver, if there is one, is the first argument. */
record Instruction(Opcode invoke, ClassDesc owner, String name, MethodTypeDesc type, List<Argument> arguments) {
    sealed interface Argument {}

    /** The result of an earlier instruction. That of a mask or a scalar has the species of its vectors. */
    record Value(int id, Species species, boolean invariant) implements Argument {}

    /** Two arguments: a segment, and the offset of a byte on one of the step's lines. */
    record Address(boolean inTarget, int line, long offset) implements Argument {}

    /** The source segment, a value layout and the offset of the step, as {@code MemorySegment.get} takes them. */
    record Element(Field layout) implements Argument {}

    record Field(ClassDesc owner, String name, ClassDesc type) implements Argument {}

    /** An array of the lane type. */
    record Table(Species.Lane lane, List<Integer> values) implements Argument {}

    record IntConstant(int value) implements Argument {}

    record LongConstant(long value) implements Argument {}

    boolean changesSpecies() {
        return name.equals("convertShape") || name.startsWith("reinterpret");
    }

    /** Whether the JDK has one such method for vectors of all sizes, and not one in the class of each species. */
    boolean isSharedBySpecies() {
        return name.equals("intoMemorySegment") || name.startsWith("reinterpretAs");
    }

    /** Whether the result is the same in every step, so that it is worked out before the loops. */
    boolean isInvariant() {
        for (Argument argument : arguments) {
            if (argument instanceof Address
                    || argument instanceof Element
                    || (argument instanceof Value value && !value.invariant())) {
                return false;
            }
        }
        return true;
    }
}
