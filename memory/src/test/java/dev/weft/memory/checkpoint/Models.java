package dev.weft.memory.checkpoint;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.views.Shape;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Small checkpoints of random bits, and checks of what jobs make of them. */
final class Models {
    static final Map<String, String> METADATA = Map.of("format", "pt", "note", "\"é\" <\n>");

    static final String RULES = """
            rows    tp=shard(0)
            columns tp=shard(1)
            qkv     tp=shard(0, ratios=4:1:1)
            few     tp=shard(0)
            empty   tp=shard(1)
            *       replicate
            """;

    private Models() {}

    static Tensor noise(long seed, DType dtype, long... extents) {
        byte[] bytes = new byte[Math.toIntExact(Shape.of(extents).size() * dtype.byteSize())];
        new SplittableRandom(seed).nextBytes(bytes);
        return Tensor.wrap(MemorySegment.ofArray(bytes), dtype, Shape.of(extents));
    }

    static Map<String, Tensor> tensors(long seed) {
        return Map.of(
                "rows", noise(seed, DType.BFLOAT16, 301, 500),
                "columns", noise(seed + 1, DType.FLOAT32, 37, 101),
                "qkv", noise(seed + 2, DType.FLOAT16, 30, 7),
                "few", noise(seed + 3, DType.INT64, 2, 3, 2),
                "empty", noise(seed + 4, DType.FLOAT32, 0, 4),
                "mask", noise(seed + 5, DType.BOOL, 9),
                "phase", noise(seed + 6, DType.COMPLEX64, 3),
                "step \"1\"\n", Tensor.wrap(new double[] {seed + 0.1}).reshape());
    }

    static Path write(Path file, long seed) throws IOException {
        Safetensors.write(file, tensors(seed), METADATA);
        return file;
    }

    static Reshard split(Path input, Path folder, String mesh) throws IOException {
        return split(input, folder, mesh, RULES);
    }

    static Reshard split(Path input, Path folder, String mesh, String rules) throws IOException {
        return Reshard.split(input, folder, DeviceMesh.parse(mesh), ShardingRules.parse(rules));
    }

    /** Compares each file with the views of the whole tensors, which no reshard plan has a part in. */
    static void assertHolds(Map<String, Tensor> tensors, Path folder) throws IOException {
        ShardSet set = ShardSet.open(folder);
        assertEquals(tensors.keySet(), set.names());
        for (int rank : set.mesh().ranks()) {
            try (Arena arena = Arena.ofConfined()) {
                Safetensors file = Safetensors.map(set.fileOf(rank), arena);
                for (String name : set.names()) {
                    Tensor expected = set.sharding(name).shard(tensors.get(name), rank);
                    assertEquals(expected.describe(), file.get(name).describe());
                    assertArrayEquals(
                            expected.copy(arena).segment().toArray(JAVA_BYTE),
                            file.get(name).segment().toArray(JAVA_BYTE),
                            name + " of rank " + rank);
                }
            }
        }
    }

    /** Every file and folder below a folder, with a hash of its bytes. */
    static Map<String, Integer> snapshot(Path folder) throws IOException {
        Map<String, Integer> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.skip(1).toList()) {
                int hash = Files.isRegularFile(file) ? Arrays.hashCode(Files.readAllBytes(file)) : 0;
                files.put(folder.relativize(file).toString(), hash);
            }
        }
        return files;
    }

    static void flipLastBit(Path file, String tensor) throws IOException {
        SafetensorsHeader header = Shard.headerOf(file);
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) (header.position(tensor) + header.entries().get(tensor).byteSize() - 1)] ^= 1;
        Files.write(file, bytes);
    }

    static String modeOf(Path file) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void assertRefused(Class<? extends Exception> type, Executable call, String... parts) {
        String message = assertThrows(type, call).getMessage();
        for (String part : parts) {
            assertTrue(message.contains(part), () -> "\"" + part + "\" is not in: " + message);
        }
    }
}
