package dev.weft.bench.suite;

import dev.weft.bench.workload.Dequantizing;
import dev.weft.bench.workload.Operands;
import dev.weft.bench.workload.PlainFormat;
import dev.weft.memory.DType;
import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Rows of a quantised table against their share of the whole, and whole tensors against loops written by hand. */
final class Quantised {
    /** More rows than Weft remembers views or plans for. */
    private static final int ROWS = 4096;

    private static final int WIDTH = 4096;

    private Quantised() {}

    static void run(Session session) throws IOException {
        Path folder = Files.createTempDirectory("weft-quantised");
        Path file = folder.resolve("table.npy");
        folder.toFile().deleteOnExit();
        file.toFile().deleteOnExit();
        try (Arena arena = Arena.ofShared()) {
            Operands operands = new Operands(arena, session.conditions().heap());
            List<String> heads = List.of("a row of Q4_K", "Weft", "its share", "time taken");
            Bout.runAll(session, heads, "", "share_seconds", lookups(operands, ROWS, file));
            Computing.race(session, "decoding", "", BlockDuels.all(operands));
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }

    /** Writes the table to the file, which stays mapped as long as the operands' arena lives. */
    static List<Bout> lookups(Operands operands, int rows, Path file) throws IOException {
        Dequantizing work = new Dequantizing(PlainFormat.Q4_K, Shape.of(rows, WIDTH));
        Tensor blocks = work.blocks(operands);
        Tensor whole = operands.zeros(DType.FLOAT32, work.shape());
        Npy.write(file, blocks);
        List<Bout> bouts = new ArrayList<>();
        bouts.addAll(new RowLookups(work, blocks, whole, operands).bouts(operands.heap() ? "array" : "native"));
        bouts.addAll(new RowLookups(work, Npy.map(file, operands.arena()), whole, operands).bouts("mapped"));
        return bouts;
    }
}
