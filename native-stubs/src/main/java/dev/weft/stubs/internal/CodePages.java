package dev.weft.stubs.internal;

import java.lang.foreign.MemorySegment;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Machine code in pages of its own, which are never writable and executable at once. Whoever runs it must keep this reachable
 * meanwhile. Pages that nobody can reach are unmapped when the next code arrives, since a cleaner would pin the class loader.
 */
final class CodePages {
    private static final ReferenceQueue<CodePages> DROPPED = new ReferenceQueue<>();
    private static final Set<Mapping> MAPPED = ConcurrentHashMap.newKeySet();

    /** False where a security policy forbids new code. */
    static final boolean ALLOWED = tryToHold(new byte[1]) != null;

    final long address;

    private static final class Mapping extends PhantomReference<CodePages> {
        final long address;
        final long length;

        Mapping(CodePages pages, long length) {
            super(pages, DROPPED);
            this.address = pages.address;
            this.length = length;
        }
    }

    private CodePages(long address) {
        this.address = address;
    }

    static CodePages holding(byte[] code) {
        CodePages pages = tryToHold(code);
        if (pages == null) {
            throw new OutOfMemoryError(
                    "the system has no pages for " + code.length + " bytes of a formula's machine code");
        }
        return pages;
    }

    private static @Nullable CodePages tryToHold(byte[] code) {
        while (DROPPED.poll() instanceof Mapping dropped) {
            MAPPED.remove(dropped);
            Libc.unmap(dropped.address, dropped.length);
        }
        long address = Libc.map(code.length);
        if (address == Libc.MAP_FAILED) {
            return null;
        }
        MemorySegment.ofAddress(address).reinterpret(code.length).copyFrom(MemorySegment.ofArray(code));
        CodePages pages = new CodePages(address);
        MAPPED.add(new Mapping(pages, code.length));
        return Libc.makeExecutable(address, code.length) ? pages : null;
    }
}
