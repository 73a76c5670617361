package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.images.Images;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassifyTest {
    @TempDir
    Path folder;

    /**
     * Each flag fills three quarters of its slot, and the bars are the rest. The program fills the batch after handing it
     * over and reads only its own output, so a copy on either side would give other shares.
     */
    @Test
    void findsTheColoursOfTheFlagsAndOfTheirBars() {
        assertEquals(
                "wide flag: 56% red 25% grey 19% white\ntall flag: 56% blue 25% grey 19% yellow\n",
                Console.outputOf(() -> Classify.main(new String[0])));
    }

    @Test
    void readsGreyPicturesAndThoseWithAlpha() throws IOException {
        Path grey = folder.resolve("grey.png");
        Path opaque = folder.resolve("opaque.png");
        Images.write(
                grey,
                ColourModel.stripes(168, 56, "white", "white", "white", "black").select(2, 0));
        Images.write(
                opaque, ColourModel.stripes(224, 56, "green", "green", "red").pad(2, 0, 1, 255));
        assertEquals(
                grey + ": 56% white 25% grey 19% black\n" + opaque + ": 50% green 25% grey 25% red\n",
                Console.outputOf(() -> Classify.main(new String[] {grey.toString(), opaque.toString()})));
    }

    @ParameterizedTest
    @CsvSource({"480, 640, 28, 168, 0, 224", "100, 33, 0, 224, 75, 74", "1, 5000, 111, 1, 0, 224"})
    void centresAPictureOfAnyShape(int rows, int columns, int top, int height, int left, int width) {
        Tensor planes =
                Classify.letterboxed(ColourModel.stripes(rows, columns, "red")).copy(Arena.ofAuto());
        assertEquals(Shape.of(3, 224, 224), planes.shape());
        for (int y = 0; y < 224; y++) {
            for (int x = 0; x < 224; x++) {
                boolean inside = y >= top && y < top + height && x >= left && x < left + width;
                assertEquals(inside ? (255 - 123.7) / 58.4 : 0, planes.getFloat(0, y, x), 0.02);
            }
        }
    }

    @Test
    void namesAFileThatItCannotUse() throws IOException {
        Path deep = folder.resolve("deep.png");
        Images.write(deep, Tensor.allocate(Arena.ofAuto(), DType.UINT16, 4, 4));
        for (Path file : List.of(deep, Files.writeString(folder.resolve("text.png"), "no picture"))) {
            IOException e = assertThrows(IOException.class, () -> Classify.main(new String[] {file.toString()}));
            assertTrue(e.getMessage().contains(file.toString()), e.getMessage());
        }
    }
}
