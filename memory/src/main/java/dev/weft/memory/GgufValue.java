package dev.weft.memory;

import dev.weft.memory.file.GgufItem;
import dev.weft.memory.machine.Quotes;
import java.util.AbstractList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A value of a {@link Gguf} file's metadata: a number, a bool, a string, or an array of any one of these or of arrays. It
 * is read from the mapping when it is asked for, so it lives as long as the arena, and so do its lists and tensors.
 *
 * <p>The methods named {@code as...} throw {@link IllegalStateException} for a value of another kind. The message names the
 * key and its type.
 */
public final class GgufValue {
    private static final int SHOWN_ELEMENTS = 4;

    private final String key;
    private final GgufItem item;

    GgufValue(String key, GgufItem item) {
        this.key = key;
        this.item = item;
    }

    /** Returns whether this is an array. */
    public boolean isArray() {
        return item.isArray();
    }

    /** Returns whether this is one string. */
    public boolean isString() {
        return !isArray() && item.type() == GgufItem.Type.STRING;
    }

    /** Returns the type of a number or a bool, or of those in an array. Strings and arrays of arrays have none. */
    public Optional<DType> dtype() {
        return Optional.ofNullable(item.type().dtype());
    }

    /** Returns the type for messages, such as {@code uint32}, {@code string[32000]} or {@code array[2]}. */
    public String describe() {
        return item.type().name().toLowerCase(Locale.ROOT) + (isArray() ? "[" + item.count() + "]" : "");
    }

    /** Returns an integer of any width. A uint64 keeps its bits. */
    public long asLong() {
        require(item.isInteger(), "an integer");
        return item.tensor().getLong();
    }

    /** Returns a float or an integer, as float64. */
    public double asDouble() {
        require(!isArray() && !isString() && item.type() != GgufItem.Type.BOOL, "a number");
        return item.tensor().getDouble();
    }

    /** Returns a bool. */
    public boolean asBoolean() {
        require(!isArray() && item.type() == GgufItem.Type.BOOL, "a bool");
        return item.tensor().getBoolean();
    }

    /** Returns a string. Bytes that are not UTF-8 become U+FFFD, and {@link #asTensor} gives them as they are. */
    public String asString() {
        require(isString(), "a string");
        return item.text();
    }

    /**
     * Returns a read-only view of the mapping. A number or a bool has rank 0, an array of them has rank 1, and a string is
     * its bytes as uint8.
     */
    public Tensor asTensor() {
        require(isString() || dtype().isPresent(), "a number, a string or an array of numbers");
        return item.tensor();
    }

    /**
     * Returns the elements of an array, in a list that cannot be changed. Each call walks an array of strings or arrays
     * once, and keeps four bytes for each element.
     */
    public List<GgufValue> asList() {
        require(isArray(), "an array");
        return list(element -> new GgufValue(key, element));
    }

    /** Returns an array of strings as {@link #asList} does. A string is decoded each time that it is got from the list. */
    public List<String> asStrings() {
        require(isArray() && (item.type() == GgufItem.Type.STRING || item.count() == 0), "an array of strings");
        return list(GgufItem::text);
    }

    private <T> List<T> list(Function<GgufItem, T> reader) {
        return new Lazy<>(item.count(), item.elements(item.count()), reader);
    }

    private void require(boolean holds, String wanted) {
        if (!holds) {
            throw new IllegalStateException(
                    "the key " + Quotes.quote(key) + " holds " + describe() + ", which is not " + wanted);
        }
    }

    /**
     * Returns a string as it is, and a number or a bool as Java prints it. An array gives its type and a few elements, in a
     * form that may change.
     */
    @Override
    public String toString() {
        if (isArray()) {
            return describe() + " " + firstElements();
        }
        return switch (item.type()) {
            case STRING -> asString();
            case BOOL -> Boolean.toString(asBoolean());
            case FLOAT32 -> Float.toString((float) asDouble());
            case FLOAT64 -> Double.toString(asDouble());
            case UINT64 -> Long.toUnsignedString(asLong());
            default -> Long.toString(asLong());
        };
    }

    private String firstElements() {
        int shown = Math.min(item.count(), SHOWN_ELEMENTS);
        IntFunction<GgufItem> elements = item.elements(shown);
        StringJoiner text = new StringJoiner(", ", "[", shown < item.count() ? ", ...]" : "]");
        for (int k = 0; k < shown; k++) {
            GgufValue element = new GgufValue(key, elements.apply(k));
            text.add(
                    element.isString()
                            ? Quotes.quote(element.asString())
                            : element.isArray() ? element.describe() : element.toString());
        }
        return text.toString();
    }

    private static final class Lazy<T> extends AbstractList<T> implements RandomAccess {
        private final int size;
        private final IntFunction<GgufItem> elements;
        private final Function<GgufItem, T> reader;

        Lazy(int size, IntFunction<GgufItem> elements, Function<GgufItem, T> reader) {
            this.size = size;
            this.elements = elements;
            this.reader = reader;
        }

        @Override
        public T get(int index) {
            return reader.apply(elements.apply(Objects.checkIndex(index, size)));
        }

        @Override
        public int size() {
            return size;
        }
    }
}
