/** The native stubs need no mention: the JVM binds them as a service if they are on the module path. */
module org.example.outside {
    requires dev.weft.memory;
}
