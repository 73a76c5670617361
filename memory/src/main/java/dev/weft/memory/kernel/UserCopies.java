package dev.weft.memory.kernel;

import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The {@linkplain Templates copies} of a template that calls users' code. A user's class that is hot gets copies of its
 * own, into which the JIT inlines it. That class alone holds them, so they unload with it.
 */
public final class UserCopies<T> {
    /** A shared loop, with its call for each element, does this many in about the time that it takes to define one. */
    private static final long HOT_ELEMENTS = 1 << 16;

    /** What changes the code of a copy. */
    public interface Key {
        /** The user's class. */
        Class<?> owner();

        /** The key of the copy that serves any class which is not hot yet. It refers to no user's class. */
        Record shared();
    }

    private final MethodHandles.Lookup lookup;
    private final Class<T> type;
    private final Class<? extends T> template;

    private final ClassValue<Owned<T>> ofClass = new ClassValue<>() {
        @Override
        protected Owned<T> computeValue(Class<?> owner) {
            return new Owned<>();
        }
    };

    private static final class Owned<T> {
        final Map<Key, T> copies = new ConcurrentHashMap<>();
        /** Racy: a lost update only delays a copy. */
        long heat;
    }

    /** The lookup is made in the template's package. */
    public UserCopies(MethodHandles.Lookup lookup, Class<T> type, Class<? extends T> template) {
        this.lookup = lookup;
        this.type = type;
        this.template = template;
    }

    /** The copy for a job of so many elements. */
    public T find(Key key, long elements) {
        Owned<T> owned = ofClass.get(key.owner());
        if (elements < HOT_ELEMENTS - owned.heat) {
            owned.heat += elements;
            return Templates.instance(lookup, type, template, key.shared());
        }
        owned.heat = HOT_ELEMENTS;
        T known = owned.copies.get(key);
        return known != null ? known : owned.copies.computeIfAbsent(key, this::define);
    }

    private T define(Key key) {
        return type.cast(Templates.define(lookup, Templates.bytesOf(template), key));
    }
}
