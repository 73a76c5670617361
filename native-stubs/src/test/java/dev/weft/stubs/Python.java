package dev.weft.stubs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.fail;

import dev.weft.memory.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;

/** A CPython inside this JVM: the one that the property {@code weft.python} names, or {@code python3}. It has NumPy as {@code np}, and has run {@code dlpack_peer.py}. */
final class Python {
    private static final int RTLD_NOW_GLOBAL = 0x102;
    private static final int STATEMENTS = 257;
    private static final int EXPRESSION = 258;

    private static final String PROBE = """
            import importlib.util, os, sys, sysconfig
            if not importlib.util.find_spec(sys.argv[1]):
                sys.exit("it has no " + sys.argv[1])
            try:
                import numpy
            except ImportError:
                sys.exit("it has no NumPy")
            if numpy.lib.NumpyVersion(numpy.__version__) < "2.1.0":
                sys.exit("it has NumPy " + numpy.__version__)
            folder, version = sysconfig.get_config_vars("LIBDIR", "LDVERSION")
            library = f"{folder}/libpython{version}.so.1.0"
            if not os.path.exists(library):
                sys.exit("there is no " + library)
            print(sys.executable, library, sep="\\n")
            """;

    /** A process can start only one. */
    private static Python started;

    private final C api;
    private final long globals;

    private Python(String executable, String library) {
        // NumPy's extension modules look for Python's symbols among the global ones, where Java puts none.
        C.LIBC.call("dlopen", library, RTLD_NOW_GLOBAL);
        api = new C(SymbolLookup.libraryLookup(Path.of(library), Arena.global()));
        api.call("Py_SetProgramName", api.call("Py_DecodeLocale", executable, MemorySegment.NULL));
        api.call("Py_InitializeEx", 0);
        globals = api.call("PyModule_GetDict", api.call("PyImport_AddModule", "__main__"));
        api.call("PyEval_SaveThread");
    }

    /** The tests need this module too, and import it themselves. */
    static synchronized Python start(Class<?> tests, String module) throws IOException, InterruptedException {
        String named = System.getProperty("weft.python");
        String program = named == null ? "python3" : named;
        Child probe;
        try {
            probe = Child.run(List.of(program, "-c", PROBE, module));
        } catch (IOException e) {
            probe = new Child(1, e.getMessage());
        }
        if (probe.status() != 0) {
            throw Missing.prerequisite(
                    tests,
                    "It needs a Python with libpython, NumPy 2.1 or later and the module " + module
                            + ", named by -Dweft.python=PROGRAM. Tried " + program + ": "
                            + probe.output().strip(),
                    named != null);
        }
        if (started == null) {
            List<String> lines = probe.output().lines().toList();
            started = new Python(lines.get(lines.size() - 2), lines.getLast());
            try (InputStream script = Python.class.getResourceAsStream("dlpack_peer.py")) {
                started.run(new String(script.readAllBytes(), UTF_8));
            }
            started.run("import numpy as np");
        }
        return started;
    }

    /** Imports what the script's {@code send} returns for these arguments. */
    Tensor take(String arguments, Arena arena) {
        return DLPack.importTensor(MemorySegment.ofAddress(Long.parseLong(eval("send(" + arguments + ")"))), arena);
    }

    /** Sets the variable to what the module's {@code from_dlpack} makes of an export. */
    void give(String variable, String module, MemorySegment managed) {
        run(variable + " = " + module + ".from_dlpack(Offer(" + managed.address() + ", VERSIONED))");
    }

    void giveUnversioned(String variable, String module, MemorySegment managed) {
        run(variable + " = " + module + ".from_dlpack(Offer(" + managed.address() + ", UNVERSIONED))");
    }

    void run(String statements) {
        execute(statements, STATEMENTS);
    }

    /** Returns {@code str} of the value. */
    String eval(String expression) {
        return execute(expression, EXPRESSION);
    }

    private String execute(String code, int kind) {
        long lock = api.call("PyGILState_Ensure");
        try {
            long value = api.call("PyRun_String", code, kind, globals, globals);
            if (value == 0) {
                api.call("PyErr_Print");
                fail("Python failed on: " + code);
            }
            long text = api.call("PyObject_Str", value);
            String result = api.text("PyUnicode_AsUTF8", text);
            api.call("Py_DecRef", text);
            api.call("Py_DecRef", value);
            return result;
        } finally {
            api.call("PyGILState_Release", lock);
        }
    }
}
