package dev.weft.memory.kernel.copy;

import static dev.weft.memory.kernel.copy.Program.SEGMENT;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weft.memory.kernel.Splicer;
import dev.weft.memory.kernel.Templates;
import dev.weft.memory.kernel.copy.Instruction.Address;
import dev.weft.memory.kernel.copy.Instruction.Argument;
import dev.weft.memory.kernel.copy.Instruction.Element;
import dev.weft.memory.kernel.copy.Instruction.Field;
import dev.weft.memory.kernel.copy.Instruction.IntConstant;
import dev.weft.memory.kernel.copy.Instruction.LongConstant;
import dev.weft.memory.kernel.copy.Instruction.Table;
import dev.weft.memory.kernel.copy.Instruction.Value;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Wraps the step of a recipe in the two loops of a grid, and defines the result as a hidden {@link Kernel}. */
final class Assembler {
    private static final ClassDesc GRID = ClassDesc.of(Grid.class.getName());
    private static final ClassDesc LOOP = ClassDesc.of("dev.weft.views.index.Loop");
    private static final ClassDesc STRIDE = ClassDesc.of("dev.weft.views.index.Stride");
    private static final ClassDesc REFUSAL = ClassDesc.of("java.lang.IllegalArgumentException");
    private static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_void, SEGMENT, CD_long, SEGMENT, CD_long, GRID);
    private static final MethodTypeDesc GETS_LONG = MethodTypeDesc.of(CD_long);
    private static final MethodTypeDesc CAST = MethodTypeDesc.of(CD_Object, CD_Object);

    /**
     * C2 spends three instructions on an address with a negative constant, and none on a positive one. So a kernel that
     * reads backward counts its offsets from this many bytes before each step.
     */
    private static final int LEAD = 1024;

    /** The most lines that follow each other in a step, as the rows of a transpose do. */
    private static final int MOST_LINES = 32;

    /** What such a kernel subtracts at its start. Were this final, the JIT would cancel it against each offset. */
    static long hiddenLead = LEAD;

    /**
     * From JDK 26 on, C2 can spend minutes on a counted loop with eight or so bounds checks of segments, unless it runs with
     * {@code -XX:-ShortRunningLongLoop}. There the steps take the plain loop, which keeps its checks.
     */
    private static final boolean COUNTS_STEPS = Runtime.version().feature() < 26;

    private final CodeBuilder code;
    private final Program program;
    private final List<Object> classData;
    private final int grid;
    private final Side source;
    private final Side target;
    private final Map<Value, Local> locals = new HashMap<>();
    private final Set<Value> converted = new HashSet<>();

    private record Local(TypeKind kind, int slot) {}

    private Assembler(CodeBuilder code, Program program, Sides sides, List<Object> classData) {
        this.code = code;
        this.program = program;
        this.classData = classData;
        this.grid = code.parameterSlot(4);
        this.source = new Side("source", code.parameterSlot(0), sides.source());
        this.target = new Side("target", code.parameterSlot(2), sides.target());
    }

    static Kernel assemble(Recipe recipe, Sides sides, @Nullable ConstantSteps steps) {
        Program program = new Program(recipe, sides);
        List<Object> classData = new ArrayList<>();
        String name = recipe.getClass().getName().replace("Recipe", "Kernel");
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(name),
                        type -> type.withFlags(ClassFile.ACC_FINAL)
                                .withInterfaceSymbols(ClassDesc.of(Kernel.class.getName()))
                                .withMethodBody(
                                        ConstantDescs.INIT_NAME,
                                        ConstantDescs.MTD_void,
                                        0,
                                        code -> code.aload(0)
                                                .invokespecial(
                                                        CD_Object, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "run",
                                        RUN,
                                        ClassFile.ACC_PUBLIC,
                                        code -> new Assembler(code, program, sides, classData).loops(recipe, steps)));
        return (Kernel) Templates.define(MethodHandles.lookup(), bytes, List.copyOf(classData));
    }

    private void loops(Recipe recipe, @Nullable ConstantSteps steps) {
        Splicer.pad(code);
        instructions(true);
        checkSegments();
        if (steps != null && steps.source() < 0) {
            code.lload(code.parameterSlot(1)).getstatic(ClassDesc.of(Assembler.class.getName()), "hiddenLead", CD_long);
            code.lsub().lstore(code.parameterSlot(1));
            source.lead = LEAD;
        }
        Axis rows = new Axis("rows", recipe.rows());
        Axis columns = new Axis("columns", recipe.columns());
        rows.begin(code.parameterSlot(1), code.parameterSlot(3));
        columns.begin(rows.from, rows.to);
        if (recipe.listsColumns()) {
            step(columns.listed("source", rows.from), columns.listed("target", rows.to));
        } else if (steps == null || !COUNTS_STEPS) {
            step(columns.from, columns.to);
        } else {
            countedSteps(columns, steps);
        }
        columns.end();
        rows.end();
        code.return_();
    }

    /**
     * Every access checks the segment's size, its arena and whether it may be written. The JIT lifts none of that out of a
     * large loop, but drops what it has seen done before, so one load from each side comes first.
     */
    private void checkSegments() {
        for (boolean inTarget : new boolean[] {false, true}) {
            Side side = inTarget ? target : source;
            Instruction probe = program.probe(inTarget);
            if (probe != null) {
                side.lines.put(0, code.parameterSlot(inTarget ? 3 : 1));
                invoke(probe);
                code.pop();
                side.lines.clear();
            }
        }
        code.aload(target.segment).invokeinterface(SEGMENT, "isReadOnly", MethodTypeDesc.ofDescriptor("()Z"));
        code.ifThen(readOnly -> readOnly.new_(REFUSAL)
                .dup()
                .invokespecial(REFUSAL, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
                .athrow());
    }

    private void invoke(Instruction instruction) {
        for (Argument argument : instruction.arguments()) {
            if (argument instanceof Value vector && instruction.isSharedBySpecies() && converted.contains(vector)) {
                pushExactly(vector);
            } else {
                push(argument);
            }
        }
        Opcode opcode = instruction.invoke();
        code.invoke(
                opcode, instruction.owner(), instruction.name(), instruction.type(), opcode == Opcode.INVOKEINTERFACE);
    }

    /**
     * Tells the JIT the class of a converted vector, which the JDK does not. In a method that species share, C2 otherwise
     * guesses it from the profile of all kernels, and from JDK 26 on may box the vector. Other vectors go without a cast,
     * since C1 runs out of registers in a long step that has many.
     */
    private void pushExactly(Value vector) {
        push(Program.field(vector.species()));
        code.invokeinterface(Program.SPECIES, "vectorType", MethodTypeDesc.of(CD_Class));
        push(vector);
        code.invokevirtual(CD_Class, "cast", CAST).checkcast(vector.species().vectorClass());
    }

    /** All the whole steps that are left, in a loop whose bounds checks the JIT can make once, ahead of it. */
    private void countedSteps(Axis columns, ConstantSteps steps) {
        code.iload(columns.left).loadConstant(columns.step).idiv();
        int last = keep(TypeKind.INT);
        code.iconst_0();
        int turn = keep(TypeKind.INT);
        Label start = code.newBoundLabel();
        code.lload(columns.from)
                .iload(turn)
                .i2l()
                .loadConstant(steps.source() * columns.step)
                .lmul()
                .ladd();
        int from = keep(TypeKind.LONG);
        code.lload(columns.to)
                .iload(turn)
                .i2l()
                .loadConstant(steps.target() * columns.step)
                .lmul()
                .ladd();
        step(from, keep(TypeKind.LONG));
        code.iinc(turn, 1).iload(turn).iload(last).if_icmple(start);
        code.iload(last).loadConstant(columns.step).imul();
        columns.advance();
    }

    private void step(int from, int to) {
        source.lines.put(0, from);
        target.lines.put(0, to);
        instructions(false);
    }

    private void instructions(boolean invariant) {
        program.instructions().forEach((instruction, result) -> {
            if (result.invariant() == invariant) {
                invoke(instruction);
                if (instruction.changesSpecies()) {
                    converted.add(result);
                }
                TypeKind kind = TypeKind.from(instruction.type().returnType());
                if (kind != TypeKind.VOID) {
                    locals.put(result, new Local(kind, keep(kind)));
                }
            }
        });
    }

    private void push(Argument argument) {
        switch (argument) {
            case Value value -> {
                Local local = Objects.requireNonNull(locals.get(value));
                code.loadLocal(local.kind(), local.slot());
            }
            case Address(boolean inTarget, int line, long offset) -> {
                Side side = inTarget ? target : source;
                code.aload(side.segment);
                side.pushOffset(line, offset);
            }
            case Element(Field layout) -> {
                code.aload(source.segment);
                push(layout);
                source.pushOffset(0, 0);
            }
            case Field field -> code.getstatic(field.owner(), field.name(), field.type());
            case Table table -> pushData(array(table), table.lane().primitive().arrayType());
            case IntConstant(int value) -> code.loadConstant(value);
            case LongConstant(long value) -> code.loadConstant(value);
        }
    }

    private static Object array(Table table) {
        List<Integer> values = table.values();
        Class<?> lane = Class.forPrimitiveName(table.lane().primitive().displayName());
        Object array = Array.newInstance(lane, values.size());
        for (int k = 0; k < values.size(); k++) {
            Array.setByte(array, k, values.get(k).byteValue());
        }
        return array;
    }

    private void pushData(Object constant, ClassDesc type) {
        code.ldc(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_CLASS_DATA_AT, ConstantDescs.DEFAULT_NAME, type, classData.size()));
        classData.add(constant);
    }

    /** Moves the top of the stack to a new local variable. */
    private int keep(TypeKind kind) {
        int local = code.allocateLocal(kind);
        code.storeLocal(kind, local);
        return local;
    }

    /** The local variables of the source or the target. */
    private final class Side {
        final int segment;
        final int lineStride;
        /** Where each line starts in this step, as far as the step has needed them. */
        final Map<Integer, Integer> lines = new HashMap<>();

        long lead;

        Side(String name, int parameter, Class<?> exactClass) {
            pushData(exactClass, CD_Class);
            code.aload(parameter).invokevirtual(CD_Class, "cast", CAST).checkcast(SEGMENT);
            segment = keep(TypeKind.REFERENCE);
            code.aload(grid).invokevirtual(GRID, name + "Line", GETS_LONG);
            lineStride = keep(TypeKind.LONG);
        }

        void pushOffset(int line, long offset) {
            code.lload(startOf(line)).loadConstant(lead + offset).ladd();
        }

        /** A near line is the last plus the stride: products would be hoisted, and take a register each. */
        private int startOf(int line) {
            Integer known = lines.get(line);
            if (known != null) {
                return known;
            }
            if (line > 0 && line < MOST_LINES) {
                code.lload(startOf(line - 1)).lload(lineStride).ladd();
            } else {
                code.lload(startOf(0))
                        .lload(lineStride)
                        .loadConstant((long) line)
                        .lmul()
                        .ladd();
            }
            int start = keep(TypeKind.LONG);
            lines.put(line, start);
            return start;
        }
    }

    /**
     * One loop of the grid. It advances by a step or by what is left, whichever is less. The JIT does not see a counted
     * loop in that, and so adds none of the set-up that would outweigh a few steps.
     */
    private final class Axis {
        private final Label start = code.newLabel();
        final int step;
        private final int loop;
        private final int extent;
        private final int sourceStride;
        private final int targetStride;
        int left;
        int from;
        int to;

        Axis(String name, int step) {
            this.step = step;
            code.aload(grid).invokevirtual(GRID, name, MethodTypeDesc.of(LOOP));
            code.dup();
            loop = keep(TypeKind.REFERENCE);
            code.dup().invokevirtual(LOOP, "extent", GETS_LONG);
            extent = keep(TypeKind.LONG);
            code.dup()
                    .invokevirtual(LOOP, "source", MethodTypeDesc.of(STRIDE))
                    .invokevirtual(STRIDE, "step", GETS_LONG);
            sourceStride = keep(TypeKind.LONG);
            code.invokevirtual(LOOP, "target", MethodTypeDesc.of(STRIDE)).invokevirtual(STRIDE, "step", GETS_LONG);
            targetStride = keep(TypeKind.LONG);
        }

        void begin(int firstFrom, int firstTo) {
            code.lload(firstFrom);
            from = keep(TypeKind.LONG);
            code.lload(firstTo);
            to = keep(TypeKind.LONG);
            code.lload(extent).l2i().loadConstant(step).isub();
            left = keep(TypeKind.INT);
            code.labelBinding(start);
        }

        /** The offset of this turn on one side, which may be a table, from the offset of the first. */
        int listed(String side, int first) {
            code.aload(loop).invokevirtual(LOOP, side, MethodTypeDesc.of(STRIDE));
            code.lload(extent).l2i().iconst_1().isub().iload(left).isub().i2l();
            code.invokevirtual(STRIDE, "at", MethodTypeDesc.of(CD_long, CD_long))
                    .lload(first)
                    .ladd();
            return keep(TypeKind.LONG);
        }

        void end() {
            Label done = code.newLabel();
            code.iload(left).ifle(done);
            code.iload(left).loadConstant(step);
            code.invokestatic(ClassDesc.of("java.lang.Math"), "min", MethodTypeDesc.ofDescriptor("(II)I"));
            advance();
            code.goto_(start).labelBinding(done);
        }

        /** Moves on by the number of cells on top of the stack. */
        void advance() {
            int cells = keep(TypeKind.INT);
            code.iload(left).iload(cells).isub().istore(left);
            code.lload(from)
                    .iload(cells)
                    .i2l()
                    .lload(sourceStride)
                    .lmul()
                    .ladd()
                    .lstore(from);
            code.lload(to).iload(cells).i2l().lload(targetStride).lmul().ladd().lstore(to);
        }
    }
}
