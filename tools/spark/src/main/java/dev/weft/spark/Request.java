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
 * A command line in a form that means the same on every machine: with absolute paths, and the text of the rules.
 *
 * @param split nothing for a merge
 */
record Request(
        String input,
        String output,
        @Nullable Split split,
        @Nullable DType dtype,
        boolean replace) implements Planner {

    record Split(String mesh, String rules) implements Serializable {}

    @Override
    public Reshard plan() throws IOException {
        Reshard job = split == null
                ? Reshard.merge(Path.of(input), Path.of(output))
                : Reshard.split(
                        Path.of(input), Path.of(output), DeviceMesh.parse(split.mesh), ShardingRules.parse(split.rules));
        Reshard cast = dtype == null ? job : job.castTo(dtype);
        return replace ? cast.replacing() : cast;
    }
}
