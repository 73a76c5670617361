package dev.weft.memory.kernel.stubs;

import dev.weft.memory.machine.Settings;
import dev.weft.memory.machine.Switches;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the native stubs once, or the reason why there are none. */
public final class StubsLoader {
    private static final String TURNED_OFF = "they are turned off";

    private static final class Found {
        static final StubsLoader LOADER = find();
    }

    private final @Nullable Stubs stubs;
    private final String obstacle;

    private StubsLoader(@Nullable Stubs stubs, String obstacle) {
        this.stubs = stubs;
        this.obstacle = obstacle;
    }

    /** The stubs, or null. The first call loads them, so ask only for work that repays it. */
    public static @Nullable Stubs stubs(Settings settings) {
        return settings.usesStubs() ? Found.LOADER.stubs : null;
    }

    /** Why there are no {@link #stubs}. */
    public static String obstacle(Settings settings) {
        return settings.usesStubs() ? Found.LOADER.obstacle : TURNED_OFF;
    }

    private static StubsLoader find() {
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
        String obstacle = stubs.obstacle();
        return obstacle == null ? new StubsLoader(stubs, "") : new StubsLoader(null, obstacle);
    }
}
