package dev.weft.memory.machine;

import java.lang.System.Logger.Level;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReference;
import jdk.incubator.vector.VectorShape;
import org.jspecify.annotations.Nullable;

/** Whether this JVM has a usable Vector API, and the one warning if it has not. */
public final class Vectors {
    /** The bits of the narrowest vector that beats scalar code on any work. */
    public static final int NARROWEST = 128;

    /** NEON permutes bytes with one instruction, and C2 spends five on a permute of wider lanes. */
    public static final boolean PERMUTES_BYTES_ALONE = "aarch64".equals(System.getProperty("os.arch"));

    private static final AtomicReference<@Nullable String> OBSTACLE = new AtomicReference<>();

    private Vectors() {}

    /** The widest vector in bits, or 0. The property {@code weft.vectorBits} lowers it. */
    static int probe() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return giveUp("the Vector API is absent; start the JVM with --add-modules jdk.incubator.vector");
        }
        try {
            int machine = Math.min(Preferred.bits(), 512);
            String obstacle = obstacleOn(System.getProperty("java.vm.info", ""), ByteOrder.nativeOrder(), machine);
            if (obstacle != null) {
                return giveUp(obstacle);
            }
            int bits = Integer.highestOneBit(Math.min(Switches.number("weft.vectorBits", machine), machine));
            return bits < NARROWEST ? 0 : bits;
        } catch (LinkageError e) {
            reportBroken(e);
            return 0;
        }
    }

    /** Why the kernels cannot use the API in a JVM of this mode, byte order and vector width, or null if they can. */
    static @Nullable String obstacleOn(String mode, ByteOrder order, int bits) {
        // Without the optimising compiler every vector is an object, and far slower than scalar code.
        if (mode.contains("emulated-client") || mode.contains("interpreted mode")) {
            return "the optimising compiler is off; start the JVM without -XX:TieredStopAtLevel and -Xint";
        }
        // Kernels load lanes of one width and reinterpret them as another, which the API defines as little-endian.
        if (order == ByteOrder.BIG_ENDIAN) {
            return "this machine is big-endian";
        }
        return bits < NARROWEST ? "this JVM has no vectors of " + NARROWEST + " bits for this processor" : null;
    }

    /** Turns vector kernels off, since the API is not the one that they were written for. */
    public static void reportBroken(LinkageError cause) {
        giveUp("this JDK has changed the Vector API (" + cause + ")");
    }

    public static boolean isBroken() {
        return OBSTACLE.get() != null;
    }

    /** Why there are no vectors. */
    public static String obstacle() {
        String obstacle = OBSTACLE.get();
        return obstacle == null ? "vectors are turned off" : obstacle;
    }

    private static int giveUp(String obstacle) {
        if (OBSTACLE.compareAndSet(null, obstacle)) {
            System.getLogger("dev.weft").log(Level.WARNING, "Weft runs its slower scalar kernels: " + obstacle);
        }
        return 0;
    }

    /** A class of its own, which is not loaded unless the module is there. */
    private static final class Preferred {
        static int bits() {
            return VectorShape.preferredShape().vectorBitSize();
        }
    }
}
