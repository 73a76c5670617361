package dev.weft.memory.kernel.copy;

import static dev.weft.memory.kernel.vector.Body.GETS_LONG;
import static dev.weft.memory.kernel.vector.Program.SEGMENT;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weft.memory.kernel.vector.Body;
import dev.weft.memory.kernel.vector.Memory;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Side;
import dev.weft.memory.kernel.vector.StepWriter;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wraps the step of a recipe in the two loops of a grid, and defines the result as a hidden {@link Kernel}. */
final class Assembler {
    static final ClassDesc GRID = ClassDesc.of(Grid.class.getName());
    static final int GRID_PARAMETER = 4;
    private static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_void, SEGMENT, CD_long, SEGMENT, CD_long, GRID);

    /**
     * From JDK 26 on, C2 can spend minutes on a counted loop with eight or so bounds checks of segments, unless it runs with
     * {@code -XX:-ShortRunningLongLoop}. There such steps take the plain loop, which keeps its checks.
     */
    private static final boolean COUNTS_IN_SEGMENTS = Runtime.version().feature() < 26;

    private final Body body;
    private final CodeBuilder code;
    private final Sides sides;
    private final Side source;
    private final Side target;
    private final StepWriter writer;

    private Assembler(Body body, Program program, Sides sides) {
        this.body = body;
        this.code = body.code();
        this.sides = sides;
        this.source = side("sourceLine", 0, program.operands().getFirst());
        this.target = side("targetLine", 2, program.operands().getLast());
        this.writer = new StepWriter(body, program, List.of(source, target), -1);
    }

    static Kernel assemble(Recipe recipe, Sides sides, @Nullable ConstantSteps steps) {
        return Body.define(
                MethodHandles.lookup(),
                recipe.getClass().getSimpleName().replace("Recipe", "Kernel"),
                Kernel.class,
                RUN,
                body -> new Assembler(body, recipe.program(sides), sides).loops(recipe, steps));
    }

    private Side side(String line, int parameter, Memory memory) {
        code.aload(code.parameterSlot(GRID_PARAMETER)).invokevirtual(GRID, line, GETS_LONG);
        code.aload(code.parameterSlot(parameter));
        return new Side(body, memory);
    }

    private void loops(Recipe recipe, @Nullable ConstantSteps steps) {
        int from = code.parameterSlot(1);
        int to = code.parameterSlot(3);
        Axis rows = new Axis(body, "rows", recipe.rows());
        Axis columns = new Axis(body, "columns", recipe.columns());
        code.iload(rows.extent).ifThen(Opcode.IFEQ, CodeBuilder::return_);
        writer.prepare(from, to);
        if (steps != null && steps.source() < 0) {
            source.readBackward(from);
        }
        rows.begin(from, to);
        columns.begin(rows.from, rows.to);
        if (recipe.listsColumns()) {
            step(columns.listed("source", rows.from), columns.listed("target", rows.to));
        } else if (steps != null && (COUNTS_IN_SEGMENTS || (sides.readsEntries() && sides.writesEntries()))) {
            countedSteps(columns, steps);
        } else {
            step(columns.from, columns.to);
        }
        columns.end();
        rows.end();
        code.return_();
    }

    private void step(int from, int to) {
        writer.step(source.placeOf(from), target.placeOf(to));
    }

    /** All the whole steps that are left, in a loop whose bounds checks the JIT can make once, ahead of it. */
    private void countedSteps(Axis columns, ConstantSteps steps) {
        int read = source.placeOf(columns.from);
        int written = target.placeOf(columns.to);
        code.iload(columns.left).loadConstant(columns.step).idiv();
        int last = body.keep(TypeKind.INT);
        code.iconst_0();
        int turn = body.keep(TypeKind.INT);
        Label start = code.newBoundLabel();
        writer.step(
                source.placeAfter(read, turn, steps.source() * columns.step),
                target.placeAfter(written, turn, steps.target() * columns.step));
        code.iinc(turn, 1).iload(turn).iload(last).if_icmple(start);
        code.iload(last).loadConstant(columns.step).imul();
        columns.advance();
    }
}
