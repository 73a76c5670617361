package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A consumer that calls the deleter while the process exits, when no Java can run any more. */
@Timeout(120)
class DLPackExitTest {
    private static Path peer;

    enum Ending {
        MAIN_RETURNS,
        SYSTEM_EXIT,
        MAIN_RETURNS_AFTER_AN_EXPORT_WITHOUT_A_VERSION,
        FIRST_EXPORT_IN_A_SHUTDOWN_HOOK
    }

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        peer = C.compile(DLPackExitTest.class, "dlpack_peer.c", folder);
    }

    @ParameterizedTest
    @EnumSource
    void theProcessEndsCleanly(Ending ending) throws Exception {
        Child child = Child.run(
                Child.java("--enable-native-access=ALL-UNNAMED", Exits.class, peer.toString(), ending.name()));
        assertEquals(
                "released at exit", child.outputOfSuccess().lines().toList().getLast());
    }

    static final class Exits {
        private Exits() {}

        public static void main(String[] args) {
            Runnable export = () -> {
                Arena arena = Arena.ofShared();
                C.load(Path.of(args[0]))
                        .call("release_at_exit", DLPack.exportTensor(Tensor.allocate(arena, DType.INT8, 3), arena));
            };
            switch (Ending.valueOf(args[1])) {
                case MAIN_RETURNS -> export.run();
                case MAIN_RETURNS_AFTER_AN_EXPORT_WITHOUT_A_VERSION -> {
                    C c = C.load(Path.of(args[0]));
                    Tensor tensor = Tensor.allocate(Arena.ofAuto(), DType.INT8, 3);
                    c.call("release_at_exit", c.call("from_legacy", DLPack.exportUnversioned(tensor)));
                }
                case SYSTEM_EXIT -> {
                    export.run();
                    System.exit(0);
                }
                case FIRST_EXPORT_IN_A_SHUTDOWN_HOOK -> Runtime.getRuntime().addShutdownHook(new Thread(export));
            }
        }
    }
}
