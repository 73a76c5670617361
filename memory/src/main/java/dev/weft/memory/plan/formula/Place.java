package dev.weft.memory.plan.formula;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.formula.Port;
import java.lang.foreign.MemorySegment;

/**
 * Where one tile of a node lies.
 *
 * @param operand the index of a leaf or the target, or {@link #SCRATCH}
 * @param offset in scratch memory, the byte of its first element
 * @param strides the bytes of a step along each axis of the region
 * @param axes one bit for each axis along which the next tile holds other elements
 * @param format that of its bits, as a port takes them
 * @param pitch the bytes between the columns of a row that a routine can use in place
 * @param isCopied whether a leaf is read from the copy that a {@link SpanCopy} has made
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares it.
record Place(
        int operand,
        long offset,
        long[] strides,
        long axes,
        Format format,
        int pitch,
        Class<? extends MemorySegment> kind,
        boolean inEntries,
        boolean isCopied) {
    static final int SCRATCH = -1;

    /** The step is a constant of the code, so it should be the size of a block and not that of a row. */
    private static final int FARTHEST_GATHERED = 256;

    /** With {@code readsChannels}, the routines can read one channel of a row of pixels. */
    static Place of(Region region, int operand, Access access, boolean readsChannels) {
        Format format = access.format();
        long step = region.strides(operand)[region.extents().length - 1];
        boolean isChannel = readsChannels && Port.isChannel(format.dtype(), step);
        boolean inEntries = access.showsEntries()
                && Math.min(access.unit(), format.width()) >= SegmentKinds.entryWidth(access.kind());
        return new Place(
                operand,
                0,
                region.strides(operand),
                region.axesOf(operand),
                new Format(bitsOf(format.dtype()), format.swapped()),
                isChannel ? (int) step : format.width(),
                access.kind(),
                inEntries,
                false);
    }

    static Place inScratch(long offset, long[] strides, long axes, DType dtype) {
        return new Place(
                SCRATCH,
                offset,
                strides,
                axes,
                Format.nativeOrder(dtype),
                dtype.byteSize(),
                SegmentKinds.NATIVE,
                false,
                false);
    }

    /** The same place for a routine that gathers the elements of the last axis, if they lie a little apart. */
    Place gathered() {
        long step = strides[strides.length - 1];
        return step > format.width() && step <= FARTHEST_GATHERED
                ? new Place(operand, offset, strides, axes, format, (int) step, kind, inEntries, isCopied)
                : this;
    }

    Place copied() {
        return new Place(operand, offset, strides, axes, format, pitch, SegmentKinds.NATIVE, false, true);
    }

    /** The same place for a walk in which two axes have changed places. */
    Place swapped(int one, int other) {
        return new Place(operand, offset, swapped(strides, one, other), axes, format, pitch, kind, inEntries, isCopied);
    }

    static long[] swapped(long[] values, int one, int other) {
        long[] changed = values.clone();
        changed[one] = values[other];
        changed[other] = values[one];
        return changed;
    }

    private static DType bitsOf(DType dtype) {
        if (dtype == DType.BOOL || Conversions.isNarrowFloat(dtype)) {
            return dtype.byteSize() == 1 ? DType.UINT8 : DType.UINT16;
        }
        return dtype == DType.UINT32 ? DType.INT32 : dtype == DType.UINT64 ? DType.INT64 : dtype;
    }

    /** Whether it repeats one element along the axes from {@code first} on. */
    boolean isUniform(long[] extents, int first) {
        return follows(extents, first, 0);
    }

    /** Whether a routine can take those axes as one row, if its elements must have at least so many bytes. */
    boolean isUsable(long[] extents, int first, int narrowest) {
        int width = format.width();
        return !format.swapped()
                && !SegmentKinds.isMapped(kind)
                && (isUniform(extents, first) || (width >= narrowest && follows(extents, first, pitch)));
    }

    private boolean follows(long[] extents, int first, long step) {
        long next = step;
        for (int axis = extents.length - 1; axis >= first; axis--) {
            if (extents[axis] > 1 && strides[axis] != next) {
                return false;
            }
            next *= extents[axis];
        }
        return true;
    }

    Port port(boolean uniform) {
        return new Port(format.dtype(), uniform ? 0 : pitch, kind, inEntries);
    }
}
