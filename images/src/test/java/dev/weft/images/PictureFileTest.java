package dev.weft.images;

import static dev.weft.images.Pictures.assertPixels;
import static dev.weft.images.Pictures.assertRefused;
import static dev.weft.images.Pictures.noise;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.memory.DType;
import dev.weft.memory.Npz;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PictureFileTest {
    /** Made by reference/picture_cases.py. */
    private static final Path CASES = Path.of("src/test/resources/pictures");

    @TempDir
    Path folder;

    @TestFactory
    List<DynamicTest> filesGiveThePixelsOfPillowAndOpenCv() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Npz expected = Npz.open(CASES.resolve("expected.npz"), Arena.ofAuto())) {
            for (String name : expected.names()) {
                Tensor pixels = expected.get(name);
                tests.add(dynamicTest(name, () -> assertPixels(pixels, Images.read(CASES.resolve(name)), 0)));
            }
        }
        assertFalse(tests.isEmpty());
        return tests;
    }

    @Test
    void aTurnedPhotoIsAViewOfTheStoredRows() throws IOException {
        Tensor photo = Images.read(CASES.resolve("turned-6.jpg"));
        assertArrayEquals(new long[] {3, -27, -1}, photo.byteStrides().orElseThrow());
    }

    @ParameterizedTest
    @CsvSource({
        "refused-big.tif, BigTIFF",
        "refused-lab.tif, photometric interpretation 8",
        "refused-restart.jpg, it is damaged",
        "refused.webp, it is WebP",
        "., it is a folder"
    })
    void aRefusalNamesTheCause(String name, String cause) {
        assertRefused(IOException.class, cause, () -> Images.read(CASES.resolve(name)));
    }

    @Test
    void aPictureIsToldByItsContent() throws IOException {
        assertTrue(Images.isAt(Files.copy(CASES.resolve("rgb.tif"), folder.resolve("scan"))));
        Path empty = Files.createFile(folder.resolve("empty.png"));
        for (Path other : List.of(CASES.resolve("refused.webp"), empty, folder.resolve("absent.png"), folder)) {
            assertFalse(Images.isAt(other), other::toString);
        }
    }

    @Test
    void absentAndEmptyFilesAreRefused() throws IOException {
        Path path = folder.resolve("a.png");
        assertRefused(NoSuchFileException.class, "a.png: cannot read: no such file", () -> Images.read(path));
        Files.createFile(path);
        assertRefused(IOException.class, "a.png: cannot read: the file is empty", () -> Images.read(path));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rgb.png", "rgb.jpg", "progressive.jpg", "rgb.bmp", "rgb.tif", "palette.gif"})
    void aFileThatIsCutShortIsRefused(String name) throws IOException {
        byte[] whole = Files.readAllBytes(CASES.resolve(name));
        for (int length = 1; length < whole.length - 4; length += 7) {
            Path cut = Files.write(folder.resolve(name), Arrays.copyOf(whole, length));
            assertRefused(IOException.class, name + ": cannot read: ", () -> Images.read(cut));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"palette-alpha.png", "colour-key.png", "turned-6.png"})
    void aPngWithAnyByteChangedIsRefused(String name) throws IOException {
        int endChunk = 12;
        for (int at = 0; at < Files.size(CASES.resolve(name)) - endChunk; at++) {
            Path damaged = withBitFlipped(name, at);
            assertRefused(IOException.class, name + ": cannot read: ", () -> Images.read(damaged));
        }
    }

    @Test
    void aDamagedPaletteIsNamedByItsChecksum() throws IOException {
        Path damaged = withBitFlipped("palette.png", 45);
        assertRefused(IOException.class, "it is damaged: the checksum at byte 80", () -> Images.read(damaged));
    }

    @Test
    void theChecksumOfTheEndChunkDoesNotMatter() throws IOException {
        Path whole = CASES.resolve("rgb.png");
        assertPixels(Images.read(whole), Images.read(withBitFlipped("rgb.png", (int) Files.size(whole) - 1)), 0);
    }

    private Path withBitFlipped(String name, int at) throws IOException {
        byte[] bytes = Files.readAllBytes(CASES.resolve(name));
        bytes[at] ^= 1;
        return Files.write(folder.resolve(name), bytes);
    }

    @ParameterizedTest
    @CsvSource({"rgb.png, 54", "rgb.jpg, 54", "rgb.bmp, 54", "rgb.tif, 54", "canvas.gif, 126"})
    void theLimitCountsPixels(String name, long pixels) throws IOException {
        Tensor read = Images.read(CASES.resolve(name), pixels);
        assertEquals(pixels, read.extent(0) * read.extent(1));
        assertRefused(
                IOException.class, "limit is " + (pixels - 1), () -> Images.read(CASES.resolve(name), pixels - 1));
    }

    @Test
    void aHugePictureIsRefusedFromItsHeader() throws IOException {
        byte[] header = Arrays.copyOf(Files.readAllBytes(CASES.resolve("rgb.png")), 33);
        ByteBuffer.wrap(header).putInt(16, 100_000).putInt(20, 200_000);
        Path path = Files.write(folder.resolve("huge.png"), header);
        assertRefused(IOException.class, "100000 x 200000 pixels", () -> Images.read(path));
    }

    @ParameterizedTest
    @EnumSource(names = {"UINT8", "UINT16"})
    void aPngKeepsEverySample(DType dtype) throws IOException {
        for (int channels : new int[] {1, 3, 4}) {
            Tensor pixels = noise(dtype, 7, 5, channels).flip(1);
            Images.write(folder.resolve("a.PNG"), pixels);
            assertPixels(pixels, Images.read(folder.resolve("a.PNG")), 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aJpegKeepsAFlatColour(int channels) throws IOException {
        Tensor pixels = noise(DType.UINT8, channels).broadcast(20, 30, channels);
        Images.write(folder.resolve("a.jpg"), pixels);
        assertPixels(pixels, Images.read(folder.resolve("a.jpg")), 2);
    }

    @Test
    void aFailedWriteLeavesTheOldFileAndNoOther() throws IOException {
        Path path = Files.writeString(folder.resolve("a.jpg"), "old");
        Class<IllegalArgumentException> type = IllegalArgumentException.class;
        assertRefused(type, "no alpha", () -> Images.write(path, noise(DType.UINT8, 2, 2, 4)));
        assertRefused(type, "float32[2, 2]", () -> Images.write(folder.resolve("a.png"), noise(DType.FLOAT32, 2, 2)));
        assertRefused(type, "must end in", () -> Images.write(folder.resolve("a.gif"), noise(DType.UINT8, 2, 2)));
        // This one fails inside the encoder, when the temporary file exists.
        assertRefused(IOException.class, "65500", () -> Images.write(path, noise(DType.UINT8, 1, 65_501)));

        assertEquals("old", Files.readString(path));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(path), files.toList());
        }
    }
}
