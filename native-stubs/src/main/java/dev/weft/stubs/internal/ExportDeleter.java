package dev.weft.stubs.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The C function that ends a {@linkplain Loans loan}. No one can tell when its last call has returned, so it is never
 * freed. It and the shutdown hook therefore lead to Weft's classes only while they are connected, and otherwise let
 * the class loader unload.
 */
final class ExportDeleter {
    private static final MethodType TYPE = ManagedTensor.DELETER_SIGNATURE.toMethodType();
    private static final MethodHandle NOTHING = MethodHandles.empty(TYPE);
    private static final AtomicReference<MethodHandle> TARGET = new AtomicReference<>(NOTHING);
    private static final Thread HOOK = Foreign.thread("weft-dlpack", Loans::abandon);
    private static final MethodHandle DELETE;

    static final MemorySegment FUNCTION;

    /** A C function without effects. DLPack allows null, but not every consumer looks before it calls. */
    static final MemorySegment IDLE = Linker.nativeLinker().defaultLookup().findOrThrow("abs");

    static {
        try {
            DELETE = MethodHandles.lookup().findStatic(Loans.class, "delete", TYPE);
            MethodHandle target = MethodHandles.publicLookup()
                    .findVirtual(AtomicReference.class, "get", MethodType.methodType(Object.class))
                    .bindTo(TARGET)
                    .asType(MethodType.methodType(MethodHandle.class));
            FUNCTION = Linker.nativeLinker()
                    .upcallStub(
                            MethodHandles.foldArguments(MethodHandles.exactInvoker(TYPE), target),
                            ManagedTensor.DELETER_SIGNATURE,
                            Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no deleter", e);
        }
    }

    private ExportDeleter() {}

    /** Returns false if the JVM has begun to shut down. */
    static boolean connect() {
        TARGET.set(DELETE);
        try {
            Runtime.getRuntime().addShutdownHook(HOOK);
            return true;
        } catch (IllegalStateException _) {
            return false;
        }
    }

    static void disconnect() {
        TARGET.set(NOTHING);
        try {
            Runtime.getRuntime().removeShutdownHook(HOOK);
        } catch (IllegalStateException _) {
            // The JVM is shutting down, so nothing will unload any more.
        }
    }
}
