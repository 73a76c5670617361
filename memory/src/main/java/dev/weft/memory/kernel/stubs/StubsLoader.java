package dev.weft.memory.kernel.stubs;

import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.machine.Switches;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the native stubs once, or the reason why there are none. */
public final class StubsLoader {
    private static final String TURNED_OFF = "they are turned off";

    private static final class Found {
        static final StubsLoader LOADER = find();
    }

    private static volatile boolean searched;

    /** It may have huge pages and no kernels. */
    private final @Nullable Stubs provider;

    /** Why there are no kernels, or empty. */
    private final String obstacle;

    private StubsLoader(@Nullable Stubs provider, String obstacle) {
        this.provider = provider;
        this.obstacle = obstacle;
    }

    /** The stubs, or null. The first call loads them, so ask only for work that repays it. */
    public static @Nullable Stubs stubs(Settings settings) {
        Stubs stubs = settings.usesStubs() && Found.LOADER.obstacle.isEmpty() ? Found.LOADER.provider : null;
        return stubs == null || settings.get(Knob.NATIVE_BITS) >= 512 ? stubs : stubs.narrow();
    }

    /** The same for a job of so many bytes. Loading the stubs takes time, so a job below the threshold does without. */
    public static @Nullable Stubs stubs(Settings settings, Knob threshold, long byteSize) {
        return byteSize >= settings.bytes(threshold) ? stubs(settings) : null;
    }

    /** For a formula or a reduction. Once the stubs are loaded, even the smallest of those is quicker there. */
    public static @Nullable Stubs forComputing(Settings settings, long byteSize) {
        return stubs(settings, Knob.NATIVE_FORMULA_KIB, searched ? Math.max(byteSize, 1 << 10) : byteSize);
    }

    /** Zeroed memory on huge pages, or null. Those need no kernels, so they may be there when the stubs are not. */
    public static @Nullable MemorySegment hugePages(Settings settings, Arena arena, long byteSize) {
        Stubs provider = settings.usesStubs() ? Found.LOADER.provider : null;
        return provider == null ? null : provider.allocate(arena, byteSize);
    }

    /** Why there are no {@link #stubs}. */
    public static String obstacle(Settings settings) {
        return settings.usesStubs() ? Found.LOADER.obstacle : TURNED_OFF;
    }

    private static StubsLoader find() {
        searched = true;
        if (!Switches.flag("weft.native", true)) {
            return new StubsLoader(null, TURNED_OFF);
        }
        try {
            return load();
        } catch (ServiceConfigurationError e) {
            // As when a jar was repackaged with the provider's name, but without its class.
            return new StubsLoader(null, "they cannot be loaded (" + e.getMessage() + ")");
        }
    }

    private static StubsLoader load() {
        Iterator<Stubs> providers =
                ServiceLoader.load(Stubs.class, Stubs.class.getClassLoader()).iterator();
        if (!providers.hasNext()) {
            return new StubsLoader(null, "weft-native-stubs is not on the class path");
        }
        Stubs stubs = providers.next();
        return new StubsLoader(stubs, Objects.requireNonNullElse(stubs.obstacle(), ""));
    }
}
