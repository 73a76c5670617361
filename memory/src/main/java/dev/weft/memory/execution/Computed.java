package dev.weft.memory.execution;

import java.util.List;

/** What stands behind an operand that has no memory, since its elements are worked out a box at a time. */
public interface Computed {
    /** The operands that are read for it. */
    List<Operand> inputs();
}
