package dev.weft.memory.kernel.vector;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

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
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns the calls of a {@link Program} into bytecode. */
public final class StepWriter {
    private static final ClassDesc REFUSAL = ClassDesc.of("java.lang.IllegalArgumentException");

    private final Body body;
    private final CodeBuilder code;
    private final Program program;
    private final List<Side> sides;

    /** The local variable with the array of longs that the kernel is given, if its program asks for any. */
    private final int given;

    private final Map<Value, Local> locals = new HashMap<>();
    private final Set<Value> converted = new HashSet<>();

    private record Local(TypeKind kind, int slot) {}

    public StepWriter(Body body, Program program, List<Side> sides, int given) {
        this.body = body;
        this.code = body.code();
        this.program = program;
        this.sides = sides;
        this.given = given;
    }

    /** Works out what all steps share. The local variables hold the byte offset of each operand's first step. */
    public void prepare(int... offsets) {
        for (int operand = 0; operand < offsets.length; operand++) {
            if (program.isStill(operand)) {
                sides.get(operand).beginStep(sides.get(operand).placeOf(offsets[operand]));
            }
        }
        calls(true);
        for (int operand = 0; operand < offsets.length; operand++) {
            check(operand, offsets[operand]);
        }
    }

    /**
     * Every access to a segment checks its size, its arena and whether it may be written. The JIT lifts none of that out of
     * a large loop, or lifts a guess that the next kind of arena refutes. It drops what it has seen done before, so one load from
     * each comes first.
     */
    private void check(int operand, int offset) {
        Call probe = program.probe(operand);
        if (probe != null) {
            sides.get(operand).beginStep(sides.get(operand).placeOf(offset));
            invoke(probe);
            body.keep(TypeKind.from(probe.type().returnType()));
        }
        if (program.writes(operand) && !program.operands().get(operand).inEntries()) {
            code.aload(sides.get(operand).segment)
                    .invokeinterface(Program.SEGMENT, "isReadOnly", MethodTypeDesc.ofDescriptor("()Z"));
            code.ifThen(readOnly -> readOnly.new_(REFUSAL)
                    .dup()
                    .invokespecial(REFUSAL, INIT_NAME, MTD_void)
                    .athrow());
        }
    }

    /** One step, at the places in these local variables. */
    public void step(int... places) {
        for (int operand = 0; operand < places.length; operand++) {
            sides.get(operand).beginStep(places[operand]);
        }
        calls(false);
    }

    private void calls(boolean invariant) {
        program.calls().forEach((call, result) -> {
            if (result.invariant() == invariant) {
                invoke(call);
                if (call.changesSpecies()) {
                    converted.add(result);
                }
                TypeKind kind = TypeKind.from(call.type().returnType());
                if (kind != TypeKind.VOID) {
                    locals.put(result, new Local(kind, body.keep(kind)));
                }
            }
        });
    }

    private void invoke(Call call) {
        for (Argument argument : call.arguments()) {
            if (argument instanceof Value vector && call.isSharedBySpecies() && converted.contains(vector)) {
                pushExactly(vector);
            } else {
                push(argument);
            }
            if (argument instanceof Value && call.name().equals("intoArray")) {
                code.checkcast(call.owner());
            }
        }
        Opcode opcode = call.invoke();
        code.invoke(opcode, call.owner(), call.name(), call.type(), opcode == Opcode.INVOKEINTERFACE);
    }

    /**
     * Tells the JIT the class of a converted vector, which the JDK does not. In a method that species share, C2 otherwise
     * guesses it from the profile of all kernels, and from JDK 26 on may box the vector.
     */
    private void pushExactly(Value vector) {
        push(Program.field(vector.species()));
        code.invokeinterface(Program.SPECIES, "vectorType", MethodTypeDesc.of(CD_Class));
        push(vector);
        body.cast(vector.species().vectorClass());
    }

    private void push(Argument argument) {
        switch (argument) {
            case Value value -> {
                Local local = Objects.requireNonNull(locals.get(value));
                code.loadLocal(local.kind(), local.slot());
            }
            case Address(int operand, int line, long offset) ->
                sides.get(operand).pushAddress(line, offset);
            case Element(int operand, Field layout, long offset) -> {
                code.aload(sides.get(operand).segment);
                push(layout);
                sides.get(operand).pushOffset(offset);
            }
            case Given(int index) -> code.aload(given).loadConstant(index).laload();
            case AllGiven _ -> code.aload(given);
            case Field field -> code.getstatic(field.owner(), field.name(), field.type());
            case Table table ->
                body.pushConstant(array(table), table.lane().primitive().arrayType());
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
}
