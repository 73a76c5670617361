package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.views.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;

/** Checks that stored shards match their checksums, and that replicas match one another. */
final class ShardCheck {
    private ShardCheck() {}

    /**
     * Checks one of so many equal shares of a tensor's shards. Each task of a job takes one just before it reads the
     * tensor, so all are checked once, also replicas that no task reads, and mostly by the task that reads them next.
     */
    static void run(ShardReader reader, StoredTensor tensor, int share, int shares) throws IOException {
        long count = tensor.shardCount();
        for (int index = (int) (count * share / shares); index < count * (share + 1) / shares; index++) {
            check(reader, tensor, index);
        }
    }

    /** Whether a file of a set can be read and is sound, by its own header alone. */
    static boolean matchesItsChecksums(Path file) {
        try (ShardReader reader = new ShardReader()) {
            SafetensorsHeader header = Shard.headerOf(file);
            for (Map.Entry<String, Integer> each :
                    ShardMetadata.checksumsIn(header).entrySet()) {
                Shape bytes = Shape.of(Objects.requireNonNull(header.entries().get(each.getKey()))
                        .byteSize());
                Shard shard = new Shard(file, header.position(each.getKey()), DType.UINT8, bytes, OptionalInt.empty());
                if (reader.checksum(shard) != each.getValue()) {
                    return false;
                }
            }
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private static void check(ShardReader reader, StoredTensor tensor, int index) throws IOException {
        Shard shard = tensor.shard(index);
        List<ShardPart> first = shard.byteSize() == 0 ? List.of() : tensor.firstCopyOf(index);
        if (shard.checksum().isEmpty() && first.isEmpty()) {
            return;
        }
        String name = tensor.weight().name();
        int checksum = verifiedChecksum(reader, shard, name);
        if (first.isEmpty() || checksum == checksumOf(reader, first, shard)) {
            return;
        }
        // Where the other copy is the damaged one, it is the one to name.
        for (ShardPart part : first) {
            verifiedChecksum(reader, part.shard(), name);
        }
        Path other = first.stream()
                .map(part -> part.shard().file())
                .filter(file -> !file.equals(shard.file()))
                .findFirst()
                .orElse(shard.file());
        throw new BadTensorException(shard.file(), name, "differs from its replica in " + other.getFileName());
    }

    private static int verifiedChecksum(ShardReader reader, Shard shard, String name) throws IOException {
        int checksum = reader.checksum(shard);
        if (shard.checksum().orElse(checksum) != checksum) {
            throw new BadTensorException(shard.file(), name, "is damaged: its bytes do not match their checksum");
        }
        return checksum;
    }

    private static int checksumOf(ShardReader reader, List<ShardPart> parts, Shard like) throws IOException {
        Shard first = parts.getFirst().shard();
        return parts.equals(List.of(ShardPart.all(first))) && first.checksum().isPresent()
                ? first.checksum().getAsInt()
                : reader.checksum(parts, like.shape());
    }
}
