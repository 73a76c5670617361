package dev.weft.memory.kernel.copy;

import static dev.weft.memory.kernel.vector.Body.GETS_LONG;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.weft.memory.kernel.vector.Body;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

/**
 * The code of one loop of a grid. It advances by a step or by what is left, whichever is less. The JIT does not see a
 * counted loop in that, and so adds none of the set-up that would outweigh a few steps.
 */
final class Axis {
    private static final ClassDesc LOOP = ClassDesc.of("dev.weft.views.index.Loop");
    private static final ClassDesc STRIDE = ClassDesc.of("dev.weft.views.index.Stride");

    private final Body body;
    private final CodeBuilder code;
    private final Label start;

    /** The cells of a step. */
    final int step;

    // Local variables. What is left does not count the cells of this step.
    final int extent;
    private final int loop;
    private final int sourceStride;
    private final int targetStride;
    int left;
    int from;
    int to;

    Axis(Body body, String name, int step) {
        this.body = body;
        this.code = body.code();
        this.start = code.newLabel();
        this.step = step;
        code.aload(code.parameterSlot(Assembler.GRID_PARAMETER))
                .invokevirtual(Assembler.GRID, name, MethodTypeDesc.of(LOOP));
        this.loop = body.keep(TypeKind.REFERENCE);
        code.aload(loop).invokevirtual(LOOP, "extent", GETS_LONG).l2i();
        this.extent = body.keep(TypeKind.INT);
        pushStride("source").invokevirtual(STRIDE, "step", GETS_LONG);
        this.sourceStride = body.keep(TypeKind.LONG);
        pushStride("target").invokevirtual(STRIDE, "step", GETS_LONG);
        this.targetStride = body.keep(TypeKind.LONG);
    }

    private CodeBuilder pushStride(String side) {
        return code.aload(loop).invokevirtual(LOOP, side, MethodTypeDesc.of(STRIDE));
    }

    void begin(int firstFrom, int firstTo) {
        code.lload(firstFrom);
        from = body.keep(TypeKind.LONG);
        code.lload(firstTo);
        to = body.keep(TypeKind.LONG);
        code.iload(extent).loadConstant(step).isub();
        left = body.keep(TypeKind.INT);
        code.labelBinding(start);
    }

    /** The offset of this turn on one side, which may be a table, from the offset of the first. */
    int listed(String side, int first) {
        pushStride(side).iload(extent).iconst_1().isub().iload(left).isub().i2l();
        code.invokevirtual(STRIDE, "at", MethodTypeDesc.of(CD_long, CD_long))
                .lload(first)
                .ladd();
        return body.keep(TypeKind.LONG);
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
        int cells = body.keep(TypeKind.INT);
        code.iload(left).iload(cells).isub().istore(left);
        code.lload(from).iload(cells).i2l().lload(sourceStride).lmul().ladd().lstore(from);
        code.lload(to).iload(cells).i2l().lload(targetStride).lmul().ladd().lstore(to);
    }
}
