package dev.lanewise.driver.agent;

import dev.lanewise.driver.site.ClassRewriter.FoundLoop;
import dev.lanewise.driver.site.Holder;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Links the sites of one class. Only the class's {@link Holder} refers to this, so the sites and
 * their machine code go when the class does.
 */
final class ClassSites implements BiFunction<Lookup, Integer, CallSite> {
    private final Engine engine;
    private final byte[] classFile;
    private final List<FoundLoop> loops;
    private final List<LoopRecord> records;
    private final @Nullable Site[] sites;

    ClassSites(Engine engine, byte[] classFile, List<FoundLoop> loops, List<LoopRecord> records) {
        this.engine = engine;
        this.classFile = classFile;
        this.loops = loops;
        this.records = records;
        sites = new Site[loops.size()];
    }

    @Override
    public CallSite apply(Lookup holder, Integer number) {
        return number < 0 ? site(holder, ~number).liveness() : site(holder, number).link();
    }

    private synchronized Site site(Lookup holder, int number) {
        Site site = sites[number];
        if (site == null) {

            site =
                    new Site(
                            engine,
                            records.get(number),
                            classFile,
                            loops.get(number),
                            holder,
                            number);
            sites[number] = site;
        }
        return site;
    }
}
