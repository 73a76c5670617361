package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.weft.views.Shape;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.MeshLayout;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** PyTorch's answers for the rank groups of mesh layouts, and for the shards of tensors. */
class MeshConformanceTest {
    private static final Gson GSON = new Gson();

    private record Shard(List<Long> shape, Long first) {}

    @TestFactory
    Stream<DynamicTest> everyCaseHolds() throws IOException {
        List<JsonObject> cases = Cases.lines(Cases.path("mesh.jsonl"));
        assertFalse(cases.isEmpty());
        return cases.stream()
                .map(json -> DynamicTest.dynamicTest(json.toString(), () -> {
                    switch (json.get("op").getAsString()) {
                        case "groups" -> checkGroups(json);
                        case "shard" -> checkShards(json);
                        default -> throw new AssertionError("unknown operation in " + json);
                    }
                }));
    }

    private static void checkGroups(JsonObject json) {
        MeshLayout layout = MeshLayout.parse(json.get("layout").getAsString());
        assertArrayEquals(
                GSON.fromJson(json.get("groups"), int[][].class),
                layout.groups(GSON.fromJson(json.get("ranks"), int[].class)));
    }

    private static void checkShards(JsonObject json) {
        Shape shape = Shape.of(GSON.fromJson(json.get("shape"), long[].class));
        Shape grid = Shape.of(GSON.fromJson(json.get("mesh"), long[].class));
        String[] names =
                IntStream.range(0, grid.rank()).mapToObj(k -> "axis" + k).toArray(String[]::new);
        Sharding sharding = Sharding.of(
                DeviceMesh.of(grid, names),
                json.getAsJsonArray("placements").asList().stream()
                        .map(axis -> axis.isJsonNull() ? Placement.replicate() : Placement.shard(axis.getAsInt()))
                        .toList());
        Tensor tensor = Tensor.wrap(
                MemorySegment.ofArray(LongStream.range(0, shape.size()).toArray()), DType.INT64, shape);
        assertEquals(
                List.of(GSON.fromJson(json.get("shards"), Shard[].class)),
                IntStream.of(sharding.mesh().ranks())
                        .mapToObj(rank -> describe(sharding.shard(tensor, rank)))
                        .toList());
    }

    private static Shard describe(Tensor shard) {
        Shape shape = shard.shape();
        return new Shard(
                LongStream.of(shape.toArray()).boxed().toList(),
                shape.size() == 0 ? null : shard.getLong(new long[shape.rank()]));
    }
}
