package dev.weft.memory.expression;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.execution.ZeroFills;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import dev.weft.views.index.Layers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the engine knows of anything that it reads: a list of distinct nodes, of which the last is the result. A tensor is
 * the case of one leaf. Every leaf has the whole shape, so a view step changes the leaves alone.
 */
public final class Expression implements Viewable<Expression> {
    private static final long[] NO_NUMBERS = {};

    /** The memory behind the leaf that tells which positions a masking step has left. */
    private static final MemorySegment TRUE = MemorySegment.ofArray(new byte[] {1});

    /** The memory behind the leaf that reads as that step's fills. */
    private static final MemorySegment ZERO = MemorySegment.ofArray(new byte[Long.BYTES]);

    private final Shape shape;
    private final List<Node> nodes;
    private final List<Operand> leaves;
    private final long[] numbers;

    /** Set while this is only a Java number, which has yet to take the type beside it. */
    private final @Nullable Number literal;

    /** Racy but safe: what it holds is immutable. */
    private @Nullable Object kept;

    /** The lists and the array are never changed afterwards. */
    Expression(Shape shape, List<Node> nodes, List<Operand> leaves, long[] numbers, @Nullable Number literal) {
        this.shape = shape;
        this.nodes = nodes;
        this.leaves = leaves;
        this.numbers = numbers;
        this.literal = literal;
    }

    public static Expression of(Operand leaf) {
        return new Expression(
                leaf.shape(), List.of(Node.of(Op.LEAF, leaf.dtype(), 0)), List.of(leaf), NO_NUMBERS, null);
    }

    /** A Java number. Alone, it has the type that Java gives it. */
    public static Expression literal(Number value) {
        DType dtype = Promotion.typeOf(value);
        return number(bitsOf(value, dtype), dtype, value);
    }

    /** A number of rank 0 that fits the type. */
    public static Expression number(Number value, DType dtype) {
        return number(bitsOf(value, dtype), dtype, null);
    }

    private static Expression number(long bits, DType dtype, @Nullable Number literal) {
        return new Expression(Shape.of(), List.of(Node.of(Op.NUMBER, dtype, 0)), List.of(), new long[] {bits}, literal);
    }

    /** The bits of a number in a type that it fits, extended as a lane of 32 or 64 bits holds them. */
    public static long bitsOf(Number value, DType dtype) {
        long bits = Numbers.bitsOf(value, dtype);
        int spare = Long.SIZE - Byte.SIZE * dtype.byteSize();
        boolean signed = dtype == DType.INT8 || dtype == DType.INT16 || dtype.byteSize() >= Integer.BYTES;
        return signed ? bits << spare >> spare : bits << spare >>> spare;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    public DType dtype() {
        return nodes.getLast().dtype();
    }

    public int rank() {
        return shape.rank();
    }

    public long extent(int axis) {
        return shape.extent(axis);
    }

    public long size() {
        return shape.size();
    }

    /** The bytes of all positions, as far as a long can say it. */
    public long byteSize() {
        return Math.min(size(), Long.MAX_VALUE / dtype().byteSize()) * dtype().byteSize();
    }

    /** The bytes of a copy that would take about as long. */
    public long work() {
        return stored() != null
                ? byteSize()
                : (long) ((double) size() * (Integer.BYTES + nodes.size() / 2.0) + Resize.workOf(this));
    }

    /** Its leaves, and then further operands. */
    public Operand[] leavesAnd(Operand... others) {
        Operand[] all = leaves.toArray(new Operand[leaves.size() + others.length]);
        System.arraycopy(others, 0, all, leaves.size(), others.length);
        return all;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public List<Operand> leaves() {
        return leaves;
    }

    /** The {@linkplain #bitsOf bits} of the numbers, each in the type of its node. The caller must not change them. */
    public long[] numbers() {
        return numbers;
    }

    /** What an operation last worked out about it, if that is of this class. */
    public <T> @Nullable T kept(Class<T> type) {
        Object known = kept;
        return type.isInstance(known) ? type.cast(known) : null;
    }

    /** Leaves something immutable for the next call, in place of what was there. It must keep no other memory alive. */
    public <T> T keep(T known) {
        kept = known;
        return known;
    }

    @Nullable
    Number literal() {
        return literal;
    }

    /** Its one leaf if nothing is computed, or else null. */
    public @Nullable Operand stored() {
        return nodes.size() == 1 && !leaves.isEmpty() && !resizes() ? leaves.getFirst() : null;
    }

    /** Its one leaf, if a copy of that into this type is all there is to do, or else null. A copy casts as it gathers. */
    public @Nullable Operand copiedAs(DType target) {
        boolean onlyCasts = nodes.size() == 2
                && leaves.size() == 1
                && !resizes()
                && nodes.getLast().op() == Op.CAST
                && dtype() == target;
        return onlyCasts ? leaves.getFirst() : stored();
    }

    /** Whether some leaf is a {@link Resize}. */
    public boolean resizes() {
        for (int k = 0; k < leaves.size(); k++) {
            if (leaves.get(k).computed() != null) {
                return true;
            }
        }
        return false;
    }

    /** The leaf that spans the most memory, whose order is the best to walk in. */
    public Operand leader() {
        Operand leader = leaves.isEmpty() ? scalar(TRUE, DType.BOOL) : leaves.getFirst();
        for (int k = 1; k < leaves.size(); k++) {
            leader = leaves.get(k).span() > leader.span() ? leaves.get(k) : leader;
        }
        return leader;
    }

    /** Whether writing to the target could change a leaf. */
    public boolean overlaps(Operand target) {
        for (int k = 0; k < leaves.size(); k++) {
            if (Overlap.exists(leaves.get(k), target)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a leaf reads as true wherever it is not masked. */
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    public static boolean isTrue(Operand leaf) {
        return leaf.segment() == TRUE;
    }

    /** The same computation on other leaves, which have the types of the old ones and this shape. */
    public Expression withLeaves(Shape changed, List<Operand> others) {
        return new Expression(changed, nodes, others, numbers, null);
    }

    /** A broadcast, or this if it has that shape. */
    public Expression spreadTo(Shape wanted) {
        return wanted.equals(shape) ? this : leaves.isEmpty() ? withLeaves(wanted, leaves) : broadcast(wanted);
    }

    /** A reshape, or this if it has these extents. */
    public Expression withExtents(long[] extents) {
        return Shape.of(extents).equals(shape) ? this : reshape(extents);
    }

    /** Where the layout masks a position, its fill is the result, and is not computed on. */
    @Override
    public Expression view(Layout outer) {
        if (stored() != null || !Layers.masks(outer)) {
            return through(outer);
        }
        Layout zeroed = ZeroFills.chain(Layout.identity(shape), Layers.of(outer));
        Expression inside = of(scalar(TRUE, DType.BOOL).view(zeroed));
        return Merger.apply(
                Op.WHERE,
                dtype(),
                inside,
                through(zeroed),
                of(scalar(ZERO, dtype()).view(outer)));
    }

    private Expression through(Layout outer) {
        List<Operand> viewed = new ArrayList<>(leaves.size());
        for (int k = 0; k < leaves.size(); k++) {
            viewed.add(leaves.get(k).view(outer));
        }
        return withLeaves(leaves.isEmpty() ? Layout.identity(shape).view(outer).shape() : outer.shape(), viewed);
    }

    private Operand scalar(MemorySegment element, DType dtype) {
        return Operand.dense(element, Format.nativeOrder(dtype), Shape.of()).broadcast(shape);
    }

    @Override
    public String describe() {
        return literal != null ? literal.toString() : dtype().toString() + shape;
    }

    @Override
    public String toString() {
        return ExpressionText.of(this);
    }
}
