package dev.weft.examples;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * One batch of an Arrow column of the type {@code arrow.fixed_shape_tensor}. Arrow Java has no class for that type, and
 * gives its storage: lists of a fixed size, whose field has the shape as JSON.
 *
 * @param values a view of Arrow's memory. Its axes are the rows, and then those of a tensor in their logical order.
 * @param valid false where the row or the element is null. The value there means nothing.
 * @param axisNames the names of the axes after the first, or none
 */
record TensorColumn(Tensor values, Formula valid, List<String> axisNames) {
    private static final String NAME_KEY = "ARROW:extension:name";
    private static final String METADATA_KEY = "ARROW:extension:metadata";
    private static final String NAME = "arrow.fixed_shape_tensor";

    /** Arrow packs bools into bits, so they are not here. */
    private static final Map<DType, ArrowType> TYPES = Map.ofEntries(
            Map.entry(DType.INT8, new ArrowType.Int(8, true)),
            Map.entry(DType.INT16, new ArrowType.Int(16, true)),
            Map.entry(DType.INT32, new ArrowType.Int(32, true)),
            Map.entry(DType.INT64, new ArrowType.Int(64, true)),
            Map.entry(DType.UINT8, new ArrowType.Int(8, false)),
            Map.entry(DType.UINT16, new ArrowType.Int(16, false)),
            Map.entry(DType.UINT32, new ArrowType.Int(32, false)),
            Map.entry(DType.UINT64, new ArrowType.Int(64, false)),
            Map.entry(DType.FLOAT16, new ArrowType.FloatingPoint(FloatingPointPrecision.HALF)),
            Map.entry(DType.FLOAT32, new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)),
            Map.entry(DType.FLOAT64, new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)));

    /** The shape and the names are those of the stored axes. Logical axis {@code i} is stored axis {@code permutation[i]}. */
    private record Metadata(
            List<Long> shape,
            @SerializedName("dim_names") @Nullable List<String> names,
            @Nullable List<Integer> permutation) {}

    static boolean holdsTensors(Field field) {
        return NAME.equals(field.getMetadata().get(NAME_KEY));
    }

    /**
     * Views a column with no copy. Its memory is kept until the arena closes, also when a reader loads the next batch. So
     * close the arena before the column's allocator.
     */
    static TensorColumn of(FieldVector column, Arena arena) {
        if (!holdsTensors(column.getField()) || !(column instanceof FixedSizeListVector lists)) {
            throw new IllegalArgumentException("column " + column.getName() + " is no " + NAME);
        }
        try {
            return view(lists, arena);
        } catch (IllegalArgumentException | JsonParseException e) {
            throw new IllegalArgumentException("column " + column.getName() + ": " + e.getMessage(), e);
        }
    }

    private static TensorColumn view(FixedSizeListVector lists, Arena arena) {
        Metadata metadata = new Gson().fromJson(lists.getField().getMetadata().get(METADATA_KEY), Metadata.class);
        if (metadata == null || metadata.shape == null || metadata.shape.contains(null)) {
            throw new IllegalArgumentException("its metadata gives no shape");
        }
        Shape each = Shape.of(metadata.shape.stream().mapToLong(Long::longValue).toArray());
        if (each.size() != lists.getListSize()) {
            throw new IllegalArgumentException("the shape " + each + " does not fit lists of " + lists.getListSize());
        }
        List<Integer> inOrder = IntStream.range(0, each.rank()).boxed().toList();
        List<Integer> order = metadata.permutation == null ? inOrder : metadata.permutation;
        if (order.size() != each.rank() || !order.containsAll(inOrder)) {
            throw new IllegalArgumentException(order + " is no permutation of the axes of " + each);
        }
        List<String> names = metadata.names;
        if (names != null && names.size() != each.rank()) {
            throw new IllegalArgumentException(names + " does not name the axes of " + each);
        }

        int rows = lists.getValueCount();
        FieldVector elements = lists.getDataVector();
        DType dtype = dtypeOf(elements.getField().getType());
        Shape stored = Shape.of(LongStream.concat(LongStream.of(rows), Arrays.stream(each.toArray()))
                .toArray());
        int[] axes = IntStream.concat(IntStream.of(0), order.stream().mapToInt(axis -> axis + 1))
                .toArray();
        Formula valid = bits(elements.getValidityBuffer(), stored.size(), arena)
                .reshape(rows, each.size())
                .logicalAnd(bits(lists.getValidityBuffer(), rows, arena).reshape(rows, 1));
        return new TensorColumn(
                Tensor.wrap(retained(elements.getDataBuffer(), arena), dtype, stored)
                        .permute(axes),
                valid.reshape(stored).permute(axes),
                names == null ? List.of() : order.stream().map(names::get).toList());
    }

    private static DType dtypeOf(ArrowType type) {
        return TYPES.keySet().stream()
                .filter(dtype -> type.equals(TYPES.get(dtype)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Weft cannot view elements of the type " + type));
    }

    /** A bitmap has the lowest bit of each byte first. */
    private static Formula bits(ArrowBuf bitmap, long count, Arena arena) {
        Tensor bytes = Tensor.wrap(retained(bitmap, arena), DType.INT8, Shape.of(Math.ceilDiv(count, 8), 1));
        Tensor places = Tensor.wrap(new byte[] {1, 2, 4, 8, 16, 32, 64, -128});
        return Formula.of(bytes)
                .bitwiseAnd(places)
                .notEqual(0)
                .reshape(8 * bytes.size())
                .narrow(0, 0, count);
    }

    /** Not {@code nioBuffer()}: that is marked big-endian although the data is not, ends at 2 GiB, and dangles once freed. */
    @SuppressWarnings("restricted")
    private static MemorySegment retained(ArrowBuf buffer, Arena arena) {
        MemorySegment memory = MemorySegment.ofAddress(buffer.memoryAddress())
                .reinterpret(
                        buffer.capacity(),
                        arena,
                        _ -> buffer.getReferenceManager().release());
        buffer.getReferenceManager().retain();
        return memory;
    }

    /** A new column with a row for each step along the first axis. A view or a formula goes into it in one pass. */
    static FixedSizeListVector toArrow(String name, Source rows, BufferAllocator allocator) {
        ArrowType type = TYPES.get(rows.dtype());
        if (type == null || rows.rank() == 0 || rows.size() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("no column can hold " + rows.describe()
                    + ": it takes rows of integers or IEEE floats, and fewer than 2^31 elements");
        }
        long[] each = Arrays.copyOfRange(rows.shape().toArray(), 1, rows.rank());
        String json = new Gson().toJson(new Metadata(Arrays.stream(each).boxed().toList(), null, null));
        ArrowType list =
                new ArrowType.FixedSizeList(Math.toIntExact(Shape.of(each).size()));
        Field field = new Field(
                name,
                new FieldType(true, list, null, Map.of(NAME_KEY, NAME, METADATA_KEY, json)),
                List.of(Field.nullable("item", type)));

        FixedSizeListVector lists = (FixedSizeListVector) field.createVector(allocator);
        try (Arena arena = Arena.ofConfined()) {
            int count = Math.toIntExact(rows.extent(0));
            lists.setInitialCapacity(count);
            lists.allocateNew();
            lists.setValueCount(count);
            for (FieldVector vector : List.of(lists, lists.getDataVector())) {
                retained(vector.getValidityBuffer(), arena).fill((byte) -1);
            }
            rows.copyTo(of(lists, arena).values);
            return lists;
        } catch (RuntimeException e) {
            lists.close();
            throw e;
        }
    }
}
