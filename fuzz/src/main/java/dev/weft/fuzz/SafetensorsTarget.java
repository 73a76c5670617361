package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;
import static dev.weft.fuzz.Checks.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An index if the input holds {@code weight_map}, a header if it starts with a brace, and else a whole file. An index
 * has the parts {@code 1} (with {@code a} and {@code b}) and {@code sub/2} (with {@code c}), and {@code ../3} is bait.
 */
final class SafetensorsTarget implements Target {
    private static final Pattern END_OFFSET = Pattern.compile("offsets\" ?: ?\\[\\d++, ?(\\d{1,3})]");
    private static final Tensor GRID = Tensor.wrap(new float[] {1, 2, 3, 4, 5, 6}, 2, 3);

    private final Path folder;
    private final Path copy;

    SafetensorsTarget(Path parent) throws IOException {
        folder = parent.resolve("model");
        copy = parent.resolve("copy");
        Files.createDirectories(folder.resolve("sub"));
        Safetensors.write(folder.resolve("1"), Map.of("a", GRID, "b", GRID.slice("0")), Map.of("format", "pt"));
        Safetensors.write(folder.resolve("sub/2"), Map.of("c", GRID));
        Safetensors.write(parent.resolve("3"), Map.of("c", GRID));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        String text = new String(input, ISO_8859_1);
        Path file = text.contains("weight_map")
                ? Files.write(folder.resolve("index.json"), input)
                : Files.write(folder.resolve("model.safetensors"), text.startsWith("{") ? around(text) : input);
        Refusals refusals = new Refusals(input);
        try (Arena arena = new CappedArena()) {
            Optional<Safetensors> mapped = refusals.ofFile(folder, () -> Safetensors.map(file, arena));
            if (mapped.isPresent()) {
                use(mapped.get(), refusals, arena);
            }
            return mapped.isPresent();
        }
    }

    private void use(Safetensors checkpoint, Refusals refusals, Arena arena) throws IOException {
        Map<String, Tensor> tensors = new HashMap<>();
        for (String name : checkpoint.names()) {
            require(checkpoint.fileOf(name).toRealPath().startsWith(folder.toRealPath()), "a part is in the folder");
            Optional<Tensor> readable = refusals.ofFile(folder, () -> checkpoint.get(name));
            equal(checkpoint.info(name).dtype(), readable.map(Tensor::dtype), "the type of a tensor");
            readable.ifPresent(tensor -> {
                equal(checkpoint.info(name).shape(), tensor.shape(), "the shape of a tensor");
                Checks.usable(tensor);
                tensors.put(name, tensor);
            });
        }
        Safetensors.write(copy, tensors, checkpoint.metadata());
        Safetensors again = Safetensors.map(copy, arena);
        equal(tensors.keySet(), again.names(), "the names once written");
        equal(checkpoint.metadata(), again.metadata(), "the metadata once written");
        for (Map.Entry<String, Tensor> each : tensors.entrySet()) {
            Checks.alike(each.getValue(), again.get(each.getKey()));
        }
    }

    /** The file of a header, with as much data as it seems to ask for. */
    private static byte[] around(String header) {
        int dataSize = END_OFFSET
                .matcher(header)
                .results()
                .mapToInt(end -> Integer.parseInt(end.group(1)))
                .max()
                .orElse(0);
        return ByteBuffer.allocate(Long.BYTES + header.length() + dataSize)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(header.length())
                .put(header.getBytes(ISO_8859_1))
                .put(Checks.noise(dataSize))
                .array();
    }

    @Override
    public List<byte[]> writtenSeeds() throws IOException {
        return List.of(Files.readAllBytes(folder.resolve("1")), Files.readAllBytes(folder.resolve("sub/2")));
    }
}
