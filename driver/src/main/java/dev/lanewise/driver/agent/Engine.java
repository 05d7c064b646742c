package dev.lanewise.driver.agent;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.LoopInterface;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.ClassRewriter;
import dev.lanewise.driver.site.ClassRewriter.FoundLoop;
import dev.lanewise.driver.site.GatedCalls;
import dev.lanewise.driver.site.LoopId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Gives classes their call sites as they are defined, and keeps what the sites share. */
final class Engine {
    /**
     * How sites behave.
     *
     * @param eager whether a site is compiled at its first entry, rather than when it is hot
     * @param force whether a call may cost a method its inlining, and a site never backs off
     * @param reports whether to keep a record of every loop and count its calls
     */
    record Mode(boolean eager, boolean force, boolean reports) {}

    private final JvmInternals jvm;
    private final Switchboards switchboards;
    private final InstalledCode installed;
    private final ViewAccess views;
    private final KernelCompiler compiler;
    private final Executor executor;
    private final Control control;
    private final Mode mode;
    private final @Nullable LoopRecords records;

    /** The executor runs compilations, one at a time. */
    Engine(
            JvmInternals jvm,
            Switchboards switchboards,
            InstalledCode installed,
            KernelCompiler compiler,
            Executor executor,
            Control control,
            Mode mode) {
        this.jvm = jvm;
        this.switchboards = switchboards;
        this.installed = installed;
        views = new ViewAccess(jvm);
        this.compiler = compiler;
        this.executor = executor;
        this.control = control;
        this.mode = mode;
        records = mode.reports ? new LoopRecords() : null;
    }

    JvmInternals jvm() {
        return jvm;
    }

    Switchboards switchboards() {
        return switchboards;
    }

    InstalledCode installed() {
        return installed;
    }

    ViewAccess views() {
        return views;
    }

    KernelCompiler compiler() {
        return compiler;
    }

    Executor executor() {
        return executor;
    }

    Control control() {
        return control;
    }

    Mode mode() {
        return mode;
    }

    /**
     * Gives sites to a class that a loader is about to define.
     *
     * @param name the class's internal name
     * @return the class file to define in place of the given one, or null if there is no change
     */
    byte @Nullable [] prepare(Module module, String name, InstalledCode.Seen file, byte[] bytes) {
        ClassSites sites = new ClassSites(this, module, name, file);
        ClassRewriter.Rewritten rewritten =
                ClassRewriter.rewrite(
                        bytes, new GatedCalls(switchboards.gates(), sites), mode.force);
        List<LoopRecord> found = new ArrayList<>();
        for (FoundLoop loop : rewritten.loops()) {
            Verdict verdict =
                    loop.call() instanceof Outcome.Refused<LoopInterface>(var refusal)
                            ? new Verdict.Scalar(refusal)
                            : new Verdict.Cold();
            found.add(record(loop.id(), verdict));
        }
        if (rewritten.bytes().isPresent()) {
            sites.finish(rewritten.bytes().orElseThrow(), rewritten.loops(), found);
        }
        return rewritten.bytes().orElse(null);
    }

    /** Records a verdict on a whole class, whose loops are unknown. The name has dots. */
    void skipClass(String className, Verdict verdict) {
        record(new LoopId(className, "", "", 0, 0), verdict);
    }

    private LoopRecord record(LoopId id, Verdict first) {
        return records == null ? new LoopRecord(id, first) : records.of(id, first);
    }

    List<LoopReport> report() {
        return records == null ? List.of() : records.report();
    }
}
