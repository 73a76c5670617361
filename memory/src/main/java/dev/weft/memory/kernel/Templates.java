package dev.weft.memory.kernel;

import dev.weft.memory.machine.BoundedCache;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Objects;

/**
 * Copies of a class written in plain Java, one for each key. A copy reads its key into {@code static final} fields, so
 * the JIT sees constants, and it gathers a profile of its own. An evicted copy unloads once no plan holds it.
 */
public final class Templates {
    /** By template and key. */
    private static final BoundedCache<List<Object>, Object> COPIES = new BoundedCache<>(512);

    private static final ClassValue<byte[]> BYTES = new ClassValue<>() {
        @Override
        protected byte[] computeValue(Class<?> template) {
            try (InputStream in =
                    template.getResourceAsStream("/" + template.getName().replace('.', '/') + ".class")) {
                return Objects.requireNonNull(in).readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    private Templates() {}

    /**
     * An instance of the template's copy for this key. The template has a constructor without arguments, and no nested
     * class or lambda.
     *
     * @param lookup a lookup made in the template's package
     */
    public static <T> T instance(MethodHandles.Lookup lookup, Class<T> type, Class<? extends T> template, Record key) {
        List<Object> copy = List.of(template, key);
        Object known = COPIES.get(copy);
        return type.cast(known != null ? known : COPIES.keep(copy, define(lookup, bytesOf(template), key)));
    }

    static byte[] bytesOf(Class<?> template) {
        return BYTES.get(template);
    }

    /** The key of the copy whose own lookup this is. */
    public static <K> K key(MethodHandles.Lookup own, Class<K> type) {
        try {
            return Objects.requireNonNull(MethodHandles.classData(own, ConstantDescs.DEFAULT_NAME, type));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Defines a hidden class, and makes its one instance. */
    public static Object define(MethodHandles.Lookup lookup, byte[] bytes, Object classData) {
        try {
            Constructor<?> constructor = lookup.defineHiddenClassWithClassData(bytes, classData, true)
                    .lookupClass()
                    .getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot define the kernel for " + classData, e);
        }
    }
}
