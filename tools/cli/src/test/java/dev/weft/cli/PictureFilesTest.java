package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.images.Images;
import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Npy;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PictureFilesTest {
    private static final Path CASES = Path.of("../../images/src/test/resources/pictures");
    private static final Path RGB = CASES.resolve("rgb.png");

    @TempDir
    Path folder;

    @Test
    void aPhotoBecomesTheInputThatJavaGives() throws IOException {
        Path photo = CASES.resolve("turned-6.jpg");
        Path output = folder.resolve("input.npy");
        String steps = "--resize 224,224 --subtract 123.7,116.3,103.5 --divide 58.4,57.1,57.4 --permute 2,0,1";
        assertEquals(Outcome.success(""), view(photo, output, steps));
        Formula expected = Formula.of(Images.read(photo))
                .resize(Filter.BILINEAR, 224, 224)
                .subtract(Tensor.wrap(new float[] {123.7f, 116.3f, 103.5f}))
                .divide(Tensor.wrap(new float[] {58.4f, 57.1f, 57.4f}))
                .permute(2, 0, 1);
        assertEquals("float32[3, 224, 224]", expected.describe());
        assertElements(expected, Npy.read(output, Arena.ofAuto()));
    }

    @ParameterizedTest
    @CsvSource({
        "grey-alpha.png, a.PNG, a",
        "rgb.jpg, a.b.Jpeg, a.b",
        "rgb.bmp, a.bmp, a",
        "palette.gif, a.gif, a",
        "float.tif, a.TIFF, a",
        "rgb.jpg, a.png, a",
        "rgb.jpg, a.jfif, a",
        "rgb.png, download, download"
    })
    void aPictureIsReadByItsContent(String picture, String name, String tensor) throws IOException {
        Path input = Files.copy(CASES.resolve(picture), folder.resolve(name));
        Path output = folder.resolve("out.safetensors");
        assertEquals(Outcome.success(""), Outcome.of("view", input, output));
        assertElements(
                Images.read(input), Safetensors.map(output, Arena.ofAuto()).get(tensor));
    }

    @Test
    void anNpyFileOpensUnderThePictureNameThatItWasGiven() throws IOException {
        Npy.write(folder.resolve("old.png"), Tensor.wrap(new int[2]));
        assertTrue(Outcome.of("info", folder.resolve("old.png")).out().contains("int32[2]"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            turned-6.jpg   | uint8[9, 6, 3]  | RGB  | 162
            grey16.png     | uint16[6, 9, 1] | grey | 108
            grey-alpha.png | uint8[6, 9, 4]  | RGBA | 216
            """)
    void infoDescribesTheUprightPixels(String name, String tensor, String channels, int bytes) {
        String lines = "tensor      %s\naxes        height, width, %s\ndata        %d bytes\n"
                .formatted(tensor, channels, bytes);
        assertEquals(Outcome.success(lines), Outcome.of("info", CASES.resolve(name)));
    }

    @Test
    void whatIsNoPictureIsRefusedAsOne() throws IOException {
        Path webp = CASES.resolve("refused.webp");
        assertEquals(
                Outcome.failure(webp + ": cannot read: it is WebP, and not PNG, JPEG, BMP, GIF or TIFF"),
                Outcome.of("info", webp));
        Path text = Files.writeString(folder.resolve("a.jpg"), "not found");
        assertEquals(
                Outcome.failure(text + ": cannot read: it is not PNG, JPEG, BMP, GIF or TIFF"),
                Outcome.of("view", text, folder.resolve("a.npy")));
    }

    @Test
    void writesAPngAlsoOverItsInput() throws IOException {
        Path picture = Files.copy(RGB, folder.resolve("a.PNG"));
        Outcome outcome = view(picture, picture, "--flip 1 --multiply 257 --to uint16 --threads 2 --explain");
        assertTrue(outcome.out().startsWith("compute float32[6, 9, 3] to uint16[6, 9, 3]"), outcome::toString);
        assertElements(Formula.of(Images.read(RGB)).flip(1).cast(DType.UINT16).multiply(257), Images.read(picture));
    }

    @Test
    void writesAJpegOfTwoAxes() throws IOException {
        Path output = folder.resolve("a.jpeg");
        assertEquals(Outcome.success(""), view(RGB, output, "--slice ...,0"));
        Images.write(folder.resolve("b.jpg"), Images.read(RGB).select(2, 0));
        assertEquals(-1, Files.mismatch(folder.resolve("b.jpg"), output));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.png | --divide 255         | the result is float32[6, 9, 3]; scale it to 0..255 and add --to uint8
            a.png | --permute 2,0,1      | the result is uint8[3, 6, 9]; add --permute 1,2,0
            a.png | --reshape -1         | 1, 3 or 4 channels], but the result is uint8[162]
            a.png | --slice :0           | has from 1 to 134217728 pixels
            a.png | --resize 99999,99999 | has from 1 to 134217728 pixels
            a.png | --compress           | --compress is for npz
            a.png | --tensor x           | --tensor has no use here
            a.jpg | --to uint16          | a JPEG holds uint8 with no alpha
            a.jpg | --resize 1,65501     | 65500
            a.tif | --flip 0             | the name must end in .png, .jpg or .jpeg
            """)
    void aRefusedPictureLeavesNoFile(String name, String options, String cause) throws IOException {
        Outcome outcome = view(RGB, folder.resolve(name), options);
        assertTrue(outcome.exitCode() != 0 && outcome.err().contains(cause), outcome::toString);
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(), files.toList());
        }
    }

    @Test
    void onlyAPictureIsReplacedUnasked() throws IOException {
        Path output = Files.writeString(folder.resolve("a.png"), "notes");
        assertTrue(Outcome.of("view", RGB, output).err().contains("it holds something other than a picture"));
        assertEquals("notes", Files.readString(output));
        assertEquals(Outcome.success(""), view(RGB, output, "--replace"));
        assertElements(Images.read(RGB), Images.read(output));
    }

    @Test
    void onlyAPictureLoadsJava2dAndThatNeedsNoDisplay() throws IOException, InterruptedException {
        Path input = folder.resolve("in.npy");
        Npy.write(input, Images.read(RGB));
        assertFalse(classesOfView(input, folder.resolve("out.npy")).contains("jrt:/java.desktop"));
        assertTrue(classesOfView(input, folder.resolve("out.png")).contains("jrt:/java.desktop"));
    }

    private static String classesOfView(Path input, Path output) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xlog:class+load",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "view",
                input.toString(),
                output.toString());
        command.environment().remove("DISPLAY");
        Process weft = command.redirectErrorStream(true).start();
        String printed = new String(weft.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, weft.waitFor());
        return printed;
    }

    private static Outcome view(Path input, Path output, String options) {
        return Outcome.of(Stream.concat(Stream.of("view", input, output), Stream.of(options.split(" ")))
                .toArray());
    }

    private static void assertElements(Source expected, Source actual) {
        assertEquals(expected.describe(), actual.describe());
        assertArrayEquals(expected.toFloatArray(), actual.toFloatArray());
    }
}
