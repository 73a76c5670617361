package dev.weft.memory.kernel.formula;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weft.memory.kernel.vector.Body;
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
import java.util.ArrayList;
import java.util.List;

/** Wraps the step of a routine in the loops over rows and columns, and defines the result as hidden {@link Rows}. */
final class RowsAssembler {
    private static final ClassDesc FRAME = ClassDesc.of(Frame.class.getName());
    private static final ClassDesc LONGS = CD_long.arrayType();
    private static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_void, FRAME, LONGS, CD_int, CD_int);

    private final Body body;
    private final CodeBuilder code;
    private final Unrolling.Step shape;
    private final int ports;
    private final List<Side> sides = new ArrayList<>();

    // Local variables.
    private final int frame;
    private final int steps;
    private final int rows;
    private final int columns;
    private final int[] offsets;

    private RowsAssembler(Body body, Unrolling.Step shape) {
        this.body = body;
        this.code = body.code();
        this.shape = shape;
        this.ports = shape.strides().size();
        this.frame = code.parameterSlot(0);
        this.steps = code.parameterSlot(1);
        this.rows = code.parameterSlot(2);
        this.columns = code.parameterSlot(3);
        this.offsets = new int[ports];
    }

    static Rows assemble(Program step, Unrolling.Step shape) {
        return Body.define(
                MethodHandles.lookup(),
                "VectorRows",
                Rows.class,
                RUN,
                body -> new RowsAssembler(body, shape).rows(step));
    }

    private void rows(Program step) {
        code.iload(rows).ifThen(Opcode.IFEQ, CodeBuilder::return_);
        for (int port = 0; port < ports; port++) {
            code.lconst_0();
            code.aload(frame)
                    .getfield(FRAME, "memory", Program.SEGMENT.arrayType())
                    .loadConstant(port)
                    .aaload();
            sides.add(new Side(body, step.operands().get(port)));
            code.aload(frame)
                    .getfield(FRAME, "offsets", LONGS)
                    .loadConstant(port)
                    .laload();
            offsets[port] = body.keep(TypeKind.LONG);
        }
        code.aload(frame).getfield(FRAME, "numbers", LONGS);
        StepWriter writer = new StepWriter(body, step, sides, body.keep(TypeKind.REFERENCE));
        writer.prepare(offsets);
        int[] rowSteps = new int[ports];
        for (int port = 0; port < ports; port++) {
            code.aload(steps).loadConstant(port).laload();
            rowSteps[port] = body.keep(TypeKind.LONG);
        }
        Label nextRow = code.newBoundLabel();
        row(writer);
        for (int port = 0; port < ports; port++) {
            code.lload(offsets[port]).lload(rowSteps[port]).ladd().lstore(offsets[port]);
        }
        code.iinc(rows, -1).iload(rows).ifgt(nextRow);
        code.return_();
    }

    /** The JIT sees no counted loop in this, and so compiles the step once, with no set-up for each row. */
    private void row(StepWriter writer) {
        int[] starts = new int[ports];
        for (int port = 0; port < starts.length; port++) {
            starts[port] = sides.get(port).placeOf(offsets[port]);
        }
        code.iload(columns).loadConstant(shape.width()).isub();
        int last = body.keep(TypeKind.INT);
        code.iconst_0();
        int column = body.keep(TypeKind.INT);
        Label nextStep = code.newBoundLabel();
        int[] places = new int[starts.length];
        for (int port = 0; port < places.length; port++) {
            places[port] = sides.get(port)
                    .placeAfter(starts[port], column, shape.strides().get(port));
        }
        writer.step(places);
        Label done = code.newLabel();
        code.iload(column).iload(last).if_icmpge(done);
        code.iload(column).loadConstant(shape.width()).iadd().iload(last);
        code.invokestatic(ClassDesc.of("java.lang.Math"), "min", MethodTypeDesc.ofDescriptor("(II)I"));
        code.istore(column).goto_(nextStep).labelBinding(done);
    }
}
