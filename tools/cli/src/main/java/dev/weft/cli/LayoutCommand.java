package dev.weft.cli;

import dev.weft.memory.TextFile;
import dev.weft.views.Layout;
import dev.weft.views.Picture;
import dev.weft.views.algebra.NestedLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "layout",
        description = "Print the offsets of a small layout, or draw them.",
        customSynopsis = "weft layout LAYOUT [OPTION]...",
        sortOptions = false,
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class LayoutCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "LAYOUT", description = "Extents and strides of rank 1 or 2: \"(4,(2,2)):(4,(1,2))\".")
    String text;

    @Option(names = "--morton", description = "Lay out the extents in Morton order. They then take no strides.")
    boolean morton;

    @Option(names = "--swizzle", paramLabel = "B,M,S", description = "Send the offsets through CuTe's Swizzle<B,M,S>.")
    @Nullable
    String swizzle;

    @Option(names = "--tile", paramLabel = "SHAPE", description = "Group in such tiles. Default: the inner modes.")
    @Nullable
    String tile;

    @Option(names = "--svg", paramLabel = "FILE", description = "Also write a picture, coloured by tile.")
    @Nullable
    Path svg;

    @Option(names = "--replace", description = "Write the picture also over a file that holds something else.")
    boolean replace;

    @Override
    public Integer call() throws IOException {
        Layout unswizzled = morton ? inMortonOrder() : parse();
        Layout layout = swizzle == null ? unswizzled : swizzled(unswizzled, swizzle);
        Picture picture = tile == null ? Picture.of(layout) : Picture.of(layout, StepOption.shape("--tile", tile));
        if (svg != null) {
            OutputNames.requireForSvg(svg);
            if (!replace) {
                Overwriting.requireOnlyPicture(svg);
            }
            TextFile.write(svg, picture.svg());
        }
        picture.text().lines().forEach(spec.commandLine().getOut()::println);
        return ExitCode.OK;
    }

    private Layout inMortonOrder() {
        if (text.contains(":")) {
            throw new TypeConversionException("--morton takes extents without strides, not \"" + text + '"');
        }
        return Layout.morton(parse().shape());
    }

    private static Layout swizzled(Layout layout, String swizzle) {
        int[] numbers = StepOption.ints("--swizzle", swizzle);
        if (numbers.length != 3) {
            throw new TypeConversionException(
                    "--swizzle \"" + swizzle + "\": expected the bits, the base and the shift, such as 3,0,3");
        }
        return Layout.swizzled(layout.sourceShape(), numbers[0], numbers[1], numbers[2])
                .view(layout);
    }

    private NestedLayout parse() {
        try {
            return NestedLayout.parse(text);
        } catch (IllegalArgumentException e) {
            // The later lines put a caret under the place, and an error here is one line.
            String cause = String.valueOf(e.getMessage()).lines().findFirst().orElseThrow();
            throw new TypeConversionException("layout \"" + text + "\": " + cause);
        }
    }
}
