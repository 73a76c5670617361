package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;
import static dev.weft.fuzz.Checks.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.memory.Formula;
import dev.weft.memory.Gguf;
import dev.weft.memory.GgufValue;
import dev.weft.memory.Tensor;
import dev.weft.memory.TensorInfo;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A whole file, in which three dots at the end stand for 1 KiB of data. It is named as the first of two parts, and the
 * second, which has no tensor, lies beside it.
 */
final class GgufTarget implements Target {
    private static final String MORE = "...";
    private static final String DATA = new String(Checks.noise(1024), ISO_8859_1);

    private final Path folder;

    GgufTarget(Path folder) throws IOException {
        this.folder = folder;
        ByteBuffer part = ByteBuffer.allocate(128).order(ByteOrder.LITTLE_ENDIAN);
        part.put("GGUF".getBytes(ISO_8859_1)).putInt(3).putLong(0).putLong(2);
        putUint16(part, "split.no", 1);
        putUint16(part, "split.count", 2);
        Files.write(folder.resolve("model-00002-of-00002.gguf"), part.array());
    }

    private static void putUint16(ByteBuffer header, String key, int value) {
        header.putLong(key.length()).put(key.getBytes(ISO_8859_1)).putInt(2).putShort((short) value);
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        String text = new String(input, ISO_8859_1);
        String whole = text.endsWith(MORE) ? text.substring(0, text.length() - MORE.length()) + DATA : text;
        Path file = Files.writeString(folder.resolve("model-00001-of-00002.gguf"), whole, ISO_8859_1);
        Refusals refusals = new Refusals(input);
        try (Arena arena = new CappedArena()) {
            Optional<Gguf> mapped = refusals.ofFile(folder, () -> Gguf.map(file, arena));
            if (mapped.isPresent()) {
                useTensors(mapped.get(), refusals, whole.length());
                useMetadata(mapped.get());
            }
            return mapped.isPresent();
        }
    }

    private void useTensors(Gguf model, Refusals refusals, long fileSize) {
        long bytes = 0;
        for (String name : model.names()) {
            TensorInfo info = model.info(name);
            equal(info.byteSize(), model.bytes(name).size(), "the bytes of a tensor");
            Checks.usable(model.bytes(name));
            bytes += info.byteSize();
            equal(
                    info.dtype(),
                    refusals.ofFile(folder, () -> model.get(name)).map(Tensor::dtype),
                    "the type of a tensor");
            Optional<Formula> values = refusals.ofFile(folder, () -> model.formula(name));
            equal(info.dtype().isPresent() || info.blockFormat().isPresent(), values.isPresent(), "whether it decodes");
            values.ifPresent(formula -> {
                equal(info.shape(), formula.shape(), "the shape of a tensor");
                require(!formula.toString().contains("unreadable"), "a tensor prints");
            });
        }
        require(bytes <= fileSize, "the tensors fit the file together");
    }

    private static void useMetadata(Gguf model) {
        for (String key : model.keys()) {
            GgufValue value = model.value(key);
            equal(!value.isArray(), model.metadata().containsKey(key), "whether a value is among the texts");
            use(value);
        }
    }

    private static void use(GgufValue value) {
        require(value.isString() || !value.toString().isEmpty(), "a value prints");
        if (value.isArray()) {
            List<GgufValue> elements = value.asList();
            if (value.dtype().isPresent()) {
                equal((long) elements.size(), value.asTensor().size(), "the length of an array");
            }
            elements.forEach(GgufTarget::use);
        }
    }
}
