package dev.weft.cli;

import dev.weft.memory.checkpoint.ShardSet;
import dev.weft.views.mesh.Sharding;
import java.io.PrintWriter;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What {@code weft info} says of a set. The mesh and the placements are spelled as {@code weft reshard} takes them. */
final class SetListing {
    /** A longer text shifts its own line, and not all the others. */
    private static final int WIDEST_COLUMN = 80;

    private SetListing() {}

    static void print(ShardSet set, PrintWriter out) {
        String columns = column(set, Terminal::harmless) + column(set, set::info) + "%s";
        long bytes = 0;
        for (String name : set.names()) {
            out.println(columns.formatted(Terminal.harmless(name), set.info(name), asRule(set.sharding(name))));
            bytes += set.info(name).byteSize();
        }
        int count = set.names().size();
        out.println(count + (count == 1 ? " tensor, " : " tensors, ") + bytes + " bytes when merged");
        out.println("mesh " + set.mesh());
        set.metadata().forEach((key, value) -> out.println(Terminal.harmless("metadata " + key + ": " + value)));
    }

    private static String column(ShardSet set, Function<String, Object> cell) {
        int widest = set.names().stream()
                .mapToInt(name -> cell.apply(name).toString().length())
                .max()
                .orElse(0);
        return "%-" + Math.clamp(widest, 1, WIDEST_COLUMN) + "s  ";
    }

    private static String asRule(Sharding sharding) {
        return IntStream.range(0, sharding.placements().size())
                .mapToObj(axis -> sharding.mesh().axisNames().get(axis) + "="
                        + sharding.placements().get(axis))
                .collect(Collectors.joining(", "));
    }
}
