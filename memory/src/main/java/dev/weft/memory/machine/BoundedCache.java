package dev.weft.memory.machine;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * A cache of two generations. When the young one is full it becomes the old one, and what was not asked for in that
 * time is dropped. A hit takes no lock and writes nothing.
 */
public final class BoundedCache<K, V> {
    private final int generationSize;
    private volatile ConcurrentMap<K, V> young = new ConcurrentHashMap<>();
    private volatile ConcurrentMap<K, V> old = new ConcurrentHashMap<>();

    public BoundedCache(int capacity) {
        this.generationSize = capacity / 2;
    }

    public @Nullable V get(K key) {
        V value = young.get(key);
        if (value != null) {
            return value;
        }
        value = old.get(key);
        return value == null ? null : keep(key, value);
    }

    /** Stores the value unless another thread was first, and returns the one that is stored. */
    public synchronized V keep(K key, V value) {
        if (young.size() >= generationSize) {
            old = young;
            young = new ConcurrentHashMap<>();
        }
        V first = young.putIfAbsent(key, value);
        return first == null ? value : first;
    }
}
