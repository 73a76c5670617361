package dev.weft.memory.kernel.map;

import dev.weft.memory.kernel.Splicer;
import dev.weft.memory.kernel.Templates;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The loops of one class of function. That class alone holds them, so they unload with it. It has one for each mix of
 * kinds of memory that it has met since it became hot.
 */
public final class MapLoops {
    /** A shared loop, with its call for each element, does this many in about the time that it takes to define one. */
    private static final long HOT_ELEMENTS = 1 << 16;

    private static final byte[] TEMPLATE = Splicer.withHelpers(MapTemplate.class);

    private static final ClassValue<MapLoops> OF_CLASS = new ClassValue<>() {
        @Override
        protected MapLoops computeValue(Class<?> function) {
            return new MapLoops();
        }
    };

    private final Map<MapLoop.Key, MapLoop> loops = new ConcurrentHashMap<>();
    /** Racy: a lost update only delays a loop. */
    private long heat;

    private MapLoops() {}

    /** The loop for a job of so many elements. */
    public static MapLoop find(MapLoop.Key key, long elements) {
        MapLoops own = OF_CLASS.get(key.function());
        if (elements < HOT_ELEMENTS - own.heat) {
            own.heat += elements;
            return Templates.instance(MethodHandles.lookup(), MapLoop.class, MapTemplate.class, key.shared());
        }
        own.heat = HOT_ELEMENTS;
        MapLoop known = own.loops.get(key);
        return known != null ? known : own.loops.computeIfAbsent(key, MapLoops::define);
    }

    private static MapLoop define(MapLoop.Key key) {
        return (MapLoop) Templates.define(MethodHandles.lookup(), TEMPLATE, key);
    }
}
