package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.engine.Workers;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A job that splits a checkpoint into a {@link ShardSet}, merges one, or turns one into another. It keeps the metadata
 * and, unless it casts, every bit. It holds no tensor in memory, and never changes its input.
 *
 * <p>{@link #run()} does all of it. To share the work among machines, call {@link #begin} on one of them, {@link #write}
 * for each file on any, and {@link #commit} when all have returned.
 *
 * <p>Nothing shows in the output before the commit. After a kill or a failure, the same job keeps the files that are
 * finished and writes the rest. Only one job at a time may write to an output.
 *
 * <p>A job is immutable, keeps no file open, and may be used on many threads at once. Every {@link IOException} names
 * the file and the cause.
 */
public final class Reshard {
    /** What a job was asked for, apart from the form of its result. */
    private record Request(Path from, Input input, Path to, boolean isSet) {}

    /** A path has lost the second slash. One letter before the colon is a drive of Windows. */
    private static final Pattern URI = Pattern.compile("(?i)[a-z][a-z0-9+.-]+:/");

    private final Request request;
    private final Manifest result;
    private final boolean replacing;
    private final Output output;
    private final Map<String, Weight> weights;

    private Reshard(Request request, Manifest form, boolean replacing) {
        this.request = request;
        this.result = form.withId(Digest.of(request.input.stamps().values()
                + new String(ManifestJson.encode(form.withId("")), StandardCharsets.UTF_8)));
        this.replacing = replacing;
        this.output = new Output(request.to, request.isSet, result);
        this.weights = form.weights().stream().collect(Collectors.toMap(Weight::name, Function.identity()));
    }

    /**
     * Plans the job that writes a set. Only headers are read now, and nothing is written.
     *
     * @param input a set that {@link ShardSet#open} opens, or a checkpoint that {@link Safetensors#map} does
     * @param folder where the set goes. It may lie inside the input's folder, but not be that folder.
     * @throws IllegalArgumentException if a tensor has no rule, a rule places no tensor or does not fit the mesh or a
     *     tensor, the mesh has more than 65,536 ranks or other ranks than 0, 1, 2, …, or a path starts as a URI does
     * @throws IOException if the input cannot be opened, or is a single shard of a set
     */
    public static Reshard split(Path input, Path folder, DeviceMesh mesh, ShardingRules rules) throws IOException {
        Manifest.requireSupported(mesh);
        Input opened = open(input, folder);
        return of(new Request(input, opened, folder, true), mesh, rules.place(opened.tensors(), mesh));
    }

    /**
     * Plans the job that writes whole tensors to one safetensors file. Only headers are read now, and nothing is written.
     *
     * @param input a set that {@link ShardSet#open} opens, or a checkpoint that {@link Safetensors#map} does
     * @throws IllegalArgumentException if a path starts as a URI does, as {@code s3://bucket/model} would
     * @throws IOException if the input cannot be opened, or is a single shard of a set
     */
    public static Reshard merge(Path input, Path file) throws IOException {
        Input opened = open(input, file);
        List<Weight> whole = opened.tensors().stream().map(Weight::unsplit).toList();
        return of(new Request(input, opened, file, false), Weight.ONE_RANK, whole);
    }

    private static Input open(Path input, Path output) throws IOException {
        for (Path path : List.of(input, output)) {
            // The file system would take the scheme for a folder, and the result would stay on this machine.
            if (URI.matcher(path.toString()).lookingAt()) {
                throw new IllegalArgumentException(path + ": give the path at which the storage is mounted, not a URI");
            }
        }
        return Input.open(input);
    }

    private static Reshard of(Request request, DeviceMesh mesh, List<Weight> weights) {
        List<String> files = Manifest.shardNames(mesh.size());
        return new Reshard(request, new Manifest("", mesh, files, request.input.metadata(), weights), false);
    }

    /**
     * Returns this job, made to {@linkplain Tensor#castTo cast} the floating-point tensors. Integers, truth values,
     * complex numbers and types that Weft lacks stay as they are.
     *
     * @throws IllegalArgumentException if the type is not a real floating-point type
     */
    public Reshard castTo(DType dtype) {
        if (!Weight.FLOATS.contains(Objects.requireNonNull(dtype))) {
            throw new IllegalArgumentException("cast " + request.from + " to " + dtype
                    + ": a checkpoint is cast only among the floating-point types " + Weight.FLOATS);
        }
        List<Weight> cast =
                result.weights().stream().map(weight -> weight.castTo(dtype)).toList();
        return new Reshard(request, result.withWeights(cast), replacing);
    }

    /** Returns this job, allowed to replace an existing file or another job's set. That stays whole until the commit. */
    public Reshard replacing() {
        return new Reshard(request, result, true);
    }

    /**
     * Returns a digest of all that decides the result: the path, size and times of each input file, the mesh, and each
     * tensor's placements and type. Jobs with the same id and output share their finished files.
     */
    public String id() {
        return result.id();
    }

    /** {@linkplain #run(Threads, DoubleConsumer) Runs} on the calling thread. */
    public void run() throws IOException {
        run(Threads.one());
    }

    /** {@linkplain #run(Threads, DoubleConsumer) Runs} with no report of progress. */
    public void run(Threads threads) throws IOException {
        run(threads, _ -> {});
    }

    /**
     * {@linkplain #begin Begins}, writes the pending files, and {@linkplain #commit commits}.
     *
     * @param threads each writes one file at a time
     * @param onProgress hears what fraction of the pending bytes is written, on any of the threads but on one at a time.
     *     The last call passes 1, after the commit. If it throws, the job stops as after any other failure.
     * @throws IOException where {@link #begin}, {@link #write} or {@link #commit} does
     */
    public void run(Threads threads, DoubleConsumer onProgress) throws IOException {
        List<Integer> ranks = begin();
        Progress progress =
                new Progress(ranks.stream().mapToLong(result::byteSizeAt).sum(), onProgress);
        try {
            Workers.run(threads, threads.count(), ranks.size(), task -> {
                try {
                    write(ranks.get(task), progress::add);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            commit();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            output.removeEmptyDrafts();
        }
        onProgress.accept(1);
    }

    /**
     * Returns the ranks whose files are still to be written, and changes nothing. A merge has the one rank 0.
     *
     * @throws FileAlreadyExistsException if the output is an existing file or holds another job's set, and this job is
     *     not {@link #replacing}
     * @throws IOException if the output is a file of the input or a folder that holds one, or if something else stands
     *     where a folder or the merged file must go
     */
    public List<Integer> pending() throws IOException {
        output.requireFree(request.input.stamps().keySet(), replacing);
        return output.ranks().filter(rank -> !output.isFinished(rank)).boxed().toList();
    }

    /**
     * Makes the output's folder, and deletes what killed tasks and other jobs have left unfinished there. Returns and
     * throws what {@link #pending} does.
     */
    public List<Integer> begin() throws IOException {
        List<Integer> ranks = pending();
        output.prepare();
        return ranks;
    }

    /**
     * Writes a rank's file, unless it is finished. Calls may come in any order and from any process that has planned a
     * job with the same {@link #id}, once {@link #begin} has returned. They may be repeated, also at the same time.
     *
     * @throws IllegalArgumentException if the rank is not one of the output's
     * @throws IOException if the input cannot be read or the file cannot be written, and no other call has finished it
     */
    public void write(int rank) throws IOException {
        write(rank, _ -> {});
    }

    private void write(int rank, LongConsumer onWritten) throws IOException {
        if (!result.mesh().contains(rank)) {
            throw new IllegalArgumentException("write rank " + rank + " of " + request.to + ": its ranks are 0 to "
                    + (result.mesh().size() - 1));
        }
        try {
            if (!output.isFinished(rank)) {
                output.write(rank, channel -> writeTo(channel, rank, onWritten));
            }
        } catch (IOException e) {
            // A duplicate that won the race may have been committed, which takes the drafts away.
            if (!output.isFinished(rank)) {
                throw e;
            }
        }
    }

    private void writeTo(FileChannel channel, int rank, LongConsumer onWritten) throws IOException {
        SafetensorsHeader header = output.header(rank);
        Channels.newOutputStream(channel).write(header.encode());
        try (ShardWriter writer = new ShardWriter(request.input, channel, onWritten)) {
            for (String name : header.entries().keySet()) {
                writer.append(Objects.requireNonNull(weights.get(name)), rank);
            }
        }
    }

    /**
     * Moves the files into place, and last the manifest.
     *
     * @throws IOException where {@link #pending} does, if a file is pending, or if the input has changed since the job
     *     was planned. The output is then as it was.
     */
    public void commit() throws IOException {
        request.input.requireUnchanged();
        List<Integer> ranks = pending();
        if (!ranks.isEmpty()) {
            throw new IOException(output.file(ranks.getFirst()) + ": cannot commit: the file has not been written");
        }
        output.commit(replacing);
    }

    /** Returns the plan: a line for each tensor, and one for each file. */
    @Override
    public String toString() {
        return PlanText.of(request.input, result, output);
    }
}
