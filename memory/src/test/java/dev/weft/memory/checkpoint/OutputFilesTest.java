package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertHolds;
import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.snapshot;
import static dev.weft.memory.checkpoint.Models.split;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reruns, duplicate tasks, and outputs that are in use. */
class OutputFilesTest {
    private static final List<String> THREE = List.of(
            "rank-00000-of-00003.safetensors",
            "rank-00001-of-00003.safetensors",
            "rank-00002-of-00003.safetensors",
            "weft-shards.json");

    @TempDir
    Path folder;

    Path model;
    Path set;

    @BeforeEach
    void writeModel() throws IOException {
        model = Models.write(folder.resolve("model.safetensors"), 0);
        set = folder.resolve("set");
    }

    private Reshard begunWithOneFile() throws IOException {
        Reshard job = split(model, set, "tp=3");
        job.begin();
        job.write(1);
        return job;
    }

    @Test
    void aRerunKeepsOnlyTheFilesOfTheSameJob() throws IOException {
        Reshard job = begunWithOneFile();
        assertRefused(IOException.class, job::commit, THREE.getFirst(), "has not been written");
        assertRefused(IOException.class, () -> Reshard.merge(set, model), "the set is incomplete");
        assertEquals(List.of(0, 2), split(model, set, "tp=3").pending());

        List<Integer> all = List.of(0, 1, 2);
        assertEquals(all, job.castTo(DType.FLOAT16).pending());
        assertEquals(all, split(model, set, "dp=1, tp=3").pending());
        assertEquals(all, split(model, set, "tp=3", "* replicate").pending());

        Path other = Models.write(folder.resolve("other.safetensors"), 100);
        split(other, set, "tp=3").run();
        assertHolds(Models.tensors(100), set);
        assertEquals(THREE, Folders.names(set));
    }

    @Test
    void anInputThatWasRewrittenUnderItsOldTimeIsAnotherInput() throws IOException, InterruptedException {
        Reshard job = begunWithOneFile();
        FileTime time = Files.getLastModifiedTime(model);
        Thread.sleep(20); // File times may advance only with the system's tick.
        Files.setLastModifiedTime(Models.write(model, 100), time);
        assertEquals(List.of(0, 1, 2), split(model, set, "tp=3").pending());
        assertRefused(IOException.class, job::run, model.toString(), "changed while the job ran");
        assertEquals(List.of(), Folders.names(set));
    }

    @Test
    void anInterruptStopsEveryThreadAndLeavesNothingUnfinished() throws IOException {
        Thread caller = Thread.currentThread();
        Path merged = folder.resolve("new/merged.safetensors");
        for (Reshard job : List.of(Reshard.merge(model, merged), split(model, set, "tp=3"))) {
            try (var pool = Executors.newCachedThreadPool()) {
                assertRefused(
                        IOException.class,
                        () -> job.run(Threads.upTo(2, pool), _ -> caller.interrupt()),
                        "the thread was interrupted");
                assertTrue(Thread.interrupted());
            }
            assertTrue(snapshot(folder).keySet().stream().noneMatch(name -> name.matches("new.*|.*(tmp|json)")));
        }
        split(model, set, "tp=3").run();
        assertHolds(Models.tensors(0), set);
    }

    @Test
    void aSetThatIsReplacedOnceItsHeadersAreReadCountsAsChanged() throws IOException {
        split(model, set, "tp=3").run();
        ShardSet opened = ShardSet.open(set);
        split(model, set, "tp=3", "* replicate").replacing().run();
        assertRefused(IOException.class, opened.asInput()::requireUnchanged, "changed while the job ran");
    }

    @Test
    void aPathThroughAFileOrADeadLinkIsRefusedBeforeTheJobBegins() throws IOException {
        Path dead = Files.createSymbolicLink(folder.resolve("dead"), folder.resolve("absent"));
        for (Path obstacle : List.of(model, dead)) {
            for (Reshard job : List.of(
                    split(model, obstacle, "tp=2"),
                    split(model, obstacle.resolve("a/b"), "tp=2"),
                    Reshard.merge(model, obstacle.resolve("a.safetensors")))) {
                assertRefused(IOException.class, job::pending, obstacle + " is not a folder");
            }
        }
    }

    @Test
    void anInputThatShrinksAfterPlanningIsNamed() throws IOException {
        Reshard transfers = split(model, set, "tp=1", "* replicate");
        Reshard gathers = transfers.castTo(DType.FLOAT64);
        Files.write(model, new byte[30_000]);
        assertRefused(IOException.class, transfers::run, model + " was truncated");
        assertRefused(IOException.class, gathers::run, model + " was truncated");
    }

    @Test
    void anInputThatShrinksUnderItsMappingIsNamed() throws IOException {
        Safetensors.write(model, Map.of("w", Models.noise(0, DType.INT32, 1000, 1000)));
        Reshard job = split(model, set, "tp=2", "w tp=shard(1)");
        assertRefused(IOException.class, () -> job.run(Threads.one(), _ -> truncate(model)), model + " was truncated");
        assertFalse(Files.exists(set));
    }

    private static void truncate(Path file) {
        try {
            Files.write(file, new byte[0]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aRerunOfAFinishedJobRepairsWhatIsDamaged() throws IOException {
        split(model, set, "tp=3").run();
        Map<String, Integer> whole = snapshot(set);
        assertEquals(List.of(), split(model, set, "tp=3").pending());
        Files.delete(set.resolve(THREE.get(0)));
        Files.write(set.resolve(THREE.get(2)), new byte[1]);
        assertEquals(List.of(0, 2), split(model, set, "tp=3").pending());
        split(model, set, "tp=3").run();
        assertEquals(whole, snapshot(set));
    }

    @Test
    void anOlderSetStaysWholeUntilItsReplacementIsWritten() throws IOException {
        split(Models.write(folder.resolve("old.safetensors"), 100), set, "tp=4").run();
        Files.writeString(set.resolve("config.json"), "{}");
        Map<String, Integer> before = snapshot(set);
        Reshard job = split(model, set, "tp=3");
        assertRefused(FileAlreadyExistsException.class, job::run, set.toString(), "another job", "--replace");
        assertEquals(before, snapshot(set));

        for (int rank : job.replacing().begin()) {
            job.write(rank);
        }
        assertHolds(Models.tensors(100), set);
        job.replacing().commit();
        assertHolds(Models.tensors(0), set);
        Files.delete(set.resolve("config.json"));
        assertEquals(THREE, Folders.names(set));
    }

    @Test
    void shardsWithoutAManifestAreNotOverwrittenEither() throws IOException {
        split(model, set, "tp=3", "* replicate").run();
        Files.delete(set.resolve("weft-shards.json"));
        assertThrows(FileAlreadyExistsException.class, split(model, set, "tp=3")::run);
        assertThrows(FileAlreadyExistsException.class, split(model, set, "tp=2")::run);
    }

    @Test
    void aCommitThatStopsHalfwayLeavesNoManifestAndIsFinishedByARerun() throws IOException {
        split(model, set, "tp=3", "* replicate").run();
        Path obstacle = Files.createDirectories(set.resolve("rank-00000-of-00009.safetensors/inside"));
        Reshard job = split(model, set, "tp=3").replacing();
        assertThrows(IOException.class, job::run);
        assertRefused(IOException.class, () -> ShardSet.open(set), "the set is incomplete");

        Files.delete(obstacle);
        assertEquals(List.of(), job.pending());
        job.run();
        assertHolds(Models.tensors(0), set);
        assertEquals(THREE, Folders.names(set));
    }

    @Test
    void aTaskThatADuplicateOvertakesAndCommitsIsHarmless() throws IOException {
        Reshard duplicate = split(model, set, "tp=3");
        AtomicBoolean overtaken = new AtomicBoolean();
        split(model, set, "tp=3").run(Threads.one(), _ -> {
            if (!overtaken.getAndSet(true)) {
                writeAllAndCommit(duplicate);
            }
        });
        duplicate.write(0);
        assertHolds(Models.tensors(0), set);
        assertEquals(THREE, Folders.names(set));
        assertRefused(IllegalArgumentException.class, () -> duplicate.write(3), "rank 3", "0 to 2");
    }

    private static void writeAllAndCommit(Reshard job) {
        try {
            for (int rank : job.pending()) {
                job.write(rank);
            }
            job.commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theInputIsNeverTheOutputUnderAnyName() throws IOException {
        split(model, set, "tp=3").run();
        Path link = Files.createSymbolicLink(folder.resolve("link"), set);
        Path hub = Files.createDirectory(folder.resolve("hub"));
        Files.createSymbolicLink(hub.resolve("model.safetensors"), model);
        Map<String, Integer> before = snapshot(folder);
        for (Reshard job : List.of(
                split(set, set, "tp=2"),
                split(set, link, "tp=2"),
                split(link, set.resolve("../set"), "tp=2"),
                split(model, folder, "tp=2"),
                split(hub, hub, "tp=2"),
                split(hub, folder, "tp=2"),
                Reshard.merge(model, model),
                Reshard.merge(hub, model),
                Reshard.merge(set, link.resolve(THREE.get(2))),
                Reshard.merge(set, set.resolve("weft-shards.json")))) {
            assertRefused(IOException.class, job.replacing()::run, "the input");
        }
        assertThrows(
                IOException.class,
                split(set, folder.resolve("absent/../set"), "tp=2").replacing()::run);
        assertEquals(before, snapshot(folder));
    }

    @Test
    void anOutputMayLieInsideTheInputsFolder() throws IOException {
        split(model, set, "tp=3").run();
        split(set, set.resolve("new/tp2"), "tp=2").run();
        Reshard.merge(set, set.resolve("whole.safetensors")).run();
        assertHolds(Models.tensors(0), set);
        assertHolds(Models.tensors(0), set.resolve("new/tp2"));
        assertEquals(-1, Files.mismatch(model, set.resolve("whole.safetensors")));
    }

    @Test
    void aMergeReplacesOnlyAFileAndOnlyOnRequest() throws IOException {
        Path merged = Files.writeString(folder.resolve("merged.safetensors"), "older");
        assertThrows(FileAlreadyExistsException.class, Reshard.merge(model, merged)::run);
        assertEquals("older", Files.readString(merged));
        assertRefused(IOException.class, split(model, merged, "tp=2").replacing()::run, "not a folder");
        assertRefused(IOException.class, Reshard.merge(model, folder).replacing()::run, "not a regular file");
        Reshard.merge(model, merged).replacing().run();
        assertEquals(-1, Files.mismatch(model, merged));
        assertEquals(List.of("merged.safetensors", "model.safetensors"), Folders.names(folder));
    }
}
