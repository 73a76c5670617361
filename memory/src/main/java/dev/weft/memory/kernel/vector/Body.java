package dev.weft.memory.kernel.vector;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.weft.memory.kernel.Splicer;
import dev.weft.memory.kernel.Templates;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The code of a kernel's {@code run} as it is being written, and the constants that its class will need. */
public record Body(CodeBuilder code, List<Object> classData) {
    public static final MethodTypeDesc GETS_LONG = MethodTypeDesc.of(CD_long);
    private static final MethodTypeDesc CAST = MethodTypeDesc.of(CD_Object, CD_Object);

    /** Defines a hidden class in the lookup's package, whose method {@code run} implements an interface. */
    public static <T> T define(
            MethodHandles.Lookup lookup, String name, Class<T> type, MethodTypeDesc run, Consumer<Body> writer) {
        List<Object> classData = new ArrayList<>();
        byte[] bytes = ClassFile.of().build(ClassDesc.of(type.getPackageName(), name), kernel -> {
            kernel.withFlags(ClassFile.ACC_FINAL).withInterfaceSymbols(ClassDesc.of(type.getName()));
            kernel.withMethodBody(INIT_NAME, MTD_void, 0, Body::constructor);
            kernel.withMethodBody("run", run, ClassFile.ACC_PUBLIC, code -> {
                Splicer.pad(code);
                skipFirstCompiler(code);
                writer.accept(new Body(code, classData));
            });
        });
        return type.cast(Templates.define(lookup, bytes, List.copyOf(classData)));
    }

    private static void constructor(CodeBuilder code) {
        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_();
    }

    /**
     * C1 would compile a kernel up to three times, for as long as C2 takes, and its code still boxes every vector. It refuses
     * at once a method that runs into its own exception handler, which leaves the kernel to C2.
     */
    private static void skipFirstCompiler(CodeBuilder code) {
        Label start = code.newBoundLabel();
        code.aconst_null();
        Label handler = code.newBoundLabel();
        code.pop().exceptionCatchAll(start, handler, handler);
    }

    CodeBuilder pushConstant(Object constant, ClassDesc type) {
        classData.add(constant);
        return code.ldc(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_CLASS_DATA_AT, ConstantDescs.DEFAULT_NAME, type, classData.size() - 1));
    }

    /** Casts the top of the stack to the {@link Class} below it, which tells the JIT more than {@code type} does. */
    void cast(ClassDesc type) {
        code.invokevirtual(CD_Class, "cast", CAST).checkcast(type);
    }

    /** Moves the top of the stack to a new local variable. */
    public int keep(TypeKind kind) {
        int local = code.allocateLocal(kind);
        code.storeLocal(kind, local);
        return local;
    }
}
