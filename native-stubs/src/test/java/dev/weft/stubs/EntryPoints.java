package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
        Object stubs = StubsLoader.stubs(Settings.current());
        Field field = NativeStubs.class.getDeclaredField("library");
        field.setAccessible(true);
        SymbolLookup library = (SymbolLookup) field.get(stubs);
        Field found = NativeStubs.class.getDeclaredField("functions");
        found.setAccessible(true);
        Map<?, ?> functions = (Map<?, ?>) found.get(stubs);
        Set<String> missed = kernelsOf(library);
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
            field.set(stubs, (SymbolLookup) name -> Optional.ofNullable(spies.get(name)));
            functions.clear();
            work.run();
        } finally {
            field.set(stubs, library);
            functions.clear();
        }
        return missed;
    }

    /** Every word of the file that is a symbol of Weft's, but for the check of the CPU, which touches no memory. */
    private static Set<String> kernelsOf(SymbolLookup library) throws IOException {
        Set<String> names = new TreeSet<>();
        try (InputStream file = NativeStubs.class.getResourceAsStream("libweft.so")) {
            Pattern.compile("weft_\\w+")
                    .matcher(new String(file.readAllBytes(), ISO_8859_1))
                    .results()
                    .map(MatchResult::group)
                    .filter(name -> library.find(name).isPresent())
                    .forEach(names::add);
        }
        assertTrue(names.remove("weft_supported") && !names.isEmpty(), names::toString);
        return names;
    }
}
