package dev.weft.memory.indexed;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.engine.Engine;
import java.lang.foreign.Arena;

/** The shape rules of the operations by mask. Each counts its mask first, so a refusal comes before any write. */
public record ByMask(Threads threads, Engine engine) {
    public long count(Tensor mask) {
        checkMask(new Call(() -> "countNonzero of " + mask.describe()), mask, mask);
        return new Packing(mask, 1, Crew.of(threads, engine, mask.shape().size(), mask), engine).count();
    }

    public Tensor select(Arena arena, Tensor source, Tensor mask) {
        checkMask(
                new Call(() -> "maskedSelect from " + source.describe() + " with mask " + mask.describe()),
                mask,
                source);
        Tensor target = Tensor.allocate(arena, source.dtype(), count(mask));
        select(source, mask, target);
        return target;
    }

    public long select(Tensor source, Tensor mask, Tensor target) {
        Call call = new Call(() -> "maskedSelect from " + source.describe() + " with mask " + mask.describe() + " into "
                + target.describe());
        checkMask(call, mask, source);
        call.checkTarget(source, target, Action.TAKE);
        if (target.shape().rank() != 1) {
            throw call.refuse("the target needs rank 1");
        }
        try (Snapshots snapshots = new Snapshots(target, threads)) {
            Packing packing = packing(source, snapshots.of(mask), target);
            if (target.shape().size() < packing.count()) {
                throw call.refuse("the target is too small for the " + packing.count() + " selected elements");
            }
            packing.pack(snapshots.of(source), target);
            return packing.count();
        }
    }

    public long assign(Tensor target, Tensor mask, Tensor values) {
        Call call = new Call(() ->
                "maskedAssign " + values.describe() + " with mask " + mask.describe() + " to " + target.describe());
        checkMask(call, mask, target);
        call.checkTarget(values, target, Action.PUT);
        if (values.shape().rank() > 1) {
            throw call.refuse("the values need rank 0 or 1");
        }
        try (Snapshots snapshots = new Snapshots(target, threads)) {
            Packing packing = packing(values, snapshots.of(mask), target);
            long size = values.shape().size();
            if (size != 1 && size < packing.count()) {
                throw call.refuse("the values are too few for the " + packing.count() + " set positions");
            }
            Tensor kept = snapshots.of(values);
            packing.unpack(size == 1 ? kept.broadcast(packing.count()) : kept, target);
            return packing.count();
        }
    }

    private Packing packing(Tensor source, Tensor mask, Tensor target) {
        int width = target.dtype().byteSize();
        long byteSize = Math.min(mask.shape().size(), Long.MAX_VALUE / width) * width;
        Crew crew = Crew.of(threads, engine, byteSize, source, mask, target).writing(target);
        return new Packing(mask, width, crew, engine);
    }

    private static void checkMask(Call call, Tensor mask, Tensor masked) {
        if (mask.dtype() != DType.BOOL && mask.dtype() != DType.INT8 && mask.dtype() != DType.UINT8) {
            throw call.refuse("a mask must be bool, int8 or uint8");
        }
        if (!mask.shape().equals(masked.shape())) {
            throw call.refuse("the mask needs the shape " + masked.shape());
        }
    }
}
