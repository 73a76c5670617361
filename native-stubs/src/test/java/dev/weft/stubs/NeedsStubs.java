package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.weft.memory.engine.Engine;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Without the stubs, a strict build fails, and any other says which tests did not run and why. */
public final class NeedsStubs implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        if (Engine.current().stubs() == null) {
            String message = context.getDisplayName() + " did not run. No native stubs: "
                    + Engine.current().stubsObstacle();
            assertFalse(Boolean.getBoolean("weft.c.strict"), message);
            System.err.println(message);
            abort(message);
        }
    }
}
