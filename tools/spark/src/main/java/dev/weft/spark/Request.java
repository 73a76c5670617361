package dev.weft.spark;

import dev.weft.memory.DType;
import dev.weft.memory.checkpoint.Reshard;
import dev.weft.memory.checkpoint.ShardingRules;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A command line in a form that can be sent to executors. It holds the text of the rules, and not their path.
 *
 * @param split nothing for a merge
 */
record Request(
        String input,
        String output,
        @Nullable Split split,
        @Nullable DType dtype,
        boolean replace) implements JobPlanner {

    record Split(String mesh, String rules) implements Serializable {}

    /** The same job for a machine with another working folder. */
    Request absolute() {
        return new Request(absolute(input), absolute(output), split, dtype, replace);
    }

    private static String absolute(String path) {
        return Path.of(path).toAbsolutePath().toString();
    }

    @Override
    public Reshard plan() throws IOException {
        Reshard job = split == null
                ? Reshard.merge(Path.of(input), Path.of(output))
                : Reshard.split(
                        Path.of(input),
                        Path.of(output),
                        DeviceMesh.parse(split.mesh),
                        ShardingRules.parse(split.rules));
        Reshard cast = dtype == null ? job : job.castTo(dtype);
        return replace ? cast.replacing() : cast;
    }
}
