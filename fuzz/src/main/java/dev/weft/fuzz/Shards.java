package dev.weft.fuzz;

import com.google.gson.Gson;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.memory.file.SafetensorsType;
import dev.weft.views.Shape;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Writes the shards that a manifest describes, as the files {@code 0}, {@code 1} and so on, whatever it calls them. The
 * fuzzer could never change a manifest and its shards in step.
 */
final class Shards {
    private static final int MOST_RANKS = 8;
    private static final MemorySegment DATA = MemorySegment.ofArray(Checks.noise(1 << 12));
    private static final Gson GSON = new Gson();

    private record ManifestFields(String id, Mesh mesh, Map<String, WeightFields> tensors) {}

    private record Mesh(List<String> names, List<Long> shape) {}

    private record WeightFields(String dtype, List<Long> shape, List<String> placements) {
        SafetensorsType type() {
            return SafetensorsType.valueOf(dtype);
        }

        /** A type that Weft lacks is held as its bytes. */
        Tensor whole() {
            Shape whole = shapeOf(shape);
            long byteSize = type().byteSize(whole);
            Shape held = byteSize < whole.size() ? Shape.of(byteSize) : whole;
            return Tensor.wrap(DATA, type().dtype().orElse(DType.UINT8), held).withOrder(ByteOrder.LITTLE_ENDIAN);
        }

        Sharding over(DeviceMesh mesh) {
            return Sharding.of(mesh, placements.stream().map(Placement::parse).toList());
        }
    }

    private Shards() {}

    /** Returns the whole tensors. A text that describes no small set leaves some or all of the files unwritten. */
    static Map<String, Tensor> write(String text, Path folder) throws IOException {
        Map<String, Tensor> wholes = new HashMap<>();
        try {
            ManifestFields manifest = Objects.requireNonNull(GSON.fromJson(text, ManifestFields.class));
            DeviceMesh mesh = DeviceMesh.of(shapeOf(manifest.mesh.shape), manifest.mesh.names.toArray(String[]::new));
            manifest.tensors.forEach((name, weight) -> wholes.put(name, weight.whole()));
            for (int rank = 0; rank < Math.min(mesh.size(), MOST_RANKS); rank++) {
                Files.write(folder.resolve(Integer.toString(rank)), shard(manifest, mesh, rank));
            }
        } catch (RuntimeException _) {
            // Judging the text is the reader's job.
        }
        return wholes;
    }

    private static byte[] shard(ManifestFields manifest, DeviceMesh mesh, int rank) {
        List<SafetensorsEntry> entries = manifest.tensors.entrySet().stream()
                .map(each -> {
                    WeightFields weight = each.getValue();
                    Shape shape = weight.over(mesh).shardShape(shapeOf(weight.shape), rank);
                    return new SafetensorsEntry(
                            each.getKey(), weight.dtype, shape, weight.type().byteSize(shape));
                })
                .toList();
        SafetensorsHeader header =
                SafetensorsHeader.of(entries, Map.of("weft.set", manifest.id, "weft.rank", Integer.toString(rank)));
        byte[] file = Arrays.copyOf(header.encode(), Math.toIntExact(header.fileSize()));
        manifest.tensors.forEach((name, weight) -> {
            Tensor shard = weight.over(mesh).shard(weight.whole(), rank);
            MemorySegment place = MemorySegment.ofArray(file).asSlice(header.position(name));
            shard.copyTo(Tensor.wrap(place, shard.dtype(), shard.shape()).withOrder(ByteOrder.LITTLE_ENDIAN));
        });
        return file;
    }

    private static Shape shapeOf(List<Long> extents) {
        return Shape.of(extents.stream().mapToLong(Long::longValue).toArray());
    }
}
