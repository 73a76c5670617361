package dev.weft.memory;

import java.io.IOException;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.SequencedSet;

/**
 * The tensors of a file, by name. They are read-only, and live as long as the arena with which the file was opened. Any
 * thread that may use that arena may call these methods. A later release may add formats, so a {@code switch} over them
 * needs a {@code default}.
 */
public sealed interface NamedTensors permits Gguf, NpyRecords, Npz, Safetensors {
    /** Returns all names, in the order of the file. The set cannot be changed. */
    SequencedSet<String> names();

    /**
     * Returns a tensor's type and shape, without reading its elements.
     *
     * @throws NoSuchElementException if no tensor has the name. The message suggests the nearest names.
     * @throws IOException if this tensor has a header of its own, and that is refused
     */
    TensorInfo info(String name) throws IOException;

    /**
     * Returns a tensor. A failure leaves the other tensors readable.
     *
     * @throws NoSuchElementException if no tensor has the name. The message suggests the nearest names.
     * @throws IOException if Weft lacks the element type, or this tensor is quantised or damaged
     */
    Tensor get(String name) throws IOException;

    /**
     * Returns a tensor's values, also where {@link #get} refuses it for its {@linkplain TensorInfo#blockFormat blocks}.
     *
     * @throws NoSuchElementException if no tensor has the name. The message suggests the nearest names.
     * @throws IOException if Weft can neither read nor decode the type, or this tensor is damaged
     */
    default Formula formula(String name) throws IOException {
        return Formula.of(get(name));
    }

    /** Returns the texts that the file holds beside its tensors. The map cannot be changed. */
    Map<String, String> metadata();
}
