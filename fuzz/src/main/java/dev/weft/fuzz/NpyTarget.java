package dev.weft.fuzz;

import static dev.weft.fuzz.Checks.equal;

import dev.weft.memory.Npy;
import dev.weft.memory.NpyRecords;
import dev.weft.memory.Npz;
import dev.weft.memory.Tensor;
import dev.weft.memory.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * An npz file if the input starts with {@code P}, the dictionary of an npy file if with a brace, and else a whole npy
 * file. An npy file is also read as records, and as a member of an archive, whose CRC the fuzzer would never guess.
 */
final class NpyTarget implements Target {
    private static final byte[] DATA = Checks.noise(128);

    private final Path file;
    private final Path copy;

    NpyTarget(Path folder) {
        file = folder.resolve("input");
        copy = folder.resolve("copy");
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Refusals refusals = new Refusals(input);
        try (Arena arena = new CappedArena()) {
            return switch (input.length == 0 ? 0 : input[0]) {
                case 'P' -> acceptsArchive(input, refusals, arena);
                case '{' -> acceptsArray(around(input), refusals, arena);
                default -> acceptsArray(input, refusals, arena);
            };
        }
    }

    private boolean acceptsArray(byte[] npy, Refusals refusals, Arena arena) throws IOException {
        Files.write(file, npy);
        Optional<Tensor> mapped = refusals.ofFile(file, () -> Npy.map(file, arena));
        Optional<Tensor> read = refusals.ofFile(file, () -> Npy.read(file, arena));
        equal(mapped.isPresent(), read.isPresent(), "whether a file that maps is read");
        read.ifPresent(tensor -> Checks.alike(mapped.orElseThrow(), tensor));
        Files.write(copy, zipped(npy));
        try (Npz npz = Npz.open(copy, arena)) {
            Optional<Tensor> member = refusals.ofFile(copy, () -> npz.get("a"));
            equal(mapped.isPresent(), member.isPresent(), "whether a file is accepted as a member");
            member.ifPresent(tensor -> Checks.alike(mapped.orElseThrow(), tensor));
        }
        if (mapped.isPresent()) {
            Checks.usable(mapped.get());
            Npy.write(copy, mapped.get());
            Checks.alike(mapped.get(), Npy.read(copy, arena));
        }
        return acceptsRecords(refusals, arena) || mapped.isPresent();
    }

    private boolean acceptsRecords(Refusals refusals, Arena arena) throws IOException {
        Optional<NpyRecords> mapped = refusals.ofFile(file, () -> NpyRecords.map(file, arena));
        Optional<NpyRecords> read = refusals.ofFile(file, () -> NpyRecords.read(file, arena));
        equal(mapped.isPresent(), read.isPresent(), "whether records that map are read");
        if (mapped.isEmpty()) {
            return false;
        }
        NpyRecords records = mapped.get();
        Checks.require(NpyRecords.isAt(file), "records that open are recognised");
        for (String name : records.names()) {
            Tensor field = records.get(name);
            equal(field.describe(), records.info(name).toString(), "the info of a field");
            Checks.usable(field);
            Checks.alike(field, read.orElseThrow().get(name));
            Checks.alike(field, field.copy(arena));
        }
        for (String name : records.otherNames()) {
            Checks.require(refusals.ofFile(file, () -> records.get(name)).isEmpty(), "only numbers are tensors");
        }
        return true;
    }

    private boolean acceptsArchive(byte[] zip, Refusals refusals, Arena arena) throws IOException {
        Files.write(file, zip);
        Optional<Npz> opened = refusals.ofFile(file, () -> Npz.open(file, arena));
        if (opened.isEmpty()) {
            return false;
        }
        try (Npz npz = opened.get()) {
            boolean whole = true;
            for (String name : npz.names()) {
                Optional<String> info =
                        refusals.ofFile(file, () -> npz.info(name).toString());
                Optional<Tensor> tensor = refusals.ofFile(file, () -> npz.get(name));
                tensor.ifPresent(member -> {
                    equal(Optional.of(member.describe()), info, "the info of a member");
                    Checks.usable(member);
                });
                whole &= tensor.isPresent();
            }
            return whole;
        }
    }

    private static byte[] around(byte[] dictionary) {
        byte[] start = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 2, 0};
        return ByteBuffer.allocate(start.length + Integer.BYTES + dictionary.length + DATA.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(start)
                .putInt(dictionary.length)
                .put(dictionary)
                .put(DATA)
                .array();
    }

    /** Stored or deflated, as its length decides. */
    private static byte[] zipped(byte[] npy) throws IOException {
        ZipEntry entry = new ZipEntry("a.npy");
        if (npy.length % 4 != 0) {
            CRC32 crc = new CRC32();
            crc.update(npy);
            entry.setMethod(ZipEntry.STORED);
            entry.setSize(npy.length);
            entry.setCrc(crc.getValue());
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(entry);
            zip.write(npy);
        }
        return bytes.toByteArray();
    }

    @Override
    public List<byte[]> writtenSeeds() throws IOException {
        Tensor grid = Tensor.wrap(new short[] {1, 2, 3, 4, 5, 6}, 2, 3);
        Map<String, Tensor> members = new TreeMap<>(Map.of("grid", grid, "é/zeros", Tensor.wrap(new long[200])));
        WriteOptions plain = WriteOptions.defaults();
        List<byte[]> seeds = new ArrayList<>();
        for (WriteOptions options : List.of(plain, plain.columnMajor().order(ByteOrder.BIG_ENDIAN))) {
            Npy.write(copy, grid, options);
            seeds.add(Files.readAllBytes(copy));
            Npz.write(copy, Map.of("a", grid, "b", grid.slice("0, 0")), options);
            seeds.add(Files.readAllBytes(copy));
        }
        Npz.write(copy, members, plain.compressed());
        seeds.add(Files.readAllBytes(copy));
        return seeds;
    }
}
