package dev.weft.memory.machine;

import java.lang.System.Logger.Level;
import java.util.Locale;

/** System properties, in any letter case and with any spaces around them. A value that is none gets a warning. */
public final class Switches {
    private Switches() {}

    public static boolean flag(String name, boolean usual) {
        String value = valueOf(name, "true|false", "true or false");
        return value.isEmpty() ? usual : Boolean.parseBoolean(value);
    }

    static int number(String name, int usual) {
        String value = valueOf(name, "[0-9]{1,9}", "a whole number from 0 to 999999999");
        return value.isEmpty() ? usual : Integer.parseInt(value);
    }

    /** Empty unless the property is set and has the form. */
    private static String valueOf(String name, String form, String wanted) {
        String value = System.getProperty(name, "").strip().toLowerCase(Locale.ROOT);
        if (value.isEmpty() || value.matches(form)) {
            return value;
        }
        System.getLogger("dev.weft")
                .log(Level.WARNING, "Weft ignores " + name + "=" + Quotes.quote(value) + ": it must be " + wanted);
        return "";
    }
}
