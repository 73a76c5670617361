package dev.weft.bench.suite;

import java.io.IOException;
import java.util.Locale;

/** What {@code weft bench} can measure. */
public enum Suite {
    WORKLOADS,
    SMALL,
    MIXED,
    COLD,
    PICTURES,
    LAYOUTS,
    CUSTOM,
    OPENING,
    PLANNING,
    COMPUTE,
    FORMULAS,
    QUANTISED,
    INFERENCE,
    RESHARD,
    SCALE;

    public void run(Session session) throws IOException {
        switch (this) {
            case WORKLOADS -> Throughput.run(session);
            case SMALL -> SmallWork.run(session);
            case MIXED -> MixedJvm.run(session);
            case COLD -> ColdStart.run(session);
            case PICTURES -> ColdStart.pictures(session);
            case LAYOUTS -> ManyLayouts.run(session);
            case CUSTOM -> CustomLayouts.run(session);
            case OPENING -> Opening.run(session);
            case PLANNING -> Planning.run(session);
            case COMPUTE -> Computing.run(session);
            case FORMULAS -> Computing.runFormulas(session);
            case QUANTISED -> Quantised.run(session);
            case INFERENCE -> Inference.run(session);
            case RESHARD -> Resharding.run(session);
            case SCALE -> Scaling.run(session);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
