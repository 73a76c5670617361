package dev.weft.memory.kernel;

import dev.weft.memory.element.Bits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Annotation;
import java.lang.classfile.Attribute;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.attribute.RuntimeInvisibleAnnotationsAttribute;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A step of the build, which gives each template private copies of the static methods that it calls in the package {@code element}. Shared, such a
 * method sees every width and kind of segment, and compiles to so much code that the JIT no longer inlines it. Kernels
 * then ran seven times slower once others had run. It also pads the methods that are {@link NotInlined}. A fresh JVM would
 * spend a tenth of a second on this. A template that was not spliced is right all the same.
 */
public final class Splicer implements ClassTransform {
    private static final String HELPERS =
            Bits.class.getPackageName().replace('.', '/').concat("/");

    /** C2's {@code FreqInlineSize}. */
    private static final int LONGEST_INLINED = 325;

    private static final CodeTransform PADDING = new CodeTransform() {
        @Override
        public void atStart(CodeBuilder code) {
            pad(code);
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
        }
    };

    private final ClassDesc template;
    private final Map<String, ClassModel> owners = new HashMap<>();
    private final Set<String> seen = new HashSet<>();
    private final Deque<InvokeInstruction> wanted = new ArrayDeque<>();

    private final CodeTransform redirecting = this::redirect;

    private Splicer(ClassDesc template) {
        this.template = template;
    }

    /** Rewrites the templates in a folder of classes, which is on the class path too. A second run changes nothing. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                ClassModel model = ClassFile.of().parse(bytes);
                byte[] spliced = isTemplate(model) ? spliced(model) : bytes;
                // A new date alone would make Maven compile all the modules that use this one.
                if (!Arrays.equals(spliced, bytes)) {
                    Files.write(file, spliced);
                }
            }
        }
    }

    static byte[] spliced(ClassModel template) {
        return ClassFile.of()
                .transformClass(template, new Splicer(template.thisClass().asSymbol()));
    }

    /** Whether it asks for the key of its copy. */
    public static boolean isTemplate(ClassModel model) {
        for (PoolEntry entry : model.constantPool()) {
            if (entry instanceof MethodRefEntry call
                    && call.owner().asSymbol().displayName().equals(Templates.class.getSimpleName())
                    && call.name().equalsString("key")) {
                return true;
            }
        }
        return false;
    }

    /** Parses a class of this module. */
    static ClassModel parse(String internalName) {
        try (InputStream in = Splicer.class.getResourceAsStream("/" + internalName + ".class")) {
            return ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG)
                    .parse(Objects.requireNonNull(in).readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void accept(ClassBuilder type, ClassElement element) {
        if (element instanceof MethodModel method) {
            boolean lacksPadding = method.code().orElse(null) instanceof CodeAttribute code
                    && code.codeArray()[0] != Opcode.NOP.bytecode();
            CodeTransform transform = lacksPadding && isNotInlined(method) ? redirecting.andThen(PADDING) : redirecting;
            type.transformMethod(method, MethodTransform.transformingCode(transform));
        } else {
            type.with(element);
        }
    }

    private static boolean isNotInlined(MethodModel method) {
        for (Attribute<?> attribute : method.attributes()) {
            if (attribute instanceof RuntimeInvisibleAnnotationsAttribute annotations) {
                for (Annotation annotation : annotations.annotations()) {
                    if (annotation.className().equalsString(NotInlined.class.descriptorString())) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Only the JDK's own methods can ask not to be inlined, but C2 inlines no long one. */
    public static void pad(CodeBuilder code) {
        for (int k = 0; k < LONGEST_INLINED; k++) {
            code.nop();
        }
    }

    private void redirect(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction call
                && call.opcode() == Opcode.INVOKESTATIC
                && call.owner().asInternalName().startsWith(HELPERS)) {
            if (seen.add(nameOfCopy(call).concat(call.type().stringValue()))) {
                wanted.add(call);
            }
            code.invokestatic(template, nameOfCopy(call), call.typeSymbol());
        } else {
            code.with(element);
        }
    }

    /** Copying a method may add to those that are wanted. */
    @Override
    public void atEnd(ClassBuilder type) {
        for (InvokeInstruction call; (call = wanted.poll()) != null; ) {
            for (MethodModel method : owners.computeIfAbsent(call.owner().asInternalName(), Splicer::parse)
                    .methods()) {
                if (method.methodName().equals(call.name())
                        && method.methodType().equals(call.type())) {
                    type.withMethodBody(
                            nameOfCopy(call),
                            call.typeSymbol(),
                            ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC,
                            code -> code.transform(method.code().orElseThrow(), redirecting));
                }
            }
        }
    }

    private static String nameOfCopy(InvokeInstruction call) {
        return call.owner()
                .asInternalName()
                .substring(HELPERS.length())
                .concat("$")
                .concat(call.name().stringValue());
    }
}
