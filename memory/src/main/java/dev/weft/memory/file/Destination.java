package dev.weft.memory.file;

import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;

/**
 * The place to which a finished file is renamed, so that links, mode and owner end up as after a write in place.
 *
 * @param file the file behind any symbolic links. It need not exist yet.
 */
public record Destination(Path file) {
    /** Follows links, and refuses a read-only file, a folder, a pipe and a device. The caller names the path. */
    public static Destination of(Path path) throws IOException {
        try {
            Path existing = FileErrors.requireRegular(path).toRealPath();
            // A rename would replace a read-only file without asking.
            existing.getFileSystem().provider().checkAccess(existing, AccessMode.WRITE);
            return new Destination(existing);
        } catch (NoSuchFileException _) {
            // A cycle of links fails with another exception, so this ends.
            return Files.isSymbolicLink(path)
                    ? of(path.resolveSibling(Files.readSymbolicLink(path)))
                    : new Destination(path);
        }
    }

    /**
     * Gives a replacement the mode, group and owner of the file that is here now, if there is one, or on Windows its
     * access list. Call it before the replacement holds data, which may be private.
     */
    public void passAccessTo(Path replacement) throws IOException {
        if (!Files.exists(file)) {
            return;
        }
        PosixFileAttributeView view = Files.getFileAttributeView(replacement, PosixFileAttributeView.class);
        AclFileAttributeView list = Files.getFileAttributeView(replacement, AclFileAttributeView.class);
        AclFileAttributeView oldList = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (view != null) {
            passMode(view);
        } else if (list != null && oldList != null) {
            passAccessList(oldList, list);
        }
    }

    /** A disk without access lists gives an empty one, which would shut everyone out if it were set. */
    static void passAccessList(AclFileAttributeView old, AclFileAttributeView replacement) throws IOException {
        List<AclEntry> entries = old.getAcl();
        if (!entries.isEmpty() && !entries.equals(replacement.getAcl())) {
            replacement.setAcl(entries);
        }
    }

    private void passMode(PosixFileAttributeView view) throws IOException {
        PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
        Set<PosixFilePermission> mode = old.permissions();
        try {
            view.setGroup(old.group());
        } catch (FileSystemException _) {
            mode = view.readAttributes().group().equals(old.group()) ? mode : forAnotherGroup(mode);
        }
        if (!mode.equals(view.readAttributes().permissions())) {
            view.setPermissions(mode);
        }
        try {
            view.setOwner(old.owner());
        } catch (FileSystemException _) {
            // Only a privileged user may give a file away. For any other it becomes their own.
        }
    }

    /** What the old group might do is not for a new one, which gets what everyone had. */
    static Set<PosixFilePermission> forAnotherGroup(Set<PosixFilePermission> mode) {
        String letters = PosixFilePermissions.toString(mode);
        return PosixFilePermissions.fromString(
                letters.substring(0, 3) + letters.substring(6).repeat(2));
    }
}
