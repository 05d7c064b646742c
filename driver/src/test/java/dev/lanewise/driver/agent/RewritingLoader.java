package dev.lanewise.driver.agent;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.Sources;
import dev.lanewise.runtime.CodeSpace;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.transforms.Kernel;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;

/**
 * Loads classes as the agent would, in the tests' own JVM. Loops are compiled on the thread that
 * enters them. The JVM needs {@code --add-opens java.base/java.lang=ALL-UNNAMED} and {@code
 * --add-exports java.base/jdk.internal.misc=ALL-UNNAMED}.
 */
public final class RewritingLoader extends ClassLoader {
    static final JvmInternals JVM = internals();
    private static final Switchboards SWITCHBOARDS = new Switchboards(JVM);
    private static final ViewAccess VIEWS = new ViewAccess(JVM);

    private final Map<String, byte[]> classes;
    private final Engine engine;

    /** Works like {@code compile=eager,force=true}. Classes go by their names with dots. */
    public RewritingLoader(Map<String, byte[]> classes, KernelCompiler compiler) {
        this(classes, compiler, new Engine.Mode(true, true, true));
    }

    RewritingLoader(Map<String, byte[]> classes, KernelCompiler compiler, Engine.Mode mode) {
        super(RewritingLoader.class.getClassLoader());
        this.classes = classes;
        engine =
                new Engine(
                        JVM,
                        SWITCHBOARDS,
                        new InstalledCode(ClassFilter.DEFAULT, true),
                        compiler,
                        Runnable::run,
                        control(),
                        mode);
    }

    static Control control() {
        return new Control(new CodeSpace(Long.MAX_VALUE), Runnable::run, _ -> {});
    }

    private static JvmInternals internals() {
        try {
            return new JvmInternals(MethodHandles.lookup());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the JVM lacks the flags in this class's comment", e);
        }
    }

    /** Installs a loop's machine code as the agent does. */
    public static Outcome<LinkedKernel> install(CompiledLoop compiled) {
        return VIEWS.link(compiled, NativeCode.install(compiled.code().bytes()));
    }

    /**
     * Lets Java code stand in for a kernel's machine code.
     *
     * @param executor takes boxed primitives, and {@link Pointer}s; its result is ignored unless
     *     the state is packed
     */
    public static LinkedKernel emulate(
            JavaLoop loop, Kernel kernel, ToLongFunction<Object[]> executor) {
        MethodType type = Sources.kernelType(loop);
        try {
            ViewMemory views = VIEWS.facts().memory();
            ToLongFunction<Object[]> relocating =
                    arguments -> Relocation.call(views, executor, arguments);
            MethodHandle apply =
                    MethodHandles.publicLookup()
                            .findVirtual(
                                    ToLongFunction.class,
                                    "applyAsLong",
                                    MethodType.methodType(long.class, Object.class))
                            .bindTo(relocating)
                            .asCollector(Object[].class, type.parameterCount());
            return new LinkedKernel(kernel, apply.asType(type));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no applyAsLong", e);
        }
    }

    /** Each loop over primitive arrays in the classes loaded so far, with its count of calls. */
    public List<LoopReport> loops() {
        return engine.report();
    }

    /** The given classes come before the parent's. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        if (!classes.containsKey(name)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] bytes = rewrite(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** The step ahead of a class's definition. */
    byte[] rewrite(String name) {
        byte[] original = Objects.requireNonNull(classes.get(name));
        String internal = name.replace('.', '/');
        InstalledCode.Seen file =
                engine.installed().loading(getUnnamedModule(), internal, null, original);
        byte[] rewritten = engine.prepare(getUnnamedModule(), internal, file, original);
        return rewritten == null ? original : rewritten;
    }
}
