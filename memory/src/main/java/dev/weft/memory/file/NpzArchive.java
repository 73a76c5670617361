package dev.weft.memory.file;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/**
 * An open npz file. Nothing is unpacked to the disk, so a member's name is only ever a key.
 *
 * @param members by the name of the tensor, in the order of the zip directory
 */
public record NpzArchive(FileState opened, ZipFile zip, SequencedMap<String, NpzMember> members) implements Closeable {
    static final String SUFFIX = ".npy";

    /** The members in which macOS keeps the attributes of the files that it zips. */
    static final Predicate<String> MAC_ATTRIBUTES =
            Pattern.compile("__MACOSX/(.*/)?\\._[^/]*").asMatchPredicate();

    /** For names that are not marked as UTF-8, as the zip specification says and NumPy does. */
    private static final Charset OLD_NAMES = Charset.forName("IBM437");

    /** Every exception names the file. */
    public static NpzArchive open(Path path, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireMappable(path))) {
            FileState opened = FileState.of(path);
            ZipFile zip = openZip(path, channel);
            try {
                return new NpzArchive(
                        opened, zip, Collections.unmodifiableSequencedMap(members(path, zip, channel, arena)));
            } catch (IOException | RuntimeException e) {
                zip.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    /** Names the file and the tensor. A member's CRC notices a rewrite, and the file's state tells that from damage. */
    public IOException failureOf(String name, IOException symptom) {
        return FileErrors.ofTensor(name, opened.path(), opened.causeOf(symptom));
    }

    private static ZipFile openZip(Path path, FileChannel channel) throws IOException {
        try {
            return new ZipFile(path.toFile(), OLD_NAMES);
        } catch (ZipException | EOFException e) {
            byte[] start = Signatures.startOf(channel);
            if (new String(start, StandardCharsets.ISO_8859_1).startsWith("PK")) {
                String detail = e instanceof EOFException ? "it ends early" : e.getMessage();
                throw new IOException(
                        "the zip archive is truncated, damaged, or neither stored nor deflated: " + detail, e);
            }
            throw Signatures.notA("an npz file", start, "it is no zip archive");
        }
    }

    private static SequencedMap<String, NpzMember> members(Path path, ZipFile zip, FileChannel channel, Arena arena)
            throws IOException {
        List<? extends ZipEntry> entries = zip.stream().toList();
        long fileSize = channel.size();
        IdentityHashMap<ZipEntry, Long> starts = locateStored(entries, channel, fileSize);
        // One mapping for all: a process may have only some 65,000.
        MemorySegment file = starts.isEmpty()
                ? MemorySegment.NULL
                : MappedFiles.map(path, channel, MapMode.READ_ONLY, 0, fileSize, arena);
        SequencedMap<String, NpzMember> members = new LinkedHashMap<>();
        Set<String> unchanged = unchangedNames(entries);
        for (ZipEntry entry : entries) {
            if (!entry.isDirectory() && !MAC_ATTRIBUTES.test(entry.getName())) {
                Long start = starts.get(entry);
                MemorySegment stored = start == null ? null : file.asSlice(start, entry.getSize());
                // Of two members with one name the later counts, as in NumPy: appending is how a zip is updated.
                members.put(tensorName(entry.getName(), unchanged), new NpzMember(zip, entry, fileSize, stored));
            }
        }
        return members;
    }

    /** Beside a tensor that is named as its member {@code x}, the member {@code x.npy} keeps its suffix, as in NumPy. */
    private static String tensorName(String member, Set<String> unchanged) {
        String stem = member.endsWith(SUFFIX) ? member.substring(0, member.length() - SUFFIX.length()) : member;
        return unchanged.contains(stem) ? member : stem;
    }

    /** The members whose tensors have their whole names. Each depends only on shorter ones. */
    private static Set<String> unchangedNames(List<? extends ZipEntry> entries) {
        Set<String> unchanged = new HashSet<>();
        List<String> members = entries.stream()
                .map(ZipEntry::getName)
                .sorted(Comparator.comparingInt(String::length))
                .toList();
        for (String member : members) {
            if (tensorName(member, unchanged).equals(member)) {
                unchanged.add(member);
            }
        }
        return unchanged;
    }

    /**
     * Finds where the stored members' bytes start, which {@link ZipFile} keeps to itself. A {@link ZipInputStream} reads
     * one local header and not a byte more, so this hops from header to header for as long as each is the one that the
     * directory lists next. In NumPy's files and in Weft's, all are.
     */
    private static IdentityHashMap<ZipEntry, Long> locateStored(
            List<? extends ZipEntry> entries, FileChannel channel, long fileSize) throws IOException {
        // An entry hashes by its name, so many of one name would take quadratic time in a HashMap.
        IdentityHashMap<ZipEntry, Long> starts = new IdentityHashMap<>();
        long next = 0;
        for (ZipEntry entry : entries) {
            FileRange rest = new FileRange(channel, next, fileSize);
            if (!skipHeaderOf(entry, rest) || entry.getCompressedSize() > fileSize - rest.position()) {
                break;
            }
            if (entry.getMethod() == ZipEntry.STORED && entry.getSize() == entry.getCompressedSize()) {
                starts.put(entry, rest.position());
            }
            next = rest.position() + entry.getCompressedSize();
        }
        return starts;
    }

    /** Reads past a local header, and tells whether it was this entry's. */
    private static boolean skipHeaderOf(ZipEntry entry, FileRange rest) throws IOException {
        try (ZipInputStream headers = new ZipInputStream(rest, OLD_NAMES)) {
            ZipEntry local = headers.getNextEntry();
            return local != null
                    && local.getName().equals(entry.getName())
                    && local.getCrc() == entry.getCrc()
                    && local.getCompressedSize() == entry.getCompressedSize();
        } catch (ZipException | EOFException _) {
            // Such as a member that was stored to a pipe, with its size after its data. ZipFile can still read it.
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
