package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.kernel.stubs.Simd;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import dev.weft.stubs.internal.NativeStubs;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The functions that the C library exports, read from the library itself, so that no list can fall behind. */
final class EntryPoints {
    private static final FunctionDescriptor SIGNATURE =
            FunctionDescriptor.of(JAVA_LONG, Collections.nCopies(12, JAVA_LONG).toArray(new MemoryLayout[0]));

    private EntryPoints() {}

    /**
     * Runs the work with an upcall in front of each kernel, and returns those that it never called. The work must use
     * one thread, settings of its own, and no array: a call on an array may not come back into Java.
     */
    static Set<String> missedBy(Runnable work) throws IOException, ReflectiveOperationException {
        Stubs stubs = StubsLoader.stubs(Settings.current());
        Object loaded = field(stubs, "library").get(stubs);
        Field field = field(loaded, "symbols");
        SymbolLookup library = (SymbolLookup) field.get(loaded);
        Map<?, ?> functions = (Map<?, ?>) field(loaded, "found").get(loaded);
        Set<String> missed = kernelsOf(library);
        if (stubs.simd() != Simd.AVX_512) {
            System.err.println("This CPU lacks AVX-512, so the C kernels for it are not tested.");
            missed.removeIf(name -> name.endsWith("_512"));
        }
        MethodHandle strike = MethodHandles.publicLookup()
                .findVirtual(Set.class, "remove", MethodType.methodType(boolean.class, Object.class));
        try (Arena arena = Arena.ofConfined()) {
            Map<String, MemorySegment> spies = new HashMap<>();
            for (String name : missed) {
                MethodHandle spy = MethodHandles.foldArguments(
                        Linker.nativeLinker().downcallHandle(library.findOrThrow(name), SIGNATURE),
                        MethodHandles.dropReturn(MethodHandles.insertArguments(strike, 0, missed, name)));
                spies.put(name, Linker.nativeLinker().upcallStub(spy, SIGNATURE, arena));
            }
            field.set(loaded, (SymbolLookup) name -> Optional.ofNullable(spies.get(name)));
            functions.clear();
            work.run();
        } finally {
            field.set(loaded, library);
            functions.clear();
        }
        return missed;
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Every word of the file that is a symbol of Weft's, but for the check of the CPU, which touches no memory. */
    private static Set<String> kernelsOf(SymbolLookup library) throws IOException {
        Set<String> names = new TreeSet<>();
        try (InputStream file = NativeStubs.class.getResourceAsStream("linux-x86_64/libweft.so")) {
            Pattern.compile("weft_\\w+")
                    .matcher(new String(file.readAllBytes(), ISO_8859_1))
                    .results()
                    .map(MatchResult::group)
                    .filter(name -> library.find(name).isPresent())
                    .forEach(names::add);
        }
        assertTrue(names.remove("weft_vector_bits") && !names.isEmpty(), names::toString);
        return names;
    }
}
