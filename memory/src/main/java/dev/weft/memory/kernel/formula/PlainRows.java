package dev.weft.memory.kernel.formula;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.Registers;
import dev.weft.memory.kernel.Registers.Register;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a routine one instruction at a time, on as many rows or as much of one as the {@link Registers} hold. */
final class PlainRows implements Rows {
    private static final int NONE = -1;

    private final List<Instruction> instructions;
    private final List<Port> ports;

    /** For each instruction, its loop, which for a narrow port converts. */
    private final List<@Nullable PlainLoop> loops = new ArrayList<>();

    /** For each instruction, the number of its register, unless it is fixed and only ever a second argument. */
    private final int[] registers;

    PlainRows(Routine routine) {
        this.instructions = routine.instructions();
        this.ports = routine.ports();
        this.registers = new int[instructions.size()];
        int[] lastUse = new int[registers.length];
        for (int k = 0; k < registers.length; k++) {
            Instruction instruction = instructions.get(k);
            loops.add(loopOf(instruction));
            for (int position = 0; position < instruction.primitive().arity(); position++) {
                if (position != 1 || !hasFixedSecond(instruction)) {
                    lastUse[instruction.argument(position)] = k;
                }
            }
        }
        BitSet busy = new BitSet();
        for (int k = 0; k < registers.length; k++) {
            Instruction instruction = instructions.get(k);
            for (int position = 0; position < instruction.primitive().arity(); position++) {
                if (lastUse[instruction.argument(position)] == k) {
                    busy.clear(registers[instruction.argument(position)]);
                }
            }
            registers[k] = lastUse[k] == 0 ? NONE : busy.nextClearBit(0);
            if (registers[k] != NONE) {
                busy.set(registers[k]);
            }
        }
    }

    private boolean hasFixedSecond(Instruction instruction) {
        return instruction.primitive().arity() == 2
                && instructions.get(instruction.second()).isFixed();
    }

    private @Nullable PlainLoop loopOf(Instruction instruction) {
        Primitive primitive = instruction.primitive();
        DType lanes = instruction.lanes();
        if (primitive == Primitive.LOAD || primitive == Primitive.STORE) {
            Port port = ports.get((int) instruction.detail());
            DType stored = port.stored();
            boolean loads = primitive == Primitive.LOAD;
            return stored == lanes || port.uniform()
                    ? null
                    : new PlainLoop.Key(Primitive.CONVERT, loads ? stored : lanes, loads ? lanes : stored, false)
                            .loop();
        }
        return instruction.isFixed() || primitive == Primitive.REINTERPRET
                ? null
                : new PlainLoop.Key(
                                primitive,
                                instructions.get(instruction.first()).lanes(),
                                lanes,
                                hasFixedSecond(instruction))
                        .loop();
    }

    @Override
    public void run(Frame frame, long[] steps, int rows, int columns) {
        int together = Math.max(Registers.LENGTH / columns, 1);
        for (int row = 0; row < rows; row += together) {
            for (int column = 0; column < columns; column += Registers.LENGTH) {
                run(
                        frame,
                        steps,
                        row,
                        Math.min(together, rows - row),
                        column,
                        Math.min(Registers.LENGTH, columns - column));
            }
        }
    }

    private void run(Frame frame, long[] steps, int row, int rows, int column, int columns) {
        int count = rows * columns;
        for (int k = 0; k < registers.length; k++) {
            Instruction instruction = instructions.get(k);
            Primitive primitive = instruction.primitive();
            if (primitive == Primitive.LOAD || primitive == Primitive.STORE) {
                int port = (int) instruction.detail();
                long at = frame.offsets[port]
                        + row * steps[port]
                        + (long) column * ports.get(port).step();
                move(frame, k, at, steps[port], rows, columns);
            } else if (instruction.isFixed()) {
                if (registers[k] != NONE) {
                    fill(register(frame, k).array(), 0, count, instruction.bits(frame.numbers));
                }
            } else if (primitive == Primitive.REINTERPRET) {
                long bytes = (long) count * instruction.lanes().byteSize();
                MemorySegment.copy(
                        register(frame, instruction.first()).segment(),
                        0,
                        register(frame, k).segment(),
                        0,
                        bytes);
            } else {
                compute(frame, k, count);
            }
        }
    }

    private void compute(Frame frame, int index, int count) {
        Instruction instruction = instructions.get(index);
        int arity = instruction.primitive().arity();
        boolean fixed = hasFixedSecond(instruction);
        Object first = register(frame, instruction.first()).array();
        Object second = instruction.primitive() == Primitive.LOOKUP
                ? frame.table((int) instruction.detail())
                : arity > 1 && !fixed ? register(frame, instruction.second()).array() : first;
        Objects.requireNonNull(loops.get(index))
                .run(
                        first,
                        second,
                        arity > 2 ? register(frame, instruction.third()).array() : first,
                        fixed ? instructions.get(instruction.second()).bits(frame.numbers) : 0,
                        register(frame, index).array(),
                        count);
    }

    /** A load or a store. Narrow elements pass through a register of their own type. */
    private void move(Frame frame, int index, long at, long step, int rows, int columns) {
        Instruction instruction = instructions.get(index);
        boolean loads = instruction.primitive() == Primitive.LOAD;
        Port port = ports.get((int) instruction.detail());
        MemorySegment memory = frame.memory[(int) instruction.detail()];
        PlainLoop converts = loops.get(index);
        Register lanes = register(frame, loads ? index : instruction.first());
        Register stored = converts == null ? lanes : frame.registers.get(port.stored(), 0);
        if (converts != null && !loads) {
            converts.run(lanes.array(), lanes.array(), lanes.array(), 0, stored.array(), rows * columns);
        }
        int width = port.stored().byteSize();
        long kept = Conversions.isUnsigned(port.stored()) ? ~(-1L << (Byte.SIZE * width)) : -1;
        long rowBytes = (long) columns * width;
        for (int row = 0; row < rows; row++) {
            if (port.uniform()) {
                fill(
                        stored.array(),
                        row * columns,
                        (row + 1) * columns,
                        Bits.load(memory, at + row * step, width) & kept);
            } else if (loads) {
                MemorySegment.copy(memory, at + row * step, stored.segment(), row * rowBytes, rowBytes);
            } else {
                MemorySegment.copy(stored.segment(), row * rowBytes, memory, at + row * step, rowBytes);
            }
        }
        if (converts != null && loads) {
            converts.run(stored.array(), stored.array(), stored.array(), 0, lanes.array(), rows * columns);
        }
    }

    private Register register(Frame frame, int instruction) {
        return frame.registers.get(instructions.get(instruction).lanes(), registers[instruction]);
    }

    private static void fill(Object array, int start, int end, long bits) {
        if (array instanceof float[] floats) {
            Arrays.fill(floats, start, end, Float.intBitsToFloat((int) bits));
        } else if (array instanceof int[] ints) {
            Arrays.fill(ints, start, end, (int) bits);
        } else if (array instanceof double[] doubles) {
            Arrays.fill(doubles, start, end, Double.longBitsToDouble(bits));
        } else {
            Arrays.fill((long[]) array, start, end, bits);
        }
    }
}
