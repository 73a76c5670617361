package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.element.Field;
import dev.weft.views.Shape;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An element type of an npy file, taken apart into the fields that have no fields of their own. NumPy writes a record as
 * a list of {@code (name, type)} or {@code (name, type, shape)}, and its padding as fields with no name.
 */
record RecordType(long byteSize, List<Leaf> leaves) {
    private static final int DEEPEST = 32;

    /** Each field repeats the names of the records around it, so a short header could ask for gigabytes of them. */
    private static final int MOST_NAME_CHARACTERS = 1 << 24;

    /**
     * A field with no fields inside it.
     *
     * @param name with those of the records around it, or null while it has none
     * @param descr the file's name for its type
     * @param lacked whether Weft lacks that type, and then the field only says where it starts
     * @param width the bytes of one element
     */
    record Leaf(@Nullable String name, Field field, String descr, boolean lacked, long width) {
        Leaf placed(UnaryOperator<Field> change) {
            Field changed = change.apply(field);
            // Refuses too many axes or elements at once, before each level of the record has copied them.
            Shape _ = changed.shape();
            return new Leaf(name, changed, descr, lacked, width);
        }

        private Leaf inside(String holder) {
            return new Leaf(name == null ? holder : holder + "." + name, field, descr, lacked, width);
        }
    }

    /** Throws {@link IllegalArgumentException} with the cause if the text is no type that Weft can take apart. */
    static RecordType parse(String descr) {
        PythonText text = new PythonText(descr);
        RecordType type = parse(text, 0);
        text.expectEnd();
        return type;
    }

    private static RecordType parse(PythonText text, int depth) {
        if (depth > DEEPEST) {
            throw new IllegalArgumentException("the records are nested past the limit of " + DEEPEST + " levels");
        }
        if (text.accept("[")) {
            return members(text, depth);
        }
        return text.accept("(") ? withAnyShape(text, depth) : plain(text.string());
    }

    private static RecordType plain(String descr) {
        DType dtype = NpyTypes.find(descr);
        long width = dtype != null ? dtype.byteSize() : NpyTypes.sizeOfLacked(descr);
        Field field =
                dtype != null ? Field.of(dtype, NpyTypes.order(descr)) : Field.of(DType.UINT8, ByteOrder.nativeOrder());
        return new RecordType(width, List.of(new Leaf(null, field, descr, dtype == null, width)));
    }

    /** The rest of a tuple: a type, and perhaps the shape of an array of it. */
    private static RecordType withAnyShape(PythonText text, int depth) {
        RecordType type = parse(text, depth + 1);
        text.separator(")");
        if (text.accept(")")) {
            return type;
        }
        if (text.sees("{")) {
            // The metadata of a type, such as h5py attaches, which older versions of NumPy wrote.
            String _ = text.anyValue();
        } else {
            type = type.repeated(text.sees("(") ? text.shape() : Shape.of(text.extent()), false);
        }
        text.closeTuple();
        return type;
    }

    private static RecordType members(PythonText text, int depth) {
        List<Leaf> leaves = new ArrayList<>();
        long size = 0;
        long characters = 0;
        while (!text.accept("]")) {
            text.expect("(");
            String name = name(text);
            text.expect(",");
            RecordType member = withAnyShape(text, depth);
            text.separator("]");
            long offset = size;
            size += member.byteSize;
            if (size < 0) {
                throw tooLarge();
            }
            for (Leaf leaf : name.isEmpty() && member.isRawBytes() ? List.<Leaf>of() : member.leaves) {
                Leaf named = leaf.inside(name).placed(field -> field.after(offset));
                characters += String.valueOf(named.name).length();
                if (characters > MOST_NAME_CHARACTERS) {
                    throw new IllegalArgumentException("the names of the fields are past the limit of 2^24 characters");
                }
                leaves.add(named);
            }
        }
        return new RecordType(size, leaves);
    }

    /** A name may come after a title, which can be any value. */
    private static String name(PythonText text) {
        if (!text.accept("(")) {
            return text.string();
        }
        String _ = text.anyValue();
        text.expect(",");
        String name = text.string();
        text.closeTuple();
        return name;
    }

    private boolean isRawBytes() {
        Leaf only = leaves.size() == 1 ? leaves.getFirst() : null;
        return only != null && only.name == null && NpyTypes.isRawBytes(only.descr);
    }

    /** An array of this type. */
    RecordType repeated(Shape shape, boolean columnMajor) {
        if (byteSize > 0 && shape.size() > Long.MAX_VALUE / byteSize) {
            throw tooLarge();
        }
        return new RecordType(
                shape.size() * byteSize,
                leaves.stream()
                        .map(leaf -> leaf.placed(field -> field.repeated(shape, columnMajor, byteSize)))
                        .toList());
    }

    private static IllegalArgumentException tooLarge() {
        return new IllegalArgumentException("the records are past the limit of 2^63 - 1 bytes");
    }
}
