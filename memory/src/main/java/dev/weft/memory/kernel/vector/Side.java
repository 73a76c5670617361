package dev.weft.memory.kernel.vector;

import static dev.weft.memory.kernel.vector.Body.GETS_LONG;
import static dev.weft.memory.kernel.vector.Program.SEGMENT;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;

import dev.weft.memory.kernel.SegmentKinds;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/**
 * How a kernel's code reaches one operand. A place in a segment is a long that counts bytes. Where it can, the
 * code takes the array behind the segment, and a place is an int that counts entries. Such accesses have fewer checks, the
 * JIT merges those, and it has far less to compile.
 */
public final class Side {
    private static final ClassDesc OPTIONAL = ClassDesc.of("java.util.Optional");

    /**
     * C2 spends three instructions on a segment's address with a negative constant, and none on a positive one. So a kernel
     * that reads backward counts its offsets from this many bytes before each step.
     */
    private static final int LEAD = 1024;

    /** The most lines that follow each other in a step, as the rows of a transpose do. */
    private static final int MOST_LINES = 32;

    /** What such a kernel subtracts at its start. Were this final, the JIT would cancel it against each offset. */
    public static long hiddenLead = LEAD;

    private final Body body;
    private final CodeBuilder code;
    private final boolean inEntries;

    /** The bytes that a place counts in. */
    private final int unit;

    // Local variables.
    final int segment;
    private final int memory;
    private final int origin;
    private final int lineStride;

    /** The place at which each line starts in this step, as far as the step has needed them. */
    private final Map<Integer, Integer> lines = new HashMap<>();

    private long lead;

    /** Takes from the stack the bytes between the lines of a step, and on top of those the segment. */
    public Side(Body body, Memory operand) {
        Class<? extends MemorySegment> kind = operand.kind();
        this.body = body;
        this.code = body.code();
        this.inEntries = operand.inEntries();
        this.unit = inEntries ? SegmentKinds.entryWidth(kind) : 1;
        body.pushConstant(kind, CD_Class).swap();
        body.cast(SEGMENT);
        this.segment = body.keep(TypeKind.REFERENCE);
        this.memory = inEntries ? array(kind) : segment;
        code.aload(segment).invokeinterface(SEGMENT, "address", GETS_LONG);
        this.origin = body.keep(TypeKind.LONG);
        this.lineStride = keepAsPlace();
    }

    private int array(Class<? extends MemorySegment> kind) {
        code.aload(segment).invokeinterface(SEGMENT, "heapBase", MethodTypeDesc.of(OPTIONAL));
        code.invokevirtual(OPTIONAL, "get", MethodTypeDesc.of(CD_Object));
        code.checkcast(
                ClassDesc.ofDescriptor(SegmentKinds.lanes(kind).arrayType().descriptorString()));
        return body.keep(TypeKind.REFERENCE);
    }

    /** Prepares for steps that run backward from the offset in this local variable. */
    public void readBackward(int offset) {
        if (!inEntries) {
            code.lload(offset)
                    .getstatic(ClassDesc.of(Side.class.getName()), "hiddenLead", GETS_LONG.returnType())
                    .lsub()
                    .lstore(offset);
            lead = LEAD;
        }
    }

    /** The place of the byte offset in a local variable. */
    public int placeOf(int offset) {
        if (!inEntries) {
            return offset;
        }
        code.lload(offset).lload(origin).ladd();
        return keepAsPlace();
    }

    private int keepAsPlace() {
        if (inEntries) {
            code.loadConstant(Integer.numberOfTrailingZeros(unit)).lshr().l2i();
        }
        return body.keep(kind());
    }

    /** The place that lies {@code turn} times so many bytes after another. */
    public int placeAfter(int place, int turn, long bytes) {
        if (inEntries) {
            code.iload(place)
                    .iload(turn)
                    .loadConstant((int) (bytes / unit))
                    .imul()
                    .iadd();
        } else {
            code.lload(place).iload(turn).i2l().loadConstant(bytes).lmul().ladd();
        }
        return body.keep(kind());
    }

    void beginStep(int place) {
        lines.clear();
        lines.put(0, place);
    }

    /** Pushes the segment or the array, and the place of a byte on one of the step's lines. */
    void pushAddress(int line, long offset) {
        int start = startOf(line);
        code.aload(memory).loadLocal(kind(), start);
        if (inEntries) {
            code.loadConstant((int) (offset / unit)).iadd();
        } else {
            code.loadConstant(lead + offset).ladd();
        }
    }

    /** Pushes the offset in the segment of one of the step's bytes. */
    void pushOffset(long offset) {
        if (inEntries) {
            code.iload(startOf(0))
                    .i2l()
                    .loadConstant((long) unit)
                    .lmul()
                    .lload(origin)
                    .lsub();
        } else {
            code.lload(startOf(0));
        }
        code.loadConstant(lead + offset).ladd();
    }

    /** A near line is the last plus the stride: products would be hoisted, and take a register each. */
    private int startOf(int line) {
        Integer known = lines.get(line);
        if (known != null) {
            return known;
        }
        int before = line > 0 && line < MOST_LINES ? line - 1 : 0;
        int earlier = startOf(before);
        if (inEntries) {
            code.iload(earlier)
                    .iload(lineStride)
                    .loadConstant(line - before)
                    .imul()
                    .iadd();
        } else {
            code.lload(earlier)
                    .lload(lineStride)
                    .loadConstant((long) line - before)
                    .lmul()
                    .ladd();
        }
        int start = body.keep(kind());
        lines.put(line, start);
        return start;
    }

    private TypeKind kind() {
        return inEntries ? TypeKind.INT : TypeKind.LONG;
    }
}
