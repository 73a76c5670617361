package dev.weft.cli;

import dev.weft.memory.Filter;
import dev.weft.memory.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The base of the commands that take steps. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class SteppingCommand {
    @Spec
    CommandSpec spec;

    @ArgGroup(multiplicity = "0..*", heading = "Steps, applied in the order given:%n")
    List<StepOption> steps = new ArrayList<>();

    @Option(
            names = "--filter",
            paramLabel = "NAME",
            description = "How every --resize weighs: nearest, bilinear, bicubic or area. Default: bilinear.")
    @Nullable
    String filterName;

    @Option(names = "--no-antialias", description = "Do not widen a bilinear or bicubic filter where it shrinks.")
    boolean noAntialias;

    /** Returns what applies the steps. A faulty option is refused now, before any file is opened. */
    UnaryOperator<Source> chain() {
        if ((filterName != null || noAntialias) && steps.stream().noneMatch(StepOption::resizes)) {
            throw misuse((noAntialias ? "--no-antialias" : "--filter") + " has no use without --resize");
        }
        Filter filter = filter();
        return source -> {
            Source view = source;
            for (StepOption step : steps) {
                view = step.applyTo(view, filter);
            }
            return view;
        };
    }

    private Filter filter() {
        Filter filter = switch (filterName == null ? "bilinear" : filterName.toLowerCase(Locale.ROOT)) {
            case "nearest" -> Filter.NEAREST;
            case "bilinear" -> Filter.BILINEAR;
            case "bicubic" -> Filter.BICUBIC;
            case "area" -> Filter.AREA;
            default -> throw misuse("--filter \"" + filterName + "\" is not nearest, bilinear, bicubic or area");
        };
        return noAntialias ? filter.withoutAntialias() : filter;
    }

    ParameterException misuse(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
