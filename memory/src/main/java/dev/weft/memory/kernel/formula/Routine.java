package dev.weft.memory.kernel.formula;

import dev.weft.memory.expression.Codes;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** What is done at each position: instructions in order, and the memory that they read and write. */
public record Routine(List<Instruction> instructions, List<Port> ports) {
    /** The native stubs take each port as an argument of its own. */
    public static final int MOST_PORTS = 8;

    /** The lanes of the widest vector. A row has at least so many columns, and its last vector slides back to fit. */
    public static final int SHORTEST_ROW = 16;

    /** Whether some lanes have 64 bits, which halves the lanes of all the rest. */
    public static boolean isWide(List<Instruction> instructions) {
        for (Instruction instruction : instructions) {
            if (instruction.lanes().byteSize() == Long.BYTES) {
                return true;
            }
        }
        return false;
    }

    /** The indices of the numbers that it reads, in ascending order. So those of a table follow each other. */
    public List<Integer> numbers() {
        SortedSet<Integer> read = new TreeSet<>();
        for (Instruction instruction : instructions) {
            Primitive primitive = instruction.primitive();
            int count = primitive == Primitive.LOOKUP ? Codes.TABLE_NUMBERS : primitive == Primitive.NUMBER ? 1 : 0;
            for (int k = 0; k < count; k++) {
                read.add((int) instruction.detail() + k);
            }
        }
        return List.copyOf(read);
    }

    public boolean writes(int port) {
        for (Instruction instruction : instructions) {
            if (instruction.primitive() == Primitive.STORE && instruction.detail() == port) {
                return true;
            }
        }
        return false;
    }

    /** The bytes of its widest lanes. */
    public int laneBytes() {
        return isWide(instructions) ? Long.BYTES : Integer.BYTES;
    }
}
