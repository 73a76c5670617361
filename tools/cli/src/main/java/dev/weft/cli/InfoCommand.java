package dev.weft.cli;

import dev.weft.images.Images;
import dev.weft.memory.Gguf;
import dev.weft.memory.GgufValue;
import dev.weft.memory.NamedTensors;
import dev.weft.memory.Npy;
import dev.weft.memory.NpyRecords;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.TensorInfo;
import dev.weft.memory.checkpoint.DistributedCheckpoint;
import dev.weft.memory.checkpoint.ShardSet;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "info", description = "Describe the tensors in a file.", mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InfoCommand implements Callable<Integer> {
    /** A longer name shifts its own line, and not all the others. */
    private static final int WIDEST_COLUMN = 80;

    private static final int LONGEST_TEXT = 200;

    private record TensorLine(String name, String tensor, String note) {}

    @FunctionalInterface
    private interface InfoLookup {
        TensorInfo info(String name) throws IOException;
    }

    @Spec
    CommandSpec spec;

    @Parameters(
            paramLabel = "FILE",
            description =
                    "An npy, npz, safetensors or GGUF file, a picture, the index or folder of a checkpoint, or a set.")
    Path file;

    @Option(names = "--no-verify", description = "Read only the headers of a set, and not all of its tensors.")
    boolean noVerify;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        if (ShardSet.isAt(file)) {
            ShardSet set = ShardSet.open(file);
            SetListing.print(set, out);
            if (!noVerify) {
                set.verify();
                out.println(
                        set.hasChecksums()
                                ? "checksums and replicas match"
                                : "replicas match; the set has no checksums");
            }
            return ExitCode.OK;
        }
        if (DistributedCheckpoint.isAt(file)) {
            DistributedCheckpoint ranks = DistributedCheckpoint.open(file);
            list(ranks.names(), ranks::info, ranks.metadata(), out);
            return ExitCode.OK;
        }
        try (Arena arena = Arena.ofConfined()) {
            switch (FileFormat.ofInput(file)) {
                case NPY -> {
                    if (NpyRecords.isAt(file)) {
                        listFields(NpyRecords.map(file, arena), out);
                    } else {
                        describe(Npy.map(file, arena), out);
                    }
                }
                case NPZ -> {
                    try (Npz archive = Npz.open(file, arena)) {
                        list(archive, out);
                    }
                }
                case SAFETENSORS, CHECKPOINT -> list(Safetensors.map(file, arena), out);
                case GGUF -> listModel(Gguf.map(file, arena), out);
                case PICTURE -> describePicture(Images.read(file), out);
            }
        }
        return ExitCode.OK;
    }

    private static void describe(Tensor tensor, PrintWriter out) {
        Tensor rowMajor = Tensor.wrap(tensor.segment(), tensor.dtype(), tensor.shape());
        out.println("tensor      " + tensor.describe());
        out.println("axis order  " + (tensor.layout().equals(rowMajor.layout()) ? "row-major" : "column-major"));
        if (tensor.dtype().byteSize() > 1) {
            out.println("byte order  " + nameOf(tensor.order()));
        }
        out.println("data        " + tensor.segment().byteSize() + " bytes");
    }

    private static void describePicture(Tensor pixels, PrintWriter out) {
        long channels = pixels.extent(2);
        out.println("tensor      " + pixels.describe());
        out.println("axes        height, width, " + (channels == 1 ? "grey" : channels == 3 ? "RGB" : "RGBA"));
        out.println("data        " + pixels.size() * pixels.dtype().byteSize() + " bytes");
    }

    private static void listFields(NpyRecords records, PrintWriter out) throws IOException {
        list(records, out);
        for (String name : records.otherNames()) {
            out.println(Terminal.harmless("field " + name + ": " + records.info(name) + ", of a type that Weft lacks"));
        }
    }

    private static void listModel(Gguf model, PrintWriter out) throws IOException {
        out.println("GGUF version " + model.version() + ", " + nameOf(model.order()));
        Map<String, String> metadata = new LinkedHashMap<>();
        model.keys().forEach(key -> metadata.put(key, excerpt(model.value(key))));
        list(model.names(), model::info, metadata, out);
    }

    /** A chat template has thousands of characters, and a whole tokenizer millions. */
    private static String excerpt(GgufValue value) {
        if (!value.isString() || value.asTensor().size() <= LONGEST_TEXT) {
            return value.toString();
        }
        Tensor bytes = value.asTensor();
        int end = LONGEST_TEXT;
        // UTF-8 marks the bytes that continue a character with 10.
        while (end > 0 && bytes.getInt(end) >> 6 == 0b10) {
            end--;
        }
        return new String(bytes.narrow(0, 0, end).toByteArray(), StandardCharsets.UTF_8) + "... (" + bytes.size()
                + " bytes)";
    }

    private static String nameOf(ByteOrder order) {
        return order == ByteOrder.BIG_ENDIAN ? "big-endian" : "little-endian";
    }

    private static void list(NamedTensors tensors, PrintWriter out) throws IOException {
        list(tensors.names(), tensors::info, tensors.metadata(), out);
    }

    private static void list(Set<String> names, InfoLookup lookup, Map<String, String> metadata, PrintWriter out)
            throws IOException {
        List<TensorLine> rows = new ArrayList<>();
        long bytes = 0;
        for (String name : names) {
            try {
                TensorInfo info = lookup.info(name);
                boolean readable =
                        info.dtype().isPresent() || info.blockFormat().isPresent();
                String note = info.byteSize() + " bytes" + (readable ? "" : ", of a type that Weft lacks");
                rows.add(new TensorLine(Terminal.harmless(name), Terminal.harmless(info.toString()), note));
                bytes += info.byteSize();
            } catch (FileSystemException e) {
                rows.add(
                        new TensorLine(Terminal.harmless(name), "?", Terminal.harmless(String.valueOf(e.getReason()))));
            }
        }
        String columns = "%-" + width(rows, TensorLine::name) + "s  %-" + width(rows, TensorLine::tensor) + "s  %s%n";
        // println would flush each row.
        rows.forEach(row -> out.print(columns.formatted(row.name(), row.tensor(), row.note())));
        out.println(rows.size() + (rows.size() == 1 ? " tensor, " : " tensors, ") + bytes + " bytes");
        metadata.forEach((key, value) -> out.println(Terminal.harmless("metadata " + key + ": " + value)));
    }

    private static int width(List<TensorLine> rows, Function<TensorLine, String> column) {
        int widest = rows.stream().map(column).mapToInt(String::length).max().orElse(0);
        return Math.clamp(widest, 1, WIDEST_COLUMN);
    }
}
