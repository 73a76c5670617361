package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.memory.Tensor;
import dev.weft.memory.kernel.copy.Recipe;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The classes of the Java kernels, found in the module itself, so that no list can fall behind: one for each kind of
 * recipe, each template, and whatever else does a template's job.
 */
final class JavaKernels {
    /** The name of a hidden class goes on with a plus and its address. */
    private static final Pattern INITIALISED = Pattern.compile("Initializing '([\\w/$]+)");

    private JavaKernels() {}

    /**
     * Runs a program, and returns the kernels that it never made. A kernel is made only for a call that needs it, and
     * the JVM logs the initialisation of its class, hidden or not.
     */
    static Set<String> missedBy(Class<?> main, String flags) throws Exception {
        Child child = Child.run(Child.java(flags + " -Xlog:class+init", main));
        assertEquals(0, child.status(), () -> child.output().replaceAll(".*\\[class,init.*\n", ""));
        Set<String> missed = all();
        INITIALISED
                .matcher(child.output())
                .results()
                .forEach(found -> missed.remove(found.group(1).replace('/', '.')));
        return missed;
    }

    private static Set<String> all() throws IOException, URISyntaxException, ClassNotFoundException {
        Set<String> names = new TreeSet<>();
        kindsOf(Recipe.class).forEach(kind -> names.add(kind.getName().replace("Recipe", "Kernel")));
        List<Class<?>> classes = new ArrayList<>();
        List<Class<?>> jobs = new ArrayList<>();
        for (ClassModel model : classesOfMemory()) {
            Class<?> type = Class.forName(
                    model.thisClass().asInternalName().replace('/', '.'), false, Tensor.class.getClassLoader());
            classes.add(type);
            if (isTemplate(model)) {
                jobs.add(type.getInterfaces().length > 0 ? type.getInterfaces()[0] : type.getSuperclass());
            }
        }
        assertFalse(jobs.isEmpty(), "no template was found");
        for (Class<?> type : classes) {
            if (!Modifier.isAbstract(type.getModifiers())
                    && jobs.stream().anyMatch(job -> job.isAssignableFrom(type))) {
                names.add(type.getName());
            }
        }
        return names;
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        return type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses()).flatMap(JavaKernels::kindsOf)
                : Stream.of(type);
    }

    private static boolean isTemplate(ClassModel model) {
        return StreamSupport.stream(model.constantPool().spliterator(), false)
                .anyMatch(entry -> entry instanceof MethodRefEntry call
                        && call.owner().asInternalName().endsWith("/Templates")
                        && call.name().equalsString("key"));
    }

    /** The build gives that module as a folder or as a jar. */
    private static List<ClassModel> classesOfMemory() throws IOException, URISyntaxException {
        Path location = Path.of(
                Tensor.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (FileSystem jar = Files.isDirectory(location) ? null : FileSystems.newFileSystem(location);
                Stream<Path> files =
                        Files.walk((jar == null ? location : jar.getPath("/")).resolve("dev/weft/memory"))) {
            List<ClassModel> models = new ArrayList<>();
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                models.add(ClassFile.of().parse(file));
            }
            return models;
        }
    }
}
