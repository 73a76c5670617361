package dev.weft.memory;

import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.GgufFile;
import dev.weft.memory.file.GgufItem;
import dev.weft.memory.file.GgufParts;
import dev.weft.memory.file.GgufTensor;
import dev.weft.memory.file.Names;
import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.SequencedSet;

/**
 * A model in GGUF, the format of ggml and llama.cpp: one file, or the parts of a split one. Shapes are row-major, so their
 * extents are those of ggml in reverse.
 *
 * {@snippet :
 * Formula table = Gguf.map(model, arena).formula("token_embd.weight");
 * Indexing.take(table, 0, tokens, embeddings); // decodes those rows alone
 * }
 *
 * <p>Every {@link IOException} names the file and the cause, as those of {@link Npy} do. A method that takes the name of a
 * tensor throws {@link NoSuchElementException} if there is none.
 */
public final class Gguf implements NamedTensors {
    private final GgufFile model;

    private Gguf(GgufFile model) {
        this.model = model;
    }

    /**
     * Maps a model read-only until the arena closes. Only headers are read now. If another program truncates a file while it
     * is mapped, a later access throws {@link InternalError}.
     *
     * @param path a file of version 2 or 3 in either byte order. Any part of a split model, such as {@code
     *     model-00002-of-00003.gguf}, opens all of it.
     * @throws IOException if a file is no regular file on the default file system, is not in the format, or is truncated; if
     *     its tensors overlap, share a name, are not aligned or have rows of no whole blocks; if its header is past 1 GiB,
     *     2^20 keys or tensors, 65,535 bytes in a name, 16 axes or 16 levels of arrays; or if a part is missing or does not
     *     fit the others
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Gguf map(Path path, Arena arena) throws IOException {
        return new Gguf(GgufParts.mapWhole(path, arena));
    }

    /** Returns the version of the format: 2 or 3. */
    public int version() {
        return model.version();
    }

    /** Returns the byte order of the file's numbers, also of those inside quantised blocks. */
    public ByteOrder order() {
        return model.order();
    }

    /** Returns all names, in the order of the parts and of their headers. */
    @Override
    public SequencedSet<String> names() {
        return Collections.unmodifiableSequencedSet(model.tensors().sequencedKeySet());
    }

    /** Returns a tensor's type and shape. A type whose number Weft does not know has a name such as {@code type99}. */
    @Override
    public TensorInfo info(String name) {
        GgufTensor tensor = find(name);
        DType dtype = tensor.type() == null ? null : tensor.type().dtype();
        BlockFormat format = tensor.type() == null ? null : tensor.type().format();
        return new TensorInfo(
                tensor.typeName(), dtype, format, tensor.shape(), tensor.bytes().size());
    }

    /**
     * Returns a tensor of a plain type as a row-major view of the mapping, in the file's byte order.
     *
     * @throws IOException if the tensor is quantised
     */
    @Override
    public Tensor get(String name) throws IOException {
        TensorInfo info = info(name);
        if (info.blockFormat().isPresent()) {
            throw refusal(name, "it is quantised as " + info.typeName() + "; use formula, which decodes it");
        }
        DType dtype = info.dtype()
                .orElseThrow(
                        () -> refusal(name, "Weft does not decode " + info.typeName() + ", and gives only its bytes"));
        return Tensor.wrap(bytes(name).segment(), dtype, info.shape()).withOrder(order());
    }

    /**
     * Returns a tensor's values: float32 if it is quantised, and otherwise of its own type. Nothing is decoded until the
     * formula is read, and then only the blocks that are touched.
     *
     * @throws IOException if Weft does not decode the type
     */
    @Override
    public Formula formula(String name) throws IOException {
        BlockFormat format = info(name).blockFormat().orElse(null);
        return format == null ? Formula.of(get(name)) : format.decode(bytes(name), order());
    }

    /**
     * Returns a tensor of any type as it is stored: a uint8 view of the mapping whose last axis holds the bytes of a row. If
     * the type's number is unknown, so is its size. The view then has one axis, and reaches to the next tensor or the end of
     * the file.
     */
    public Tensor bytes(String name) {
        return find(name).bytes();
    }

    /** Returns the file that holds a tensor: the one that was mapped, or another part. */
    public Path fileOf(String name) {
        return find(name).file();
    }

    /** Returns the keys of the metadata, in the order of the file. A split model has those of its first part. */
    public SequencedSet<String> keys() {
        return Collections.unmodifiableSequencedSet(model.metadata().sequencedKeySet());
    }

    /**
     * Returns the value of a key. If the file repeats the key, that is the first.
     *
     * @throws NoSuchElementException if the key is none of the {@link #keys}
     */
    public GgufValue value(String key) {
        GgufItem item = model.metadata().get(key);
        if (item == null) {
            throw new NoSuchElementException(model.path() + ": the metadata has no key " + Quotes.quote(key));
        }
        return new GgufValue(key, item);
    }

    /** Reads all values but the arrays from the mapping, and returns them {@linkplain GgufValue#toString as text}. */
    @Override
    public Map<String, String> metadata() {
        Map<String, String> texts = new LinkedHashMap<>();
        model.metadata().forEach((key, item) -> {
            if (!item.isArray()) {
                texts.put(key, new GgufValue(key, item).toString());
            }
        });
        return Collections.unmodifiableMap(texts);
    }

    private GgufTensor find(String name) {
        return Names.find(model.path(), model.tensors(), name);
    }

    private IOException refusal(String name, String cause) {
        return FileErrors.ofTensor(name, fileOf(name), new IOException(cause));
    }
}
