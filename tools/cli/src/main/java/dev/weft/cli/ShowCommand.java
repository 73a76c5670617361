package dev.weft.cli;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Indexing;
import dev.weft.memory.Reduction;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Print the values of a tensor, and summarise a large one.",
        customSynopsis = "weft show FILE [STEP]... [OPTION]...",
        sortOptions = false,
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ShowCommand extends SteppingCommand implements Callable<Integer> {
    /** A tensor with more elements prints only its edges. */
    private static final int MOST_IN_FULL = 1000;

    @Parameters(paramLabel = "FILE", description = Selection.INPUTS)
    Path file;

    @Option(names = "--tensor", paramLabel = "NAME", description = "The tensor to show, if FILE has several.")
    @Nullable
    String name;

    @Option(names = "--to", paramLabel = "TYPE", description = "Cast to this element type, such as float32.")
    @Nullable
    DType dtype;

    @Override
    public Integer call() throws IOException {
        UnaryOperator<Source> chain = chain();
        if (name != null && Selection.hasNoNames(file)) {
            throw misuse("--tensor has no use here: the file is taken for npy or a picture, which has no names");
        }
        try (Arena arena = Arena.ofConfined()) {
            Selection selection = Selection.from(file, name, arena);
            List<String> lines = linesOf(chain.apply(selection.tensor()), arena);
            selection.stamp().requireUnchanged();
            lines.forEach(spec.commandLine().getOut()::println);
        }
        return ExitCode.OK;
    }

    private List<String> linesOf(Source view, Arena arena) {
        DType shown = dtype == null ? view.dtype() : dtype;
        if (view.size() <= MOST_IN_FULL) {
            return view.cast(arena, shown).toString().lines().toList();
        }
        Source large = castOf(view, shown, arena);
        // This comes first, since it throws for what cannot be read, and toString does not.
        List<String> summary = summaryOf(large, arena);
        // A formula prints how it is computed above its values, of whose lines only the first starts with a bracket.
        String text = large.toString();
        List<String> lines = new ArrayList<>(List.of(large.describe()));
        text.substring(text.lastIndexOf("\n[") + 1).lines().forEach(lines::add);
        lines.addAll(summary);
        return lines;
    }

    /** A formula neither casts complex numbers nor has views of their parts, so only they may need a copy. */
    private static Source castOf(Source view, DType shown, Arena arena) {
        if (view instanceof Tensor && shown == view.dtype()) {
            return view;
        }
        return view.dtype().isComplex() || shown.isComplex()
                ? view.cast(arena, shown)
                : Formula.of(view).cast(shown);
    }

    private static List<String> summaryOf(Source view, Arena arena) {
        if (!(view instanceof Tensor tensor && tensor.dtype().isComplex())) {
            return statistics("", view, arena);
        }
        List<String> lines = new ArrayList<>(statistics("real       ", tensor.real(), arena));
        lines.addAll(statistics("imaginary  ", tensor.imaginary(), arena));
        return lines;
    }

    private static List<String> statistics(String label, Source view, Arena arena) {
        long nans = Indexing.countNonzero(Formula.of(view).isNaN());
        Reduction all = nans == 0 ? Reduction.of(view) : Reduction.of(view).skipNaN();
        return List.of(
                label + "minimum  " + number(all.min(arena)),
                label + "maximum  " + number(all.max(arena)),
                label + "mean     " + number(all.mean(arena)),
                label + "NaN      " + nans + " of " + view.size());
    }

    private static String number(Tensor scalar) {
        return scalar.toString().lines().toList().getLast();
    }
}
