package dev.weft.memory.compute;

import dev.weft.memory.Traversal.Run;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;

/** Calls a user's loop from the top of a compilation, so that all the JIT's depth of inlining is left for it. */
public interface Handover {
    Handover INSTANCE = Templates.instance(MethodHandles.lookup(), Handover.class, Template.class, new Key());

    void call(Consumer<? super Run> body, Run run);

    /** There is one copy. */
    record Key() {}

    /** The template. */
    final class Template implements Handover {
        @Override
        @NotInlined
        public void call(Consumer<? super Run> body, Run run) {
            body.accept(run);
        }
    }
}
