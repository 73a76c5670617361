package dev.weft.stubs;

import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Without the C kernels, a strict build on their platform fails. Any other says which tests did not run and why. */
public final class NeedsStubs implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        if (StubsLoader.stubs(Settings.current()) == null) {
            throw Missing.prerequisite(
                    context.getRequiredTestClass(),
                    "No native stubs: " + StubsLoader.obstacle(Settings.current()),
                    Boolean.getBoolean("weft.c.strict")
                            && OS.LINUX.isCurrentOs()
                            && System.getProperty("os.arch").equals("amd64"));
        }
    }
}
