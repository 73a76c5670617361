package dev.weft.stubs.internal;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;

/** The C library in this jar. */
final class Library {
    private Library() {}

    /** Loads it for the life of the JVM. The exception's message says why that cannot be done. */
    static SymbolLookup load() throws IOException {
        try (InputStream packed = Library.class.getResourceAsStream("libweft.so")) {
            if (packed == null) {
                throw new IOException("they were built without a C compiler");
            }
            SymbolLookup library = open(packed.readAllBytes());
            MemorySegment none = MemorySegment.NULL;
            if (Downcalls.call(library.findOrThrow("weft_supported"), none, 0, none, 0, none, 0, 0, 0, 0, 0, 0, 0)
                    == 0) {
                throw new IOException("this CPU lacks AVX2");
            }
            return library;
        }
    }

    /** The system loads only files, and keeps what it has loaded once the file is gone. */
    private static SymbolLookup open(byte[] bytes) throws IOException {
        try {
            // Not createTempFile, whose SecureRandom takes a fresh JVM longer than all the rest. A taken name is
            // refused.
            String name =
                    "libweft" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".so";
            Path file = Files.createFile(
                    Path.of(System.getProperty("java.io.tmpdir"), name),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            try {
                return SymbolLookup.libraryLookup(Files.write(file, bytes), Arena.global());
            } finally {
                Files.delete(file);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException("their library does not load from java.io.tmpdir (" + e + ")", e);
        }
    }
}
