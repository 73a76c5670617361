package dev.weft.memory.engine;

import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the native stubs once, or the reason why there are none. */
final class StubsLoader {
    private static final StubsLoader FOUND = find();

    private final @Nullable Stubs stubs;
    private final String obstacle;

    private StubsLoader(@Nullable Stubs stubs, String obstacle) {
        this.stubs = stubs;
        this.obstacle = obstacle;
    }

    static @Nullable Stubs stubs() {
        return FOUND.stubs;
    }

    static String obstacle() {
        return FOUND.obstacle;
    }

    private static StubsLoader find() {
        if (!Switches.flag("weft.native", true)) {
            return new StubsLoader(null, "they are turned off");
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
