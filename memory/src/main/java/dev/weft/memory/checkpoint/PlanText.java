package dev.weft.memory.checkpoint;

import dev.weft.memory.machine.Quotes;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A job's plan as two tables: what happens to each tensor, and how large each file gets. */
final class PlanText {
    private PlanText() {}

    static String of(Input input, Manifest result, OutputFiles output) {
        List<List<String>> tensors = new ArrayList<>(List.of(List.of("tensor", "whole", "from", "to", "rank 0")));
        for (Weight target : result.weights()) {
            StoredTensor stored = input.tensor(target.name());
            Weight source = stored.weight();
            String quoted = Quotes.quote(target.name());
            tensors.add(List.of(
                    quoted.substring(1, quoted.length() - 1),
                    source.whole().info().toString(),
                    stored instanceof ChunkedTensor && stored.shardCount() > 1 ? "chunks" : placements(source),
                    placements(target),
                    target.entryAt(0).info().toString()));
        }
        List<List<String>> files = new ArrayList<>(List.of(List.of("file", "bytes of tensors")));
        output.ranks()
                .forEach(rank -> files.add(List.of(
                        output.file(rank).toString(), String.format(Locale.ROOT, "%,d", result.byteSizeAt(rank)))));
        return table(tensors) + "\n\n" + table(files);
    }

    /** As a rule would say it. */
    private static String placements(Weight weight) {
        DeviceMesh mesh = weight.sharding().mesh();
        List<Placement> placements = weight.sharding().placements();
        String shards = IntStream.range(0, placements.size())
                .filter(axis -> placements.get(axis).axis().isPresent())
                .mapToObj(axis -> mesh.axisNames().get(axis) + "=" + placements.get(axis))
                .collect(Collectors.joining(", "));
        return mesh.equals(Weight.ONE_RANK) ? "whole" : shards.isEmpty() ? "replicate" : shards;
    }

    private static String table(List<List<String>> rows) {
        String format = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        return rows.stream()
                .map(row -> format.formatted(row.toArray()).stripTrailing())
                .collect(Collectors.joining("\n"));
    }
}
