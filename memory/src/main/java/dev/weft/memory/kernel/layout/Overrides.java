package dev.weft.memory.kernel.layout;

import dev.weft.views.Layout;

/** Which default methods a class of layout replaces. A loop leaves out the calls whose answer it knows. */
record Overrides(boolean isInBounds, boolean toSourceChecked, boolean fillAt, boolean runLength) {
    private static final Overrides ALL = new Overrides(true, true, true, true);

    private static final ClassValue<Overrides> OF_CLASS = new ClassValue<>() {
        @Override
        protected Overrides computeValue(Class<?> type) {
            try {
                return new Overrides(
                        replaces(type, "isInBounds", long[].class),
                        replaces(type, "toSourceChecked", long[].class, long[].class),
                        replaces(type, "fillAt", long[].class),
                        replaces(type, "runLength", long[].class, int.class));
            } catch (NoSuchMethodException | NoClassDefFoundError _) {
                // Reflection needs the types of all its other methods too, which a program may run without.
                return ALL;
            }
        }
    };

    /** {@code Layout} itself stands for any class. */
    static Overrides of(Class<? extends Layout> type) {
        return type == Layout.class ? ALL : OF_CLASS.get(type);
    }

    private static boolean replaces(Class<?> type, String name, Class<?>... parameters) throws NoSuchMethodException {
        return type.getMethod(name, parameters).getDeclaringClass() != Layout.class;
    }
}
