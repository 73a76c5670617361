package dev.weft.stubs;

import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Without the stubs, a strict build fails, and any other says which tests did not run and why. */
public final class NeedsStubs implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        if (StubsLoader.stubs(Settings.current()) == null) {
            throw Missing.prerequisite(
                    context.getRequiredTestClass(),
                    "No native stubs: " + StubsLoader.obstacle(Settings.current()),
                    Boolean.getBoolean("weft.c.strict"));
        }
    }
}
