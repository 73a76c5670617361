package dev.weft.examples;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Reductions;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;

/** Sums the columns of fixed-shape tensors in an Arrow file, a batch at a time, where Arrow has loaded them. */
final class ArrowColumns {
    /** Takes the file. */
    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            throw new IllegalArgumentException("usage: ArrowColumns FILE.arrow");
        }
        try (BufferAllocator allocator = new RootAllocator();
                ArrowFileReader reader = new ArrowFileReader(Files.newByteChannel(Path.of(args[0])), allocator)) {
            for (int batch = 0; reader.loadNextBatch(); batch++) {
                for (FieldVector vector : reader.getVectorSchemaRoot().getFieldVectors()) {
                    if (TensorColumn.holdsTensors(vector.getField())) {
                        System.out.println("batch " + batch + ", " + summary(vector));
                    }
                }
            }
        }
    }

    private static String summary(FieldVector vector) {
        try (Arena arena = Arena.ofConfined()) {
            TensorColumn column = TensorColumn.of(vector, arena);
            Formula numbers = Formula.of(column.values()).cast(DType.FLOAT64);
            Tensor sum = Reductions.sum(Formula.where(column.valid(), numbers, 0));
            return "column " + vector.getName() + ": " + column.values().describe()
                    + (column.axisNames().isEmpty() ? "" : " with the axes " + column.axisNames())
                    + " sums to " + sum.getDouble();
        } catch (IllegalArgumentException e) {
            return String.valueOf(e.getMessage());
        }
    }
}
