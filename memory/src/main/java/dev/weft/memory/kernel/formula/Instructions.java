package dev.weft.memory.kernel.formula;

import dev.weft.memory.DType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A list of instructions while it is being written. One that is there already is not added again. */
final class Instructions {
    private final List<Instruction> list = new ArrayList<>();
    private final Map<Instruction, Integer> indices = new HashMap<>();

    /** An instruction without arguments. */
    Term add(Primitive primitive, DType lanes, long detail) {
        return add(new Instruction(primitive, lanes, 0, 0, 0, detail));
    }

    Term add(Instruction instruction) {
        Integer known = indices.putIfAbsent(instruction, list.size());
        if (known == null) {
            list.add(instruction);
        }
        return new Term(this, known == null ? list.size() - 1 : known);
    }

    Instruction get(int index) {
        return list.get(index);
    }

    /** The stores, and all that they need. */
    List<Instruction> finish() {
        boolean[] needed = new boolean[list.size()];
        for (int k = needed.length - 1; k >= 0; k--) {
            Instruction instruction = list.get(k);
            needed[k] |= instruction.primitive() == Primitive.STORE;
            for (int position = 0;
                    needed[k] && position < instruction.primitive().arity();
                    position++) {
                needed[instruction.argument(position)] = true;
            }
        }
        List<Instruction> kept = new ArrayList<>();
        int[] moved = new int[needed.length];
        for (int k = 0; k < needed.length; k++) {
            Instruction old = list.get(k);
            moved[k] = kept.size();
            if (needed[k]) {
                kept.add(new Instruction(
                        old.primitive(),
                        old.lanes(),
                        moved[old.first()],
                        moved[old.second()],
                        moved[old.third()],
                        old.detail()));
            }
        }
        return kept;
    }
}
