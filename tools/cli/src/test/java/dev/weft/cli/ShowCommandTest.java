package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.images.Images;
import dev.weft.memory.DType;
import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.WriteOptions;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShowCommandTest {
    private static final Tensor GRID =
            Tensor.wrap(new byte[] {0, 1, 2, 3, 4, 5}, 2, 3, 1).reinterpret(DType.UINT8);

    @TempDir
    Path folder;

    private Path npy(Tensor tensor) throws IOException {
        Path file = folder.resolve("a.npy");
        Npy.write(file, tensor);
        return file;
    }

    private static Tensor counting(DType dtype) {
        return Tensor.wrap(IntStream.range(0, 2000).toArray()).cast(Arena.ofAuto(), dtype);
    }

    @Test
    void everyFormatShowsItsValuesAfterTheSteps() throws IOException {
        Outcome expected = Outcome.success("uint8[3, 2]\n[[0 3]\n [1 4]\n [2 5]]\n");
        Images.write(folder.resolve("a.png"), GRID);
        for (Path file : List.of(npy(GRID), folder.resolve("a.png"))) {
            assertEquals(expected, Outcome.of("show", file, "--slice", "..., 0", "--permute", "1,0"));
        }
        Map<String, Tensor> two = Map.of("a", GRID, "b", GRID.flip(0));
        Npz.write(folder.resolve("a.npz"), two, WriteOptions.defaults().compressed());
        Safetensors.write(folder.resolve("a.safetensors"), two);
        Path cached = Files.copy(folder.resolve("a.safetensors"), folder.resolve("0123abcd"));
        for (Path file : List.of(folder.resolve("a.npz"), folder.resolve("a.safetensors"), cached, folder)) {
            assertEquals(expected, Outcome.of("show", file, "--tensor", "a", "--rearrange", "h w 1 -> w h"));
        }
    }

    @Test
    void scalarsEmptyTensorsAndFormulasShowNothingElse() throws IOException {
        Path file = npy(GRID);
        assertEquals(Outcome.success("uint8[]\n5\n"), Outcome.of("show", file, "--slice", "1, 2, 0"));
        assertEquals(Outcome.success("uint8[0, 3, 1]\n[]\n"), Outcome.of("show", file, "--slice", ":0"));
        assertEquals(
                Outcome.success("int8[3]\n[-3 -4 -5]\n"),
                Outcome.of("show", file, "--slice", "1, :, 0", "--multiply", "-1", "--to", "int8"));
    }

    @Test
    void aLargeTensorIsSummarisedWithoutItsNaN() throws IOException {
        Tensor values = counting(DType.FLOAT32);
        values.setFloat(Float.NaN, 0);
        values.setFloat(Float.NaN, 1999);
        assertEquals(
                List.of("minimum  1.", "maximum  1998.", "mean     999.5", "NaN      2 of 2000"),
                Outcome.of("show", npy(values)).out().lines().skip(2).toList());
        values.fill(Float.NaN);
        assertEquals(
                List.of("minimum  nan", "maximum  nan", "mean     nan", "NaN      2000 of 2000"),
                Outcome.of("show", npy(values)).out().lines().skip(2).toList());
    }

    @Test
    void aLargeFormulaShowsItsEdges() throws IOException {
        assertEquals(
                Outcome.success("""
                        int16[2, 1000]
                        [[   1    2    3 ...  998  999 1000]
                         [1001 1002 1003 ... 1998 1999 2000]]
                        minimum  1
                        maximum  2000
                        mean     1000.5
                        NaN      0 of 2000
                        """),
                Outcome.of("show", npy(counting(DType.INT16)), "--add", "1", "--reshape", "2,-1", "--to", "int16"));
    }

    @Test
    void everyTypeHasASummary() throws IOException {
        Path file = folder.resolve("a.safetensors");
        for (DType dtype : DType.values()) {
            if (!dtype.isComplex()) {
                Safetensors.write(file, Map.of("a", GRID.cast(Arena.ofAuto(), dtype)));
                String out = Outcome.of("show", file, "--repeat", "h w c -> h w c 200")
                        .out();
                assertTrue(out.startsWith(dtype + "[2, 3, 1, 200]\n") && out.endsWith("NaN      0 of 1200\n"), out);
            }
        }
    }

    @Test
    void complexNumbersAreSummarisedByTheirParts() throws IOException {
        Path file = npy(counting(DType.COMPLEX64));
        String out = Outcome.of("show", file).out();
        assertTrue(out.contains("real       maximum  1999.\n") && out.contains("imaginary  maximum  0.\n"), out);
        String resized = Outcome.of("show", file, "--resize", "4000", "--filter", "nearest")
                .out();
        assertTrue(resized.contains("real       mean     999.5\n"), resized);
    }

    @Test
    void aLargeTensorIsCastToComplexNumbersAsASmallOneIs() throws IOException {
        Outcome expected = Outcome.of("show", npy(counting(DType.COMPLEX128)));
        assertTrue(expected.out().startsWith("complex128[2000]\n"), expected.out());
        for (DType stored : List.of(DType.COMPLEX64, DType.INT16)) {
            assertEquals(expected, Outcome.of("show", npy(counting(stored)), "--to", "complex128"));
        }
    }

    @Test
    void bitsThatNpyCannotNameAreReinterpreted() throws IOException {
        Path file = npy(GRID.cast(Arena.ofAuto(), DType.BFLOAT16).reinterpret(DType.UINT16));
        assertEquals(
                Outcome.success("bfloat16[3]\n[3. 4. 5.]\n"),
                Outcome.of("show", file, "--slice", "1, :, 0", "--reinterpret", "bfloat16"));
        Path out = folder.resolve("out.npy");
        assertEquals(Outcome.success(""), Outcome.of("view", file, out, "--reinterpret", "BFloat16", "--to", "uint8"));
        assertTrue(GRID.contentEquals(Npy.read(out, Arena.ofAuto())));
        assertEquals(
                Outcome.failure("--reinterpret needs stored elements, and these are decoded, resized or computed"),
                Outcome.of("show", file, "--add", "1", "--reinterpret", "int32"));
    }

    @Test
    void anErrorShowsHiddenCharactersByTheirCodes() {
        assertEquals(
                Outcome.failure(folder.resolve("a") + "\\u001b.npy\\u000d: cannot read: no such file or folder"),
                Outcome.of("show", folder.resolve("a\033.npy\r")));
        String err = Outcome.of("show", "a.npy", "--to", "int" + (char) 0x202e).err();
        assertTrue(err.contains("int\\u202e"), err);
    }

    @Test
    void aTensorIsChosenByTheNameThatInfoLists() throws IOException {
        Path file = folder.resolve("a.safetensors");
        Tensor one = Tensor.wrap(new int[] {1});
        Safetensors.write(file, Map.of("a\0\n", one, "b\n", GRID, "b\\u000a", one));
        assertTrue(Outcome.of("info", file).out().contains("a\\u0000\\u000a "));
        for (String name : List.of("a\\u0000\\u000a", "b\\u000a")) {
            assertEquals(Outcome.success("int32[1]\n[1]\n"), Outcome.of("show", file, "--tensor", name));
        }
    }

    @Test
    void faultsAreThoseOfView() throws IOException {
        Path file = npy(GRID);
        assertEquals(
                Outcome.misuse(
                        "show", "--tensor has no use here: the file is taken for npy or a picture, which has no names"),
                Outcome.of("show", file, "--tensor", "a"));
        assertEquals(
                Outcome.misuse("show", "--filter has no use without --resize"),
                Outcome.of("show", file, "--filter", "area"));
        assertEquals(
                Outcome.failure("slice \"7\" of uint8[2, 3, 1]: index 7 is outside axis 0 of extent 2"),
                Outcome.of("show", file, "--slice", "7"));
    }
}
