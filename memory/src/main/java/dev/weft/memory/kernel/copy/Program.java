package dev.weft.memory.kernel.copy;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.copy.Instruction.Address;
import dev.weft.memory.kernel.copy.Instruction.Argument;
import dev.weft.memory.kernel.copy.Instruction.Element;
import dev.weft.memory.kernel.copy.Instruction.Field;
import dev.weft.memory.kernel.copy.Instruction.IntConstant;
import dev.weft.memory.kernel.copy.Instruction.LongConstant;
import dev.weft.memory.kernel.copy.Instruction.Table;
import dev.weft.memory.kernel.copy.Instruction.Value;
import dev.weft.memory.kernel.copy.Species.Lane;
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
    static final ClassDesc SEGMENT = ClassDesc.of("java.lang.foreign.MemorySegment");
    static final ClassDesc SPECIES = api("VectorSpecies");

    private static final ClassDesc VECTOR = api("Vector");
    private static final ClassDesc MASK = api("VectorMask");
    private static final ClassDesc SHUFFLE = api("VectorShuffle");
    private static final ClassDesc ORDER = ClassDesc.of("java.nio.ByteOrder");
    private static final Field NATIVE_ORDER =
            new Field(ORDER, ByteOrder.nativeOrder().toString(), ORDER);

    private final Map<Instruction, Value> instructions = new LinkedHashMap<>();

    private final Sides sides;

    Program(Recipe recipe, Sides sides) {
        this.sides = sides;
        recipe.write(this);
    }

    /** In the order of the calls. */
    Map<Instruction, Value> instructions() {
        return instructions;
    }

    /** A rough count of the machine instructions in a step. An access pays for its bounds check too. */
    int cost() {
        int cost = 0;
        for (Instruction instruction : instructions.keySet()) {
            boolean free = instruction.isInvariant() || instruction.name().startsWith("reinterpret");
            cost += free ? 0 : instruction.name().endsWith("MemorySegment") ? 3 : 1;
        }
        return cost;
    }

    Value load(Species species, int line, long offset) {
        Species stored = Species.of(storedLane(sides.source(), species), species.bits());
        return reinterpret(add(stored, loading(stored, address(false, line, offset))), species.lane());
    }

    private static Address address(boolean inTarget, int line, long offset) {
        return new Address(inTarget, line + (int) (offset / Grid.FAR_LINE), offset % Grid.FAR_LINE);
    }

    /** How far the vectors of a step start from its place on their lines, at most. */
    long farthestOffset() {
        long farthest = 0;
        for (Instruction instruction : instructions.keySet()) {
            for (Argument argument : instruction.arguments()) {
                farthest = Math.max(farthest, argument instanceof Address address ? Math.abs(address.offset()) : 0);
            }
        }
        return farthest;
    }

    private static Instruction loading(Species species, Address address) {
        MethodTypeDesc type = MethodTypeDesc.of(species.vectorClass(), SPECIES, SEGMENT, CD_long, ORDER);
        List<Argument> arguments = List.of(field(species), address, NATIVE_ORDER);
        return new Instruction(Opcode.INVOKESTATIC, species.vectorClass(), "fromMemorySegment", type, arguments);
    }

    /** A load of what the step's first vector access to one side touches, or null if it has none. */
    @Nullable
    Instruction probe(boolean inTarget) {
        for (Map.Entry<Instruction, Value> entry : instructions.entrySet()) {
            for (Argument argument : entry.getKey().arguments()) {
                if (argument instanceof Address address && address.inTarget() == inTarget) {
                    return loading(entry.getValue().species(), address);
                }
            }
        }
        return null;
    }

    /** The step's first source element, in every lane. */
    Value loadEverywhere(Species species) {
        Lane lane = species.lane();
        ClassDesc layout = ClassDesc.of("java.lang.foreign.ValueLayout$Of" + lane.title);
        String name = lane == Lane.BYTE ? "JAVA_BYTE" : "JAVA_" + lane + "_UNALIGNED";
        Element element = new Element(new Field(ClassDesc.of("java.lang.foreign.ValueLayout"), name, layout));
        MethodTypeDesc get = MethodTypeDesc.of(lane.primitive(), layout, CD_long);
        Value scalar = add(species, new Instruction(Opcode.INVOKEINTERFACE, SEGMENT, "get", get, List.of(element)));
        return create(
                species, "broadcast", MethodTypeDesc.of(species.vectorClass(), SPECIES, lane.primitive()), scalar);
    }

    void store(Value vector, int line, long offset) {
        MethodTypeDesc type = MethodTypeDesc.of(CD_void, SEGMENT, CD_long, ORDER);
        Value stored = reinterpret(vector, storedLane(sides.target(), vector.species()));
        call(stored.species(), "intoMemorySegment", type, stored, address(true, line, offset), NATIVE_ORDER);
    }

    /** An array is accessed in {@linkplain SegmentKinds#lanes its own lanes}, and native memory in any. */
    private static Lane storedLane(Class<? extends MemorySegment> segment, Species wanted) {
        return SegmentKinds.isArray(segment)
                ? Lane.valueOf(SegmentKinds.lanes(segment).getName().toUpperCase(Locale.ROOT))
                : wanted.lane();
    }

    /** An integer in every lane. */
    Value constant(Species species, long value) {
        return create(
                species,
                "broadcast",
                MethodTypeDesc.of(species.vectorClass(), SPECIES, CD_long),
                new LongConstant(value));
    }

    /** Lane {@code k} of the result is lane {@code from(k)} of the vector. */
    Value permute(Value vector, IntUnaryOperator from) {
        Species species = vector.species();
        if (IntStream.range(0, species.count()).allMatch(lane -> from.applyAsInt(lane) == lane)) {
            return vector;
        }
        // The shuffle is made once, ahead of the loops.
        Value shuffle = call(species, "toShuffle", MethodTypeDesc.of(SHUFFLE), table(species, from));
        return call(species, "rearrange", MethodTypeDesc.of(VECTOR, SHUFFLE), vector, shuffle);
    }

    /** As {@link #permute}, from the lanes of {@code first} followed by those of {@code second}. */
    Value select(Value first, Value second, IntUnaryOperator from) {
        Species species = first.species();
        return call(
                species, "selectFrom", MethodTypeDesc.of(VECTOR, VECTOR, VECTOR), table(species, from), first, second);
    }

    /** The lanes of {@code first}, and those of {@code second} where the predicate holds. */
    Value blend(Value first, Value second, IntPredicate takesSecond) {
        Species species = first.species();
        return blend(first, second, compare(table(species, lane -> takesSecond.test(lane) ? 1 : 0), "NE", 0));
    }

    Value blend(Value first, Value second, Value mask) {
        return call(first.species(), "blend", MethodTypeDesc.of(VECTOR, VECTOR, MASK), first, second, mask);
    }

    Value compare(Value vector, String comparison, long scalar) {
        MethodTypeDesc type = MethodTypeDesc.of(MASK, operator("Comparison"), VECTOR);
        Species species = vector.species();
        return call(species, "compare", type, vector, operator(comparison, "Comparison"), constant(species, scalar));
    }

    Value apply(Value vector, String unary) {
        return call(
                vector.species(),
                "lanewise",
                MethodTypeDesc.of(VECTOR, operator("Unary")),
                vector,
                operator(unary, "Unary"));
    }

    Value apply(Value left, String binary, Value right) {
        MethodTypeDesc type = MethodTypeDesc.of(VECTOR, operator("Binary"), VECTOR);
        return call(left.species(), "lanewise", type, left, binaryOperator(binary), right);
    }

    Value apply(Value left, String binary, long right) {
        if (!binary.contains("SH")) {
            return apply(left, binary, constant(left.species(), right));
        }
        // A shift by a scalar is cheaper than one by a vector.
        MethodTypeDesc type = MethodTypeDesc.of(VECTOR, operator("Binary"), CD_long);
        return call(left.species(), "lanewise", type, left, binaryOperator(binary), new LongConstant(right));
    }

    /** Java's cast of each lane. */
    Value cast(Value vector, Lane to) {
        return vector.species().lane() == to ? vector : convert(vector, "", to);
    }

    Value zeroExtend(Value vector, Lane to) {
        return vector.species().lane() == to ? vector : convert(vector, "ZERO_EXTEND_", to);
    }

    /** The same bits, in lanes of another type. */
    Value reinterpret(Value vector, Lane to) {
        Species species = Species.of(to, vector.species().bits());
        String name = "reinterpretAs" + to.title + "s";
        return vector.species().lane() == to
                ? vector
                : call(species, name, MethodTypeDesc.of(species.vectorClass()), vector);
    }

    /** As many of the lowest bits as the species holds. */
    Value lowest(Value vector, Species species) {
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
        MethodTypeDesc type = MethodTypeDesc.of(
                species.vectorClass(), SPECIES, species.lane().primitive().arrayType(), CD_int);
        return create(species, "fromArray", type, table, new IntConstant(0));
    }

    /** Calls a factory of the vector class, whose first argument is the species. */
    private Value create(Species species, String name, MethodTypeDesc type, Argument... rest) {
        Argument[] arguments = new Argument[rest.length + 1];
        arguments[0] = field(species);
        System.arraycopy(rest, 0, arguments, 1, rest.length);
        return add(
                species, new Instruction(Opcode.INVOKESTATIC, species.vectorClass(), name, type, List.of(arguments)));
    }

    private Value call(Species result, String name, MethodTypeDesc type, Argument... arguments) {
        return add(result, new Instruction(Opcode.INVOKEVIRTUAL, VECTOR, name, type, List.of(arguments)));
    }

    private Value add(Species result, Instruction instruction) {
        Value fresh = new Value(instructions.size(), result, instruction.isInvariant());
        Value known = instructions.putIfAbsent(instruction, fresh);
        return known == null ? fresh : known;
    }

    static Field field(Species species) {
        return new Field(species.vectorClass(), "SPECIES_" + species.bits(), SPECIES);
    }

    private static Field binaryOperator(String name) {
        return operator(name, name.contains("SH") || name.equals("SUB") ? "Binary" : "Associative");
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
