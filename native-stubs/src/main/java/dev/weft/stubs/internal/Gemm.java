package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.stubs.BlasOperand;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/** {@code cblas_sgemm} or {@code cblas_dgemm}. A call holds its arenas open, and does not hold off safepoints. */
public final class Gemm {
    private static final int ALPHA = 6;
    private static final int BETA = 11;

    /**
     * Builds with 64-bit integers may have the same symbols, and would read garbage above an int. Each of these has 8 bytes
     * to itself in a register or on the stack, so a long serves both kinds.
     */
    private static final ValueLayout SIZE = JAVA_LONG;

    /**
     * The plain name; the suffixes of OpenBLAS, and of MKL and Netlib, for 64-bit integers; and the names in the wheels
     * of SciPy and NumPy.
     */
    private static final List<String> NAMES = List.of("%s", "%s64_", "%s_64", "scipy_%s", "scipy_%s64_");

    private final MethodHandle handle;

    /** Links the routine whose elements have this layout. */
    public Gemm(SymbolLookup library, String name, ValueLayout real) {
        MemorySegment function = find(library, name);
        FunctionDescriptor signature = FunctionDescriptor.ofVoid(
                JAVA_INT, JAVA_INT, JAVA_INT, SIZE, SIZE, SIZE, real, ADDRESS, SIZE, ADDRESS, SIZE, real, ADDRESS,
                SIZE);
        MethodType withDoubles = signature
                .toMethodType()
                .changeParameterType(ALPHA, double.class)
                .changeParameterType(BETA, double.class);
        handle = MethodHandles.explicitCastArguments(
                Linker.nativeLinker().downcallHandle(function, signature), withDoubles);
    }

    private static MemorySegment find(SymbolLookup library, String routine) {
        List<String> names = NAMES.stream().map(form -> form.formatted(routine)).toList();
        return names.stream()
                .flatMap(name -> library.find(name).stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the library has none of " + String.join(", ", names)));
    }

    /** For {@code a} of m by k, {@code b} of k by n and {@code c} of m by n elements. */
    public void call(long m, long n, long k, double alpha, BlasOperand a, BlasOperand b, double beta, BlasOperand c) {
        int order = c.order();
        try {
            handle.invokeExact(
                    order,
                    a.transposeFlag(order),
                    b.transposeFlag(order),
                    m,
                    n,
                    k,
                    alpha,
                    a.pointer(),
                    (long) a.leadingDimension(),
                    b.pointer(),
                    (long) b.leadingDimension(),
                    beta,
                    c.pointer(),
                    (long) c.leadingDimension());
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }
}
