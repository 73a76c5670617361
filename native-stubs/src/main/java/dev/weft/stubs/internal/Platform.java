package dev.weft.stubs.internal;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether this module may call C at all. Asking first spares the user the JDK's warning. */
final class Platform {
    /** Where the constants of {@code mmap} are known. */
    private static final Set<String> ARCHITECTURES = Set.of("amd64", "aarch64");

    private Platform() {}

    static @Nullable String obstacle() {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        if (!system.equals("Linux") || !ARCHITECTURES.contains(architecture)) {
            return "there are none for " + system + " on " + architecture;
        }
        Module module = Platform.class.getModule();
        String name = module.isNamed() ? module.getName() : "ALL-UNNAMED";
        return module.isNativeAccessEnabled() ? null : "the JVM was started without --enable-native-access=" + name;
    }
}
