package dev.weft.bench.workload;

import java.util.Arrays;
import java.util.Optional;

/** Puts what a workload threw into one line. */
public final class Thrown {
    private Thrown() {}

    /** The result has no cause, since JMH sends it to a JVM that could not read an exception of a user's class. */
    public static IllegalStateException by(Workload workload, Throwable thrown) {
        return new IllegalStateException(workload.id() + ": " + describe(thrown));
    }

    /** Weft's messages speak for themselves. What a user's code threw also needs its class and its place. */
    static String describe(Throwable thrown) {
        if (thrown instanceof NoClassDefFoundError && thrown.getCause() instanceof ClassNotFoundException missing) {
            return "the class " + missing.getMessage() + " is not on the class path";
        }
        Optional<StackTraceElement> place = Arrays.stream(thrown.getStackTrace())
                .filter(frame -> ClassPath.LOADER_NAME.equals(frame.getClassLoaderName()))
                .findFirst();
        if (place.isPresent()) {
            StackTraceElement frame = place.get();
            return thrown + ", in " + frame.getMethodName() + " at " + frame.getFileName() + ":"
                    + frame.getLineNumber();
        }
        return thrown.getMessage() == null || thrown instanceof LinkageError ? thrown.toString() : thrown.getMessage();
    }
}
