package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Calls C functions of up to six integers or pointers. 64-bit systems pass them all alike, and ignore spare ones. */
record C(SymbolLookup library) {
    static final C LIBC = new C(Linker.nativeLinker().defaultLookup());

    private static final int MOST = 6;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS))
            .asSpreader(MemorySegment[].class, MOST);

    /** Builds a library from a C file among the resources, or says that these tests cannot run. */
    static Path compile(Class<?> tests, String resource, Path folder, String... flags)
            throws IOException, InterruptedException {
        Path source = folder.resolve(resource);
        Path library = folder.resolve(resource + ".so");
        try (InputStream text = C.class.getResourceAsStream(resource)) {
            Files.copy(text, source);
        }
        String compile = "${CC:-cc} -std=c11 -pthread -fPIC -shared -o \"$0\" \"$1\" " + String.join(" ", flags);
        Child compiler;
        try {
            compiler = Child.run(List.of("sh", "-c", compile, library.toString(), source.toString()));
        } catch (IOException e) {
            compiler = new Child(1, e.getMessage());
        }
        if (compiler.status() != 0) {
            throw Missing.prerequisite(
                    tests, "It needs a C compiler: " + compiler.output(), Boolean.getBoolean("weft.c.strict"));
        }
        return library;
    }

    /** Marks an ELF library as one for RISC-V. */
    static Path forAnotherCpu(Path library) throws IOException {
        byte[] bytes = Files.readAllBytes(library);
        bytes[18] = (byte) 243; // e_machine
        return Files.write(library, bytes);
    }

    static C load(Path library) {
        return new C(SymbolLookup.libraryLookup(library, Arena.global()));
    }

    /** An argument is a number, a segment, or a string that C sees only during the call. */
    long call(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment[] values = new MemorySegment[MOST];
            Arrays.fill(values, MemorySegment.NULL);
            for (int k = 0; k < arguments.length; k++) {
                values[k] = switch (arguments[k]) {
                    case Number number -> MemorySegment.ofAddress(number.longValue());
                    case String text -> arena.allocateFrom(text);
                    case Object segment -> (MemorySegment) segment;
                };
            }
            return (long) CALL.invokeExact(library.findOrThrow(function), values);
        } catch (Throwable e) {
            throw new AssertionError(function, e);
        }
    }

    String text(String function, Object... arguments) {
        return MemorySegment.ofAddress(call(function, arguments))
                .reinterpret(Integer.MAX_VALUE)
                .getString(0);
    }
}
