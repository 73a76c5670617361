package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;
import static dev.weft.fuzz.Checks.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.checkpoint.Reshard;
import dev.weft.memory.checkpoint.ShardSet;
import dev.weft.memory.checkpoint.ShardingRules;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The manifest of a set of {@link Shards} if the input starts with a brace, and else resharding rules for a small
 * model. Either way, merging the set must give the whole tensors.
 */
final class ManifestTarget implements Target {
    private static final DeviceMesh MESH = DeviceMesh.parse("dp=1, tp=2");
    private static final Map<String, Tensor> MODEL = Map.of(
            "l.0.qkv.weight", Tensor.wrap(Checks.noise(36), 12, 3),
            "l.0.Norm", Tensor.wrap(Checks.noise(5)));

    private final Path folder;
    private final Path model;
    private final Path given;
    private final Path split;
    private final Path merged;
    /** Most texts come to the same few jobs, and running one takes far longer than planning it. */
    private final Set<String> finishedJobs = new HashSet<>();

    ManifestTarget(Path folder) throws IOException {
        this.folder = folder;
        model = folder.resolve("model.safetensors");
        given = Files.createDirectory(folder.resolve("given"));
        split = Files.createDirectory(folder.resolve("split"));
        merged = folder.resolve("merged.safetensors");
        Safetensors.write(model, MODEL);
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        return (input.length > 0 && input[0] == '{') ? acceptsManifest(input) : acceptsRules(input);
    }

    private boolean acceptsManifest(byte[] input) throws IOException {
        empty(given);
        Files.write(given.resolve("weft-shards.json"), input);
        Map<String, Tensor> wholes = Shards.write(new String(input, UTF_8), given);
        Optional<ShardSet> opened = new Refusals(input).ofFile(given, () -> ShardSet.open(given));
        if (opened.isPresent()) {
            ShardSet set = opened.get();
            require(!set.toString().isEmpty(), "a set prints");
            equal(given, set.fileOf(set.mesh().size() - 1).normalize().getParent(), "the folder of a shard");
            checkMerge(given, set, wholes);
            // The writer must be able to state whatever the reader accepts.
            empty(split);
            Reshard.split(given, split, MESH, ShardingRules.parse("* replicate"))
                    .run();
            equal(set.names(), ShardSet.open(split).names(), "the names once split again");
        }
        return opened.isPresent();
    }

    private boolean acceptsRules(byte[] input) throws IOException {
        Path file = Files.write(folder.resolve("rules"), input);
        Refusals refusals = new Refusals(input);
        Optional<Reshard> job = refusals.ofFile(folder, () -> {
            try {
                return Reshard.split(model, split, MESH, ShardingRules.read(file));
            } catch (IllegalArgumentException e) {
                equal(IllegalArgumentException.class, e.getClass(), "the class of a refusal");
                throw new IOException(e.getMessage(), e);
            }
        });
        if (job.isPresent()) {
            ShardingRules printed = ShardingRules.parse(ShardingRules.read(file).toString());
            equal(job.get().id(), Reshard.split(model, split, MESH, printed).id(), "the job of the printed rules");
            if (finishedJobs.add(job.get().id())) {
                empty(split);
                job.get().run();
                checkMerge(split, ShardSet.open(split), MODEL);
            }
        }
        return job.isPresent();
    }

    private void checkMerge(Path path, ShardSet set, Map<String, Tensor> wholes) throws IOException {
        Files.deleteIfExists(merged);
        Reshard.merge(path, merged).run();
        try (Arena arena = new CappedArena()) {
            Safetensors result = Safetensors.map(merged, arena);
            equal(wholes.keySet(), set.names(), "the names of a set");
            equal(wholes.keySet(), result.names(), "the names once merged");
            equal(set.metadata(), result.metadata(), "the metadata once merged");
            for (Map.Entry<String, Tensor> whole : wholes.entrySet()) {
                equal(set.info(whole.getKey()), result.info(whole.getKey()), "the info once merged");
                if (result.info(whole.getKey()).dtype().isPresent()) {
                    Checks.alike(whole.getValue(), result.get(whole.getKey()));
                }
            }
        }
    }

    private static void empty(Path folder) throws IOException {
        try (Stream<Path> listing = Files.list(folder)) {
            for (Path file : listing.toList()) {
                Files.delete(file);
            }
        }
    }
}
