package dev.weft.memory.kernel.vector;

import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_short;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.vector.Call.Address;
import dev.weft.memory.kernel.vector.Call.AllGiven;
import dev.weft.memory.kernel.vector.Call.Argument;
import dev.weft.memory.kernel.vector.Call.Element;
import dev.weft.memory.kernel.vector.Call.Field;
import dev.weft.memory.kernel.vector.Call.Given;
import dev.weft.memory.kernel.vector.Call.IntConstant;
import dev.weft.memory.kernel.vector.Call.LongConstant;
import dev.weft.memory.kernel.vector.Call.Table;
import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Species.Lane;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a vector kernel, as a list of calls to the Vector API. Operators go by their names in {@code
 * VectorOperators}. A call that was made already is not made again.
 */
public final class Program {
    /** The JIT gives up inlining in a step of a higher {@link #cost}, and then boxes its vectors. */
    public static final int HIGHEST_COST = 200;

    /**
     * A step whose offsets reach further than this counts them in lines of this length. Those are arguments, so it can
     * rehearse in little memory.
     */
    public static final int FAR_LINE = 1 << 16;

    public static final ClassDesc SEGMENT = ClassDesc.of("java.lang.foreign.MemorySegment");
    static final ClassDesc SPECIES = api("VectorSpecies");

    private static final ClassDesc VECTOR = api("Vector");
    private static final ClassDesc MASK = api("VectorMask");
    private static final ClassDesc SHUFFLE = api("VectorShuffle");
    private static final ClassDesc ORDER = ClassDesc.of("java.nio.ByteOrder");
    private static final Field NATIVE_ORDER =
            new Field(ORDER, ByteOrder.nativeOrder().toString(), ORDER);

    private final Map<Call, Value> calls = new LinkedHashMap<>();

    private final List<Memory> operands;
    private final int still;

    /** A load that names no operand reads the first, and such a store writes the last. */
    public Program(List<Memory> operands) {
        this(operands, 0);
    }

    /** The bits tell which operands are the same in every step, and so are read before the loops. */
    public Program(List<Memory> operands, int still) {
        this.operands = operands;
        this.still = still;
    }

    boolean isStill(int operand) {
        return (still >>> operand & 1) != 0;
    }

    public List<Memory> operands() {
        return operands;
    }

    /** In the order of the calls. */
    Map<Call, Value> calls() {
        return calls;
    }

    /** A rough count of the machine instructions in a step. An access pays for its bounds check too. */
    public int cost() {
        int cost = 0;
        for (Call call : calls.keySet()) {
            boolean free = call.isInvariant(still) || call.name().startsWith("reinterpret");
            cost += free ? 0 : call.accessesMemory() ? 3 : 1;
        }
        return cost;
    }

    public Value load(Species species, int line, long offset) {
        return load(species, address(0, line, offset));
    }

    public Value loadFrom(int operand, Species species, long offset) {
        return load(species, address(operand, 0, offset));
    }

    private Value load(Species species, Address address) {
        Memory memory = operands.get(address.operand());
        Species stored = Species.of(storedLane(memory.kind(), species), species.bits());
        return reinterpret(add(stored, loading(stored, address, memory.inEntries())), species.lane());
    }

    private static Address address(int operand, int line, long offset) {
        return new Address(operand, line + (int) (offset / FAR_LINE), offset % FAR_LINE);
    }

    /** How far the vectors of a step start from its place on their lines, at most. */
    public long farthestOffset() {
        long farthest = 0;
        for (Call call : calls.keySet()) {
            for (Argument argument : call.arguments()) {
                farthest = Math.max(farthest, argument instanceof Address address ? Math.abs(address.offset()) : 0);
            }
        }
        return farthest;
    }

    private static Call loading(Species species, Address address, boolean inEntries) {
        ClassDesc vector = species.vectorClass();
        if (inEntries) {
            MethodTypeDesc type = MethodTypeDesc.of(vector, SPECIES, species.arrayClass(), CD_int);
            return new Call(Opcode.INVOKESTATIC, vector, "fromArray", type, List.of(field(species), address));
        }
        MethodTypeDesc type = MethodTypeDesc.of(vector, SPECIES, SEGMENT, CD_long, ORDER);
        List<Argument> arguments = List.of(field(species), address, NATIVE_ORDER);
        return new Call(Opcode.INVOKESTATIC, vector, "fromMemorySegment", type, arguments);
    }

    /** A load of what the step's first access to an operand's segment touches, or null if it has none. */
    @Nullable
    Call probe(int operand) {
        for (Map.Entry<Call, Value> entry : calls.entrySet()) {
            for (Argument argument : entry.getKey().arguments()) {
                if (argument instanceof Element element && element.operand() == operand) {
                    return entry.getKey();
                }
                if (argument instanceof Address address
                        && address.operand() == operand
                        && !operands.get(operand).inEntries()) {
                    return loading(entry.getValue().species(), address, false);
                }
            }
        }
        return null;
    }

    boolean writes(int operand) {
        return calls.keySet().stream()
                .anyMatch(call -> call.name().startsWith("into")
                        && call.arguments().get(1) instanceof Address address
                        && address.operand() == operand);
    }

    /** One element of an operand, in every lane. */
    public Value loadEverywhere(int operand, Species species, long offset) {
        return loadEverywhere(operand, species.lane(), species, offset);
    }

    /** The same for an integer that may be narrower than the lanes, and keeps its sign. */
    public Value loadEverywhere(int operand, Lane stored, Species species, long offset) {
        return broadcast(species, element(operand, stored, species, offset));
    }

    /** The same for a float16. The JIT converts one in a single instruction, which it cannot do for a vector. */
    public Value loadFloat16Everywhere(int operand, Species floats, long offset) {
        List<Argument> bits = List.of(element(operand, Lane.SHORT, floats, offset));
        MethodTypeDesc type = MethodTypeDesc.of(CD_float, CD_short);
        return broadcast(floats, add(floats, new Call(Opcode.INVOKESTATIC, CD_Float, "float16ToFloat", type, bits)));
    }

    private Value element(int operand, Lane lane, Species species, long offset) {
        ClassDesc layout = ClassDesc.of("java.lang.foreign.ValueLayout$Of" + lane.title);
        String name = lane == Lane.BYTE ? "JAVA_BYTE" : "JAVA_" + lane + "_UNALIGNED";
        Element element =
                new Element(operand, new Field(ClassDesc.of("java.lang.foreign.ValueLayout"), name, layout), offset);
        MethodTypeDesc get = MethodTypeDesc.of(lane.primitive(), layout, CD_long);
        return add(species, new Call(Opcode.INVOKEINTERFACE, SEGMENT, "get", get, List.of(element)));
    }

    private Value broadcast(Species species, Value scalar) {
        ClassDesc lane = species.lane().primitive();
        return create(species, "broadcast", MethodTypeDesc.of(species.vectorClass(), SPECIES, lane), scalar);
    }

    public void store(Value vector, int line, long offset) {
        store(vector, address(operands.size() - 1, line, offset));
    }

    public void storeTo(int operand, Value vector, long offset) {
        store(vector, address(operand, 0, offset));
    }

    private void store(Value vector, Address address) {
        Memory memory = operands.get(address.operand());
        Value stored = reinterpret(vector, storedLane(memory.kind(), vector.species()));
        Species species = stored.species();
        if (memory.inEntries()) {
            MethodTypeDesc type = MethodTypeDesc.of(CD_void, species.arrayClass(), CD_int);
            List<Argument> arguments = List.of(stored, address);
            add(species, new Call(Opcode.INVOKEVIRTUAL, species.vectorClass(), "intoArray", type, arguments));
        } else {
            MethodTypeDesc type = MethodTypeDesc.of(CD_void, SEGMENT, CD_long, ORDER);
            call(species, "intoMemorySegment", type, stored, address, NATIVE_ORDER);
        }
    }

    /** An array is accessed in {@linkplain SegmentKinds#lanes its own lanes}, and native memory in any. */
    private static Lane storedLane(Class<? extends MemorySegment> segment, Species wanted) {
        return SegmentKinds.isArray(segment)
                ? Lane.valueOf(SegmentKinds.lanes(segment).getName().toUpperCase(Locale.ROOT))
                : wanted.lane();
    }

    /** An integer in every lane. */
    public Value constant(Species species, long value) {
        return everywhere(species, new LongConstant(value));
    }

    /** One of the integers that the kernel is given, in every lane. */
    public Value given(Species species, int index) {
        return everywhere(species, new Given(index));
    }

    /** The longs that the kernel is given, from one of them on, as the bits of a vector. */
    public Value allGiven(Species species, int index) {
        Species longs = Species.of(Lane.LONG, species.bits());
        MethodTypeDesc type = MethodTypeDesc.of(longs.vectorClass(), SPECIES, longs.arrayClass(), CD_int);
        return reinterpret(create(longs, "fromArray", type, new AllGiven(), new IntConstant(index)), species.lane());
    }

    /** For each index, that lane of the table. An index counts modulo the lanes. */
    public Value lookUp(Value indices, Value table) {
        return call(table.species(), "selectFrom", MethodTypeDesc.of(VECTOR, VECTOR), indices, table);
    }

    private Value everywhere(Species species, Argument value) {
        return create(species, "broadcast", MethodTypeDesc.of(species.vectorClass(), SPECIES, CD_long), value);
    }

    /** Lane {@code k} of the result is lane {@code from(k)} of the vector. */
    public Value permute(Value vector, IntUnaryOperator from) {
        Species species = vector.species();
        if (IntStream.range(0, species.count()).allMatch(lane -> from.applyAsInt(lane) == lane)) {
            return vector;
        }
        // The shuffle is made once, ahead of the loops.
        Value shuffle = call(species, "toShuffle", MethodTypeDesc.of(SHUFFLE), table(species, from));
        return call(species, "rearrange", MethodTypeDesc.of(VECTOR, SHUFFLE), vector, shuffle);
    }

    /** As {@link #permute}, from the lanes of {@code first} followed by those of {@code second}. */
    public Value select(Value first, Value second, IntUnaryOperator from) {
        Species species = first.species();
        return call(
                species, "selectFrom", MethodTypeDesc.of(VECTOR, VECTOR, VECTOR), table(species, from), first, second);
    }

    /** The lanes of {@code first}, and those of {@code second} where the predicate holds. */
    public Value blend(Value first, Value second, IntPredicate takesSecond) {
        Species species = first.species();
        return blend(first, second, compare(table(species, lane -> takesSecond.test(lane) ? 1 : 0), "NE", 0));
    }

    public Value blend(Value first, Value second, Value mask) {
        return call(first.species(), "blend", MethodTypeDesc.of(VECTOR, VECTOR, MASK), first, second, mask);
    }

    public Value compare(Value vector, String comparison, long scalar) {
        return compare(vector, comparison, constant(vector.species(), scalar));
    }

    /** A mask for the integer lanes of the same width. */
    public Value compare(Value left, String comparison, Value right) {
        MethodTypeDesc type = MethodTypeDesc.of(MASK, operator("Comparison"), VECTOR);
        Value mask = call(left.species(), "compare", type, left, operator(comparison, "Comparison"), right);
        Species integers = left.species().with(Lane.integer(left.species().lane().bytes));
        if (integers.equals(left.species())) {
            return mask;
        }
        List<Argument> arguments = List.of(mask, field(integers));
        return add(integers, new Call(Opcode.INVOKEVIRTUAL, MASK, "cast", MethodTypeDesc.of(MASK, SPECIES), arguments));
    }

    public Value apply(Value vector, String unary) {
        return call(
                vector.species(),
                "lanewise",
                MethodTypeDesc.of(VECTOR, operator("Unary")),
                vector,
                operator(unary, "Unary"));
    }

    public Value apply(Value left, String binary, Value right) {
        MethodTypeDesc type = MethodTypeDesc.of(VECTOR, operator("Binary"), VECTOR);
        return call(left.species(), "lanewise", type, left, binaryOperator(binary), right);
    }

    public Value apply(Value left, String binary, long right) {
        if (!binary.contains("SH")) {
            return apply(left, binary, constant(left.species(), right));
        }
        // A shift by a scalar is cheaper than one by a vector.
        MethodTypeDesc type = MethodTypeDesc.of(VECTOR, operator("Binary"), CD_long);
        return call(left.species(), "lanewise", type, left, binaryOperator(binary), new LongConstant(right));
    }

    /** Java's cast of each lane. */
    public Value cast(Value vector, Lane to) {
        return vector.species().lane() == to ? vector : convert(vector, "", to);
    }

    public Value zeroExtend(Value vector, Lane to) {
        return vector.species().lane() == to ? vector : convert(vector, "ZERO_EXTEND_", to);
    }

    /** The same bits, in lanes of another type. */
    public Value reinterpret(Value vector, Lane to) {
        Species species = Species.of(to, vector.species().bits());
        String name = "reinterpretAs" + to.title + "s";
        return vector.species().lane() == to
                ? vector
                : call(species, name, MethodTypeDesc.of(species.vectorClass()), vector);
    }

    /** As many of the lowest bits as the species holds. */
    public Value lowest(Value vector, Species species) {
        MethodTypeDesc type = MethodTypeDesc.of(VECTOR, SPECIES, CD_int);
        return vector.species().bits() == species.bits()
                ? reinterpret(vector, species.lane())
                : call(species, "reinterpretShape", type, vector, field(species), new IntConstant(0));
    }

    private Value convert(Value vector, String kind, Lane to) {
        Species species = vector.species().with(to);
        Field conversion =
                operator(kind + vector.species().lane().title.charAt(0) + "2" + to.title.charAt(0), "Conversion");
        MethodTypeDesc type = MethodTypeDesc.of(VECTOR, conversion.type(), SPECIES, CD_int);
        return call(species, "convertShape", type, vector, conversion, field(species), new IntConstant(0));
    }

    private Value table(Species species, IntUnaryOperator values) {
        Table table = new Table(
                species.lane(),
                IntStream.range(0, species.count()).map(values).boxed().toList());
        MethodTypeDesc type = MethodTypeDesc.of(species.vectorClass(), SPECIES, species.arrayClass(), CD_int);
        return create(species, "fromArray", type, table, new IntConstant(0));
    }

    /** Calls a factory of the vector class, whose first argument is the species. */
    private Value create(Species species, String name, MethodTypeDesc type, Argument... rest) {
        Argument[] arguments = new Argument[rest.length + 1];
        arguments[0] = field(species);
        System.arraycopy(rest, 0, arguments, 1, rest.length);
        return add(species, new Call(Opcode.INVOKESTATIC, species.vectorClass(), name, type, List.of(arguments)));
    }

    private Value call(Species result, String name, MethodTypeDesc type, Argument... arguments) {
        return add(result, new Call(Opcode.INVOKEVIRTUAL, VECTOR, name, type, List.of(arguments)));
    }

    private Value add(Species result, Call call) {
        Value fresh = new Value(calls.size(), result, call.isInvariant(still));
        Value known = calls.putIfAbsent(call, fresh);
        return known == null ? fresh : known;
    }

    static Field field(Species species) {
        return new Field(species.vectorClass(), "SPECIES_" + species.bits(), SPECIES);
    }

    private static Field binaryOperator(String name) {
        return operator(
                name, name.contains("SH") || name.equals("SUB") || name.equals("DIV") ? "Binary" : "Associative");
    }

    private static Field operator(String name, String kind) {
        return new Field(api("VectorOperators"), name, operator(kind));
    }

    private static ClassDesc operator(String kind) {
        return api("VectorOperators$" + kind);
    }

    private static ClassDesc api(String name) {
        return ClassDesc.of("jdk.incubator.vector", name);
    }
}
