package dev.weft.memory.kernel;

import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;

/** One call in a vector kernel. The receiver, if there is one, is the first operand. */
record Instruction(Opcode invoke, ClassDesc owner, String name, MethodTypeDesc type, List<Operand> operands) {
    sealed interface Operand {}

    /** The result of an earlier instruction. That of a mask or a scalar has the species of its vectors. */
    record Value(int id, Species species, boolean invariant) implements Operand {}

    /** Two arguments: a segment, and the offset of a byte on one of the step's lines. */
    record Address(boolean inTarget, int line, long offset) implements Operand {}

    /** The source segment, a value layout and the offset of the step, as {@code MemorySegment.get} takes them. */
    record Element(Field layout) implements Operand {}

    record Field(ClassDesc owner, String name, ClassDesc type) implements Operand {}

    /** An array of the lane type. */
    record Table(Species.Lane lane, List<Integer> values) implements Operand {}

    record IntConstant(int value) implements Operand {}

    record LongConstant(long value) implements Operand {}

    /** Whether the result is the same in every step, so that it is worked out before the loops. */
    boolean isInvariant() {
        for (Operand operand : operands) {
            if (operand instanceof Address
                    || operand instanceof Element
                    || (operand instanceof Value value && !value.invariant())) {
                return false;
            }
        }
        return true;
    }
}
