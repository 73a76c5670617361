package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import java.util.Locale;

/**
 * Transposes square blocks in registers. Columns run along the source's lines and rows along the target's, and a step
 * covers {@code blocks} blocks, one below the other, so that it can fill whole cache lines of the target.
 */
public record TransposeRecipe(int bits, int width, Form form, int blocks) implements Recipe {
    /** How lanes change places. The Vector API has no unpack, and which stand-in is best depends on the CPU. */
    public enum Form {
        /** A permute of each row, rounds of blends, and a permute of each column: for CPUs with cheap blends. */
        SKEW,
        /** Rounds of selects from two vectors, which AVX-512 does in one instruction. */
        SELECT
    }

    @Override
    public int rows() {
        return blocks * columns();
    }

    @Override
    public int columns() {
        return bits / Byte.SIZE / width;
    }

    @Override
    public void write(Program step) {
        Species species = Species.forShuffling(width, bits);
        int side = columns();
        for (int block = 0; block < blocks; block++) {
            Value[] lines = new Value[side];
            for (int line = 0; line < side; line++) {
                lines[line] = step.load(species, block * side + line, 0);
            }
            if (form == Form.SKEW) {
                bySkewing(step, lines, species.count() / side);
            } else {
                bySelecting(step, lines, species.count() / side);
            }
            for (int line = 0; line < side; line++) {
                step.store(lines[line], line, (long) block * species.byteSize());
            }
        }
    }

    /** Element (r, c) first moves to place r ^ c of its line. There it changes lines, and from there goes to place r. */
    private static void bySkewing(Program step, Value[] lines, int lanesPerElement) {
        skew(step, lines, lanesPerElement);
        for (int bit = 1; bit < lines.length; bit *= 2) {
            int laneBit = bit * lanesPerElement;
            for (int line = 0; line < lines.length; line++) {
                if ((line & bit) == 0) {
                    Value upper = lines[line];
                    Value lower = lines[line + bit];
                    lines[line] = step.blend(upper, lower, lane -> (lane & laneBit) != 0);
                    lines[line + bit] = step.blend(lower, upper, lane -> (lane & laneBit) != 0);
                }
            }
        }
        skew(step, lines, lanesPerElement);
    }

    private static void skew(Program step, Value[] lines, int lanesPerElement) {
        for (int line = 0; line < lines.length; line++) {
            int distance = line * lanesPerElement;
            lines[line] = step.permute(lines[line], lane -> lane ^ distance);
        }
    }

    /** Each round zips the upper half of the lines with the lower, which rotates the bits of (r, c) by one. */
    private static void bySelecting(Program step, Value[] lines, int lanesPerElement) {
        int half = lines.length / 2;
        int lanes = lines.length * lanesPerElement;
        for (int round = 1; round < lines.length; round *= 2) {
            Value[] before = lines.clone();
            for (int line = 0; line < lines.length; line++) {
                int first = line % 2 * half;
                lines[line] = step.select(before[line / 2], before[line / 2 + half], lane -> {
                    int element = lane / lanesPerElement;
                    return element % 2 * lanes + (first + element / 2) * lanesPerElement + lane % lanesPerElement;
                });
            }
        }
    }

    @Override
    public String toString() {
        return "vector transpose of " + width + "-byte elements, " + rows() + "x" + columns() + " by "
                + form.name().toLowerCase(Locale.ROOT) + ", " + bits + " bits";
    }
}
