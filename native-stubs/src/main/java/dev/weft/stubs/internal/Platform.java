package dev.weft.stubs.internal;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether huge pages and the C library may be tried. Asking first spares the user the JDK's warning. */
final class Platform {
    /** Where the constants of {@code mmap} are known. */
    private static final Set<String> KNOWN = Set.of("linux-x86_64", "linux-aarch64");

    private Platform() {}

    /** The system and the CPU, as {@code build.sh} names the folder of a library. */
    static String name() {
        String cpu = System.getProperty("os.arch");
        return System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + (cpu.equals("amd64") ? "x86_64" : cpu);
    }

    static @Nullable String obstacle() {
        if (!KNOWN.contains(name())) {
            return "there are none for " + System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        }
        Module module = Platform.class.getModule();
        String name = module.isNamed() ? module.getName() : "ALL-UNNAMED";
        return module.isNativeAccessEnabled() ? null : "the JVM was started without --enable-native-access=" + name;
    }
}
