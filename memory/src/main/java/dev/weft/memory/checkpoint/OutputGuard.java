package dev.weft.memory.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weft.memory.file.Destination;
import dev.weft.memory.file.FileErrors;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The refusals that keep a job from harming its input, or a file that it was not asked to replace. */
final class OutputGuard {
    private final OutputFiles output;
    private final Path path;
    private final boolean isSet;
    private final Path drafts;
    private final Collection<Path> inputs;
    private final List<Path> sideSources;
    private final boolean replacing;

    OutputGuard(OutputFiles output, Collection<Path> inputs, boolean replacing) {
        this.output = output;
        this.path = output.path();
        this.isSet = output.isSet();
        this.drafts = output.draftsFolder();
        this.inputs = inputs;
        this.sideSources = output.sideFiles().stream().map(SideFile::source).toList();
        this.replacing = replacing;
    }

    /** Refuses a place where the job would harm its input or, unless it may replace it, an earlier output. */
    void requireFree() throws IOException {
        for (Path above = isSet ? path : path.getParent(); above != null; above = above.getParent()) {
            // Where absent/.. leads is known only once absent has been made.
            if ((Files.exists(above, NOFOLLOW_LINKS) || above.endsWith("..")) && !Files.isDirectory(above)) {
                throw refusal(path, above + " is not a folder");
            }
        }
        if (!isSet && Files.exists(path) && !Files.isRegularFile(path)) {
            throw refusal(path, "it is not a regular file");
        }
        for (Path input : inputs) {
            if (isAtRisk(input.toAbsolutePath()) || isAtRisk(input.toRealPath())) {
                throw refusal(
                        path, (isSet ? "it holds the input " : "it is the input ") + input + "; choose another place");
            }
        }
        if (!replacing && (isSet ? output.holdsAnotherSet() : Files.exists(path, NOFOLLOW_LINKS))) {
            throw taken(path, isSet ? "it holds the files of another job" : "it exists");
        }
        for (SideFile side : replacing ? List.<SideFile>of() : output.pendingSideFiles()) {
            if (Files.exists(output.file(side), NOFOLLOW_LINKS)) {
                throw taken(output.file(side), "it differs from the model's");
            }
        }
    }

    private boolean isAtRisk(Path input) throws IOException {
        Path parent = input.resolveSibling(".");
        return isSame(isSet ? parent : input, path) || isSame(parent, drafts);
    }

    private static boolean isSame(Path existing, Path other) throws IOException {
        return Files.exists(other) && Files.isSameFile(existing, other);
    }

    /** Refuses to replace a read-only file, and to follow a link to the input or to another file of the output. */
    void requireReplaceable(List<Integer> ranks) throws IOException {
        Set<Path> taken = new HashSet<>();
        for (Path kept : Stream.of(inputs.stream(), sideSources.stream(), regularShards())
                .flatMap(Function.identity())
                .toList()) {
            taken.add(kept.toRealPath());
        }
        for (Path file : output.filesToWrite(ranks)) {
            Path target = destination(file).toAbsolutePath().normalize();
            if (Files.isSymbolicLink(file) && !taken.add(target)) {
                throw refusal(file, "it is a link to " + target + ", which is the input or another file of the output");
            }
        }
    }

    private Stream<Path> regularShards() {
        return output.ranks().mapToObj(output::file).filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS));
    }

    private static Path destination(Path file) throws IOException {
        try {
            return Destination.of(file).file();
        } catch (IOException e) {
            throw FileErrors.of("write", file, e);
        }
    }

    private static IOException refusal(Path file, String reason) {
        return FileErrors.of("write", file, new IOException(reason));
    }

    private static IOException taken(Path file, String reason) {
        return new FileAlreadyExistsException(
                file.toString(),
                null,
                "cannot write: " + reason + "; choose another place, or ask to replace it (--replace)");
    }
}
