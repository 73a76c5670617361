package dev.weft.stubs.internal;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** Loads shared libraries, and finds out why one does not load. */
public final class Libraries {
    private Libraries() {}

    /**
     * Loads a library for the life of the JVM.
     *
     * @param library a path, or a file name for the system's loader to find
     * @throws IllegalArgumentException with the cause as its message
     */
    public static SymbolLookup open(String library) {
        try {
            return SymbolLookup.libraryLookup(library, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(cause(new File(library)), e);
        }
    }

    private static String cause(File library) {
        if (library.getParent() == null) {
            return "the system's loader finds no such library for this CPU, or lacks another that it needs";
        }
        if (!library.isFile()) {
            return "there is no such file";
        }
        try {
            // A look-up drops the loader's message. This call passes it on, and names the CPU that the file is for.
            System.load(library.getAbsolutePath());
            return "the system's loader refused it once";
        } catch (UnsatisfiedLinkError e) {
            String message = String.valueOf(e.getMessage());
            // Of a library for another CPU, glibc says only that there is no such file.
            int cpu = message.indexOf("can't load ");
            return cpu < 0
                    ? message.replace(library.getAbsolutePath() + ": ", "")
                    : "it is for another CPU (" + message.substring(cpu);
        }
    }
}
