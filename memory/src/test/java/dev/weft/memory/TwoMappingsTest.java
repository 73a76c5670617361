package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two mappings of one file overlap as two views of one segment do. */
class TwoMappingsTest {
    private static final int SIDE = 300;

    @TempDir
    Path folder;

    static Stream<BiConsumer<Tensor, Tensor>> operations() {
        Tensor backward = Tensor.wrap(IntStream.range(0, SIDE).map(k -> -1 - k).toArray());
        return Stream.of(
                (source, target) -> source.transpose().copyTo(target),
                (source, target) -> source.slice(":-1").copyTo(target.slice("1:")),
                (source, target) -> source.flip().castTo(target.reinterpret(DType.FLOAT32)),
                (source, target) -> Elementwise.mapInt(source.flip(), target, x -> x + 1),
                (source, target) -> Reductions.sum(source, new int[] {1}, target.slice("-1")),
                (source, target) -> Joining.concatenate(List.of(source.slice("9:"), source.slice(":9")), 0, target),
                (source, target) -> Indexing.take(source, 0, backward, target),
                (source, target) -> Indexing.add(target, 0, backward, source));
    }

    @ParameterizedTest
    @MethodSource("operations")
    void theSourceIsReadFirst(BiConsumer<Tensor, Tensor> operation) throws IOException {
        Tensor start = Tensor.wrap(IntStream.range(0, SIDE * SIDE).toArray(), SIDE, SIDE);
        Path file = folder.resolve("a.npy");
        Npy.write(file, start);
        Path link = Files.createLink(folder.resolve("hard link.npy"), file);
        try (Arena one = Arena.ofConfined();
                Arena other = Arena.ofConfined()) {
            Tensor expected = start.copy(one);
            operation.accept(start, expected);
            operation.accept(Npy.map(file, one), Npy.map(link, FileChannel.MapMode.READ_WRITE, other));
            assertTrue(expected.contentEquals(Npy.read(file, one)));
        }
    }
}
