package dev.weft.memory.file;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import org.junit.jupiter.api.Test;

class DestinationTest {
    private static final List<AclEntry> INHERITED = readableBy("everyone");

    private static List<AclEntry> readableBy(String user) {
        return List.of(AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(() -> user)
                .setPermissions(AclEntryPermission.READ_DATA)
                .build());
    }

    @Test
    void aReplacementGetsTheAccessListOfTheOldFile() throws IOException {
        Access old = new Access(readableBy("ada"));
        Access replacement = new Access(INHERITED);
        Destination.passAccessList(old, replacement);
        assertEquals(old.getAcl(), replacement.getAcl());
    }

    @Test
    void anEmptyListIsNotPassedOn() throws IOException {
        Access replacement = new Access(INHERITED);
        Destination.passAccessList(new Access(List.of()), replacement);
        assertEquals(INHERITED, replacement.getAcl());
    }

    /** Linux has no such view. */
    private static final class Access implements AclFileAttributeView {
        private List<AclEntry> entries;

        Access(List<AclEntry> entries) {
            this.entries = entries;
        }

        @Override
        public String name() {
            return "acl";
        }

        @Override
        public List<AclEntry> getAcl() {
            return entries;
        }

        @Override
        public void setAcl(List<AclEntry> changed) {
            entries = changed;
        }

        @Override
        public UserPrincipal getOwner() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void setOwner(UserPrincipal owner) {
            throw new UnsupportedOperationException();
        }
    }
}
