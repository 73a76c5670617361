package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Temporaries;

/** The rules of the operations by mask. Each counts its mask first, so a refusal comes before any write. */
public record ByMask(Threads threads, Settings settings) {
    public long count(Operand mask) {
        checkMask(new Arguments(() -> "countNonzero of " + mask.describe()), mask, mask);
        return new CountedMask(mask, 1, Workers.of(threads, settings, mask.size(), mask), settings).count();
    }

    /** The number of elements that a select would copy. */
    public long countSelected(Operand source, Operand mask) {
        checkMask(
                new Arguments(() -> "maskedSelect from " + source.describe() + " with mask " + mask.describe()),
                mask,
                source);
        return count(mask);
    }

    public long select(Operand source, Operand mask, Operand target) {
        Arguments arguments = new Arguments(() -> "maskedSelect from " + source.describe() + " with mask "
                + mask.describe() + " into " + target.describe());
        checkMask(arguments, mask, source);
        checkTarget(arguments, source, target);
        if (target.rank() != 1) {
            throw arguments.refuse("the target needs rank 1");
        }
        CountedMask counted = counted(source, mask, target);
        if (target.size() < counted.count()) {
            throw arguments.refuse("the target is too small for the " + counted.count() + " selected elements");
        }
        Operand filled = target.corner(counted.count());
        if (Overlap.exists(filled, source) || Overlap.exists(filled, mask)) {
            try (Temporaries temporaries = new Temporaries(threads, settings)) {
                temporaries.writeThrough(filled, held -> counted.pack(source, held));
            }
        } else {
            counted.pack(source, filled);
        }
        return counted.count();
    }

    public long assign(Operand target, Operand mask, Operand values) {
        Arguments arguments = new Arguments(() ->
                "maskedAssign " + values.describe() + " with mask " + mask.describe() + " to " + target.describe());
        checkMask(arguments, mask, target);
        checkTarget(arguments, values, target);
        if (values.rank() > 1) {
            throw arguments.refuse("the values need rank 0 or 1");
        }
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            CountedMask counted = counted(values, temporaries.apartFrom(target, mask), target);
            long count = counted.count();
            if (values.size() != 1 && values.size() < count) {
                throw arguments.refuse("the values are too few for the " + count + " set positions");
            }
            Operand used = values.size() == 1 ? values.broadcast(count) : values.corner(count);
            counted.unpack(temporaries.apartFrom(target, used), target);
            return count;
        }
    }

    private CountedMask counted(Operand source, Operand mask, Operand target) {
        long byteSize = Math.min(mask.size(), Long.MAX_VALUE / target.width()) * target.width();
        Workers workers = Workers.of(threads, settings, byteSize, source, mask, target);
        return new CountedMask(mask, target.width(), workers.writing(target), settings);
    }

    private static void checkTarget(Arguments arguments, Operand source, Operand target) {
        if (source.dtype() != target.dtype()) {
            throw arguments.refuse("the element types differ; cast one first");
        }
        arguments.requireWritable(target);
    }

    private static void checkMask(Arguments arguments, Operand mask, Operand masked) {
        if (mask.dtype() != DType.BOOL && mask.dtype() != DType.INT8 && mask.dtype() != DType.UINT8) {
            throw arguments.refuse("a mask must be bool, int8 or uint8");
        }
        if (!mask.shape().equals(masked.shape())) {
            throw arguments.refuse("the mask needs the shape " + masked.shape());
        }
    }
}
