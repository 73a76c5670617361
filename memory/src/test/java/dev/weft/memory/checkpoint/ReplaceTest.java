package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertHolds;
import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.snapshot;
import static dev.weft.memory.checkpoint.Models.split;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job keeps of the files that it replaces, and of the folders that it writes in. */
class ReplaceTest {
    @TempDir
    Path folder;

    Path model;
    Path set;

    @BeforeEach
    void writeOlderSet() throws IOException {
        model = Models.write(folder.resolve("model.safetensors"), 0);
        set = folder.resolve("set");
        split(model, set, "tp=2", "* replicate").run();
    }

    private Path shard(int rank) {
        return set.resolve(Manifest.shardNames(2).get(rank));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tp=2", "tp=3"})
    void aPrivateSetStaysPrivateAlsoWhileItIsWritten(String mesh) throws IOException {
        for (String name : Folders.names(set)) {
            Files.setPosixFilePermissions(set.resolve(name), PosixFilePermissions.fromString("rw-------"));
        }
        Set<String> modes = new HashSet<>();
        split(model, set, mesh).replacing().run(Threads.one(), _ -> modes.addAll(modesBelow(set)));
        assertEquals(Set.of("rw-------"), modes);
        assertHolds(Models.tensors(0), set);
    }

    private static List<String> modesBelow(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).map(Models::modeOf).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void linksInASetStayLinks() throws IOException {
        List<Path> links = List.of(shard(1), set.resolve("weft-shards.json"));
        for (Path link : links) {
            Files.createSymbolicLink(link, Files.move(link, folder.resolve(link.getFileName())));
        }
        split(model, set, "tp=2").replacing().run();
        assertTrue(links.stream().allMatch(Files::isSymbolicLink));
        assertEquals("[shard(0)] over tp=2", ShardSet.open(set).sharding("rows").toString());
        assertHolds(Models.tensors(0), set);
    }

    @Test
    void aMergeKeepsALinkAndTheModeBehindIt() throws IOException {
        Path target =
                Files.writeString(Files.createDirectory(folder.resolve("disk")).resolve("old"), "old");
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("link.safetensors"), Path.of("disk/old"));
        Reshard.merge(set, link).replacing().run();
        assertTrue(Files.isSymbolicLink(link));
        assertEquals(-1, Files.mismatch(model, target));
        assertEquals("rw-r-----", Models.modeOf(target));
        assertEquals(List.of("old"), Folders.names(folder.resolve("disk")));
    }

    @Test
    void aLinkToTheInputOrToAnotherShardIsNotFollowed() throws IOException {
        for (Path target : List.of(model, shard(0))) {
            Files.delete(shard(1));
            Files.createSymbolicLink(shard(1), target);
            Map<String, Integer> before = snapshot(folder);
            assertRefused(IOException.class, split(model, set, "tp=2").replacing()::run, "it is a link to");
            assertEquals(before, snapshot(folder));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {01777, 02770, 0755})
    void whoeverMayWriteInTheFolderAboveMayWriteDrafts(int mode) throws IOException {
        Path shared = Files.setAttribute(Files.createDirectory(folder.resolve("shared")), "unix:mode", mode);
        split(model, shared.resolve("new/set"), "tp=2").begin();
        assertEquals(mode, (int) Files.getAttribute(shared.resolve("new/set/.weft-partial"), "unix:mode") & 07777);
    }

    @Test
    void aDriverThatRemembersMissingNamesStillCommits() throws IOException {
        Path output = folder.resolve("nfs");
        Reshard executor = split(model, output, "tp=2");
        executor.begin();
        executor.write(0);
        Reshard driver = split(model, new StaleFileSystem().view(output), "tp=2");
        assertEquals(List.of(1), driver.begin());
        executor.write(1);
        driver.commit();
        assertHolds(Models.tensors(0), output);
    }
}
