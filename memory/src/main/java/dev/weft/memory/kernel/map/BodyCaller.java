package dev.weft.memory.kernel.map;

import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;

/** Calls a user's loop from the top of a compilation, so that all the JIT's depth of inlining is left for it. */
public interface BodyCaller {
    BodyCaller INSTANCE = Templates.instance(MethodHandles.lookup(), BodyCaller.class, Template.class, new Key());

    <R> void call(Consumer<? super R> body, R run);

    /** There is one copy. */
    record Key() {}

    /** The template. */
    final class Template implements BodyCaller {
        @Override
        @NotInlined
        public <R> void call(Consumer<? super R> body, R run) {
            body.accept(run);
        }
    }
}
