package dev.weft.memory.kernel.formula;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.expression.Node;
import dev.weft.memory.expression.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns some nodes of an expression into instructions. */
public final class Lowering {
    private final List<Node> nodes;
    private final Instructions list = new Instructions();
    private final Map<Integer, Term> terms = new HashMap<>();

    private Lowering(List<Node> nodes) {
        this.nodes = nodes;
    }

    /**
     * The instructions that read the inputs from the first ports, and write the outputs to the rest. All are indices of
     * nodes, and the outputs need nothing but inputs, numbers and a few nodes between.
     */
    public static List<Instruction> of(List<Node> nodes, List<Integer> inputs, List<Integer> outputs) {
        Lowering lowering = new Lowering(nodes);
        for (int port = 0; port < inputs.size(); port++) {
            DType dtype = nodes.get(inputs.get(port)).dtype();
            Term loaded = lowering.list.add(Primitive.LOAD, Casts.lanesOf(dtype), port);
            lowering.terms.put(inputs.get(port), dtype == DType.BOOL ? truth(loaded) : loaded);
        }
        for (int k = 0; k < outputs.size(); k++) {
            Term value = lowering.term(outputs.get(k));
            (nodes.get(outputs.get(k)).dtype() == DType.BOOL ? value.and(1) : value).storeTo(inputs.size() + k);
        }
        return lowering.list.finish();
    }

    /** About how many calls of the Vector API one node takes. */
    public static int cost(List<Node> nodes, int index) {
        Lowering lowering = new Lowering(nodes);
        Node node = nodes.get(index);
        for (int k = 0; k < node.op().arity(); k++) {
            DType lanes = Casts.lanesOf(nodes.get(node.argument(k)).dtype());
            lowering.terms.put(node.argument(k), lowering.list.add(Primitive.NUMBER, lanes, k));
        }
        lowering.term(index).storeTo(0);
        int cost = -Primitive.STORE.cost();
        for (Instruction instruction : lowering.list.finish()) {
            cost += instruction.primitive().cost();
        }
        return cost;
    }

    /** The type in which a routine's own results wait for the next. */
    public static DType lanesOf(DType dtype) {
        return Casts.lanesOf(dtype);
    }

    private static Term truth(Term integer) {
        return integer.apply(Primitive.NOT_EQUAL, 0);
    }

    private Term term(int index) {
        Term term = terms.get(index);
        if (term == null) {
            term = lower(nodes.get(index));
            terms.put(index, term);
        }
        return term;
    }

    private Term lower(Node node) {
        DType dtype = node.dtype();
        if (node.op() == Op.NUMBER) {
            Term number = list.add(Primitive.NUMBER, Casts.lanesOf(dtype), node.first());
            return dtype == DType.BOOL ? truth(number) : number;
        }
        Term first = term(node.first());
        DType type = nodes.get(node.first()).dtype();
        if (node.op() == Op.LOOKUP) {
            return first.lookup(nodes.get(node.second()).first());
        }
        if (node.op() == Op.REINTERPRET) {
            return Casts.reinterpreted(first, dtype);
        }
        return switch (node.op().arity()) {
            case 1 -> node.op() == Op.CAST ? Casts.cast(first, type, dtype) : unary(node.op(), first, type);
            case 2 -> binary(node.op(), first, term(node.second()), type);
            default -> first.select(term(node.second()), term(node.third()));
        };
    }

    private static Term unary(Op op, Term x, DType type) {
        return switch (op) {
            case NEGATIVE ->
                x.isFloat()
                        ? x.bits().xor(x.signBit()).asFloat()
                        : Casts.wrapped(x.constant(0).minus(x), type);
            case ABS ->
                x.isFloat()
                        ? x.magnitude()
                        : Casts.wrapped(x.constant(0).minus(x).apply(Primitive.MAXIMUM, x), type);
            case NOT -> type == DType.BOOL ? x.xor(-1) : Casts.wrapped(x.xor(-1), type);
            case EXP -> Functions.of(x).exp(x);
            case LOG -> Functions.of(x).log(x);
            case TANH -> Functions.of(x).tanh(x);
            default -> x.apply(namesake(op));
        };
    }

    private static Term binary(Op op, Term x, Term y, DType type) {
        // Flipping the top bit gives the order of signed integers to unsigned ones that fill their lanes.
        boolean flips = type == DType.UINT32 || type == DType.UINT64;
        Term left = flips ? x.xor(x.signBit()) : x;
        Term right = flips ? y.xor(y.signBit()) : y;
        return switch (op) {
            case ADD, SUBTRACT, MULTIPLY -> Casts.wrapped(x.apply(namesake(op), y), type);
            case LEFT_SHIFT -> Casts.wrapped(x.apply(Primitive.SHIFT_LEFT, y), type);
            case RIGHT_SHIFT ->
                x.apply(Conversions.isUnsigned(type) ? Primitive.SHIFT_RIGHT : Primitive.SHIFT_RIGHT_SIGNED, y);
            case MINIMUM, MAXIMUM ->
                flips ? left.apply(namesake(op), right).xor(x.signBit()) : x.apply(namesake(op), y);
            case LESS, LESS_EQUAL -> left.apply(namesake(op), right).to(DType.INT32);
            case EQUAL, NOT_EQUAL -> x.apply(namesake(op), y).to(DType.INT32);
            default -> x.apply(namesake(op), y);
        };
    }

    private static Primitive namesake(Op op) {
        return Primitive.valueOf(op.name());
    }
}
