package dev.weft.bench;

import dev.weft.bench.workload.ClassPath;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option by which {@code bench}, {@code race} and {@code tune} find a user's layouts. */
final class ClassPathOption {
    @Option(
            names = {"--class-path", "-cp"},
            paramLabel = "PATH",
            description = "The folders and jars of the layout classes that the workloads name, as for java.")
    List<String> paths = new ArrayList<>();

    boolean isGiven() {
        return !paths.isEmpty();
    }

    ClassPath open() {
        return ClassPath.of(String.join(File.pathSeparator, paths));
    }
}
