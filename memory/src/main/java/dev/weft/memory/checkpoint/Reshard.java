package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A job that splits a checkpoint into a {@link ShardSet}, merges one, or turns one into another. It keeps the metadata
 * and, unless it casts, every bit. It holds no tensor in memory, and never changes its input. The model's other
 * small files, such as {@code config.json}, go along. An input's checksums are verified, and its replicas compared.
 *
 * <p>{@link #run()} does all of it. To share the work among machines, call {@link #begin} on one of them, {@link #write}
 * for each file on any, and {@link #commit} when all have returned.
 *
 * <p>Nothing shows in the output before the commit. After a kill or a failure, the same job keeps the files that are
 * finished and writes the rest. A job that is refused leaves nothing. Only one job at a time may write to an output.
 *
 * <p>A job is immutable, keeps no file open, and may be used on many threads at once. Every {@link IOException} names
 * the file and the cause.
 */
public final class Reshard {
    /** What a job reads, and where it writes. */
    private record Ends(Path from, Input input, Path to, boolean isSet, Path drafts) {}

    /** A path has lost the second slash. One letter before the colon is a drive of Windows. */
    private static final Pattern URI = Pattern.compile("(?i)[a-z][a-z0-9+.-]+:/");

    private final Ends ends;
    private final Manifest result;
    private final List<SideFile> sideFiles;
    private final boolean replacing;
    private final OutputFiles output;
    private final OutputGuard guard;
    private final Map<String, Weight> weights;

    private Reshard(Ends ends, Manifest form, List<SideFile> sideFiles, boolean replacing) {
        this.ends = ends;
        this.result = form.withId(Digest.of(ends.input.stamps().values()
                + new String(ManifestJson.encode(form.withId("")), StandardCharsets.UTF_8)));
        this.replacing = replacing;
        this.sideFiles = sideFiles;
        this.output = new OutputFiles(ends.to, ends.isSet, ends.drafts, result, sideFiles);
        this.guard = new OutputGuard(output, ends.input.stamps().keySet(), replacing);
        this.weights = form.weights().stream().collect(Collectors.toMap(Weight::name, Function.identity()));
    }

    /**
     * Plans the job that writes a set. Only headers are read now, and nothing is written.
     *
     * @param input a {@link ShardSet}, a {@link DistributedCheckpoint}, or a checkpoint that {@link Safetensors#map} opens
     * @param folder where the set goes. It may lie inside the input's folder, but not be that folder.
     * @throws IllegalArgumentException if a tensor has no rule, a rule places no tensor or does not fit the mesh or a
     *     tensor, a split would cut a block of a quantised weight, the mesh has more than 65,536 ranks
     *     or other ranks than 0, 1, 2, …, or a path starts as a URI does
     * @throws IOException if the input cannot be opened, or is the file of a single rank
     */
    public static Reshard split(Path input, Path folder, DeviceMesh mesh, ShardingRules rules) throws IOException {
        Manifest.requireSupported(mesh);
        Input opened = open(input, folder);
        List<Weight> placed = Placer.place(rules, opened.entries(), mesh, ModelConfig.in(SideFile.folderOf(input)));
        return of(new Ends(input, opened, folder, true, Drafts.folderOfSet(folder)), mesh, placed);
    }

    /**
     * Plans the job that writes whole tensors to one safetensors file. Only headers are read now, and nothing is written.
     *
     * @param input a {@link ShardSet}, a {@link DistributedCheckpoint}, or a checkpoint that {@link Safetensors#map} opens
     * @throws IllegalArgumentException if a path starts as a URI does, as {@code s3://bucket/model} would
     * @throws IOException if the input cannot be opened, or is the file of a single rank
     */
    public static Reshard merge(Path input, Path file) throws IOException {
        Input opened = open(input, file);
        List<Weight> whole = opened.entries().stream().map(Weight::unsplit).toList();
        return of(new Ends(input, opened, file, false, Drafts.folderOfFile(file)), Weight.ONE_RANK, whole);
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

    private static Reshard of(Ends ends, DeviceMesh mesh, List<Weight> weights) throws IOException {
        List<String> files = Manifest.shardNames(mesh.size());
        Manifest form = new Manifest(ManifestJson.VERSION, "", mesh, files, ends.input.metadata(), weights);
        return new Reshard(ends, form, SideFile.of(ends.from), false);
    }

    /**
     * Returns this job, made to {@linkplain Tensor#castTo cast} the floating-point tensors. Integers, truth values,
     * complex numbers, types that Weft lacks, and scales and zero points stay as they are. The job throws {@link
     * BadTensorException} where a value would overflow, or where much of a tensor would round to zero.
     *
     * @throws IllegalArgumentException if the type is not a real floating-point type
     */
    public Reshard castTo(DType dtype) {
        if (!Weight.FLOATS.contains(Objects.requireNonNull(dtype))) {
            throw new IllegalArgumentException("cast " + ends.from + " to " + dtype
                    + ": a checkpoint is cast only among the floating-point types " + Weight.FLOATS);
        }
        List<Weight> cast =
                result.weights().stream().map(weight -> weight.castTo(dtype)).toList();
        List<SideFile> retyped =
                sideFiles.stream().map(side -> side.castTo(dtype)).toList();
        return new Reshard(ends, result.withWeights(cast), retyped, replacing);
    }

    /**
     * Returns this job, allowed to replace an existing file or another job's set. That stays whole until the commit.
     * Modes and symbolic links are kept.
     */
    public Reshard replacing() {
        return new Reshard(ends, result, sideFiles, true);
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
     * @throws BadTensorException where {@link #write} does. The job has then {@linkplain #discard discarded} its files.
     * @throws IOException where {@link #begin}, {@link #write} or {@link #commit} does
     */
    public void run(Threads threads, DoubleConsumer onProgress) throws IOException {
        List<Path> missing = Folders.missing(ends.drafts);
        guard.requireFree();
        try {
            output.prepare(false);
            List<Integer> ranks = pending();
            long bytes = ranks.stream().mapToLong(result::byteSizeAt).sum();
            new FileTasks(ranks, this::write, bytes, onProgress).run(threads);
            commit();
        } catch (IOException | RuntimeException | Error failure) {
            if (failure instanceof BadTensorException || !ends.isSet || ends.input.hasChanged()) {
                discardAfter(failure);
            }
            Folders.removeIfEmpty(ends.drafts);
            missing.reversed().forEach(Folders::removeIfEmpty);
            throw failure;
        }
        onProgress.accept(1);
    }

    /**
     * Returns the ranks whose files are still to be written, and changes nothing. A merge has the one rank 0.
     * Files that the same job has published are read, and count only if they match their checksums.
     *
     * @throws FileAlreadyExistsException if the output is an existing file or holds another job's set or another
     *     version of a small file, and this job is not {@link #replacing}
     * @throws IOException if the output is a file of the input or a folder that holds one, if a file to replace is
     *     read-only, or if something else stands where a folder or the merged file must go
     */
    public List<Integer> pending() throws IOException {
        guard.requireFree();
        List<Integer> ranks = output.pending();
        guard.requireReplaceable(ranks);
        return ranks;
    }

    /**
     * Makes the output's folder, and deletes what killed tasks and other jobs have left unfinished there. Returns and
     * throws what {@link #pending} does.
     *
     * <p>A folder that it makes gets the group and the mode of the one that it is made in. So tasks may run as any user
     * who may write there.
     */
    public List<Integer> begin() throws IOException {
        guard.requireFree();
        output.prepare(true);
        try {
            return pending();
        } catch (IOException refusal) {
            Folders.removeIfEmpty(ends.drafts);
            throw refusal;
        }
    }

    /**
     * Writes a rank's file, unless it is finished. Calls may come in any order and from any process that has planned a
     * job with the same {@link #id}, once {@link #begin} has returned. They may be repeated, also at the same time.
     *
     * @throws IllegalArgumentException if the rank is not one of the output's
     * @throws BadTensorException if a tensor of the input is damaged, differs from its replica, or would be ruined by
     *     the cast. Each call checks a share of the input, so the job cannot be committed.
     * @throws IOException if the input cannot be read or the file cannot be written, and no other call has finished it
     */
    public void write(int rank) throws IOException {
        write(rank, _ -> {});
    }

    private void write(int rank, FileTasks.ByteCounter onWritten) throws IOException {
        if (!result.mesh().contains(rank)) {
            throw new IllegalArgumentException("write rank " + rank + " of " + ends.to + ": its ranks are 0 to "
                    + (result.mesh().size() - 1));
        }
        try {
            if (!output.isFinished(rank)) {
                output.write(rank, channel -> writeTo(channel, rank, onWritten));
            }
        } catch (IOException e) {
            // A duplicate that won the race may have been committed, which takes the drafts away.
            if (e instanceof BadTensorException || !output.isFinished(rank)) {
                throw e;
            }
        }
    }

    private void writeTo(FileChannel channel, int rank, FileTasks.ByteCounter onWritten) throws IOException {
        SafetensorsHeader header = output.header(rank, Map.of());
        Map<String, Integer> checksums = new HashMap<>();
        channel.position(header.encode().length);
        try (ShardReader reader = new ShardReader();
                ShardWriter writer = new ShardWriter(reader, channel, onWritten)) {
            for (String name : header.entries().keySet()) {
                StoredTensor source = ends.input.tensor(name);
                ShardCheck.run(reader, source, rank, result.mesh().size());
                checksums.put(name, writer.append(source, Objects.requireNonNull(weights.get(name)), rank));
            }
        }
        Channels.newOutputStream(channel.position(0))
                .write(output.header(rank, checksums).encode());
    }

    /**
     * Moves the files into place, and last the manifest.
     *
     * @throws IOException where {@link #pending} does, if a file is pending, or if the input has changed since the job
     *     was planned. The output is then as it was.
     */
    public void commit() throws IOException {
        try {
            ends.input.requireUnchanged();
            guard.requireFree();
        } catch (IOException refusal) {
            if (!Thread.currentThread().isInterrupted()) {
                discardAfter(refusal);
            }
            throw refusal;
        }
        List<Integer> ranks = pending();
        if (!ranks.isEmpty()) {
            throw new IOException(output.file(ranks.getFirst()) + ": cannot commit: the file has not been written");
        }
        output.commit(replacing);
    }

    /**
     * Deletes the files that {@link #write} has made and {@link #commit} has not published. Call it after a {@link
     * BadTensorException}, once no task runs any more.
     */
    public void discard() throws IOException {
        output.discard();
    }

    private void discardAfter(Throwable failure) {
        try {
            discard();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }

    /** Returns the plan: a line for each tensor, and one for each file. */
    @Override
    public String toString() {
        return PlanText.of(ends.input, result, output);
    }
}
