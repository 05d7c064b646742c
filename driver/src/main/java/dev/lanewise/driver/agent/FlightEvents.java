package dev.lanewise.driver.agent;

import dev.lanewise.driver.report.Report;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.LoopId;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** The agent's events for the JDK Flight Recorder. */
final class FlightEvents {
    private FlightEvents() {}

    /** Unless this holds, no event class may load: that is slow, or fails without the module. */
    static boolean areWanted() {
        return ModuleLayer.boot().findModule("jdk.jfr").isPresent()
                && FlightRecorder.isInitialized();
    }

    @Category("Lanewise")
    @StackTrace(false)
    abstract static class LoopEvent extends Event {
        @Label("Class")
        @Nullable String className;

        @Label("Method")
        @Nullable String method;

        @Label("Line")
        int line;

        @Label("Status")
        @Nullable String status;

        @Label("Reason")
        @Nullable String reason;

        void describe(LoopId loop, Verdict verdict) {
            className = loop.className();
            method = loop.method();
            line = loop.line();
            status = verdict.status();
            reason =
                    switch (verdict) {
                        case Verdict.Scalar scalar -> scalar.refusal().message();
                        case Verdict.Failed failed -> Report.describe(failed.cause());
                        case Verdict.Vectorized _, Verdict.Cold _ -> null;
                    };
        }
    }

    @Name("dev.lanewise.Compilation")
    @Label("Loop Compilation")
    static final class Compilation extends LoopEvent {
        @Label("Compile Time")
        @Timespan
        long compileTime;

        @Label("Predicted Speedup")
        double speedup;

        static void emit(LoopId loop, Verdict verdict, long nanos) {
            Compilation event = new Compilation();
            event.describe(loop, verdict);
            event.compileTime = nanos;
            event.speedup = verdict instanceof Verdict.Vectorized kernel ? kernel.speedup() : 1;
            event.commit();
        }
    }

    @Name("dev.lanewise.SiteOff")
    @Label("Kernel Turned Off")
    static final class SiteOff extends LoopEvent {
        static void emit(LoopId loop, Verdict verdict) {
            SiteOff event = new SiteOff();
            event.describe(loop, verdict);
            event.commit();
        }
    }
}
