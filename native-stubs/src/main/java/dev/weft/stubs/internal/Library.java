package dev.weft.stubs.internal;

import dev.weft.memory.kernel.stubs.Simd;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The C library in this jar, which keeps it in a folder that is named for its system and its CPU. */
final class Library {
    /** The only platform that the kernels are written for. */
    private static final String WITH_KERNELS = "linux-x86_64";

    private final Simd widest;
    private final SymbolLookup symbols;

    /** Indexed operations ask for theirs in each call, and the system's look-up takes longer than a small job. */
    private final Map<String, Optional<MemorySegment>> found = new ConcurrentHashMap<>();

    private Library(SymbolLookup symbols, Simd widest) {
        this.symbols = symbols;
        this.widest = widest;
    }

    /** Loads it for the life of the JVM. The exception's message says why that cannot be done. */
    static Library load() throws IOException {
        String platform = Platform.name();
        try (InputStream packed = Library.class.getResourceAsStream(platform + "/libweft.so")) {
            if (packed == null) {
                throw new IOException(
                        platform.equals(WITH_KERNELS)
                                ? "their jar has no library for " + platform
                                        + "; build it on such a machine, with a C compiler"
                                : "their C kernels are for " + WITH_KERNELS + ", and this is " + platform);
            }
            SymbolLookup symbols = open(packed.readAllBytes());
            MemorySegment none = MemorySegment.NULL;
            long bits = Downcalls.call(
                    symbols.findOrThrow("weft_vector_bits"), none, 0, none, 0, none, 0, 0, 0, 0, 0, 0, 0);
            if (bits == 0) {
                throw new IOException("their C kernels need AVX2 and F16C, and this CPU does not offer both");
            }
            return new Library(symbols, bits == 512 ? Simd.AVX_512 : Simd.AVX2);
        }
    }

    Simd widest() {
        return widest;
    }

    /** The function for these instructions, or that for AVX2. A kernel whose limit is its stores has no wider form. */
    Function function(String name, Simd simd) {
        Optional<MemorySegment> wide = simd == Simd.AVX_512 ? find(name + "_512") : Optional.empty();
        return wide.isPresent()
                ? new Function(wide.get(), simd)
                : new Function(find(name).orElseThrow(), Simd.AVX2);
    }

    private Optional<MemorySegment> find(String name) {
        Optional<MemorySegment> known = found.get(name);
        if (known == null) {
            known = symbols.find(name);
            found.put(name, known);
        }
        return known;
    }

    /** The system loads only files, and keeps what it has loaded once the file is gone. */
    private static SymbolLookup open(byte[] bytes) throws IOException {
        String folder = System.getProperty("java.io.tmpdir");
        Path file;
        try {
            file = unpack(bytes, folder);
        } catch (IOException | InvalidPathException e) {
            throw new IOException("their library cannot be written to java.io.tmpdir (" + e + ")", e);
        }
        try {
            return Libraries.open(file.toString());
        } catch (IllegalArgumentException e) {
            // The file's mode lets it run, so only its mount can forbid that.
            String cause = Files.isExecutable(file)
                    ? e.getMessage()
                    : folder + " is mounted noexec; name another folder with -Djava.io.tmpdir";
            throw new IOException("their library does not load: " + cause, e);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private static Path unpack(byte[] bytes, String folder) throws IOException {
        // Not createTempFile, whose SecureRandom takes a fresh JVM longer than all the rest. A taken name is refused.
        String name = "libweft" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".so";
        Path file = Files.createFile(
                Path.of(folder, name).toAbsolutePath(),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try {
            return Files.write(file, bytes);
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }
}
