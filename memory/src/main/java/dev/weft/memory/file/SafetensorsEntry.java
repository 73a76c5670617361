package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.TensorInfo;
import dev.weft.views.Shape;
import java.util.Optional;

/**
 * One tensor in a safetensors header, without its place in the file.
 *
 * @param type the format's name for the element type, which need not be a {@link SafetensorsType}
 */
public record SafetensorsEntry(String name, String type, Shape shape, long byteSize) {
    public SafetensorsEntry {
        long needed =
                SafetensorsType.named(type).map(known -> known.byteSize(shape)).orElse(byteSize);
        if (needed != byteSize) {
            throw new IllegalArgumentException("shape and offsets disagree: " + type + shape + " takes " + needed
                    + " bytes, and the offsets span " + byteSize);
        }
    }

    /** Throws {@link IllegalArgumentException} if the format has no name for the type. */
    public static SafetensorsEntry of(String name, DType dtype, Shape shape) {
        SafetensorsType type = SafetensorsType.of(dtype);
        return new SafetensorsEntry(name, type.name(), shape, type.byteSize(shape));
    }

    /** Nothing if Weft lacks the type. */
    public Optional<DType> dtype() {
        return SafetensorsType.named(type).flatMap(SafetensorsType::dtype);
    }

    public TensorInfo info() {
        return dtype().map(known -> TensorInfo.of(known, shape))
                .orElseGet(() -> TensorInfo.ofUnsupported(type, shape, byteSize));
    }
}
