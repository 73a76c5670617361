package dev.weft.bench.peers;

import com.google.gson.JsonArray;
import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Op;
import dev.weft.bench.workload.Operands;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.DType;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;

/** ND4J's CPU backend. Steps are views where it has them, and its native operations otherwise. */
final class Nd4jPeer extends JvmPeer {
    /** Native memory is freed by hand, since the collector would do it during someone's turn. */
    private final List<INDArray> temporaries = new ArrayList<>();

    Nd4jPeer(int threads) {
        super("ND4J");
        Nd4j.getEnvironment().setMaxMasterThreads(threads);
        Nd4j.getEnvironment().setMaxThreads(threads);
    }

    @Override
    void offer(Workload workload, BiConsumer<String, Job> forms) {
        temporaries.forEach(INDArray::close);
        temporaries.clear();
        INDArray tensor = filled(workload.dtype(), workload.shape());
        switch (workload.op()) {
            case COPY -> {
                INDArray output = empty(workload.to(), workload.layout().shape());
                UnaryOperator<INDArray> view = view(workload, tensor);
                forms.accept("assign", new Job(() -> output.assign(view.apply(tensor)), memory(output)));
            }
            case WRITE -> {
                INDArray values = filled(workload.dtype(), workload.layout().shape());
                UnaryOperator<INDArray> view = view(workload, tensor);
                forms.accept("assign", new Job(() -> view.apply(tensor).assign(values), memory(tensor)));
            }
            case TAKE -> {
                INDArray output = empty(workload.dtype(), workload.indexedShape());
                INDArray indices = Nd4j.createFromArray(Operands.indices(workload));
                forms.accept(
                        "gather",
                        new Job(
                                () -> exec("gather", output, new long[] {workload.axis()}, tensor, indices),
                                memory(output)));
            }
            case PUT, ADD -> {
                if (workload.axis() != 0) {
                    throw lacks("a scatter along axis " + workload.axis());
                }
                String name = workload.op() == Op.PUT ? "scatter_upd" : "scatter_add";
                INDArray values = filled(workload.dtype(), workload.indexedShape());
                INDArray indices = Nd4j.createFromArray(Operands.indices(workload));
                forms.accept(
                        name, new Job(() -> exec(name, tensor, new long[0], tensor, indices, values), memory(tensor)));
            }
            case SELECT, COMPUTE, PREPROCESS, DEQUANTIZE -> throw lacks("a " + workload.op());
        }
    }

    private UnaryOperator<INDArray> view(Workload workload, INDArray tensor) {
        UnaryOperator<INDArray> view = UnaryOperator.identity();
        List<JsonArray> steps = steps(workload);
        for (JsonArray step : steps) {
            UnaryOperator<INDArray> before = view;
            UnaryOperator<INDArray> next =
                    step(step, Shape.of(before.apply(tensor).shape()), workload.dtype());
            view = array -> next.apply(before.apply(array));
        }
        return view;
    }

    private UnaryOperator<INDArray> step(JsonArray step, Shape shape, DType dtype) {
        String name = argument(step, 0, String.class);
        return switch (name) {
            case "permute" -> {
                int[] axes = argument(step, 1, int[].class);
                yield array -> array.permute(axes);
            }
            case "reshape" -> {
                long[] extents = argument(step, 1, long[].class);
                yield array -> array.reshape('c', extents);
            }
            case "flip" -> {
                long[] axes = argument(step, 1, long[].class);
                INDArray reversed = empty(dtype, shape);
                yield array -> exec("reverse", reversed, axes, array);
            }
            case "slice" -> {
                List<Range> ranges = Range.of(argument(step, 1, String.class), shape);
                if (ranges.stream().anyMatch(Range::backward)) {
                    throw lacks("a negative step");
                }
                yield array -> array.get(ranges.stream().map(Nd4jPeer::index).toArray(INDArrayIndex[]::new));
            }
            default -> throw lacks("the step " + name);
        };
    }

    private static INDArrayIndex index(Range range) {
        return range.single()
                ? NDArrayIndex.point(range.low())
                : NDArrayIndex.interval(range.low(), range.stride(), range.high() + 1);
    }

    private static INDArray exec(String name, INDArray output, long[] arguments, INDArray... inputs) {
        DynamicCustomOp op = DynamicCustomOp.builder(name)
                .addInputs(inputs)
                .addOutputs(output)
                .build();
        op.addIArgument(arguments);
        Nd4j.exec(op);
        return output;
    }

    private INDArray filled(DType dtype, Shape shape) {
        INDArray array = empty(dtype, shape);
        memory(array).copyFrom(elements(dtype, shape));
        return array;
    }

    private INDArray empty(DType dtype, Shape shape) {
        DataType type = switch (dtype) {
            case BOOL -> DataType.BOOL;
            case INT8 -> DataType.INT8;
            case UINT8 -> DataType.UINT8;
            case INT16 -> DataType.INT16;
            case UINT16 -> DataType.UINT16;
            case INT32 -> DataType.INT32;
            case UINT32 -> DataType.UINT32;
            case INT64 -> DataType.INT64;
            case UINT64 -> DataType.UINT64;
            case FLOAT16 -> DataType.FLOAT16;
            case BFLOAT16 -> DataType.BFLOAT16;
            case FLOAT32 -> DataType.FLOAT;
            case FLOAT64 -> DataType.DOUBLE;
            case FLOAT8_E4M3FN, FLOAT8_E5M2, COMPLEX64, COMPLEX128 -> throw lacks(dtype);
        };
        temporaries.add(Nd4j.create(type, shape.toArray()));
        return temporaries.getLast();
    }

    private static MemorySegment memory(INDArray dense) {
        return MemorySegment.ofAddress(dense.data().address())
                .reinterpret(dense.length() * dense.dataType().width());
    }
}
