package dev.weft.memory;

import dev.weft.memory.element.Field;
import dev.weft.memory.machine.Quotes;
import dev.weft.memory.operation.Arguments;
import dev.weft.views.Shape;
import dev.weft.views.index.Layers;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The fields of an array of C structs, as tensors that read and write its memory. */
public final class Structs {
    private record Member(MemoryLayout layout, long offset) {}

    private Structs() {}

    /**
     * Views one field of every struct, in the byte order that the layout gives it. Each array on the way to the field
     * adds an axis, and so does the field itself if it is one.
     *
     * <p>The element type is the one that {@link Tensor#wrap(float[], long...) an array} of the field's Java type has.
     * A {@code boolean} is bool, and an address an unsigned integer. See {@link Tensor#reinterpret} for other types.
     *
     * @param layout a struct or a union, of which the segment holds a whole number, and these make the first axis; or
     *     a sequence layout, which describes the start of the segment
     * @param path names with dots between them, as in C: {@code "position.x"}. The members of a struct or a union
     *     that has no name count as members of the one around it.
     * @throws IllegalArgumentException if the path does not lead to a number or an array of numbers; the segment does not
     *     fit the layout; or the size of the struct is no multiple of its alignment
     */
    public static Tensor field(MemorySegment segment, MemoryLayout layout, String path) {
        Arguments arguments = new Arguments(() -> "field " + Quotes.quote(path) + " of " + layout);
        MemoryLayout array = layout instanceof GroupLayout struct ? arrayOf(struct, segment, arguments) : layout;
        if (array.byteSize() > segment.byteSize()) {
            throw arguments.refuse(
                    "the layout has " + array.byteSize() + " bytes, and the segment has " + segment.byteSize());
        }
        return view(segment, find(array, List.of(path.split("\\.", -1)), arguments));
    }

    /** The segment holds all of the field. */
    static Tensor view(MemorySegment segment, Field field) {
        long start = field.shape().size() == 0 ? 0 : field.offset();
        Layers layout = Layers.of(field.layout());
        // Cut to the field, since the JDK's tests for overlap overflow on a C pointer of size Long.MAX_VALUE.
        long reach = layout.sourceShape().size() == 0
                ? 0
                : (layout.sourceShape().size() - 1) * field.unit()
                        + field.dtype().byteSize();
        return new Tensor(segment.asSlice(start, reach), field.dtype(), field.order(), layout, field.unit());
    }

    private static SequenceLayout arrayOf(GroupLayout struct, MemorySegment segment, Arguments arguments) {
        long size = struct.byteSize();
        if (size % struct.byteAlignment() != 0) {
            // C would pad its end, so the size as it stands would put every struct but the first in the wrong place.
            throw arguments.refuse(
                    "its " + size + " bytes are no multiple of its alignment of " + struct.byteAlignment()
                            + "; add the padding at its end, or give packed members an alignment of 1");
        }
        if (size == 0 || segment.byteSize() % size != 0) {
            throw arguments.refuse(segment.byteSize() + " bytes are not a whole number of structs of " + size
                    + " bytes; give a sequence layout to say how many there are");
        }
        return MemoryLayout.sequenceLayout(segment.byteSize() / size, struct);
    }

    private static Field find(MemoryLayout layout, List<String> path, Arguments arguments) {
        if (layout instanceof SequenceLayout array) {
            MemoryLayout each = array.elementLayout();
            return find(each, path, arguments).repeated(Shape.of(array.elementCount()), false, each.byteSize());
        }
        if (layout instanceof GroupLayout group) {
            Map<String, Member> members = membersOf(group);
            Member member = path.isEmpty() ? null : members.get(path.getFirst());
            if (member == null) {
                String cause =
                        path.isEmpty() ? "it is no number" : "no member is named " + Quotes.quote(path.getFirst());
                throw arguments.refuse(cause + "; the members there are " + members.keySet());
            }
            return find(member.layout(), path.subList(1, path.size()), arguments)
                    .after(member.offset());
        }
        if (!(layout instanceof ValueLayout value)) {
            throw arguments.refuse("it is padding");
        }
        if (!path.isEmpty()) {
            throw arguments.refuse("a number has no member " + Quotes.quote(path.getFirst()));
        }
        return Field.of(dtypeOf(value), value.order());
    }

    /** Of two members with one name the first counts, as in a layout's own paths. */
    private static Map<String, Member> membersOf(GroupLayout group) {
        Map<String, Member> members = new LinkedHashMap<>();
        for (int index = 0; index < group.memberLayouts().size(); index++) {
            MemoryLayout layout = group.memberLayouts().get(index);
            long offset = group.byteOffset(PathElement.groupElement(index));
            if (layout.name().isPresent()) {
                members.putIfAbsent(layout.name().get(), new Member(layout, offset));
            } else if (layout instanceof GroupLayout anonymous) {
                membersOf(anonymous)
                        .forEach((name, inner) ->
                                members.putIfAbsent(name, new Member(inner.layout(), offset + inner.offset())));
            }
        }
        return members;
    }

    private static DType dtypeOf(ValueLayout value) {
        return switch (value) {
            case ValueLayout.OfBoolean _ -> DType.BOOL;
            case ValueLayout.OfByte _ -> DType.INT8;
            case ValueLayout.OfShort _ -> DType.INT16;
            case ValueLayout.OfChar _ -> DType.UINT16;
            case ValueLayout.OfInt _ -> DType.INT32;
            case ValueLayout.OfLong _ -> DType.INT64;
            case ValueLayout.OfFloat _ -> DType.FLOAT32;
            case ValueLayout.OfDouble _ -> DType.FLOAT64;
            case AddressLayout _ -> value.byteSize() == Long.BYTES ? DType.UINT64 : DType.UINT32;
        };
    }
}
