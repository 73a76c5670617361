package dev.weft.images;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.awt.image.ComponentSampleModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferDouble;
import java.awt.image.DataBufferFloat;
import java.awt.image.DataBufferInt;
import java.awt.image.DataBufferShort;
import java.awt.image.DataBufferUShort;
import java.awt.image.Raster;
import java.awt.image.SinglePixelPackedSampleModel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A raster's samples as a tensor [height, width, bands], whatever they mean. It is a view if the raster allows. */
final class Samples {
    private Samples() {}

    static Tensor of(Raster raster) {
        return switch (raster.getSampleModel()) {
            case ComponentSampleModel model -> components(raster, model);
            case SinglePixelPackedSampleModel model when isBytesOfInts(model) -> bytesOfInts(raster, model);
            default -> unpacked(raster);
        };
    }

    private static Tensor components(Raster raster, ComponentSampleModel model) {
        int[] banks = model.getBankIndices();
        int[] offsets = model.getBandOffsets();
        if (Arrays.stream(banks).allMatch(bank -> bank == banks[0])) {
            return view(raster, bank(raster, banks[0]), model.getScanlineStride(), model.getPixelStride(), offsets);
        }
        Tensor joined = allocate(raster, bank(raster, 0).dtype());
        for (int band = 0; band < banks.length; band++) {
            view(raster, bank(raster, banks[band]), model.getScanlineStride(), model.getPixelStride(), offsets[band])
                    .copyTo(joined.narrow(2, band, 1));
        }
        return joined;
    }

    private static boolean isBytesOfInts(SinglePixelPackedSampleModel model) {
        return model.getDataType() == DataBuffer.TYPE_INT
                && Arrays.stream(model.getSampleSize()).allMatch(bits -> bits == 8)
                && Arrays.stream(model.getBitOffsets()).allMatch(shift -> shift % 8 == 0);
    }

    private static Tensor bytesOfInts(Raster raster, SinglePixelPackedSampleModel model) {
        boolean little = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
        int[] offsets = Arrays.stream(model.getBitOffsets())
                .map(shift -> little ? shift / 8 : 3 - shift / 8)
                .toArray();
        Bank bytes = new Bank(bank(raster, 0).segment(), DType.UINT8);
        return view(raster, bytes, 4L * model.getScanlineStride(), 4, offsets);
    }

    private static Tensor view(Raster raster, Bank bank, long rowStride, long pixelStride, int... offsets) {
        // A sub-image shares its parent's array and sample model, and differs by this translation.
        long origin = (raster.getMinY() - (long) raster.getSampleModelTranslateY()) * rowStride
                + (raster.getMinX() - (long) raster.getSampleModelTranslateX()) * pixelStride;
        long step = offsets.length == 1 ? 1 : offsets[1] - offsets[0];
        boolean even = IntStream.range(0, offsets.length).allMatch(band -> offsets[band] == offsets[0] + band * step);
        // Bands in no even order, such as ARGB's, are picked from all that lies between the pixel's start and the last.
        long bands = even ? offsets.length : Arrays.stream(offsets).max().orElseThrow() + 1L;
        Layout layout = Layout.strided(
                Shape.of(raster.getHeight(), raster.getWidth(), bands),
                new long[] {rowStride, pixelStride, even ? step : 1},
                even ? origin + offsets[0] : origin);
        Tensor strided = Tensor.wrap(bank.segment(), bank.dtype(), layout);
        return even
                ? strided
                : strided.take(2, Arrays.stream(offsets).asLongStream().toArray());
    }

    private static Tensor unpacked(Raster raster) {
        int bits = Arrays.stream(raster.getSampleModel().getSampleSize()).max().orElseThrow();
        if (bits > 16) {
            throw new IllegalArgumentException("packed samples may have at most 16 bits, but these have " + bits);
        }
        Tensor samples = allocate(raster, bits > 8 ? DType.UINT16 : DType.UINT8);
        int[] row = new int[Math.multiplyExact(raster.getWidth(), raster.getNumBands())];
        Tensor rowView = Tensor.wrap(row, raster.getWidth(), raster.getNumBands());
        for (int y = 0; y < raster.getHeight(); y++) {
            raster.getPixels(raster.getMinX(), raster.getMinY() + y, raster.getWidth(), 1, row);
            rowView.castTo(samples.select(0, y));
        }
        return samples;
    }

    private static Tensor allocate(Raster raster, DType dtype) {
        return Tensor.allocate(Arena.ofAuto(), dtype, raster.getHeight(), raster.getWidth(), raster.getNumBands());
    }

    private static Bank bank(Raster raster, int index) {
        DataBuffer buffer = raster.getDataBuffer();
        Bank whole = switch (buffer) {
            case DataBufferByte data -> new Bank(MemorySegment.ofArray(data.getData(index)), DType.UINT8);
            case DataBufferUShort data -> new Bank(MemorySegment.ofArray(data.getData(index)), DType.UINT16);
            case DataBufferShort data -> new Bank(MemorySegment.ofArray(data.getData(index)), DType.INT16);
            case DataBufferInt data -> new Bank(MemorySegment.ofArray(data.getData(index)), DType.UINT32);
            case DataBufferFloat data -> new Bank(MemorySegment.ofArray(data.getData(index)), DType.FLOAT32);
            case DataBufferDouble data -> new Bank(MemorySegment.ofArray(data.getData(index)), DType.FLOAT64);
            default ->
                throw new IllegalArgumentException(
                        "the samples are in a " + buffer.getClass().getName() + ", which has no array");
        };
        long skipped = (long) buffer.getOffsets()[index] * whole.dtype().byteSize();
        return new Bank(whole.segment().asSlice(skipped), whole.dtype());
    }

    private record Bank(MemorySegment segment, DType dtype) {}
}
