package dev.weft.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import dev.weft.images.Images;
import dev.weft.memory.Tensor;
import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.machine.Settings;
import dev.weft.stubs.Blas;
import dev.weft.views.Shape;
import dev.weft.views.index.Strided;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Guards what the library's module descriptors export to everyone, since that stays for good. */
class ExportedSurfaceTest {
    private static final ModuleReference JAVA_BASE =
            ModuleFinder.ofSystem().find("java.base").orElseThrow();

    /** The packages that any user can read: those of the library, and those of {@code java.base}. */
    private static final Set<String> PACKAGES = new HashSet<>(packagesOf(JAVA_BASE));

    /** One class of each library. */
    private static final List<Class<?>> MEMBERS = List.of(Shape.class, Tensor.class, Blas.class, Images.class);

    private static final List<Class<?>> TOP_LEVEL = new ArrayList<>();

    private static final List<ModuleReference> LIBRARIES = new ArrayList<>();

    @BeforeAll
    static void readTheModules() throws IOException, URISyntaxException, ClassNotFoundException {
        for (Class<?> member : MEMBERS) {
            // Tests run on the class path, where a class does not know its module.
            Path home = Path.of(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI());
            ModuleReference module = ModuleFinder.of(home).findAll().iterator().next();
            LIBRARIES.add(module);
            PACKAGES.addAll(packagesOf(module));
            TOP_LEVEL.addAll(topLevelTypesOf(module));
        }
        // Whoever requires dev.weft.images reads java.desktop too.
        PACKAGES.add(BufferedImage.class.getPackageName());
        assertTrue(TOP_LEVEL.containsAll(MEMBERS), TOP_LEVEL::toString);
    }

    @Test
    void signaturesNameOnlyTypesThatUsersCanName() {
        assertEquals(
                List.of(),
                TOP_LEVEL.stream()
                        .flatMap(ExportedSurfaceTest::withNested)
                        .flatMap(
                                type -> leaksOf(type).stream().map(leak -> type.getName() + " shows " + leak.getName()))
                        .toList());
    }

    /** {@code import module dev.weft.stubs} brings all of them in, and a compact source file has java.base too. */
    @Test
    void everySimpleNameMeansOneType() throws IOException, ClassNotFoundException {
        Map<String, List<Class<?>>> byName = Stream.concat(TOP_LEVEL.stream(), topLevelTypesOf(JAVA_BASE).stream())
                .collect(groupingBy(Class::getSimpleName));
        assertEquals(List.of(Path.class), byName.get("Path"));
        assertEquals(
                Set.of(),
                TOP_LEVEL.stream()
                        .map(type -> byName.get(type.getSimpleName()))
                        .filter(namesakes -> namesakes.size() > 1)
                        .collect(toSet()));
    }

    /** The compiler then keeps the command line to the exported API. */
    @Test
    void noLibraryExportsMoreToTheCommandLine() {
        assertEquals(4, LIBRARIES.size());
        assertEquals(
                List.of(),
                LIBRARIES.stream()
                        .flatMap(module -> module.descriptor().exports().stream())
                        .filter(export -> export.targets().contains("dev.weft.cli"))
                        .toList());
    }

    @Test
    void aLeakIsFoundWhereverItHides() {
        assertEquals(
                Set.of(AtomicFile.Content.class, JsonObject.class, Settings.class, Strided.class, Hidden.class),
                leaksOf(Leaky.class));
    }

    abstract static class Leaky implements AtomicFile.Content {
        public abstract List<? extends JsonObject[]> inAWildcard();

        protected abstract <T extends Comparable<Settings>> void inABound(T value);

        public abstract void inAnArray(List<Strided>[] values) throws Hidden;

        abstract Main notExported();
    }

    static final class Hidden extends Exception {
        private static final long serialVersionUID = 1;
    }

    private static Set<String> packagesOf(ModuleReference module) {
        return module.descriptor().exports().stream()
                .filter(exports -> !exports.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(toSet());
    }

    private static List<Class<?>> topLevelTypesOf(ModuleReference module) throws IOException, ClassNotFoundException {
        Set<String> packages = packagesOf(module);
        List<Class<?>> types = new ArrayList<>();
        try (ModuleReader reader = module.open();
                Stream<String> files = reader.list()) {
            for (String file :
                    files.filter(name -> name.matches("(\\w+/)+\\w+\\.class")).toList()) {
                String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
                if (packages.contains(name.substring(0, name.lastIndexOf('.')))) {
                    types.add(Class.forName(name, false, ExportedSurfaceTest.class.getClassLoader()));
                }
            }
        }
        return types.stream().filter(type -> isVisible(type.getModifiers())).toList();
    }

    private static Stream<Class<?>> withNested(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.of(type.getDeclaredClasses())
                        .filter(nested -> isVisible(nested.getModifiers()))
                        .flatMap(ExportedSurfaceTest::withNested));
    }

    /** The classes in a type's signatures, at any depth, that users cannot name. Permitted subtypes do not count. */
    private static Set<Class<?>> leaksOf(Class<?> type) {
        Deque<Type> pending = new ArrayDeque<>(signaturesOf(type));
        Set<Type> seen = new HashSet<>();
        Set<Class<?>> leaks = new HashSet<>();
        while (!pending.isEmpty()) {
            Type next = pending.pop();
            if (seen.add(next)) {
                pending.addAll(partsOf(next));
                if (next instanceof Class<?> named && !named.isArray() && !canBeNamed(named)) {
                    leaks.add(named);
                }
            }
        }
        return leaks;
    }

    private static List<Type> signaturesOf(Class<?> type) {
        List<Type> types = new ArrayList<>(List.of(type.getGenericInterfaces()));
        Stream.ofNullable(type.getGenericSuperclass()).forEach(types::add);
        Collections.addAll(types, type.getTypeParameters());
        Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .forEach(field -> types.add(field.getGenericType()));
        List<Executable> callables = new ArrayList<>(List.of(type.getDeclaredConstructors()));
        Collections.addAll(callables, type.getDeclaredMethods());
        for (Executable callable : callables) {
            if (isVisible(callable.getModifiers())) {
                Collections.addAll(types, callable.getTypeParameters());
                Collections.addAll(types, callable.getGenericParameterTypes());
                Collections.addAll(types, callable.getGenericExceptionTypes());
                if (callable instanceof Method method) {
                    types.add(method.getGenericReturnType());
                }
            }
        }
        return types;
    }

    private static List<Type> partsOf(Type type) {
        return switch (type) {
            case Class<?> plain -> plain.isArray() ? List.of(plain.componentType()) : List.of();
            case GenericArrayType array -> List.of(array.getGenericComponentType());
            case TypeVariable<?> variable -> List.of(variable.getBounds());
            case WildcardType wildcard ->
                Stream.concat(Stream.of(wildcard.getUpperBounds()), Stream.of(wildcard.getLowerBounds()))
                        .toList();
            case ParameterizedType generic ->
                Stream.concat(Stream.of(generic.getRawType()), Stream.of(generic.getActualTypeArguments()))
                        .toList();
            default -> throw new AssertionError("an unknown kind of type: " + type);
        };
    }

    /** Internal packages, the incubator's and Gson's all fail this. A primitive counts as part of java.lang. */
    private static boolean canBeNamed(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        return PACKAGES.contains(type.getPackageName())
                && isVisible(type.getModifiers())
                && (outer == null || canBeNamed(outer));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
