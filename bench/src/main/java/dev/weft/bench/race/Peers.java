package dev.weft.bench.race;

import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Digest;
import dev.weft.bench.workload.Workload;
import java.util.List;
import java.util.Map;

/** One or more libraries that Weft races against. */
public interface Peers extends AutoCloseable {
    List<String> names();

    /** Gets ready to time a workload, and lets go of the one before. */
    Offer prepare(Workload workload);

    @Override
    default void close() {}

    /**
     * One way in which a peer can do the work.
     *
     * @param digest of its first result
     */
    record Form(String peer, String name, Digest digest, Turns.Rival rival) {}

    /**
     * What the peers can do with a workload.
     *
     * @param notes why a peer has no form
     */
    record Offer(List<Form> forms, Map<String, String> notes) {}
}
